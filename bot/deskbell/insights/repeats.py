"""Whether a complaint has lately been made more often than usual."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from math import inf, sqrt

from sqlalchemy import Connection

from deskbell.domain import StoredReview
from deskbell.insights.trends import complained_of
from deskbell.store import reviews
from deskbell_analysis.topics import topic_name
from deskbell_analysis.types import Verdict, topics_of

FORTNIGHT = timedelta(days=14)
USUAL_SPAN = 6 * FORTNIGHT
FEWEST_FOR_USUAL = 20  # reviews

_Place = tuple[datetime, float]  # when a review was written, and then its key


class Repeats:
    """For a batch of one hotel's reviews. Their past is loaded once, however many of them alert."""

    def __init__(self, db: Connection, batch: Sequence[StoredReview]) -> None:
        self._db, self._batch = db, batch

    def sentence(self, stored: StoredReview, verdict: Verdict) -> str | None:
        """Such as "3rd complaint about the lifts in 14 days", if that is more than usual. At a busy
        hotel nearly every complaint is a repeat, and a line that is on every card is not read."""
        sure = topics_of([r for r in verdict.reasons if r.kind == "complaint" and not r.guessed])
        written = _place(stored)[0]
        start = written - FORTNIGHT
        lately, before = ((start, inf), _place(stored)), ((start - USUAL_SPAN, inf), (start, inf))
        own = complained_of(stored)
        counts = {topic: self._count(topic, *lately) + (topic in own) for topic in sure}
        for topic in sorted(counts, key=counts.__getitem__, reverse=True):
            usual = self._count(topic, *before) / max(self._count(None, *before), FEWEST_FOR_USUAL)
            expected = usual * (self._count(None, *lately) + 1)
            if counts[topic] >= max(2, expected + 1.5 * sqrt(expected) + 0.5):
                count = _ordinal(counts[topic])
                return f"{count} complaint about {topic_name(topic)} in {FORTNIGHT.days} days"
        return None

    def _count(self, topic: str | None, start: _Place, end: _Place) -> int:
        return bisect_left(self._places[topic], end) - bisect_left(self._places[topic], start)

    @cached_property
    def _places(self) -> defaultdict[str | None, list[_Place]]:
        """In order, by the topic complained of. None has every review."""
        days = [_place(stored)[0] for stored in self._batch if stored.news]
        span = min(days) - FORTNIGHT - USUAL_SPAN, max(days)
        places: defaultdict[str | None, list[_Place]] = defaultdict(list)
        for stored in sorted(reviews.between(self._db, self._batch[0].hotel_id, *span), key=_place):
            for topic in None, *complained_of(stored):
                places[topic].append(_place(stored))
        return places


def _place(stored: StoredReview) -> _Place:
    return stored.review.date or stored.stored_at, stored.key


def _ordinal(number: int) -> str:
    suffix = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{suffix}"
