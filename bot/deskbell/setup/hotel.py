"""Adding or changing a hotel, the same from the command line and from Slack."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from deskbell.domain import Hotel
from deskbell.setup.preferences import channel_id
from deskbell.store import hotels, outbox, tombstones


def save_hotel(
    db: Connection,
    name: str,
    now: datetime,
    *,
    channel: str | None = None,
    city: str | None = None,
    price: float | None = None,
    amenities: Sequence[str] | None = None,
) -> Hotel:
    """What is not given stays as it is."""
    given = {
        "channel": channel and channel_id(channel),
        "city": city,
        "price": price,
        "amenities": amenities,
    }
    tombstones.revive_hotel(db, name)
    hotel = hotels.ensure(db, name, now)
    if changes := {field: value for field, value in given.items() if value}:
        hotel = hotels.change(db, hotel, **changes)
        outbox.redirect(db, hotel)
    return hotel
