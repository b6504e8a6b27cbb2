"""Decides which listings are due and polls them side by side, so that none holds up another."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime, timedelta
from queue import Empty, SimpleQueue
from threading import Event
from typing import NamedTuple

from deskbell.desk import Desk
from deskbell.domain import Listing
from deskbell.errors import DeskbellError
from deskbell.health.listings import fault_of
from deskbell.jobs.collect.visit import Result, explained, poll_listing, record_failure
from deskbell.sources import Source, source_for
from deskbell.store import hotels, listings

AT_ONCE = 4  # listings of one kind
# A daily cron job that starts a minute earlier than yesterday's must still find its listings due.
EARLY = 0.98
_RECORD_IDLE_EVERY = timedelta(minutes=1)


def poll_listings(
    desk: Desk, stored_news: Callable[[], object] = lambda: None, *, everything: bool = False
) -> int:
    """Return how many reviews were added or updated. `stored_news` is called as soon as any are.

    It returns when the listings that were due at the start are done. While a slow one is being
    waited for, others are polled as they fall due.
    """
    total = 0
    with desk.database.lock("poll"), ExitStack() as stack:
        polls = _Polls(desk, stack)
        awaited = polls.start_due(everything)
        looked = time.monotonic()
        while polls.running:
            if awaited and time.monotonic() - looked >= desk.settings.poll_seconds:
                polls.start_due(everything=False)
                looked = time.monotonic()
            if finished := polls.next_finished(desk.settings.poll_seconds):
                listing_id, result = finished
                awaited.discard(listing_id)
                total += result.changed
                if result.changed:
                    stored_news()
        polls.record_idle()
    return total


def is_due(listing: Listing, interval: timedelta, now: datetime) -> bool:
    if listing.failure:
        return listing.retry_at is None or listing.retry_at <= now
    if listing.polled_at is None or listing.polled_at > now:  # The clock may have been put back.
        return True
    return now - listing.polled_at >= interval * EARLY


class _Kind(NamedTuple):
    source: Source
    intervals: dict[bool, timedelta]  # by whether the hotel is ours
    threads: ThreadPoolExecutor


class _Polls:
    """The polls in flight. Each kind has its own threads, so a slow service delays only itself."""

    def __init__(self, desk: Desk, stack: ExitStack) -> None:
        self.running: dict[Future[Result], Listing] = {}
        self._desk, self._stack = desk, stack
        self._kinds: dict[str, _Kind] = {}
        self._finished: SimpleQueue[Future[Result]] = SimpleQueue()
        self._failed: set[int] = set()  # These wait for the next cycle.
        self._idle: set[int] = set()
        self._halt = Event()

    def start_due(self, everything: bool) -> set[int]:
        desk = self._desk
        with desk.database.read() as db:
            known, ours = listings.every(db), {hotel.id for hotel in hotels.ours(db)}
        busy = self._failed | {listing.id for listing in self.running.values()}
        broken: dict[str, DeskbellError] = {}
        started = set()
        for listing in sorted(known, key=lambda listing: listing.hotel_id not in ours):
            if listing.id in busy or desk.stopping.is_set():
                continue
            if listing.kind not in self._kinds and listing.kind not in broken:
                try:
                    self._open(listing.kind)
                except Exception as error:
                    broken[listing.kind] = explained(error)
            if listing.kind in broken:
                record_failure(desk, listing, broken[listing.kind], timedelta())
                continue
            source, intervals, threads = self._kinds[listing.kind]
            own = listing.hotel_id in ours
            if everything or is_due(listing, intervals[own], desk.now()):
                # With no channel anywhere, there is nobody to tell of a silence.
                settled = not ours or fault_of(listing, desk.now()) == listing.notice
                future = threads.submit(
                    poll_listing, desk, source, listing, self._halt, ours=own, may_skip=settled
                )
                self.running[future] = listing
                future.add_done_callback(self._finished.put)
                started.add(listing.id)
        return started

    def _open(self, kind: str) -> None:
        source = source_for(kind, self._desk.settings)
        intervals = {ours: source.interval(ours) for ours in (True, False)}
        threads = self._stack.enter_context(ThreadPoolExecutor(AT_ONCE, f"poll-{kind}"))
        self._stack.callback(self._halt.set)  # Runs before the threads are waited for.
        self._kinds[kind] = _Kind(source, intervals, threads)

    def next_finished(self, seconds: float) -> tuple[int, Result] | None:
        try:
            future = self._finished.get(timeout=seconds)
        except Empty:
            return None
        listing, result = self.running.pop(future), future.result()
        if result.failed:
            self._failed.add(listing.id)
        polled_at, now = listing.polled_at, self._desk.now()
        if result.idle and polled_at and now - polled_at >= _RECORD_IDLE_EVERY:
            self._idle.add(listing.id)
        return listing.id, result

    def record_idle(self) -> None:
        """One statement a minute, however many listings found nothing."""
        if self._idle:
            with self._desk.database.write() as db:
                listings.mark_polled(db, self._idle, self._desk.now())
