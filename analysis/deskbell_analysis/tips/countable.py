"""Which reviews count. It stands apart from `tally` so that asking does not load NumPy."""

from collections.abc import Iterable

from deskbell_analysis.types import ReadReview, Review


def countable(reviews: Iterable[ReadReview]) -> list[ReadReview]:
    """The reviews in which an opinion could have been found, which make up every denominator."""
    return [read for read in reviews if read.reading.understood and length_of(read.review)]


def length_of(review: Review) -> int:
    written = len(review.title) + len(review.text) + len(review.liked) + len(review.disliked)
    return written or len(review.translation)
