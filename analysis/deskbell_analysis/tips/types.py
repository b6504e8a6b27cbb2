"""Hotels as the tip methods see them, and the tips that come out."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct

from deskbell_analysis.staff import TOPICS_OF_PEOPLE, people_named
from deskbell_analysis.types import ReadReview

Kind = Literal["weakness", "strength", "opportunity", "edge"]

# Tips of these kinds count complaints, and the other two count praise.
COMPLAINT_KINDS: frozenset[Kind] = frozenset({"weakness", "edge"})


class HotelReviews(Struct, frozen=True):
    name: str
    reviews: Sequence[ReadReview]
    city: str | None = None
    price: float | None = None
    amenities: tuple[str, ...] = ()


class Profile(Struct, frozen=True, kw_only=True):
    """All that choosing rivals needs to know of a hotel."""

    name: str
    city: str | None = None
    price: float | None = None
    amenities: tuple[str, ...] = ()
    stars: float | None = None
    reviews: int = 0
    first: date | None = None  # the oldest review
    since: date | None = None  # where its own comparison starts
    last: date | None = None
    # Each topic's part of all that guests talk about, whether they praise or complain.
    talk: dict[str, float] = {}


class Rival(Struct, frozen=True):
    name: str
    why: str


class Share(Struct, frozen=True):
    """So many reviews out of so many."""

    count: int
    of: int

    @property
    def fraction(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def percent(self) -> str:
        # A few reviews in a thousand must not read as none.
        return f"{self.fraction:.1%}" if 0 < self.fraction < 0.01 else f"{self.fraction:.0%}"


class Quote(Struct, frozen=True):
    id: str | None
    hotel: str
    text: str
    url: str | None = None


class Tip(Struct, frozen=True, kw_only=True):
    """One difference from the rivals. TipSelector's baseline knows no kind or topic."""

    kind: Kind | None
    topic: str | None
    term: str | None
    ours: Share
    theirs: Share
    q: float
    quotes: tuple[Quote, ...]
    stars: float | None = None  # of average rating that go with the gap
    lemma: str | None = None  # the term's group, which outlasts a change in its commonest wording

    @property
    def is_ours(self) -> bool:
        """Whether it is our own guests who say it more."""
        return self.kind in ("weakness", "strength")

    @property
    def is_about_a_person(self) -> bool:
        praises = self.kind == "strength" and self.topic in TOPICS_OF_PEOPLE
        return praises and bool(people_named(self.term or ""))

    @property
    def gap(self) -> float:
        """How far apart the two shares are."""
        return abs(self.ours.fraction - self.theirs.fraction)

    @property
    def key(self) -> str:
        """Names the same tip from one computation to the next."""
        return f"{self.kind}:{self.topic}:{self.lemma or self.term or ''}"


class TopicCounts(Struct, frozen=True):
    """Untested counts of the reviews that praise or complain about one topic."""

    topic: str
    our_praise: Share
    our_complaints: Share
    their_praise: Share
    their_complaints: Share


class Comparison(Struct, frozen=True, kw_only=True):
    """A hotel against its rivals over the same dates, best tip first."""

    hotel: str
    reviews: int
    rivals: tuple[str, ...]
    rival_reviews: int = 0
    since: date | None = None
    until: date | None = None
    undated: int = 0  # reviews that were counted although they have no date
    left_out: tuple[str, ...] = ()  # those of the rivals that have too few reviews in these dates
    alike: bool = True  # False when the two sides' reviews share too little in site and language
    enough: bool = True  # False when there are too few reviews to test anything
    tips: tuple[Tip, ...] = ()
    counts: tuple[TopicCounts, ...] = ()

    @property
    def compared(self) -> list[str]:
        return [name for name in self.rivals if name not in self.left_out]

    @property
    def most_raised(self) -> list[TopicCounts]:
        """The topics that our guests raise, the most complained of first."""
        raised = (c for c in self.counts if c.our_complaints.count or c.our_praise.count)
        particular = (c for c in raised if c.topic != "overall")
        return sorted(particular, key=lambda c: (-c.our_complaints.count, -c.our_praise.count))


class Month(Struct, frozen=True):
    """One topic in one calendar month."""

    month: date  # its first day
    praise: Share
    complaints: Share


class Rise(Struct, frozen=True, kw_only=True):
    """A complaint that is commoner from `since` to `until` than in the year before."""

    topic: str
    recent: Share
    before: Share
    since: date
    until: date
    q: float


class FixResult(Struct, frozen=True, kw_only=True):
    """Complaints in the year before a fix, and from its day on."""

    topic: str
    day: date
    before: Share
    after: Share
    outcome: Literal["fell", "no clear change", "too early"]
