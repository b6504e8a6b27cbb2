"""How the listings are doing: their health, and what they have missed."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from deskbell.domain import Hotel, Listing
from deskbell.store import hotels, listings

Fault = Literal["failing", "empty", "silent"]

EMPTY_POLLS = 3
# A listing is silent after three times its longest recent gap, but never sooner than this.
LEAST_SILENCE_DAYS = 10
LEAST_SILENCE_DAYS_WITHOUT_RHYTHM = 30
_DAYS_THAT_MAKE_A_RHYTHM = 5
REFUSED_NAMED = 3


class Health(Struct, frozen=True):
    healthy: bool
    sentence: str  # names the listing; for a fault, says how to mend it


def fault_of(listing: Listing, now: datetime) -> Fault | None:
    if listing.failure:
        return "failing"
    if listing.empty_polls >= EMPTY_POLLS:
        return "empty"
    gaps = [later - earlier for earlier, later in pairwise(listing.busy_days)]
    has_rhythm = len(listing.busy_days) >= _DAYS_THAT_MAKE_A_RHYTHM
    least = LEAST_SILENCE_DAYS if has_rhythm else LEAST_SILENCE_DAYS_WITHOUT_RHYTHM
    return "silent" if _quiet_for(listing, now).days > max(least, 3 * max(gaps or [0])) else None


def listing_title(db: Connection, listing: Listing) -> str:
    return _title(listing, hotels.get(db, listing.hotel_id))


def _title(listing: Listing, hotel: Hotel) -> str:
    return f"Listing {listing.id} of {hotel.name} ({listing.kind})"


def listing_health(db: Connection, listing: Listing, now: datetime) -> Health:
    return health_at(hotels.get(db, listing.hotel_id), listing, now)


def health_at(hotel: Hotel, listing: Listing, now: datetime) -> Health:
    """For a caller that has the hotel already, and thousands of listings to ask about."""
    fault = fault_of(listing, now)
    mend = f"check {listing.target}, or stop polling it with `deskbell source remove {listing.id}`."
    if fault == "failing":
        state = f"cannot be polled: {listing.failure}"
    elif fault == "empty":
        state = f"has come back empty {listing.empty_polls} times, though it had reviews; {mend}"
    elif fault == "silent":
        state = f"has brought no new review for {_quiet_for(listing, now).days} days; {mend}"
    elif not listing.history_read:
        state = "is waiting for its first poll."
    else:
        last = listing.last_new_at and hotel.preferences.local(listing.last_new_at)
        state = f"works; its last new review came on {last.day} {last:%b}." if last else "works."
    if listing.partial:
        state = f"{state.removesuffix('.')}; its coverage is partial, as some reviews were missed."
    if refusal := refusal_of(listing):
        state = f"{state} {refusal}"
    return Health(fault is None, f"{_title(listing, hotel)} {state}")


def refusal_of(listing: Listing) -> str | None:
    """Names the files that are still in the folder, and still cannot be read."""
    if not (names := sorted(listing.memo.get("refused", ()))):
        return None
    # A file's name need not be valid text.
    named = ", ".join(names[:REFUSED_NAMED]).encode(errors="replace").decode()
    more = f" and {len(names) - REFUSED_NAMED:,} more" if names[REFUSED_NAMED:] else ""
    return f"It skipped {named}{more}; `deskbell analyse FILE` says what to mend."


def partial_coverage(db: Connection, hotel: Hotel, rival_names: Iterable[str]) -> str | None:
    """A caveat for tips, if a listing of any hotel in the comparison has missed reviews."""
    compared = filter(None, [hotel, *(hotels.find(db, name) for name in rival_names)])
    names = [h.name for h in compared if any(each.partial for each in listings.of_hotel(db, h))]
    if not names:
        return None
    return f"Coverage of {', '.join(names)} is partial: some reviews never reached deskbell."


def _quiet_for(listing: Listing, now: datetime) -> timedelta:
    return now - (listing.last_new_at or listing.added_at)
