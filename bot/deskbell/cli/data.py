"""Commands on the stored data as a whole: backup, restore and reanalyse."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from deskbell.cli.options import Scheduler, open_cluster, open_desk
from deskbell.cli.output import say
from deskbell.cli.progress import analyse_with_progress, compare_with_progress, progress

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="To write. Only an earlier backup is replaced.")],
) -> None:
    """Write the whole database to one file. The service may be running."""
    from deskbell.store.backup import back_up

    desk = open_desk()
    with progress("Backing up"):
        rows = back_up(desk.database, file, desk.now())
    say(f"Backed up to {file}. {_contents(rows)}")


@app.command("restore")
def restore_backup(
    file: Annotated[Path, typer.Argument(help="One that `deskbell backup` wrote.")],
) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from deskbell.store.backup import restore

    desk = open_desk()
    with progress("Restoring"):
        rows = restore(desk.database, file, desk.now())
    say(f"Restored {file}. {_contents(rows)}")


def _contents(rows: Counter[str]) -> str:
    return " ".join(f"{name.title()}: {rows[name]:,}." for name in ("hotels", "reviews", "votes"))


@app.command()
def reanalyse(scheduler: Scheduler = None) -> None:
    """Catch up on stored reviews, after an upgrade or a stopped import.

    It reads those that the current model has not read, and tries again any that were set aside.
    """
    from deskbell.jobs.analyse.read import history_in_hand
    from deskbell.store import reviews

    desk = open_desk()
    with open_cluster(desk, scheduler) as cluster, history_in_hand(desk):
        with desk.database.write() as db:
            reviews.retry_set_aside(db)
            read = reviews.count_awaiting(db, desk.model_version)
        analyse_with_progress(desk, cluster)
    compare_with_progress(desk)
    say(f"Reviews read with model {desk.model_version}: {read:,}.")
