"""Runs the real poller, model, store and outbox in a folder that is thrown away afterwards."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from pydantic import SecretStr

from deskbell.config import Settings
from deskbell.demo.script import Script
from deskbell.demo.terminal import Terminal
from deskbell.desk import Desk
from deskbell.insights.comparing import current_tips
from deskbell.jobs.cycle import run_cycle
from deskbell.jobs.deliver.courier import Courier
from deskbell.setup.hotel import save_hotel
from deskbell.slack.blocks import plural
from deskbell.slack.views.tips import tips_page
from deskbell.store import alerts, listings, tips
from deskbell_analysis.types import Review

CHANNEL = "DEMO"


def play(script: Script, analyse: Callable[[Desk], None]) -> None:
    with TemporaryDirectory(prefix="deskbell-demo-") as scratch:
        # Built without reading the environment, so that the demo cannot touch a real set-up.
        settings = Settings.model_construct(database_url=SecretStr(f"sqlite:///{scratch}/demo.db"))
        desk, inbox = Desk(settings), Path(scratch, "inbox")
        inbox.mkdir()
        with closing(desk.database):
            _play(script, desk, inbox, analyse)


def _play(script: Script, desk: Desk, inbox: Path, analyse: Callable[[Desk], None]) -> None:
    terminal = Terminal()
    courier = Courier(desk, terminal)
    with desk.database.write() as db:
        hotel = save_hotel(db, script.hotel, desk.now(), channel=CHANNEL)
        listings.add(db, hotel, "folder", str(inbox), {}, desk.now())

    terminal.narrate(f"This is the Slack channel of {hotel.name}. {script.note}")
    terminal.narrate(
        f"1. The first poll reads {plural(len(script.history), 'past review')}, and does not alert."
    )
    _drop(script.history, inbox / "history.jsonl")
    run_cycle(desk, courier, analyse)

    terminal.narrate(f"2. The next poll finds {plural(len(script.news), 'new review')}.")
    _drop(script.news, inbox / "new.jsonl")
    run_cycle(desk, courier, analyse)
    with desk.database.read() as db:
        raised = alerts.since(db, hotel, hotel.added_at)
        page = tips_page(hotel, current_tips(db, hotel), tips.rises(db, hotel), None, 0)
    missed = sum(not alert.verdict.negative for alert in raised)
    terminal.narrate(
        f"{plural(len(raised), 'review')} alerted. "
        f"A two-star filter would have missed {missed} of them."
    )

    terminal.narrate("3. The manager types /deskbell tips.")
    terminal.post(CHANNEL, page)


def _drop(reviews: Sequence[Review], path: Path) -> None:
    if reviews:
        path.write_bytes(msgspec.json.Encoder().encode_lines(reviews))
