"""Queues each hotel's digest when it falls due."""

from datetime import UTC, datetime, timedelta

import msgspec

from deskbell.desk import Desk
from deskbell.domain import MessageKind, Preferences
from deskbell.insights.digest import gather_digest
from deskbell.store import hotels, outbox, overdue

_DAYS = {"daily": 1, "weekly": 7}


def latest_digest_time(preferences: Preferences, now: datetime) -> datetime | None:
    """When the last digest fell due, on the hotel's own clock. Weekly ones come on Mondays."""
    if preferences.digest == "off":
        return None
    local, days = preferences.local(now), _DAYS[preferences.digest]
    day = local.date() - timedelta(days=local.weekday() % days)
    due = datetime.combine(day, preferences.digest_at, local.tzinfo)
    return due if due.astimezone(UTC) <= now else due - timedelta(days=days)


def queue_digests(desk: Desk) -> None:
    """Keyed on the local date, so neither a restart nor a clock change can repeat or skip one."""
    with desk.database.read() as db:
        ours = {hotel.id: hotel for hotel in hotels.ours(db)}
        times = {key: latest_digest_time(h.preferences, desk.now()) for key, h in ours.items()}
        dues = {key: due for key, due in times.items() if due and due > ours[key].added_at}
        days = {key: due.date().isoformat() for key, due in dues.items()}
        lacking = overdue.without_digest(db, days)
    for hotel_id in lacking:
        if desk.stopping.is_set():
            return
        hotel, due, key = ours[hotel_id], dues[hotel_id], days[hotel_id]
        with desk.database.read() as db:
            start = due - timedelta(days=_DAYS[hotel.preferences.digest])
            if earlier := outbox.of_kind(db, hotel.id, MessageKind.DIGEST):
                start = datetime.fromisoformat(earlier[-1].facts["end"])
            if start >= due:  # The schedule was changed to one whose last digest is covered.
                continue
            digest = gather_digest(db, hotel, start, due)
        facts = msgspec.to_builtins(digest) | {"reviews": digest.review_keys}
        with desk.database.write() as db:
            outbox.enqueue(db, MessageKind.DIGEST, key, hotel, desk.now(), facts=facts)
