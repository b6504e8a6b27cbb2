"""A hotel against its own past."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import Connection

from deskbell.domain import Hotel, StoredReview
from deskbell.store import reviews, tips
from deskbell_analysis.tips.trends import since_fix
from deskbell_analysis.tips.types import FixResult
from deskbell_analysis.topics import topic_name
from deskbell_analysis.types import Verdict, topics_of

FORTNIGHT = timedelta(days=14)
USUAL_SPAN = 6 * FORTNIGHT
FEWEST_FOR_USUAL = 20  # reviews
YEAR = timedelta(days=366)
SCALE_SAMPLE = 50


class MonthlyRating(NamedTuple):
    month: date
    stars: float
    ratings: int = 0


def complained_of(stored: StoredReview) -> set[str]:
    mentions = stored.read.reading.mentions
    return {m.topic for m in mentions if m.topic and m.polarity == "negative"} - {"overall"}


def repeat_complaint(db: Connection, stored: StoredReview, verdict: Verdict) -> str | None:
    """Such as "3rd complaint about the lifts in 14 days", if that is more than usual. At a busy
    hotel nearly every complaint is a repeat, and a line that is on every card is not read."""
    sure = topics_of([r for r in verdict.reasons if r.kind == "complaint" and not r.guessed])
    if not sure:
        return None
    written = stored.review.date or stored.stored_at
    start = written - FORTNIGHT
    lately = [complained_of(stored)] + [
        complained_of(other)
        for other in reviews.between(db, stored.hotel_id, start, written)
        if (other.review.date or other.stored_at, other.key) < (written, stored.key)
    ]
    counts = {topic: sum(topic in topics for topics in lately) for topic in sure}
    if max(counts.values()) < 2:
        return None
    before = reviews.between(db, stored.hotel_id, start - USUAL_SPAN, start)
    usual = Counter(topic for other in before for topic in complained_of(other))
    for topic in sorted(counts, key=counts.__getitem__, reverse=True):
        expected = usual[topic] * len(lately) / max(len(before), FEWEST_FOR_USUAL)
        if counts[topic] >= max(2, expected + 1.5 * sqrt(expected) + 0.5):
            count = _ordinal(counts[topic])
            return f"{count} complaint about {topic_name(topic)} in {FORTNIGHT.days} days"
    return None


def fix_results(db: Connection, hotel: Hotel) -> list[FixResult]:
    fixed = tips.fixed(db, hotel)
    reads = reviews.for_tips(db, hotel.id) if fixed else []
    return [since_fix(reads, topic, day) for topic, day in fixed.items()]


def monthly_stars(db: Connection, group: Sequence[Hotel], until: datetime) -> list[MonthlyRating]:
    """Of these hotels' reviews together, in each month that began in the last year."""
    months = defaultdict(list)
    for hotel in group:
        for review, _ in reviews.for_tips(db, hotel.id, until - YEAR):
            if review.date and review.date <= until and review.stars is not None:
                months[review.date.date().replace(day=1)].append(review.stars)
    return [
        MonthlyRating(month, round(fmean(stars), 2), len(stars))
        for month, stars in sorted(months.items())
        if month > (until - YEAR).date()
    ]


def scale_of(db: Connection, hotel: Hotel) -> int:
    """What to give averages out of. Where most guests rate out of 10, the manager thinks so too."""
    rated = [
        s.review for s in reviews.newest(db, hotel, SCALE_SAMPLE) if s.review.stars is not None
    ]
    return 10 if 2 * sum(review.scale == 10 for review in rated) > len(rated) else 5


def newest_day(db: Connection, hotel: Hotel, now: datetime) -> datetime:
    """Where the hotel's reviews end, so that an old export has figures too."""
    return reviews.newest_date(db, hotel.id, now + timedelta(days=1)) or now


def mean_stars(stored: Iterable[StoredReview]) -> float | None:
    stars = [each.review.stars for each in stored if each.review.stars is not None]
    return round(fmean(stars), 2) if stars else None


def _ordinal(number: int) -> str:
    suffix = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{suffix}"
