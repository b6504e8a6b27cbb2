"""The second call for an urgent alert that nobody has taken."""

from datetime import timedelta

from deskbell.desk import Desk
from deskbell.domain import MessageKind
from deskbell.store import hotels, outbox, overdue


def queue_reminders(desk: Desk) -> None:
    """The wait runs from when the card reached Slack, as nobody could take it before."""
    now = desk.now()
    with desk.database.read() as db:
        waiting = [(hotels.get(db, owner), key, at) for owner, key, at in overdue.unreminded(db)]
    for hotel, key, posted_at in waiting:
        if now - posted_at < timedelta(minutes=hotel.preferences.escalate_after_minutes):
            continue
        with desk.database.write() as db:
            outbox.enqueue(
                db, MessageKind.REMINDER, str(key), hotel, now, review_key=key, urgent=True
            )
