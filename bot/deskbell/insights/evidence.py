"""The reviews behind a count, each with the sentence by which it counts."""

from collections.abc import Iterable
from datetime import date

from sqlalchemy import Connection

from deskbell.insights.comparing import with_reviews
from deskbell.store import hotels
from deskbell_analysis.tips.countable import countable
from deskbell_analysis.tips.tally import Subject, sentence_on
from deskbell_analysis.tips.types import Comparison
from deskbell_analysis.tips.window import Window, within
from deskbell_analysis.types import ReadReview


def evidence(
    db: Connection, comparison: Comparison, subject: Subject, names: Iterable[str]
) -> list[tuple[ReadReview, int]]:
    """Of these hotels' reviews, those that the comparison counted for the subject, newest first."""
    since, until = comparison.since, comparison.until
    window = Window(since, until) if since and until else None
    counted = [
        read
        for hotel in filter(None, (hotels.find(db, name) for name in names))
        for read in within(window, countable(with_reviews(db, hotel, since).reviews))
    ]
    counted.sort(key=lambda r: r.review.date.date() if r.review.date else date.min, reverse=True)
    return [(read, found) for read in counted if (found := sentence_on(subject, read)) is not None]
