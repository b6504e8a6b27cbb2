"""Reads each stored review once, and queues an alert for news that deserves one."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Hotel, MessageKind, Severity, StoredReview
from deskbell.errors import DeskbellError
from deskbell.insights.judging import judge_of
from deskbell.insights.repeats import Repeats
from deskbell.jobs.crashes import read_apart, require_working, watch_for_crash
from deskbell.store import alerts, hotels, outbox, restores, reviews, votes
from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.noteworthy.judge import Judge
from deskbell_analysis.noteworthy.verdict import judge
from deskbell_analysis.types import Reading, Review, Verdict

if TYPE_CHECKING:
    from deskbell_analysis.reader import Reader

log = logging.getLogger(__name__)

NEWS_BATCH = 100
HISTORY_BATCH = 500
HISTORY_ROUND = 50_000


@dataclass(frozen=True, slots=True)
class Outcome:
    reading: Reading | None
    fault: str | None = None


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


def analyse_all(desk: Desk) -> None:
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
    except (DeskbellError, AnalysisError, MemoryError):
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


def save_outcomes(desk: Desk, batch: Sequence[StoredReview], outcomes: Sequence[Outcome]) -> int:
    """Readings, alerts and their messages commit together or not at all."""
    by_hotel = defaultdict(list)
    for stored, outcome in zip(batch, outcomes, strict=True):
        by_hotel[stored.hotel_id].append((replace(stored, reading=outcome.reading), outcome.fault))
    reread = {stored.key for stored in batch if stored.reading}
    with desk.database.write() as db:
        unchanged = reviews.unchanged(db, batch, desk.model_version)
        for hotel_id, results in by_hotel.items():
            if results := [result for result in results if result[0].key in unchanged]:
                _save(db, desk, hotels.get(db, hotel_id), results, reread)
        for hotel_id in reviews.hotels_with_votes_on(db, unchanged):
            votes.outdate_taste(db, hotel_id)  # It was learnt from the old readings.
    return len(unchanged)


def _save(
    db: Connection,
    desk: Desk,
    hotel: Hotel,
    results: Sequence[tuple[StoredReview, str | None]],
    reread: set[int],
) -> None:
    batch = [stored for stored, _ in results]
    verdicts = _verdicts(judge_of(db, hotel), batch)
    rows = [
        (s.key, s.reading, v.alert, fault) for (s, fault), v in zip(results, verdicts, strict=True)
    ]
    reviews.save_readings(db, desk.model_version, rows)
    hotels.touch(db, [hotel.id], by_news=all(stored.news for stored in batch))
    alerted = alerts.among(db, [stored.key for stored in batch])
    repeats = Repeats(db, batch)
    for (stored, fault), verdict in zip(results, verdicts, strict=True):
        earlier = alerted.get(stored.key)
        graver = earlier is None or Severity.of(verdict) > earlier.severity
        if stored.news and verdict.alert and graver and hotel.channel:
            alerts.raise_alert(db, stored, verdict, repeats.sentence(stored, verdict), desk.now())
            _announce(db, hotel, stored, verdict, desk.now())
        elif (
            earlier and stored.key not in reread
        ):  # A new model alone leaves what was said as it was.
            alerts.revise(db, stored.key, verdict)
        if fault and stored.news:
            text = (
                f"⚠️ deskbell could not analyse review #{stored.key} of {hotel.name}, so it went by "
                f"the rating alone. `/deskbell why #{stored.key}` shows it."
            )
            outbox.enqueue(
                db,
                MessageKind.NOTICE,
                f"fault:{stored.key}",
                hotel,
                desk.now(),
                facts={"text": text},
            )


def _verdicts(hotel_judge: Judge, batch: Sequence[StoredReview]) -> list[Verdict]:
    try:
        if any(stored.news for stored in batch):
            return hotel_judge.verdicts([stored.read for stored in batch])
    except AnalysisError as error:
        log.error("The paper's classifier cannot run, so the default one decides. %s", error)
    return [judge(stored.read, hotel_judge.policy) for stored in batch]


def _announce(
    db: Connection, hotel: Hotel, stored: StoredReview, verdict: Verdict, now: datetime
) -> None:
    outbox.fold(db, outbox.about_review(db, stored.key))  # The new card says all that they would.
    outbox.redraw_alert(db, stored.key)
    channel = channel_for(hotel, verdict)
    if channel != "digest":
        outbox.enqueue(
            db,
            MessageKind.ALERT,
            f"{stored.key}:{Severity.of(verdict):d}",
            hotel,
            now,
            review_key=stored.key,
            channel=channel,
            urgent=verdict.urgent,
        )
        restores.identify_alert(db, hotel, stored, Severity.of(verdict))


def channel_for(hotel: Hotel, verdict: Verdict) -> str | None:
    """Each alert goes to one place. None is the hotel's own channel, which gets the urgent."""
    if verdict.urgent:
        return None
    if verdict.praise:
        return hotel.preferences.praise
    routes = hotel.preferences.routes
    return next((routes[topic] for topic in verdict.faulted if topic in routes), None)
