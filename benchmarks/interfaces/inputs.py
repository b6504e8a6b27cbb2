"""One hotel with five rivals, at three sizes: its database, and the files that it is given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, cycle, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from benchmarks import chain_data
from deskbell.desk import Desk
from deskbell.domain import Hotel
from deskbell.files import is_review_file, open_reviews
from deskbell.jobs.retrain import retrain
from deskbell.jobs.tips import update_tips
from deskbell.setup.hotel import save_hotel
from deskbell.slack.views.home import PAGE
from deskbell.store import alerts, hotels, reviews, votes
from deskbell.store.backup import back_up
from deskbell_analysis import ReadReview, Review, judge, read_reviews

HOTEL, CHANNEL = "Elm", "CELM"
CHANNELS = CHANNEL, *(f"CINN{n}" for n in range(PAGE))
NAMES = HOTEL, "Ash", "Oak", "Fir", "Yew", "Bay"
HISTORY = timedelta(days=730)
ALERTING = timedelta(days=90)
REAL_REVIEWS_A_HOTEL = 200


@dataclass(frozen=True)
class Size:
    stored: int  # reviews of each hotel
    rows: int  # in a file, and in a call of the library
    news: int  # reviews that a poll finds
    votes: int


SIZES = {
    "small": Size(50, 20, 2, 5),
    "usual": Size(500, 200, 20, 50),
    "tenfold": Size(5000, 2000, 200, 500),
}

Pool = Sequence[Sequence[ReadReview]]  # by hotel; larger sizes repeat it


def real_pool(folder: Path) -> Pool:
    """The six most reviewed hotels of one file, so that they are fit to be compared."""
    groups = map(_most_reviewed, sorted(filter(is_review_file, folder.iterdir())))
    whole = [group for group in groups if len(group) == len(NAMES)]
    if not whole:
        raise SystemExit(f"No file in {folder} has reviews of {len(NAMES)} hotels.")
    largest = max(whole, key=lambda group: len(group[-1]))
    return [read_reviews(own[-REAL_REVIEWS_A_HOTEL:]) for own in largest]


def _most_reviewed(path: Path) -> list[list[Review]]:
    by_hotel = defaultdict(list)
    for review in open_reviews(path):
        by_hotel[review.hotel].append(review)
    return sorted(by_hotel.values(), key=len, reverse=True)[: len(NAMES)]


def some(pool: Pool, count: int) -> list[ReadReview]:
    return list(islice(cycle(chain(*pool)), count))


def build(desk: Desk, pool: Pool, size: Size) -> None:
    """In the working folder. The database is closed at the end, so that it can be copied."""
    now = desk.now()
    with desk.database.write() as db:
        for name, own in zip(NAMES, sorted(pool, key=len, reverse=True), strict=True):
            channel = CHANNEL if name == HOTEL else None
            hotel = save_hotel(db, name, now - HISTORY, channel=channel, city="Port Averly")
            signed = [
                ReadReview(replace(review, author=f"Guest{n}", city=None), reading)
                for n, (review, reading) in enumerate(own)
            ]
            chain_data.store_copies(desk, db, hotel, signed, size.stored, HISTORY / size.stored)
        _add_sisters(desk, db)
        _alert_and_vote(desk, db, hotels.named(db, HOTEL), size)
    retrain(desk)
    update_tips(desk)
    chain_data.put_to_work(desk, Path.cwd())
    back_up(desk.database, Path("backup.gz"), now)
    desk.database.close()

    write_reviews(Path("past.jsonl"), desk, some(pool, size.rows), HISTORY / size.rows)
    Path("news").mkdir()
    write_reviews(Path("news/new.jsonl"), desk, some(pool, size.news), timedelta(7) / size.news)
    rows = (f"{HOTEL},s{n},{'up' if n % 3 else 'down'}\n" for n in range(size.votes))
    Path("votes.csv").write_text("".join(["hotel,id,vote\n", *rows]))


def write_reviews(path: Path, desk: Desk, reads: Iterable[ReadReview], gap: timedelta) -> None:
    """Each has a guest of its own, or it would be taken for the stored review that it repeats."""
    rows: list[Review] = [
        replace(
            read.review, id=name, author=name, hotel=HOTEL, city=None, date=desk.now() - gap * n
        )
        for n, read in enumerate(reads)
        for name in [f"{path.stem}{n}"]
    ]
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))


def _add_sisters(desk: Desk, db: Connection) -> None:
    """They have no reviews, and only give the Home tab a second page."""
    sisters = [save_hotel(db, f"Inn {c[-1]}", desk.now(), channel=c) for c in CHANNELS[1:]]
    for n, sister in enumerate(sisters):
        hotels.choose_rivals(db, sister, [sisters[n - 1]])


def _alert_and_vote(desk: Desk, db: Connection, hotel: Hotel, size: Size) -> None:
    """Every alert of the last months is still open, and its manager wants every gripe."""
    now = desk.now()
    for stored in reviews.between(db, hotel.id, now - ALERTING, now):
        if (verdict := judge(stored.read)).alert:
            alerts.raise_alert(db, stored, verdict, None, stored.review.date)
            if verdict.urgent:  # Else reminders would be posted while something else is timed.
                alerts.take(db, stored.key, "UANA", now)
    for stored in reviews.newest(db, hotel, size.votes):
        gripes = any(mention.polarity == "negative" for mention in stored.read.reading.mentions)
        votes.cast(db, stored, "UANA", gripes, now)
