"""After a long outage, one summary for each hotel stands in for all but the urgent alerts."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Message, MessageKind
from deskbell.errors import StoreError
from deskbell.store import hotels, outbox, reviews

log = logging.getLogger(__name__)

MOST_ALERTS = 50  # for one channel
OLD = timedelta(hours=1)
LISTED = 10


def fold_backlogs(desk: Desk) -> None:
    """Alerts that come while a summary is itself waiting join it, however long that lasts."""
    now, channels = desk.now(), defaultdict(list)
    with desk.database.read() as db:
        for message in outbox.due(db):
            told = message.ts or message.erased
            if message.kind in (MessageKind.ALERT, MessageKind.BACKLOG) and not told:
                channels[message.channel].append(message)
    for queue in channels.values():
        large = sum(map(_count, queue)) > MOST_ALERTS
        if not (
            large and any(m.kind == MessageKind.BACKLOG or now - m.created_at > OLD for m in queue)
        ):
            continue
        by_hotel = defaultdict(list)
        for message in queue:
            if message.state == "pending" and not message.urgent:
                by_hotel[message.hotel_id].append(message)
        for several in (messages for messages in by_hotel.values() if len(messages) > 1):
            try:
                with desk.database.write() as db:
                    _summarise(db, several, now)
            except StoreError:
                raise
            except Exception:
                log.exception("A backlog cannot be summarised, so its alerts go in full.")


def _summarise(db: Connection, messages: Sequence[Message], now: datetime) -> None:
    if not (folded := outbox.fold(db, messages)):
        return
    keys = [key for m in folded for key in m.facts.get("reviews", [m.review_key])]
    worst = sorted(reviews.with_keys(db, keys), key=lambda s: s.review.stars or 3)[:LISTED]
    facts = {"count": sum(map(_count, folded)), "reviews": [stored.key for stored in worst]}
    last = folded[-1]
    hotel = hotels.get(db, last.hotel_id)
    outbox.enqueue(
        db, MessageKind.BACKLOG, str(last.id), hotel, now, facts=facts, channel=last.channel
    )


def _count(message: Message) -> int:
    """How many alerts it stands for."""
    return int(message.facts.get("count", 1))
