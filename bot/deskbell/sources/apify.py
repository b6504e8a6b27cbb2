"""Google, Tripadvisor and Booking.com through Apify: start a run, wait for it, read what it found.

Each step is noted in the listing's memo before it is taken, so no run is ever paid for twice.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import msgspec

from deskbell.desk import Desk
from deskbell.errors import SourceError
from deskbell.sources import budget
from deskbell.sources.addresses import Address, read_address
from deskbell.sources.apify_actors import ACTORS
from deskbell.sources.apify_api import Apify, GoneError, Run
from deskbell.sources.base import Page, Source, TransientError, Visit
from deskbell.sources.fields import Row, total_at
from deskbell.sources.paging import floor_under, pages_of
from deskbell.sources.web import UnansweredError

LEAST_RUN_CAP_USD = 0.5  # Actors refuse a lower one.
HEADROOM = 1.1  # for what a run costs besides its reviews
ITEMS_AT_ONCE = 100
SPARE_ITEMS = 1000  # read beyond the order, should an actor ignore its limit: they are paid for
CLOCK_SKEW = timedelta(minutes=5)


class _Order(msgspec.Struct):
    placed_at: datetime
    input: dict[str, Any]
    run_id: str | None = None  # None until Apify is known to have taken the order


class _Memo(msgspec.Struct):
    order: _Order | None = None
    floor: datetime | None = None  # where history stopped, if there was more of it
    newest: datetime | None = None


class ApifySource(Source):
    paid = True

    def check_target(self, target: str) -> str:
        return _address(target).url

    def check_access(self, desk: Desk, targets: Sequence[str]) -> str:
        credit = Apify(self.settings).credit()
        if credit is None:
            return "Apify knows the token, but it may not read what is left on the account."
        if credit <= 0:
            raise SourceError(
                "The Apify account has reached its monthly limit; raise it in the Apify console, "
                "or wait."
            )
        return f"Apify accepts the token; left on the account: ${credit:,.2f}."

    def takes_urls(self) -> bool:
        return self.settings.apify_token is not None

    def expects_reviews(self, visit: Visit) -> bool:
        newest = msgspec.convert(visit.listing.memo, _Memo).newest
        return bool(newest and visit.since and newest > visit.since + timedelta(days=1))

    def fetch(self, visit: Visit) -> Iterator[Page]:
        return _Errand(visit).pages()


class _Errand:
    """One poll of one listing."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._actor = ACTORS[_address(visit.listing.target).site]
        self._memo = msgspec.convert(visit.listing.memo, _Memo)
        self._apify = Apify(visit.desk.settings, visit.wait)

    def pages(self) -> Iterator[Page]:
        order = self._memo.order
        if order and not order.run_id:
            if lost := self._apify.find(
                self._actor.name, order.input, order.placed_at - CLOCK_SKEW
            ):
                order.run_id = lost.id
            else:
                budget.settle(self._visit, 0)
                order = None
        order = order or (yield from self._place_order())
        yield self._note(order)
        try:
            yield from self._collect(order)
        except GoneError:
            yield self._note(None)
            raise TransientError("Apify no longer has the run that deskbell started.") from None

    def _note(self, order: _Order | None) -> Page:
        self._memo.order = order
        return Page(memo=msgspec.to_builtins(self._memo), as_of=order.placed_at if order else None)

    def _place_order(self) -> Generator[Page, None, _Order]:
        visit, most_each = self._visit, self._actor.usd_a_review * HEADROOM
        limit = int(LEAST_RUN_CAP_USD / most_each)
        if visit.since is None:
            limit = visit.desk.settings.history_reviews
        cap = max(LEAST_RUN_CAP_USD, round(limit * most_each, 2))
        order = _Order(
            visit.desk.now(), self._actor.order(visit.listing.target, limit, visit.since)
        )
        budget.set_aside(visit, cap)
        yield self._note(order)
        try:
            order.run_id = self._apify.start(self._actor.name, order.input, cap).id
        except SourceError as error:
            if not isinstance(error, UnansweredError):
                budget.settle(visit, 0)
                yield self._note(None)
            raise
        return order

    def _collect(self, order: _Order) -> Iterator[Page]:
        actor, memo = self._actor, self._memo
        while not (run := self._apify.run(str(order.run_id))).ended:
            self._visit.wait(1)
        ordered = order.input[actor.limit_field]
        rows, items, total = self._harvest(run, ordered + SPARE_ITEMS)
        # The reported cost trails the end of a run by some seconds.
        budget.settle(self._visit, max(run.usage_total_usd or 0, items * actor.usd_a_review))
        yield from pages_of(rows, actor.shape.site, memo.floor)
        if run.status != "SUCCEEDED":
            yield self._note(None)
            raise TransientError(
                f"Apify's run {order.run_id} ended as {run.status}; its log in the Apify "
                "console says why."
            )
        full, dates = items >= ordered, [row.changed for row in rows if row.changed]
        memo.newest = max(dates, default=memo.newest)
        if not self._visit.listing.history_read and (full or not rows):
            memo.floor = floor_under(min(dates, default=None), order.placed_at)
        yield replace(self._note(None), total=total, cut_short=full)

    def _harvest(self, run: Run, most: int) -> tuple[list[Row], int, int | None]:
        """The reviews, how many items there were, and the site's own total."""
        rows: list[Row] = []
        items, total = 0, None
        while items < most:
            page = self._apify.items(run, items, ITEMS_AT_ONCE)
            rows += self._actor.shape.read(page)
            items += len(page)
            totals = (total_at(item, self._actor.total_path) for item in page)
            total = total or next(filter(None, totals), None)
            if len(page) < ITEMS_AT_ONCE:
                break
        return rows, items, total


def _address(target: str) -> Address:
    if address := read_address(target):
        return address
    raise SourceError(
        "Apify needs the address of the hotel's page on Google Maps, Tripadvisor or Booking.com."
    )
