"""How deskbell is doing, from the database alone: no model is loaded and no service is called."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Hotel, Listing
from deskbell.health.listings import health_at
from deskbell.health.spend import Spend, monthly_spend
from deskbell.store import counts, hotels, listings, notes, reviews
from deskbell_analysis.language import language_name
from deskbell_analysis.tagger.folder import models_in_use

# The service makes itself known every 30 seconds, so this is three turns missed.
SERVICE_SILENCE = timedelta(seconds=90)
SET_ASIDE_NAMED = 10


class Service(Struct, frozen=True):
    running: bool
    connected: bool
    seen_at: datetime | None

    @property
    def sentence(self) -> str:
        if self.running:
            link = "and connected" if self.connected else "but not connected"
            return f"The service is running {link} to Slack."
        since = f" It was last seen at {_minute(self.seen_at)}." if self.seen_at else ""
        return f"The service is not running; `deskbell run` starts it.{since}"


class Model(Struct, frozen=True):
    version: str
    languages: list[str]

    @property
    def sentence(self) -> str:
        return f"Model {self.version} reads {', '.join(self.languages)}."


class Reviews(Struct, frozen=True):
    stored: int
    waiting: int
    set_aside: dict[int, str]  # why, by review number

    @property
    def sentence(self) -> str:
        numbers = ", ".join(f"#{key}" for key in list(self.set_aside)[:SET_ASIDE_NAMED])
        aside = f"{len(self.set_aside):,} set aside" + (f" ({numbers})" if numbers else "")
        return f"Reviews: {self.stored:,} stored, {self.waiting:,} waiting to be read, {aside}."


class Holdup(Struct, frozen=True):
    hotel: str
    channel: str
    pending: int
    error: str

    @property
    def sentence(self) -> str:
        return f"{self.hotel} has {self.pending:,} waiting: {self.error}"


class Outbox(Struct, frozen=True):
    pending: int
    oldest: datetime | None
    held_up: list[Holdup]

    @property
    def sentence(self) -> str:
        if self.oldest is None:
            return "No message is waiting for Slack."
        since = _minute(self.oldest)
        return f"Messages waiting for Slack: {self.pending:,}, the oldest since {since}."


class ListingStatus(Struct, frozen=True, kw_only=True):
    number: int
    kind: str
    target: str
    healthy: bool
    health: str
    polled_at: datetime | None
    last_new_at: datetime | None


class HotelStatus(Struct, frozen=True, kw_only=True):
    name: str
    channel: str | None
    reviews: int
    unreadable_share: float
    unreadable_languages: dict[str, int]
    votes: int
    alerts_follow_votes: bool
    listings: list[ListingStatus]

    @property
    def sentences(self) -> list[str]:
        lines = [f"Reviews stored: {self.reviews:,}."]
        if self.unreadable_languages:
            count = sum(self.unreadable_languages.values())
            commonest = map(language_name, list(self.unreadable_languages)[:3])
            lines.append(
                f"In a language that deskbell cannot read: {count:,}, "
                f"or {self.unreadable_share:.1%} (chiefly {', '.join(commonest)})."
            )
        if self.alerts_follow_votes:
            lines.append(f"Votes: {self.votes:,}, which have changed what alerts.")
        elif self.votes:
            lines.append(f"Votes: {self.votes:,}, which have not changed what alerts.")
        if self.channel and not self.listings:
            lines.append("It has no listing, so no new review will come.")
        return lines


class Status(Struct, frozen=True, kw_only=True):
    service: Service
    model: Model
    reviews: Reviews
    outbox: Outbox
    spend: list[Spend]
    hotels: list[HotelStatus]


def gather_status(desk: Desk) -> Status:
    now = desk.now()
    with desk.database.read() as db:
        each = hotel_statuses(db, None, now)
        return Status(
            service=service_status(db, now),
            model=model_status(desk),
            reviews=Reviews(
                sum(hotel.reviews for hotel in each),
                reviews.count_awaiting(db, desk.model_version),
                reviews.set_aside(db),
            ),
            outbox=outbox_status(db, None),
            spend=monthly_spend(db, desk.settings, now),
            hotels=each,
        )


def service_status(db: Connection, now: datetime) -> Service:
    note = notes.get(db, "service")
    if not note:
        return Service(running=False, connected=False, seen_at=None)
    seen_at = datetime.fromtimestamp(note["seen_at"], UTC)
    running = now - seen_at < SERVICE_SILENCE
    return Service(running, running and note["connected"], seen_at)


def model_status(desk: Desk) -> Model:
    configs = models_in_use(desk.settings.model).values()
    return Model(desk.model_version, sorted({code for c in configs for code in c.languages}))


def outbox_status(db: Connection, chosen: Sequence[Hotel] | None) -> Outbox:
    """Of the chosen hotels, or of all."""
    queues = counts.queues(db, _ids(chosen))
    names = {hotel.id: hotel.name for hotel in chosen or hotels.ours(db)} if queues else {}
    return Outbox(
        pending=sum(queue.messages for queue in queues),
        oldest=min((queue.oldest for queue in queues), default=None),
        held_up=[
            Holdup(names.get(q.hotel_id, "An erased hotel"), q.channel, q.messages, q.error)
            for q in queues
            if q.error
        ],
    )


def hotel_statuses(
    db: Connection, chosen: Sequence[Hotel] | None, now: datetime
) -> list[HotelStatus]:
    """Of the chosen hotels, or of all."""
    ids = _ids(chosen)
    stored, votes = counts.stored_reviews(db, ids), counts.cast_votes(db, ids)
    unreadable, taught = counts.unreadable_languages(db, ids), counts.taught_hotels(db)
    polled = defaultdict(list)
    for listing in (
        listings.every(db)
        if chosen is None
        else (each for hotel in chosen for each in listings.of_hotel(db, hotel))
    ):
        polled[listing.hotel_id].append(listing)
    return [
        HotelStatus(
            name=hotel.name,
            channel=hotel.channel,
            reviews=stored[hotel.id],
            unreadable_share=round(unreadable[hotel.id].total() / (stored[hotel.id] or 1), 4),
            unreadable_languages=dict(unreadable[hotel.id].most_common()),
            votes=votes[hotel.id],
            alerts_follow_votes=hotel.id in taught and not hotel.preferences.by_paper,
            listings=[_listing_status(hotel, listing, now) for listing in polled[hotel.id]],
        )
        for hotel in (hotels.every(db) if chosen is None else chosen)
    ]


def _listing_status(hotel: Hotel, listing: Listing, now: datetime) -> ListingStatus:
    health = health_at(hotel, listing, now)
    return ListingStatus(
        number=listing.id,
        kind=listing.kind,
        target=listing.target,
        healthy=health.healthy,
        health=health.sentence,
        polled_at=listing.polled_at,
        last_new_at=listing.last_new_at,
    )


def _minute(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _ids(chosen: Sequence[Hotel] | None) -> list[int] | None:
    return None if chosen is None else [hotel.id for hotel in chosen]
