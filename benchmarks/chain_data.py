"""An invented chain. One town goes through deskbell's own code, and the others are copies of it."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import JSON, Connection, Table, Text, cast, func, insert, select, update

from deskbell.demo.script import sample_script
from deskbell.desk import Desk
from deskbell.domain import Hotel, MessageKind
from deskbell.jobs.deliver.digests import latest_digest_time
from deskbell.jobs.tips import update_tips
from deskbell.setup.hotel import save_hotel
from deskbell.store import hotels, listings, outbox, reviews, tables
from deskbell.store.intake import Intake
from deskbell_analysis import Reader, ReadReview

TOWN_HOTELS = 10
HOTEL_REVIEWS = 1000  # one a day
FIRST_TOWN = "-0000"  # ends every name in it


def hotel_name(number: int) -> str:
    return f"Inn {number % TOWN_HOTELS}-{number // TOWN_HOTELS:04}"


def channel(number: int) -> str:
    return hotel_name(number).replace("Inn ", "C")


@cache
def samples() -> list[list[ReadReview]]:
    """The demo's reviews with their readings, by hotel."""
    by_hotel = {}
    for read in Reader().pair(sample_script().history):
        by_hotel.setdefault(read.review.hotel, []).append(read)
    return list(by_hotel.values())


def store_copies(
    desk: Desk, db: Connection, hotel: Hotel, own: Sequence[ReadReview], count: int, gap: timedelta
) -> None:
    """A hotel's history, newest first, from reviews that are read already. Their ids are s0, s1…"""
    now, reads = desk.now(), list(islice(cycle(own), count))
    rows = (
        replace(read.review, id=f"s{n}", hotel=hotel.name, date=now - gap * (n + 1))
        for n, read in enumerate(reads)
    )
    Intake("file:samples", now, None).store(db, rows)
    stored = zip(reviews.stream(db, hotel), reads, strict=True)
    results = [(each.key, read.reading, False, None) for each, read in stored]
    reviews.save_readings(db, desk.model_version, results)


def build_town(desk: Desk, size: int = TOWN_HOTELS, ours: int = TOWN_HOTELS) -> None:
    now = desk.now()
    with desk.database.write() as db:
        for number in range(size):
            name, own = hotel_name(number), samples()[number % len(samples())]
            place = {"channel": channel(number) if number < ours else None}
            hotel = save_hotel(db, name, now - timedelta(30), city=f"Town{FIRST_TOWN}", **place)
            store_copies(desk, db, hotel, own, HOTEL_REVIEWS, timedelta(1))
    update_tips(desk)


def copy_town(desk: Desk, towns: int, *copied: Table) -> None:
    for town in range(1, towns):
        with desk.database.write() as db:
            for table in copied:
                _copy(db, table, town)


def _copy(db: Connection, table: Table, town: int) -> None:
    owner, values = table.c.get("hotel_id", table.c.get("id")), {}
    for column in table.c:
        if column.name == "hotel_id":
            values[column.name] = column + town * TOWN_HOTELS
        elif isinstance(column.type, Text | JSON) and column.name != "reading":
            renamed = func.replace(cast(column, Text), FIRST_TOWN, f"-{town:04}")
            is_json = isinstance(column.type, JSON) and db.dialect.name == "postgresql"
            values[column.name] = cast(renamed, JSON) if is_json else renamed
        elif column.name != "id":
            values[column.name] = column
    first = select(*values.values()).where(owner <= TOWN_HOTELS).order_by(owner)
    db.execute(insert(table).from_select(list(values), first))


def put_to_work(desk: Desk, folder: Path) -> None:
    """Each hotel gets an empty folder whose first poll is behind it, and has had its digest."""
    now = desk.now()
    with desk.database.write() as db:
        for hotel in hotels.every(db):
            (folder / hotel.name).mkdir()
            listings.add(db, hotel, "folder", str(folder / hotel.name), {}, now)
            day = latest_digest_time(hotel.preferences, now).date().isoformat()
            outbox.enqueue(db, MessageKind.DIGEST, day, hotel, now, facts={"reviews": []})
        db.execute(update(tables.listings).values(history_read=True, polled_at=now, watermark=now))
        db.execute(update(tables.outbox).values(state="sent", due=False))
