"""One poll of one listing: stores its pages, and records how it went. Its faults go no further."""

import logging
import traceback
from contextlib import closing, suppress
from datetime import timedelta
from threading import Event
from typing import Any, NamedTuple

from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Listing, MessageKind
from deskbell.errors import DeskbellError, NotFoundError, SourceError
from deskbell.files.cleaning import storable
from deskbell.jobs.collect.deadline import pages_in_time
from deskbell.jobs.collect.notices import tell_of_health, tell_of_problem
from deskbell.sources import Page, Source, TransientError, Visit
from deskbell.sources.base import AbandonedError
from deskbell.store import hotels, listings, outbox
from deskbell.store.identity import LISTING
from deskbell.store.intake import Intake

log = logging.getLogger(__name__)

RHYTHM_DAYS = 21  # how many of its busy days a listing remembers
TRANSIENT_FAILURES = 3  # in a row, before Slack is told
FIRST_BACKOFF = timedelta(minutes=5)
BACKOFF_RANGE = timedelta(hours=1), timedelta(hours=12)  # of the longest, which is the interval


class Result(NamedTuple):
    changed: int = 0  # reviews added or updated
    failed: bool = False
    idle: bool = False  # nothing was there, and nothing was written


def poll_listing(
    desk: Desk, source: Source, listing: Listing, halt: Event, *, ours: bool, may_skip: bool
) -> Result:
    if halt.is_set() or desk.stopping.is_set():
        return Result()
    harvest = _Harvest(desk, source, listing)
    try:
        if may_skip and listing.history_read and not listing.failure and source.is_idle(listing):
            return Result(idle=True)
        visit = Visit(listing, source.since(listing, ours, desk.now()), ours, desk)
        with closing(pages_in_time(source, visit, halt)) as pages:
            for page in pages:
                harvest.store(page)
        harvest.finish(expected_reviews=source.expects_reviews(visit))
    except AbandonedError:
        pass
    except (Exception, SystemExit) as error:
        record_failure(desk, listing, explained(error), source.interval(ours))
        return Result(harvest.changed, failed=True)
    return Result(harvest.changed)


def record_failure(desk: Desk, listing: Listing, error: DeskbellError, interval: timedelta) -> None:
    failure, failures = desk.settings.redact(storable(str(error))), listing.failures + 1
    if not interval and listing.notice and failure == listing.failure:
        return  # Nothing has changed since a few seconds ago.
    transient = isinstance(error, TransientError)
    pause = error.retry_after if isinstance(error, TransientError) else timedelta()
    retry_at = desk.now() + max(pause, backoff(failures, interval))
    with suppress(NotFoundError), desk.database.write() as db:  # It may have been removed.
        failing = listings.change(
            db, listing, failure=failure, failures=failures, retry_at=retry_at
        )
        log.warning("Listing %d (%s): %s", listing.id, listing.kind, failure)
        if not transient or failures >= TRANSIENT_FAILURES:
            tell_of_health(db, failing, desk.now())


def backoff(failures: int, interval: timedelta) -> timedelta:
    """The first failure is tried again in the next cycle, and later ones ever less often."""
    if failures == 1 or not interval:
        return timedelta()
    low, high = BACKOFF_RANGE
    return min(FIRST_BACKOFF * (1 << 2 * min(failures - 2, 8)), max(low, min(interval, high)))


def explained(error: BaseException) -> DeskbellError:
    if isinstance(error, DeskbellError):
        return error
    # Its message may hold a key or a guest's words, so only its type and its place are given.
    name = type(error).__name__
    log.error("%s in a source:\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
    return SourceError(f"Its source broke ({name}); deskbell's log shows where, for a bug report.")


class _Harvest:
    """What one poll brings in."""

    def __init__(self, desk: Desk, source: Source, listing: Listing) -> None:
        self._desk, self._source, self._listing = desk, source, listing
        self._began = self._as_of = desk.now()
        self._intakes: dict[bool, Intake] = {}
        self._seen = 0
        self._total: int | None = None
        self._cut_short = False
        self.changed = 0

    def store(self, page: Page) -> None:
        news = self._listing.history_read and not page.history
        with self._desk.database.write() as db:
            listing = listings.get(db, self._listing.id)
            intake = self._intake(db, news)
            if page.opens_document:
                intake.next_document()
            before = intake.counts.copy()
            intake.store(db, page.reviews)
            counts = intake.counts - before
            fields = self._rhythm(listing, page, news, counts["added"])
            if page.memo is not None:
                fields["memo"] = page.memo
            if fields:
                listings.change(db, listing, **fields)
            if page.problem:
                problem = self._desk.settings.redact(storable(page.problem))
                tell_of_problem(db, listing, problem, self._desk.now())
        self.changed += counts["added"] + counts["updated"]
        self._seen += len(page.reviews)
        self._total = page.total or self._total
        self._as_of = page.as_of or self._as_of
        self._cut_short |= page.cut_short

    def finish(self, *, expected_reviews: bool) -> None:
        with self._desk.database.write() as db:
            listing = listings.get(db, self._listing.id)
            polled = listings.change(
                db,
                listing,
                history_read=True,
                # An outage can look like an empty list, so only reviews move the watermark.
                watermark=self._as_of if self._seen else listing.watermark or self._as_of,
                polled_at=self._as_of,
                empty_polls=listing.empty_polls + 1 if expected_reviews and not self._seen else 0,
                total=self._total or listing.total,
                partial=self._is_partial(listing),
                failure=None,
                failures=0,
                retry_at=None,
            )
            read_history = not listing.history_read or False in self._intakes
            if read_history and polled.last_new_at:  # The key makes it once for the listing.
                hotel = hotels.get(db, listing.hotel_id)
                now, facts = self._desk.now(), {"target": listing.target}
                outbox.enqueue(db, MessageKind.HISTORY, str(listing.id), hotel, now, facts=facts)
            tell_of_health(db, polled, self._desk.now())

    def _intake(self, db: Connection, news: bool) -> Intake:
        if news not in self._intakes:
            name = hotels.get(db, self._listing.hotel_id).name
            origin = f"{LISTING}{self._listing.id}"
            self._intakes[news] = Intake(
                origin, self._began, name, news, self._source.keep_for, self._source.live
            )
        return self._intakes[news]

    def _rhythm(self, listing: Listing, page: Page, news: bool, added: int) -> dict[str, Any]:
        """History shows the days on which guests wrote; news, those on which reviews reach us."""
        today = self._began.toordinal()
        days = {day for r in page.reviews if r.date and (day := r.date.toordinal()) <= today}
        # A review that came by another way first is still a sign of life.
        if not added and max(days, default=0) <= max(listing.busy_days, default=0):
            return {}
        busy_days = sorted({*listing.busy_days, *({today} if news or not days else days)})
        return {"last_new_at": self._began, "busy_days": busy_days[-RHYTHM_DAYS:]}

    def _is_partial(self, listing: Listing) -> bool:
        """The site's total rose by more than it showed us, or the poll gave up."""
        if not listing.history_read or (self._total and self._seen >= self._total):
            return False
        resumed = self._as_of < self._began  # An earlier poll saw some of the reviews.
        rise = self._total - listing.total if self._total and listing.total else 0
        return listing.partial or self._cut_short or (0 < self._seen < rise and not resumed)
