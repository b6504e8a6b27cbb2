"""Which reviews praise or complain about what. A review counts once, however much it says."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskbell_analysis.labels import Polarity
from deskbell_analysis.tips.countable import countable, length_of
from deskbell_analysis.tips.terms import lemma_of
from deskbell_analysis.tips.types import COMPLAINT_KINDS, Share, Tip
from deskbell_analysis.types import Mention, ReadReview

Counts = NDArray[np.int64]

# Reviews within a band differ in length by a factor of √2 at most.
_BANDS_PER_DOUBLING = 2
_SHORTEST_BAND, _LONGEST_BAND = 32, 4096  # characters


class Subject(NamedTuple):
    """Praise or complaint about a topic, or about one thing within it."""

    topic: str
    polarity: Polarity
    lemma: str | None = None


class Tally:
    """Groups of reviews, the first being the one in question, and the subjects in each review."""

    def __init__(self, groups: Sequence[Sequence[ReadReview]]) -> None:
        self.reviews = [read for group in groups for read in group]
        self.sizes = np.array([len(group) for group in groups])
        self.group = np.repeat(np.arange(len(groups)), self.sizes)

        numbers: dict[object, int] = {}
        strata = [numbers.setdefault(_stratum(read), len(numbers)) for read in self.reviews]
        self._shape = (len(groups), len(numbers))
        self._cell = self.group * len(numbers) + np.array(strata, dtype=np.int64)
        self.totals = self._count(np.arange(len(self.reviews)))

        # For each subject, the place of every review that has it, with its surest mention of it.
        self.evidence = _evidence(self.reviews)

    def places(self, subject: Subject) -> Counts:
        return np.fromiter(self.evidence.get(subject, ()), dtype=np.int64)

    def counts(self, subject: Subject) -> Counts:
        """Reviews that have the subject, by group and stratum like `totals`."""
        return self._count(self.places(subject))

    def shares(self, subject: Subject) -> tuple[Share, Share]:
        """The subject's share of the first group's reviews, and of all the others'."""
        places, first = self.places(subject), int(self.sizes[0])
        count = int((places < first).sum())
        return Share(count, first), Share(len(places) - count, len(self.reviews) - first)

    def talkativeness(self) -> float:
        """How many times as much the first group's reviews say, in both length and opinions."""
        said = np.array([(length_of(r.review), len(r.reading.mentions)) for r in self.reviews])
        first, rest = (np.maximum(part.mean(0), 0.1) for part in np.split(said, self.sizes[:1]))
        # Whichever ratio is nearer to 1, or 1 itself if they disagree.
        return float(np.median([*(first / rest), 1]))

    def _count(self, places: Counts) -> Counts:
        cells = self._shape[0] * self._shape[1]
        return np.bincount(self._cell[places], minlength=cells).reshape(self._shape)


def comparable(reviews: Iterable[ReadReview], others: Iterable[ReadReview]) -> int:
    """How many of the reviews have one of the same site, form and language among the others."""
    origins = set(map(_origin, others))
    return sum(_origin(read) in origins for read in reviews)


def subject_of(tip: Tip) -> Subject:
    topic = tip.topic or ""  # The baseline's tips have none, and no mention counts towards them.
    polarity: Polarity = "negative" if tip.kind in COMPLAINT_KINDS else "positive"
    return Subject(topic, polarity, lemma_of(topic, tip.term) if tip.term else None)


def sentence_on(subject: Subject, read: ReadReview) -> int | None:
    """The sentence by which a review counts towards a subject, or None if it does not."""
    found = _evidence(countable([read])).get(subject)
    return found[0].sentence if found else None


def _evidence(reviews: Sequence[ReadReview]) -> dict[Subject, dict[int, Mention]]:
    # Plain tuples in the loop, because making a Subject of every mention doubles the time.
    found: defaultdict[tuple[str, Polarity, str | None], dict[int, Mention]] = defaultdict(dict)
    for place, (_, reading) in enumerate(reviews):
        for mention in reading.mentions:
            topic, polarity = mention.topic, mention.polarity
            if topic is None or polarity == "neutral":
                continue
            lemma = lemma_of(topic, mention.term) if mention.term else None
            for narrowed in (None, lemma) if lemma else (None,):
                surest = found[topic, polarity, narrowed]
                if place not in surest or mention.confidence > surest[place].confidence:
                    surest[place] = mention
    return {Subject(*subject): surest for subject, surest in found.items()}


def _origin(read: ReadReview) -> tuple[str, bool, str | None]:
    review, reading = read
    # A form that asks what the guest disliked draws complaints, even when its site is not named.
    prompted = bool(review.liked or review.disliked)
    return (review.source or "").casefold(), prompted, reading.language


def _stratum(read: ReadReview) -> tuple[object, int]:
    """Reviews that share this had the same chance to mention anything."""
    length = min(max(length_of(read.review), _SHORTEST_BAND), _LONGEST_BAND)
    return _origin(read), int(log2(length) * _BANDS_PER_DOUBLING)
