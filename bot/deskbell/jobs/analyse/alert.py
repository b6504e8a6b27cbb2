"""Saves readings, and queues an alert for news that deserves one."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Hotel, MessageKind, Severity, StoredReview
from deskbell.insights.judging import judge_of
from deskbell.insights.repeats import Repeats
from deskbell.store import alerts, hotels, outbox, restores, reviews, votes
from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.noteworthy.classifiers import Judge
from deskbell_analysis.noteworthy.verdict import judge
from deskbell_analysis.types import Reading, Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Outcome:
    reading: Reading | None
    fault: str | None = None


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
