"""Finds the review whose reading kills the process, where no `except` could catch it.

A count in the database is raised before each reading and cleared after it, so only a death leaves
it standing. Deaths have many causes, so the count blames no review. It moves the reading to a
child process, where each review is tried alone.
"""

import logging
import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from deskbell.desk import Desk
from deskbell.domain import StoredReview
from deskbell.store import notes
from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.types import Reading, Review

if TYPE_CHECKING:
    from deskbell_analysis.reader import Reader

log = logging.getLogger(__name__)

# Once may be a power cut.
SUSPICIOUS = 2
REMEMBERED = 50  # batches
_NOTE = "unfinished readings"
HARMLESS = Review(text="The room was clean and the staff were kind.")


def require_working(reader: "Reader") -> None:
    """A broken installation fails on every review, and none may be set aside for that."""
    try:
        list(reader.read([HARMLESS]))
    except AnalysisError:
        raise
    except Exception as error:
        raise AnalysisError(
            f"The analysis fails on any review ({error}); reinstall deskbell."
        ) from error


@contextmanager
def watch_for_crash(desk: Desk, batch: Sequence[StoredReview]) -> Iterator[bool]:
    """Yields whether work on this batch has been dying with its process."""
    name = str(min(stored.key for stored in batch))
    deaths = _recount(desk, name, lambda count: count + 1)
    try:
        yield deaths >= SUSPICIOUS
    except MemoryError:  # Elsewhere the system would have killed the process instead.
        raise
    except Exception:
        _recount(desk, name, lambda _: deaths)
        raise
    _recount(desk, name, lambda _: 0)


def _recount(desk: Desk, name: str, change: Callable[[int], int]) -> int:
    """Returns the count as it was."""
    with desk.database.write() as db:
        counts = notes.get(db, _NOTE) or {}
        before: int = counts.pop(name, 0)
        if after := change(before):
            counts[name] = after
        notes.put(db, _NOTE, dict(list(counts.items())[-REMEMBERED:]))
    return before


def read_apart(desk: Desk, batch: Sequence[Review]) -> list[Reading | None]:
    """None for each review that two child processes running fail to read."""
    read = partial(_read, type(desk.reader), desk.settings.model)
    readings: list[Reading | None] = []
    failed_at = None
    while len(readings) < len(batch):
        with ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _end_with_parent
        ) as child:
            try:
                child.submit(read, HARMLESS).result()
            except (BrokenExecutor, MemoryError):
                raise AnalysisError("The analysis dies on any review; is memory short?") from None
            try:
                for review in batch[len(readings) :]:
                    readings.append(child.submit(read, review).result())
            except AnalysisError:
                raise
            except Exception:
                if failed_at == len(readings):
                    log.exception("A review cannot be read even alone, and is set aside.")
                    readings.append(None)
                else:
                    failed_at = len(readings)
    return readings


def _end_with_parent() -> None:
    """A pool's worker would otherwise wait for ever for work from a parent that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _read(kind: "Callable[..., Reader]", model: Path | None, review: Review) -> Reading:
    [reading] = _opened(kind, model).read([review])
    return reading


@cache
def _opened(kind: "Callable[..., Reader]", model: Path | None) -> "Reader":
    return kind(model)
