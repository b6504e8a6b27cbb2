"""Shows on a terminal that slow work is going on. A pipe or a file never gets any of it."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from deskbell.printable import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from deskbell.desk import Desk
    from deskbell.jobs.analyse.read import Elsewhere


@contextmanager
def progress(
    label: str, total: int | None = None, *, shown: bool = True
) -> Iterator[Callable[[int], object]]:
    """One line on standard error, which is rubbed out afterwards. It has a bar if the total is
    known. Yields the function that counts what is done."""
    terminal = sys.stderr
    if not (shown and terminal.isatty()):
        yield lambda _: None
        return
    with _display(counted=total is not None) as display, ExitStack() as undo:
        # The display has replaced sys.stderr, so that what is written there goes above its line.
        for handler in logging.root.handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is terminal:
                undo.callback(handler.setStream, handler.setStream(sys.stderr))
        task = display.add_task(printable(label), total=total)
        yield lambda steps: display.advance(task, steps)


def _display(*, counted: bool) -> "Progress":
    from rich import progress as rich
    from rich.console import Console

    label = rich.TextColumn("{task.description}", markup=False)
    count = rich.TextColumn("{task.completed:,.0f} of {task.total:,.0f}")
    columns = (
        (label, rich.BarColumn(), count, rich.TimeRemainingColumn())
        if counted
        else (rich.SpinnerColumn("line"), label, rich.TimeElapsedColumn())
    )
    return rich.Progress(
        *columns,
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )


def analyse_with_progress(desk: "Desk", cluster: "Elsewhere | None" = None) -> None:
    from deskbell.store import reviews

    with desk.database.read() as db:
        waiting = reviews.count_awaiting(db, desk.model_version)
    if waiting:
        with progress("Reading reviews", waiting) as advance:
            from deskbell.jobs.analyse.read import analyse_now

            analyse_now(desk, advance, cluster)


def compare_with_progress(desk: "Desk") -> None:
    from deskbell.store import tips

    with desk.database.read() as db:
        outdated = tips.any_outdated(db)
    if outdated:
        with progress("Updating tips"):
            from deskbell.jobs.tips import update_tips

            update_tips(desk)
