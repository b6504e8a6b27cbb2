"""Reads a list that runs from newest to oldest: as far as is needed, and never in a circle."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from deskbell.errors import SourceError
from deskbell.sources.base import OVERLAP, Page, TransientError, Visit
from deskbell.sources.budget import CapError
from deskbell.sources.fields import Row

log = logging.getLogger(__name__)

MOST_NEW_REVIEWS = 1000
RESUMES = 3  # failed polls in a row, after which a walk starts again from the top


class Batch(NamedTuple):
    rows: Sequence[Row]
    next_token: str | None
    total: int | None


class _Place(msgspec.Struct):
    """How far a walk has got, so that a failure or a restart pays for no page twice."""

    began: datetime
    token: str | None = None
    rows: int = 0
    oldest: datetime | None = None


class _Memo(msgspec.Struct):
    place: _Place | None = None
    floor: datetime | None = None  # where history stopped, if there was more of it


def floor_under(oldest: datetime | None, began: datetime) -> datetime:
    """For a first poll that stopped short, or came back empty, as it may in an outage."""
    return oldest or began - OVERLAP


def pages_of(rows: Sequence[Row], site: str, floor: datetime | None) -> Iterator[Page]:
    """What lies below the floor was there at the first poll, which merely did not read so far."""
    for history in False, True:
        reviews = [
            row.review
            for row in rows
            if row.review.source == site
            and history == bool(floor and row.changed and row.changed <= floor)
        ]
        if reviews:
            yield Page(reviews, history=history)


def walk(visit: Visit, site: str, batch_at: Callable[[str | None], Batch]) -> Iterator[Page]:
    """`batch_at` fetches the page that a token stands for, and the first for None."""
    memo = msgspec.convert(visit.listing.memo, _Memo)
    place = memo.place or _Place(visit.desk.now())
    limit = MOST_NEW_REVIEWS if visit.since else visit.desk.settings.history_reviews
    seen: set[str | None] = set()
    while True:
        try:
            rows, token, total = batch_at(place.token)
        except SourceError as error:
            may_pass = isinstance(error, TransientError) and visit.listing.failures < RESUMES
            if memo.place and not (may_pass or isinstance(error, CapError)):
                # Its token may have expired, and meanwhile nobody is reading the first page.
                yield Page(memo=msgspec.to_builtins(_Memo(floor=memo.floor)))
            raise
        ids = {row.review.id for row in rows}
        circles = bool(rows) and (ids <= seen or (bool(token) and token == place.token))
        seen |= ids
        oldest = next((row.changed for row in reversed(rows) if row.changed), None)
        # In an outage, a page that was promised comes back empty.
        broke_off = not rows and bool(token or place.token)
        place = _Place(place.began, token, place.rows + len(rows), oldest or place.oldest)
        yield from pages_of(rows, site, memo.floor)
        # Known ids are no place to stop: an edit brings an old review to the top.
        more = bool(rows and token) and not _is_past(place, visit.since)
        # With no dates to stop at, every poll would read and pay for the whole list.
        blind = bool(visit.since) and oldest is None
        gives_up = broke_off or (more and (circles or blind or place.rows >= limit))
        ends_early = not more and (not place.rows or place.rows < (total or 0))
        if not visit.listing.history_read and (gives_up or ends_early):
            memo.floor = floor_under(place.oldest, place.began)
        memo.place = place if more and not gives_up else None
        missed = gives_up and bool(place.rows) and not _is_past(place, visit.listing.watermark)
        yield Page(memo=msgspec.to_builtins(memo), total=total, as_of=place.began, cut_short=missed)
        if memo.place is None:
            if circles or token == "":
                why = "a page came round again" if circles else "the next page's token was blank"
                log.warning("Listing %d: paging stopped because %s.", visit.listing.id, why)
            return


def _is_past(place: _Place, moment: datetime | None) -> bool:
    return bool(moment and place.oldest and place.oldest < moment)
