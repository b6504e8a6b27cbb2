"""The things that deskbell keeps: hotels, their listings, stored reviews, alerts and messages."""

from datetime import UTC, datetime, time, timedelta
from enum import IntEnum, StrEnum
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from deskbell_analysis.types import Reading, ReadReview, Review, Verdict


def utc_now() -> datetime:
    return datetime.now(UTC)


def name_key(name: str) -> str:
    """Hotel names match whatever their letter case and spacing."""
    return " ".join(name.casefold().split())


def on_scale(stars: float, scale: int) -> float:
    """Ratings are kept as stars out of 5, whatever scale they are shown on."""
    return stars * scale / 5


class Preferences(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How one hotel wants to be told."""

    max_stars: Annotated[float, Meta(ge=0, le=5)] = 2.0
    sensitivity: Annotated[int, Meta(ge=-3, le=3)] = 0  # steps towards more alerts
    classifier: Literal["default", "paper"] = "default"
    reactions: bool = False
    language: str = "en"
    timezone: str = "UTC"
    quiet_hours: tuple[time, time] | None = None
    digest: Literal["daily", "weekly", "off"] = "weekly"
    digest_at: time = time(8, 30)
    praise: str | None = None  # a channel, or "digest"; None for the hotel's own channel
    routes: dict[str, str] = {}  # topic to channel
    escalate_to: str | None = None
    escalate_after_minutes: Annotated[int, Meta(ge=1)] = 120

    @property
    def by_paper(self) -> bool:
        """The paper's classifier learns nothing from votes, so they wait while it is in use."""
        return self.classifier == "paper"

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.timezone))

    def is_quiet(self, moment: datetime) -> bool:
        if self.quiet_hours is None:
            return False
        start, end = self.quiet_hours
        clock = self.local(moment).time()
        return start <= clock < end if start <= end else clock >= start or clock < end


class Hotel(Struct, frozen=True, kw_only=True):
    """A tracked property. One with a channel is ours; the others are there to be compared with."""

    id: int
    name: str
    channel: str | None
    city: str | None
    price: float | None
    amenities: tuple[str, ...]
    preferences: Preferences
    added_at: datetime

    @property
    def channels(self) -> set[str]:
        """Every channel to which this hotel's reviews are posted."""
        named = {self.channel, self.preferences.praise, *self.preferences.routes.values()}
        return {channel for channel in named if channel and channel != "digest"}


class Listing(Struct, frozen=True, kw_only=True):
    """A hotel's page at one source, and how polling it has gone."""

    id: int
    hotel_id: int
    kind: str
    target: str
    options: dict[str, Any]
    added_at: datetime
    memo: dict[str, Any]  # the source's own notes, such as a run to resume
    history_read: bool
    watermark: datetime | None  # when the last complete poll began
    polled_at: datetime | None  # of the last poll that worked
    retry_at: datetime | None  # set while it is failing
    last_new_at: datetime | None
    busy_days: list[int]  # the latest days that brought a review, as ordinals: its rhythm
    failure: str | None
    failures: int  # polls in a row that failed
    empty_polls: int
    total: int | None  # reviews that the source says it has
    partial: bool  # some of those never reached us
    notice: str | None  # the fault that Slack was last told of, until it is mended


class StoredReview(Struct, frozen=True, kw_only=True):
    key: int  # deskbell's own number, which managers type as #123
    hotel_id: int
    fingerprint: str
    review: Review
    reading: Reading | None
    news: bool  # may still alert; history never does
    stored_at: datetime

    @property
    def read(self) -> ReadReview:
        return ReadReview(self.review, self.reading or Reading(language=None, understood=False))


class Severity(IntEnum):
    PRAISE = 0
    ORDINARY = 1
    URGENT = 2

    @classmethod
    def of(cls, verdict: Verdict) -> "Severity":
        return cls.URGENT if verdict.urgent else cls.PRAISE if verdict.praise else cls.ORDINARY


class Alert(Struct, frozen=True, kw_only=True):
    review_key: int
    verdict: Verdict  # on the review as it now stands
    severity: Severity  # when it was raised
    context: str | None
    raised_at: datetime
    taken_by: str | None
    taken_at: datetime | None
    done_by: str | None
    done_at: datetime | None


class Vote(Struct, frozen=True):
    voter: str
    up: bool


class MessageKind(StrEnum):
    ALERT = "alert"
    REMINDER = "reminder"
    HISTORY = "history"
    NOTICE = "notice"
    TIPS = "tips"
    DIGEST = "digest"
    BACKLOG = "backlog"


class Message(Struct, frozen=True, kw_only=True):
    """A row of the outbox. It is drawn when it is sent, so it holds no guest's words itself."""

    id: int
    delivery_id: str
    kind: MessageKind
    hotel_id: int
    review_key: int | None
    channel: str
    facts: dict[str, Any]
    urgent: bool
    # "sending" means that a post was tried and Slack may or may not have it.
    state: Literal["pending", "sending", "sent", "folded"]
    erased: bool  # to be taken down
    due: bool
    created_at: datetime
    first_tried_at: datetime | None
    not_before: datetime | None
    attempts: int
    ts: str | None
    sent_at: datetime | None
    revision: int
    error: str | None


# A review dated this long before a hotel's newest is old news, however it arrives.
NEWS_WINDOW = timedelta(days=30)
