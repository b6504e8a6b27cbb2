"""One slash command or click, and the checks that every one of them goes through."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from enum import StrEnum

from deskbell.desk import Desk
from deskbell.domain import Hotel, StoredReview
from deskbell.errors import DeskbellError, NotFoundError
from deskbell.slack.access import Access, Person
from deskbell.slack.api import SlackApi
from deskbell.slack.blocks import Content, cut
from deskbell.slack.installation import channel_faults
from deskbell.slack.listeners.typed import loosely
from deskbell.store import hotels, reviews
from deskbell_analysis.topics import find_topic

log = logging.getLogger(__name__)

LONGEST_TOPIC_WORDS = 5
INVITE = "Type `/invite @deskbell` in the new channel, so that it can post there."


@dataclass(frozen=True, slots=True)
class Call:
    """The only ways here to get a hotel or a review check that the person may see it."""

    desk: Desk
    slack: SlackApi
    access: Access
    person: Person
    text: str  # what follows the command's name, or the button's value
    at: datetime
    private: bool = False  # the click was on a message that only this person sees

    def hotel_numbered(self, hotel_id: int) -> Hotel:
        with self.desk.database.read() as db:
            hotel = hotels.get(db, hotel_id)
        self.access.require_member(self.person, hotel)
        return hotel

    def review_numbered(self, key: int) -> tuple[Hotel, StoredReview]:
        with self.desk.database.read() as db:
            stored = reviews.get(db, key)
        return self.hotel_numbered(stored.hotel_id), stored

    def hotel(self, typed: str = "") -> Hotel:
        """The hotel that was named, or else the one that this channel belongs to."""
        found = self._hotels_meant(typed)
        if not found:
            raise NotFoundError(f'None of your hotels is called "{cut(typed, 80)}".')
        if len(found) > 1:
            raise NotFoundError(
                "That could be more than one hotel; add its full name to the command."
            )
        self.access.require_member(self.person, found[0])
        return found[0]

    def hotels_here(self) -> list[Hotel]:
        """This channel's hotels or, in any other channel, all that the person may see."""
        meant = self._hotels_meant("")
        visible = self.access.visible(self.person, meant)
        if not visible:
            self.access.require_member(self.person, meant[0])
        return visible or meant[:1]

    def hotel_and_topic(self, typed: str) -> tuple[Hotel, str | None]:
        """From "[hotel] [topic]". A hotel's exact name wins over a topic that it ends in."""
        words = typed.split()
        starts = range(max(0, len(words) - LONGEST_TOPIC_WORDS), len(words))
        readings = {" ".join(words[:at]): find_topic(" ".join(words[at:])) for at in starts}
        topic = next(filter(None, readings.values()), None)
        if topic and not self.is_hotel(typed):
            # "Al breakfast" is near enough to "breakfast" to pass for a slip of the finger.
            shortest, *longer = (name for name, found in readings.items() if found == topic)
            return self.hotel(next(filter(self._is_in_a_name, longer[::-1]), shortest)), topic
        return self.hotel_or("a topic, see `/deskbell topics`", typed), None

    def hotel_or(self, else_meant: str, typed: str) -> Hotel:
        """For words that need not have been meant as a hotel's name."""
        try:
            return self.hotel(typed)
        except NotFoundError as error:
            if not typed:
                raise
            raise NotFoundError(f"{error} If you meant {else_meant}.") from error

    def is_hotel(self, name: str) -> bool:
        with self.desk.database.read() as db:
            return bool((hotel := hotels.find(db, name)) and hotel.channel)

    def check_channels(self, channels: set[str]) -> list[str]:
        """Refuses one that can never do. An invitation may yet come, so that is only asked for."""
        faults = channel_faults(self.slack, channels).values()
        for fault in faults:
            if fault.code in ("shared_channel", "is_archived"):
                raise fault
        return [INVITE] if faults else []

    def _hotels_meant(self, typed: str) -> list[Hotel]:
        with self.desk.database.read() as db:
            # Only a name that is partly given needs the whole chain to choose from.
            named = hotels.find(db, typed)
            near = [named] if named else [] if typed else hotels.in_channel(db, self.person.channel)
            ours = [hotel for hotel in near if hotel.channel] or hotels.ours(db)
        if not ours:
            raise NotFoundError("No hotel has a channel yet; add one on deskbell's Home tab.")
        found = _matching(typed, ours) if typed else ours
        return [hotel for hotel in found if self.person.channel in hotel.channels] or found

    def _is_in_a_name(self, words: str) -> bool:
        with self.desk.database.read() as db:
            if hotels.find(db, words):  # A rival's too, so that its fix is not noted as ours.
                return True
            names = (loosely(hotel.name) for hotel in hotels.ours(db))
        return loosely(words) != " the " and any(loosely(words) in name for name in names)


def failure_sentence(error: Exception) -> str:
    """The one place where a failure becomes something to tell the person."""
    if isinstance(error, DeskbellError):
        return str(error)
    log.error("A Slack request failed.", exc_info=error)
    return "Something went wrong in deskbell; its log has the details."


def _matching(typed: str, candidates: list[Hotel]) -> list[Hotel]:
    """By its channel, its name, a part of its name, or its name misspelt."""
    wanted, named = loosely(typed), [(hotel, loosely(hotel.name)) for hotel in candidates]
    found = (
        [hotel for hotel in candidates if typed in (f"<#{each}>" for each in hotel.channels)]
        or [hotel for hotel, name in named if name == wanted]
        or [hotel for hotel, name in named if wanted.rstrip() in name]
    )
    if found:
        return found
    close = get_close_matches(wanted.strip(), [name.strip() for _, name in named], cutoff=0.85)
    return [hotel for hotel, name in named if name.strip() in close]


@dataclass(frozen=True, slots=True)
class Replacement:
    """An answer that takes the place of the private message whose button was clicked."""

    content: Content


Handler = Callable[[Call], Content | Replacement | None]


class Group(StrEnum):
    """The headings of `/deskbell help`, in order."""

    ALERTS = "Alerts"
    RIVALS = "You and your rivals"
    TUNING = "Tuning your alerts"
    MORE = "More"


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    arguments: str
    purpose: str
    handler: Handler
    group: Group = Group.MORE
