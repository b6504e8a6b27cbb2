"""Votes on reviews, and the taste that was learnt from them."""

from collections import defaultdict
from datetime import datetime

import msgspec
from sqlalchemy import Connection, select, update

from deskbell.domain import Hotel, StoredReview, Vote
from deskbell.store import outbox
from deskbell.store.codec import to_json
from deskbell.store.database import upsert
from deskbell.store.tables import hotels, votes
from deskbell_analysis.noteworthy.taste import Taste


def cast(db: Connection, stored: StoredReview, voter: str, up: bool | None, at: datetime) -> None:
    """Set this person's one vote, or take it back with None. Slack may repeat a click, or deliver
    two out of order, so only a later one counts."""
    row = {"review_id": stored.key, "hotel_id": stored.hotel_id, "voter": voter, "up": up, "at": at}
    upsert(db, votes, row, only_if=votes.c.at <= at)
    outdate_taste(db, stored.hotel_id)
    outbox.redraw_alert(db, stored.key)


def on_review(db: Connection, review_key: int) -> list[Vote]:
    query = select(votes.c.voter, votes.c.up).where(votes.c.review_id == review_key)
    rows = db.execute(query.where(votes.c.up.is_not(None)).order_by(votes.c.at, votes.c.voter))
    return [Vote(*row) for row in rows]


def of_hotel(db: Connection, hotel: Hotel) -> dict[int, list[Vote]]:
    """By review key, in the order of each review's earliest vote that still stands."""
    query = select(*votes.c["review_id", "voter", "up"]).where(votes.c.hotel_id == hotel.id)
    found = defaultdict(list)
    for key, voter, up in db.execute(query.order_by(votes.c.at, votes.c.review_id)):
        if up is not None:
            found[key].append(Vote(voter, up))
    return dict(found)


def outdate_taste(db: Connection, hotel_id: int) -> None:
    changed = update(hotels).values(votes_revision=hotels.c.votes_revision + 1)
    db.execute(changed.where(hotels.c.id == hotel_id))


def outdated_tastes(db: Connection) -> dict[int, int]:
    """The revision that each hotel's votes have reached, where its taste lags behind."""
    query = select(hotels.c.id, hotels.c.votes_revision)
    rows = db.execute(query.where(hotels.c.votes_revision != hotels.c.learnt))
    return dict(rows.all())


def taste(db: Connection, hotel: Hotel) -> Taste | None:
    stored = db.scalar(select(hotels.c.taste).where(hotels.c.id == hotel.id))
    return msgspec.json.decode(stored, type=Taste) if stored else None


def save_taste(db: Connection, hotel: Hotel, learnt: Taste | None, revision: int) -> None:
    values = {"taste": learnt and to_json(learnt), "learnt": revision}
    db.execute(update(hotels).where(hotels.c.id == hotel.id).values(values))
