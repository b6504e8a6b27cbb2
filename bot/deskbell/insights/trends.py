"""A hotel against its own past."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import Connection

from deskbell.domain import Hotel, StoredReview
from deskbell.store import reviews, tips
from deskbell_analysis.tips.types import FixResult

YEAR = timedelta(days=366)
SCALE_SAMPLE = 50


class MonthlyRating(NamedTuple):
    month: date
    stars: float
    ratings: int | None = None  # a digest that an earlier release queued has no count


def complained_of(stored: StoredReview) -> set[str]:
    mentions = stored.read.reading.mentions
    return {m.topic for m in mentions if m.topic and m.polarity == "negative"} - {"overall"}


def fix_results(db: Connection, hotel: Hotel) -> list[FixResult]:
    from deskbell_analysis.tips.trends import since_fix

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
