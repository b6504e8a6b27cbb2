"""Erases a review, a guest or a hotel at someone's request."""

from dataclasses import dataclass

from deskbell.desk import Desk
from deskbell.domain import Hotel, StoredReview, name_key
from deskbell.errors import NotFoundError, SettingsError
from deskbell.jobs.deliver.courier import Courier
from deskbell.jobs.tips import update_tips
from deskbell.slack.api import SlackApi
from deskbell.store import erase, hotels, outbox, reviews


@dataclass(frozen=True, slots=True)
class Chosen:
    hotel: Hotel | None = None
    reviews: tuple[StoredReview, ...] = ()

    def __str__(self) -> str:
        if self.hotel:
            return f"{self.hotel.name} and all its reviews"
        return f"review{'s' * (len(self.reviews) > 1)} " + ", ".join(
            f"#{s.key}" for s in self.reviews
        )


def choose(desk: Desk, hotel_name: str | None, review: str | None, guest: str | None) -> Chosen:
    """Within the hotel if one is named; with nothing else, the hotel itself."""
    if review is not None and guest is not None:
        raise SettingsError("Give --review or --guest, not both.")
    with desk.database.read() as db:
        hotel = hotels.named(db, hotel_name) if hotel_name else None
        if review is not None:
            owners = [hotel] if hotel else hotels.every(db)
            found = [stored for owner in owners for stored in reviews.called(db, owner, review)]
            if len(found) > 1:
                numbers = ", ".join(
                    f"#{stored.key} ({stored.review.hotel})" for stored in found[:5]
                )
                raise NotFoundError(f"Several reviews have that id; give one's number: {numbers}.")
        elif guest is not None:
            signed = (stored for stored in reviews.stream(db, hotel) if stored.review.author)
            found = [s for s in signed if name_key(s.review.author or "") == name_key(guest)]
        elif hotel:
            return Chosen(hotel)
        else:
            raise SettingsError("Name a hotel, a --review or a --guest to forget.")
    if not found:
        raise NotFoundError("No stored review matches.")
    return Chosen(reviews=tuple(found))


def erase_chosen(desk: Desk, chosen: Chosen) -> bool:
    """Return whether Slack still shows something that is waiting to be taken down."""
    # A comparison that is under way would otherwise store the erased quotes again.
    with desk.database.lock("compare"), desk.database.write() as db:
        if chosen.hotel:
            erase.erase_hotel(db, chosen.hotel)
        else:
            erase.erase_reviews(db, chosen.reviews, from_slack=True)
    update_tips(desk)
    if desk.settings.slack_bot_token:
        Courier(desk, SlackApi(desk.settings)).deliver()
    desk.database.scrub()
    with desk.database.read() as db:
        return any(message.erased and message.attempts for message in outbox.due(db))
