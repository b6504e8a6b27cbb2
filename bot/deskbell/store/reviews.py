"""Stored reviews and their readings."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any

from msgspec.json import Decoder
from sqlalchemy import Connection, Select, bindparam, func, select, update

from deskbell.domain import Hotel, StoredReview
from deskbell.errors import NotFoundError
from deskbell.store.codec import to_json
from deskbell.store.tables import aliases, reviews, votes
from deskbell_analysis.types import Reading, ReadReview, Review

UNREAD = ""
decode_review = Decoder(Review).decode
_decode_reading = Decoder(Reading).decode

_SELECT = select(
    *reviews.c["id", "hotel_id", "fingerprint", "body", "reading", "news", "stored_at"]
)
_NEWEST_FIRST = reviews.c.date.desc(), reviews.c.id.desc()
_DATED, _UNDATED = reviews.c.date.is_not(None), reviews.c.date.is_(None)


def _stored(row: Sequence[Any]) -> StoredReview:
    key, hotel_id, fingerprint, body, reading, news, stored_at = row
    return StoredReview(
        key=key,
        hotel_id=hotel_id,
        fingerprint=fingerprint,
        review=decode_review(body),
        reading=_decode_reading(reading) if reading else None,
        news=news,
        stored_at=stored_at,
    )


def _all(db: Connection, query: Select[Any]) -> list[StoredReview]:
    return [_stored(row) for row in db.execute(query)]


def get(db: Connection, key: int) -> StoredReview:
    if found := with_keys(db, [key]):
        return found[0]
    raise NotFoundError(f"Review #{key} is not stored.")


def with_keys(db: Connection, keys: Collection[int]) -> list[StoredReview]:
    """Those that are still stored, in the order given."""
    possible = [key for key in keys if 0 < key < 2**31]
    found = {s.key: s for s in _all(db, _SELECT.where(reviews.c.id.in_(possible)))}
    return [found[key] for key in keys if key in found]


def called(db: Connection, hotel: Hotel, name: str) -> list[StoredReview]:
    """The hotel's reviews with this id at their source, or else this number, as in "#12"."""
    first = select(reviews.c.id).where(reviews.c.hotel_id == hotel.id, reviews.c.source_id == name)
    other = select(aliases.c.review_id).where(
        aliases.c.hotel_id == hotel.id, aliases.c.source_id == name
    )
    for query in first, other:
        if keys := sorted(set(db.scalars(query))):
            return with_keys(db, keys)
    keys = [int(name[1:])] if re.fullmatch(r"#[0-9]{1,10}", name) else []
    return [stored for stored in with_keys(db, keys) if stored.hotel_id == hotel.id]


def stream(db: Connection, hotel: Hotel | None) -> Iterator[StoredReview]:
    query = _SELECT.where(reviews.c.hotel_id == hotel.id) if hotel else _SELECT
    return map(_stored, db.execute(query.order_by(reviews.c.id).execution_options(yield_per=1000)))


def newest(db: Connection, hotel: Hotel, limit: int) -> list[StoredReview]:
    """Undated ones come last. They are asked for apart, here and below, to stay on the index."""
    query = _SELECT.where(reviews.c.hotel_id == hotel.id).order_by(*_NEWEST_FIRST)
    dated = _all(db, query.where(_DATED).limit(limit))
    return dated + _all(db, query.where(_UNDATED).limit(limit - len(dated)))


def newest_date(db: Connection, hotel_id: int, now: datetime) -> datetime | None:
    """Dates after `now` are slips, and do not count."""
    conditions = reviews.c.hotel_id == hotel_id, reviews.c.date <= now
    latest: datetime | None = db.scalar(select(func.max(reviews.c.date)).where(*conditions))
    return latest


def between(db: Connection, hotel_id: int, start: datetime, end: datetime) -> list[StoredReview]:
    """Dated after `start` and up to `end`; a review without a date counts from when it came."""
    query = _SELECT.where(reviews.c.hotel_id == hotel_id).order_by(*_NEWEST_FIRST)
    dated = query.where(reviews.c.date > start, reviews.c.date <= end)
    undated = query.where(_UNDATED, reviews.c.stored_at > start, reviews.c.stored_at <= end)
    return _all(db, dated) + _all(db, undated)


def arrived(db: Connection, hotel: Hotel, start: datetime, end: datetime) -> list[StoredReview]:
    """Those that came as news after `start` and up to `end`."""
    during = reviews.c.arrived_at > start, reviews.c.arrived_at <= end
    return _all(db, _SELECT.where(reviews.c.hotel_id == hotel.id, *during).order_by(reviews.c.id))


def for_tips(db: Connection, hotel_id: int, since: datetime | None = None) -> list[ReadReview]:
    """The read reviews whose source allows them to be counted."""
    query = select(*reviews.c["id", "body", "reading"]).where(
        reviews.c.hotel_id == hotel_id,
        reviews.c.reading.is_not(None),
        reviews.c.model != UNREAD,
        reviews.c.expires_at.is_(None),
    )
    parts = [query.where(reviews.c.date >= since), query.where(_UNDATED)] if since else [query]
    rows = sorted((row for part in parts for row in db.execute(part)), key=itemgetter(0))
    return [ReadReview(decode_review(body), _decode_reading(read)) for _, body, read in rows]


def models(db: Connection, hotel_ids: Collection[int]) -> set[str]:
    """The versions behind these hotels' readings."""
    query = select(reviews.c.model).where(reviews.c.hotel_id.in_(hotel_ids)).distinct()
    return set(db.scalars(query)) - {UNREAD}


def _not_read_by(model: str) -> tuple[Any, Any]:
    # Each range can use the index, where "not equal" would scan every review.
    return reviews.c.model < model, reviews.c.model > model


def awaiting_news(db: Connection, limit: int) -> list[StoredReview]:
    """Unread reviews that may alert, oldest first."""
    query = _SELECT.where(reviews.c.model == UNREAD, reviews.c.news)
    return _all(db, query.order_by(reviews.c.date.nulls_first(), reviews.c.id).limit(limit))


def awaiting(db: Connection, model: str, limit: int) -> list[int]:
    """The keys of history that this model has not read, hotel by hotel."""
    query = select(reviews.c.id).where(~reviews.c.news)
    query = query.order_by(*reviews.c["model", "news", "hotel_id"])
    keys: list[int] = []
    for each in _not_read_by(model):
        keys += db.scalars(query.where(each).limit(limit - len(keys)))
    return keys


def still_awaiting(db: Connection, model: str, keys: Collection[int]) -> list[StoredReview]:
    query = _SELECT.where(reviews.c.id.in_(keys), reviews.c.model != model)
    return _all(db, query.order_by(reviews.c.id))


def hotels_awaiting(db: Connection, model: str) -> set[int]:
    """Those with a review that this model has not read."""
    # Adding nought keeps SQLite off the indexes that start with the hotel, which hold every review.
    query = select(reviews.c.hotel_id + 0).distinct()
    return {hotel_id for each in _not_read_by(model) for hotel_id in db.scalars(query.where(each))}


def hotels_with_votes_on(db: Connection, keys: Collection[int]) -> set[int]:
    return set(db.scalars(select(votes.c.hotel_id).where(votes.c.review_id.in_(keys))))


def restricted(db: Connection, keys: Collection[int]) -> set[int]:
    """Those of the keys whose source forbids counting them with others."""
    query = select(reviews.c.id).where(reviews.c.expires_at.is_not(None), reviews.c.id.in_(keys))
    return set(db.scalars(query))


def count_awaiting(db: Connection, model: str) -> int:
    return sum(db.scalar(select(func.count()).where(each)) or 0 for each in _not_read_by(model))


def unchanged(db: Connection, batch: Sequence[StoredReview], model: str) -> set[int]:
    """The keys of those that nobody has edited, erased or read since."""
    seen = {(stored.key, stored.fingerprint, stored.news) for stored in batch}
    query = select(*reviews.c["id", "fingerprint", "news", "model"])
    rows = db.execute(query.where(reviews.c.id.in_([s.key for s in batch])))
    return {row.id for row in rows if row[:3] in seen and row.model != model}


def save_readings(
    db: Connection, model: str, results: Sequence[tuple[int, Reading | None, bool, str | None]]
) -> None:
    """Each result is a key, its reading, whether it is worth an alert, and why it was set aside."""
    rows = [
        {
            "key": key,
            "reading": reading and to_json(reading),
            "unreadable": reading.language if reading and not reading.understood else None,
            "alertable": alertable,
            "fault": fault,
        }
        for key, reading, alertable, fault in results
    ]
    if rows:
        statement = update(reviews).where(reviews.c.id == bindparam("key"))
        db.execute(statement.values(model=model, news=False), rows)


def retry_set_aside(db: Connection) -> None:
    db.execute(update(reviews).where(reviews.c.fault.is_not(None)).values(model=UNREAD))


def count(db: Connection, hotel: Hotel) -> int:
    return db.scalar(select(func.count()).where(reviews.c.hotel_id == hotel.id)) or 0


def set_aside(db: Connection) -> dict[int, str]:
    """Why each review that broke the analysis did, by key."""
    rows = db.execute(select(reviews.c.id, reviews.c.fault).where(reviews.c.fault.is_not(None)))
    return dict(rows.all())
