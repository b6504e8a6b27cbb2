"""What the alerts ask of a hotel: what is outstanding, how many come, and how useful they were."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from deskbell.domain import Alert, Hotel, StoredReview
from deskbell.insights.judging import judge_of
from deskbell.insights.trends import newest_day
from deskbell.store import alerts, reviews, votes

# After this long a public reply is too late to matter, and many files never show replies at all.
WORTH_ANSWERING = timedelta(days=60)
RECENT = timedelta(days=91)


@dataclass(frozen=True, slots=True)
class Task:
    alert: Alert
    stored: StoredReview

    def age_in_days(self, now: datetime) -> int:
        return max(0, (now - (self.stored.review.date or self.alert.raised_at)).days)


@dataclass(frozen=True, slots=True)
class Usefulness:
    alerts: int
    voted_on: int
    useful: int
    missed: int  # reviews that were voted worth attention but never alerted
    votes: int


def tasks_for(db: Connection, keys: Collection[int]) -> dict[int, Task]:
    """Of those reviews that alerted and are still stored."""
    found = as_tasks(db, list(alerts.among(db, keys).values()))
    return {task.stored.key: task for task in found}


def as_tasks(db: Connection, found: list[Alert]) -> list[Task]:
    stored = reviews.with_keys(db, [alert.review_key for alert in found])
    return [Task(*pair) for pair in zip(found, stored, strict=True)]


def open_tasks(db: Connection, hotel: Hotel) -> list[Task]:
    """Urgent ones first, then the oldest."""
    return as_tasks(db, alerts.still_open(db, hotel))


def unanswered(db: Connection, hotel: Hotel, now: datetime) -> list[Task]:
    """Negative reviews that show no reply from the owner yet, oldest first. Where a site's replies
    never reach us, "Done" is the only word there will be."""
    recent = as_tasks(db, alerts.since(db, hotel, now - WORTH_ANSWERING))
    with_replies = {task.stored.review.source for task in recent if task.stored.review.reply}
    return [
        task
        for task in recent
        if task.alert.verdict.negative
        and not task.stored.review.reply
        and (task.stored.review.source in with_replies or not task.alert.done_by)
    ]


def usefulness(db: Connection, hotel: Hotel, now: datetime) -> Usefulness:
    """Over the recent alerts. One counts as useful unless most of its votes are against it."""
    cast = votes.of_hotel(db, hotel)
    liked = {key for key, own in cast.items() if 2 * sum(vote.up for vote in own) >= len(own)}
    recent = {alert.review_key for alert in alerts.since(db, hotel, now - RECENT)}
    return Usefulness(
        alerts=len(recent),
        voted_on=len(recent & cast.keys()),
        useful=len(recent & liked),
        missed=sum(alerts.find(db, key) is None for key in liked),
        votes=sum(map(len, cast.values())),
    )


def alerts_a_week(
    db: Connection, hotel: Hotel, sensitivities: list[int], now: datetime
) -> list[float] | None:
    """What each sensitivity would have meant over the hotel's latest three months of reviews."""
    end = newest_day(db, hotel, now)
    recent = reviews.between(db, hotel.id, end - RECENT, end)
    if not recent:
        return None
    first = min(stored.review.date or stored.stored_at for stored in recent)
    weeks = max(1.0, (end - first) / timedelta(weeks=1))
    judge, reads = judge_of(db, hotel), [stored.read for stored in recent]
    judges = (replace(judge, policy=replace(judge.policy, sensitivity=s)) for s in sensitivities)
    return [sum(verdict.alert for verdict in each.verdicts(reads)) / weeks for each in judges]
