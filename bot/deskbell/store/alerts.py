"""Reviews that alerted, and who is seeing to them."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, select, update

from deskbell.domain import Alert, Hotel, Severity, StoredReview
from deskbell.store import outbox
from deskbell.store.codec import from_row, to_json
from deskbell.store.database import upsert
from deskbell.store.tables import alerts
from deskbell_analysis.types import Verdict


def _where(db: Connection, *conditions: Any) -> list[Alert]:
    rows = db.execute(
        select(alerts).where(*conditions).order_by(alerts.c.raised_at, alerts.c.review_id)
    )
    return [
        from_row(row, Alert, review_key=row.review_id, verdict=msgspec.json.decode(row.verdict))
        for row in rows
    ]


def find(db: Connection, review_key: int) -> Alert | None:
    return next(iter(_where(db, alerts.c.review_id == review_key)), None)


def among(db: Connection, review_keys: Collection[int]) -> dict[int, Alert]:
    return {alert.review_key: alert for alert in _where(db, alerts.c.review_id.in_(review_keys))}


def since(db: Connection, hotel: Hotel, start: datetime) -> list[Alert]:
    return _where(db, alerts.c.hotel_id == hotel.id, alerts.c.raised_at > start)


def still_open(db: Connection, hotel: Hotel) -> list[Alert]:
    """Urgent ones first, then the oldest. Praise asks for no action, so it is never open."""
    ours = alerts.c.hotel_id == hotel.id
    found = _where(db, ours, alerts.c.severity > Severity.PRAISE, alerts.c.done_at.is_(None))
    return sorted(found, key=lambda alert: not alert.verdict.urgent)


def raise_alert(
    db: Connection, stored: StoredReview, verdict: Verdict, context: str | None, now: datetime
) -> None:
    """Open an alert, or open it afresh because an edit has made the review graver."""
    row = {
        "review_id": stored.key,
        "hotel_id": stored.hotel_id,
        "verdict": to_json(verdict),
        "severity": Severity.of(verdict),
        "context": context,
        "raised_at": now,
    }
    upsert(db, alerts, row | dict.fromkeys(("taken_by", "taken_at", "done_by", "done_at")))


def revise(db: Connection, review_key: int, verdict: Verdict) -> None:
    _change(db, review_key, verdict=to_json(verdict))


def take(db: Connection, review_key: int, user: str, now: datetime) -> None:
    """The first to take an alert has it."""
    _change(db, review_key, alerts.c.taken_by.is_(None), taken_by=user, taken_at=now)


def finish(db: Connection, review_key: int, user: str, now: datetime) -> None:
    _change(db, review_key, alerts.c.done_by.is_(None), done_by=user, done_at=now)


def reopen(db: Connection, review_key: int) -> None:
    _change(db, review_key, done_by=None, done_at=None)


def _change(db: Connection, review_key: int, *only_if: Any, **values: Any) -> None:
    db.execute(update(alerts).where(alerts.c.review_id == review_key, *only_if).values(values))
    outbox.redraw_alert(db, review_key)
