"""A review, what the tagger reads in it, and the verdict on it."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from deskbell_analysis.labels import FIELDS, Field, Polarity


class Review(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One guest's text and rating. The fields are the columns of deskbell's own review file."""

    id: str | None = None
    hotel: str | None = None
    date: datetime | None = None
    stars: float | None = None  # out of 5, unrounded
    rating: float | None = None  # as the guest gave it, out of `scale`
    scale: int | None = None
    title: str = ""
    text: str = ""
    liked: str = ""
    disliked: str = ""
    language: str | None = None
    translation: str = ""
    source: str | None = None
    url: str | None = None
    author: str | None = None
    author_reviews: int | None = None
    author_helpful_votes: int | None = None
    reply: str = ""
    city: str | None = None
    price: float | None = None
    amenities: tuple[str, ...] = ()

    def passages(self) -> Iterator[tuple[Field, str]]:
        """The fields in which the guest wrote something."""
        return ((field, text) for field in FIELDS if (text := getattr(self, field)))

    @property
    def words(self) -> str:
        """Everything that the guest wrote."""
        return "\n".join(text for _, text in self.passages())

    @property
    def day_label(self) -> str | None:
        return f"{self.date.day} {self.date:%b %Y}" if self.date else None

    @property
    def rating_label(self) -> str:
        """On the scale that the guest used."""
        if self.rating is not None and self.scale:
            return f"{self.rating:g}/{self.scale}"
        return "No rating" if self.stars is None else f"{self.stars:.3g}/5"


class Sentence(Struct, frozen=True, array_like=True, gc=False):
    field: Field
    start: int
    end: int

    def of(self, review: Review) -> str:
        text: str = getattr(review, self.field)
        return text[self.start : self.end]


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """One opinion. An implied one has no term or offsets; the thesis's tagger gives no topic."""

    topic: str | None
    polarity: Polarity
    field: Field
    term: str | None
    start: int | None
    end: int | None
    sentence: int  # index into Reading.sentences
    confidence: float


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """A sentence that complains, suggests, delights or reports an incident."""

    kind: str
    sentence: int
    confidence: float


class Reading(Struct, frozen=True, kw_only=True, gc=False):
    """What one pass over a review found. It holds no hotel's taste, so it is stored and reused."""

    language: str | None
    understood: bool
    sentences: tuple[Sentence, ...] = ()
    mentions: tuple[Mention, ...] = ()
    marks: tuple[Mark, ...] = ()
    # The probability of reaching level 1 (a gripe), 2 (noteworthy) and 3 (urgent).
    levels: tuple[float, float, float] = (0.0, 0.0, 0.0)
    # For each of labels.REMARKS, the expected number of sentences that are one.
    remarks: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def surest_marks(self, kinds: Collection[str]) -> list[Mark]:
        marks = (mark for mark in self.marks if mark.kind in kinds)
        return sorted(marks, key=lambda mark: -mark.confidence)


class ReadReview(NamedTuple):
    review: Review
    reading: Reading

    def quote(self, sentence: int) -> str:
        return self.reading.sentences[sentence].of(self.review)


class Reason(Struct, frozen=True):
    """Why a review matters, and the guest's sentence that shows it.

    `noteworthy.wording` has the kinds, and the words for each.
    """

    kind: str
    quote: str | None
    topic: str | None = None
    names: tuple[str, ...] = ()  # of the staff who are praised
    more_topics: tuple[str, ...] = ()  # of a sentence that speaks of several
    guessed: bool = False  # the topic is only the likeliest


def topics_of(reasons: Sequence[Reason]) -> list[str]:
    """The sure ones or, if there are none, the first guess."""
    sure = (t for r in reasons if r.topic and not r.guessed for t in (r.topic, *r.more_topics))
    return list(dict.fromkeys(sure)) or [r.topic for r in reasons if r.topic][:1]


class Verdict(Struct, frozen=True, kw_only=True):
    alert: bool
    noteworthy: bool
    negative: bool
    urgent: bool
    score: float
    reasons: tuple[Reason, ...]
    incidents: tuple[Reason, ...]

    @property
    def every_reason(self) -> tuple[Reason, ...]:
        return *self.incidents, *self.reasons

    @property
    def quote(self) -> str | None:
        """The one sentence that shows best why."""
        return next((reason.quote for reason in self.every_reason if reason.quote), None)

    @property
    def faulted(self) -> list[str]:
        """The topics of its complaints and suggestions: each one's first, then their others."""
        gripes = [reason for reason in self.reasons if reason.kind != "delight"]
        return [r.topic for r in gripes if r.topic] + [t for r in gripes for t in r.more_topics]

    @property
    def praise(self) -> bool:
        """Whether the review asks for no action."""
        kinds = {reason.kind for reason in self.reasons}
        return bool(kinds) and kinds <= {"delight", "praise"} and not (self.negative or self.urgent)
