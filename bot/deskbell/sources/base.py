"""What a source is: something that is asked about a listing and answers in pages of reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from threading import Event
from typing import Any

from deskbell.config import Settings
from deskbell.desk import Desk
from deskbell.domain import Listing
from deskbell.errors import SourceError
from deskbell_analysis.types import Review

# Sites hold a review for moderation, and then publish it under the day that it was written.
OVERLAP = timedelta(days=3)
# An owner's reply does not move a review up the list, so our own are read again this far back.
REPLY_WINDOW = timedelta(days=21)


class TransientError(SourceError):
    """A failure that may pass by itself, so Slack hears of it only if it lasts."""

    def __init__(self, message: str, retry_after: timedelta = timedelta()) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class AbandonedError(Exception):
    """Unwinds a poll that nobody is waiting for any more."""


@dataclass(frozen=True, slots=True)
class Visit:
    listing: Listing
    since: datetime | None  # None until the listing has brought a review: read its history
    ours: bool  # False for a rival's listing
    desk: Desk
    over: Event = field(default_factory=Event)

    def check(self) -> None:
        if self.over.is_set() or self.desk.stopping.is_set():
            raise AbandonedError

    def wait(self, seconds: float) -> None:
        self.desk.stopping.wait(seconds)
        self.check()


@dataclass(frozen=True, slots=True)
class Page:
    """Stored before the source is asked for the next, so a memo never runs ahead of its reviews."""

    reviews: Sequence[Review] = ()
    memo: dict[str, Any] | None = None  # replaces the listing's; `status` shows its "refused" names
    problem: str | None = None  # reported once; the poll goes on
    opens_document: bool = False  # the first page of one of several files
    history: bool = False  # left over from the first poll, so it must not alert either
    total: int | None = None  # how many reviews the site says it has
    as_of: datetime | None = None  # when the work began, if an earlier poll began it
    cut_short: bool = False  # the poll gives up with new reviews unread


class Source:
    """Only `fetch` must be written. One instance serves several listings, on several threads."""

    paid = False
    live = True  # it gives each review as it stands now, where a file may give an old version
    keep_for: timedelta | None = None  # where its terms limit storage and forbid counting

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def fetch(self, visit: Visit) -> Iterator[Page]:
        """Yield pages, repeats allowed; raise SourceError on failure."""
        raise NotImplementedError

    def check_target(self, target: str) -> str:
        """The target as it is to be stored; raises SourceError if it cannot be one."""
        return target

    def check_access(self, desk: Desk, targets: Sequence[str]) -> str | None:
        """For `doctor`: try the key, at no cost, and say how that went or raise SourceError.

        `targets` are those of its listings. With none, it is asked only if it `takes_urls`.
        """
        return None

    def takes_urls(self) -> bool:
        """Whether it is set up, and its targets are addresses that a manager might paste."""
        return False

    def interval(self, ours: bool) -> timedelta:
        """How long after a poll the next is due."""
        if not self.paid:
            return timedelta(hours=1 if ours else 24)
        settings = self.settings
        return timedelta(hours=settings.paid_poll_hours if ours else settings.rival_poll_hours)

    def deadline_seconds(self) -> float:
        return self.settings.poll_deadline_seconds

    def since(self, listing: Listing, ours: bool, now: datetime) -> datetime | None:
        if listing.watermark is None or not listing.busy_days:
            return None
        # Reading a review again is paid for again, so paid sources look for replies once a week.
        new_week = f"{listing.polled_at or now:%G%V}" != f"{now:%G%V}"
        return listing.watermark - (
            REPLY_WINDOW if ours and (new_week or not self.paid) else OVERLAP
        )

    def is_idle(self, listing: Listing) -> bool:
        """True if a glance shows that a poll would find nothing."""
        return False

    def expects_reviews(self, visit: Visit) -> bool:
        """True if an empty answer would be a fault, because known reviews should be in it."""
        return False
