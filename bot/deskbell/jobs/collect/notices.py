"""Tells Slack of a listing's fault, once, and of its recovery."""

import logging
from datetime import datetime
from uuid import uuid4

from sqlalchemy import Connection

from deskbell.domain import Hotel, Listing, MessageKind
from deskbell.health.listings import fault_of, listing_health, listing_title
from deskbell.store import hotels, listings, outbox, tips
from deskbell.store.identity import digest

log = logging.getLogger(__name__)


def tell_of_health(db: Connection, listing: Listing, now: datetime) -> None:
    fault = fault_of(listing, now)
    if fault == listing.notice or not (hotel := _who_cares(db, listing)):
        return
    if fault:
        text = f"⚠️ {listing_health(db, listing, now).sentence}"
    else:
        text = f"✅ {listing_title(db, listing)} is working again."
    # `notice` changes in the same transaction, and that is what keeps it to one message.
    outbox.enqueue(db, MessageKind.NOTICE, uuid4().hex, hotel, now, facts={"text": text})
    listings.change(db, listing, notice=fault)


def tell_of_problem(db: Connection, listing: Listing, problem: str, now: datetime) -> None:
    log.warning("%s", problem)
    if hotel := _who_cares(db, listing):
        text = f"⚠️ {listing_title(db, listing)} skipped {problem}"
        key = f"{now:%G-%V}:{digest(text)}"  # Next week's file may have the same fault.
        outbox.enqueue(db, MessageKind.NOTICE, key, hotel, now, facts={"text": text})


def _who_cares(db: Connection, listing: Listing) -> Hotel | None:
    """The listing's hotel if it is ours, else one of ours that has it as a rival."""
    owner = hotels.get(db, listing.hotel_id)
    if owner.channel:
        return owner
    ours, counted, chosen = hotels.ours(db), tips.bases(db), hotels.chosen_rival_ids(db)
    rivalled = (
        h for h in ours if owner.name in counted.get(h.id, ()) or owner.id in chosen.get(h.id, ())
    )
    # A hotel whose first poll fails has no reviews, so it is nobody's suggested rival yet.
    return next(rivalled, ours[0] if ours else None)
