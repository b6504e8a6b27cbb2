"""Commands that do the whole job: on samples, once, or for good."""

from pathlib import Path
from typing import Annotated

import typer

from deskbell.cli.options import Columns, DayFirst, Scale, hints, open_desk, open_file
from deskbell.cli.output import say
from deskbell.cli.progress import analyse_with_progress, progress
from deskbell.errors import SettingsError

app = typer.Typer()


@app.command()
def demo(
    file: Annotated[
        Path | None, typer.Argument(help="Your own reviews, in place of the samples.")
    ] = None,
    hotel: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which hotel in the file is yours.")
    ] = None,
    scale: Scale = None,
    day_first: DayFirst = None,
    columns: Columns = None,
) -> None:
    """See it work on sample reviews, with no account or network."""
    from deskbell.demo.play import play
    from deskbell.demo.script import file_script, sample_script

    if hotel and not file:
        raise SettingsError("--hotel goes with a file of your own reviews.")
    opened = open_file(file, hints(scale, day_first, columns)) if file else None
    with progress("Choosing reviews"):
        script = file_script(opened, hotel) if opened else sample_script()
    play(script, analyse_with_progress)


@app.command()
def poll(
    everything: Annotated[
        bool,
        typer.Option("--all", help="Also poll listings that are not due; this may cost money."),
    ] = False,
) -> None:
    """Fetch new reviews and post their alerts once, as from cron.

    It also updates tips. Buttons, slash commands, digests and reminders need `deskbell run`.
    """
    from deskbell.health.status import outbox_status
    from deskbell.jobs.cycle import run_cycle
    from deskbell.jobs.deliver.courier import Courier
    from deskbell.service.logs import safe_logs
    from deskbell.slack.api import SlackApi

    desk = open_desk()
    with safe_logs(desk.settings, service=False):
        changed, delivery = run_cycle(
            desk,
            Courier(desk, SlackApi(desk.settings)),
            analyse_with_progress,
            showing=progress,
            everything=everything,
        )
    with desk.database.read() as db:
        waiting = outbox_status(db, None)
    say(
        f"Reviews new or changed: {changed:,}. Messages posted: {delivery.posted:,}. "
        f"Waiting: {waiting.pending:,}."
    )
    if delivery.outage:
        raise delivery.outage
    for holdup in waiting.held_up:
        say(holdup.sentence)


@app.command()
def run() -> None:
    """Keep polling, post alerts and answer in Slack, until stopped."""
    from deskbell.service.logs import safe_logs
    from deskbell.service.stopping import stop_on_signals

    desk = open_desk()
    with safe_logs(desk.settings, service=True), stop_on_signals(desk.stopping):
        # Imported only now, so that a signal during the slow imports still stops it cleanly.
        from deskbell.service.serve import serve

        serve(desk)
