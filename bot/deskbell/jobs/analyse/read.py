"""Reads each stored review once, news first, and sets aside any that breaks the reading."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import TYPE_CHECKING

from deskbell.desk import Desk
from deskbell.domain import StoredReview
from deskbell.errors import DeskbellError
from deskbell.jobs.analyse.alert import Outcome, save_outcomes
from deskbell.jobs.analyse.crashes import read_apart, require_working, watch_for_crash
from deskbell.store import reviews
from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.types import Review

if TYPE_CHECKING:
    from deskbell_analysis.reader import Reader

log = logging.getLogger(__name__)

NEWS_BATCH = 100
HISTORY_BATCH = 500
HISTORY_ROUND = 50_000


Batch = Sequence[StoredReview]
# Reads batches on other machines.
Elsewhere = Callable[[Iterable[Batch]], Iterator[tuple[Batch, list[Outcome]]]]


def analyse_news(desk: Desk) -> int:
    """Only what may alert, so that it never waits behind a long import."""
    done = 0
    while not desk.stopping.is_set():
        with desk.database.read() as db:
            batch = reviews.awaiting_news(db, NEWS_BATCH)
        if not batch:
            break
        done += analyse_batch(desk, batch)
    return done


def analyse_in_background(desk: Desk) -> None:
    """As `analyse_now`, but leaves history to a command that is at work on it, so that the service
    stays quick to answer."""
    _analyse(desk, lambda _: None, None, lambda: desk.stopping.is_set() or _is_in_hand(desk))


def analyse_now(
    desk: Desk, advance: Callable[[int], object], elsewhere: Elsewhere | None = None
) -> None:
    """Everything that the current model has not read, news first. Each batch is saved as it is
    done, so a run that stops leaves the next only the rest."""
    _analyse(desk, advance, elsewhere, desk.stopping.is_set)


@contextmanager
def history_in_hand(desk: Desk) -> Iterator[None]:
    """Tells the service that this process will read the history. It waits for nobody."""
    lock = desk.database.lock("history")
    held = lock.acquire(wait=False)
    try:
        yield
    finally:
        if held:
            lock.release()


def _is_in_hand(desk: Desk) -> bool:
    lock = desk.database.lock("history")
    if free := lock.acquire(wait=False):
        lock.release()
    return not free


def _analyse(
    desk: Desk,
    advance: Callable[[int], object],
    elsewhere: Elsewhere | None,
    leave_off: Callable[[], bool],
) -> None:
    while True:
        advance(analyse_news(desk))
        with desk.database.read() as db:
            keys = reviews.awaiting(db, desk.model_version, HISTORY_ROUND)
        if not keys or leave_off():
            return
        batches = takewhile(lambda _: not leave_off(), _batches(desk, keys))
        if elsewhere:
            saved = (_save_safely(desk, *read) for read in elsewhere(batches))
        else:
            saved = (analyse_batch(desk, batch) for batch in batches)
        for count in saved:
            advance(count + analyse_news(desk))


def _batches(desk: Desk, keys: Sequence[int]) -> Iterator[Batch]:
    """Shuffled, and fetched at the last moment, so that commands at work together share them."""
    starts = range(0, len(keys), HISTORY_BATCH)
    for start in random.sample(starts, len(starts)):
        some = keys[start : start + HISTORY_BATCH]
        with desk.database.read() as db:
            batch = reviews.still_awaiting(db, desk.model_version, some)
        if batch:
            yield batch


def analyse_batch(desk: Desk, batch: Sequence[StoredReview]) -> int:
    """Read and save. A review that kills the process or breaks the judging is set aside too."""
    unread = [stored.review for stored in batch]
    with watch_for_crash(desk, batch) as crashing:
        if crashing:
            outcomes = [Outcome(r, None if r else "Crash") for r in read_apart(desk, unread)]
        else:
            outcomes = read_safely(desk.reader, unread)
        return _save_safely(desk, batch, outcomes)


def _save_safely(desk: Desk, batch: Sequence[StoredReview], outcomes: Sequence[Outcome]) -> int:
    try:
        return save_outcomes(desk, batch, outcomes)
    except (DeskbellError, MemoryError):
        raise
    except Exception as error:
        if len(batch) == 1:
            log.exception("A review broke the judging and is set aside.")
            return save_outcomes(desk, batch, [Outcome(None, type(error).__name__)])
    return sum(_save_safely(desk, [s], [o]) for s, o in zip(batch, outcomes, strict=True))


def read_safely(reader: "Reader", batch: Sequence[Review]) -> list[Outcome]:
    """Halves a batch that fails until the review to blame stands alone."""
    try:
        return [Outcome(reading) for reading in reader.read(batch)]
    except (AnalysisError, MemoryError):  # No review is to blame for these.
        raise
    except Exception as error:
        if len(batch) == 1:
            require_working(reader)
            log.exception("A review broke the analysis and is set aside.")
            return [Outcome(None, type(error).__name__)]
    middle = len(batch) // 2
    return read_safely(reader, batch[:middle]) + read_safely(reader, batch[middle:])
