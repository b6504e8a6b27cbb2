"""Takes one message to Slack so that it arrives once: claim, post, record.

A post whose outcome was never recorded is looked for in the channel before it is tried again.
"""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.desk import Desk
from deskbell.domain import Hotel, Message
from deskbell.errors import StoreError
from deskbell.slack.access import Access
from deskbell.slack.api import (
    LONGEST_PAUSE_SECONDS,
    TIMEOUT_SECONDS,
    ChannelError,
    RefusedError,
    SlackApi,
    SlackError,
    UncertainError,
)
from deskbell.slack.blocks import Content, escape
from deskbell.slack.drawing import draw
from deskbell.store import hotels, outbox

log = logging.getLogger(__name__)

# How long a post that we lost track of is given to show up in the channel's history.
DOUBT_IN_FLIGHT = timedelta(seconds=TIMEOUT_SECONDS + 5)
DOUBT_ANSWERED = timedelta(seconds=3)
CLOCK_SKEW = timedelta(hours=1)
# After this many posts that Slack failed on, the message itself is suspected.
STUBBORN_TRIES = 4

_GONE = {
    "message_not_found",
    "cant_update_message",
    "cant_delete_message",
    "edit_window_closed",
    "block_mismatch",
}
_UNDRAWABLE = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long"}


class InDoubtError(Exception):
    """An earlier post is not in the channel, but may yet turn up."""

    def __init__(self, until: datetime) -> None:
        self.until = until


def is_ahead(moment: datetime, now: datetime) -> bool:
    """A wait longer than any that deskbell sets was stored while the clock was wrong."""
    return 0 < (moment - now).total_seconds() <= LONGEST_PAUSE_SECONDS


class Sender:
    def __init__(self, desk: Desk, slack: SlackApi) -> None:
        self._desk = desk
        self._slack = slack
        self._access = Access(desk.settings, slack)

    def send(self, message_id: int, on_post: Callable[[Message], object]) -> None:
        """Post, change or take down the message, as its row now asks."""
        with self._desk.database.read() as db:
            message = outbox.find(db, message_id)
            if message is None or not message.due:
                return
            hotel = None if message.erased else hotels.get(db, message.hotel_id)
        if self._is_held(hotel, message):
            return
        content = self._draw(hotel, message) if hotel else None
        ts = message.ts
        if message.state == "sending" and (ts := self._look_for(hotel, message)):
            self._record(message, message.channel, ts, on_post)
        if ts and (message.erased or (content and message.revision)):
            self._amend(message, ts, content)
        elif content and not ts:
            if not (place := self._post(message, content)):
                return
            self._record(message, *place, on_post)
        with self._desk.database.write() as db:
            if message.erased:
                outbox.remove(db, message)
            else:
                outbox.settled(db, message, message.revision)

    def _is_held(self, hotel: Hotel | None, message: Message) -> bool:
        now = self._desk.now()
        if message.state != "sending" and is_ahead(message.not_before or now, now):
            return True
        quiet = hotel is not None and hotel.preferences.is_quiet(now)
        # A restored message is in doubt although this database never tried it.
        untried = message.state == "pending" or (
            message.state == "sending" and not message.attempts
        )
        return quiet and untried and not message.urgent

    def _draw(self, hotel: Hotel, message: Message) -> Content | None:
        try:
            with self._desk.database.read() as db:
                return draw(db, hotel, message)
        except StoreError:
            raise
        except Exception:
            log.exception("Message %d cannot be drawn.", message.id)
        if message.ts:  # A card that is out of date says more than a stand-in would.
            return None
        what = f"{'urgent ' * message.urgent}{message.kind} for {escape(hotel.name, 80)}"
        return _plain(message, f"⚠️ deskbell could not draw this {what}; its log says why.")

    def _look_for(self, hotel: Hotel | None, message: Message) -> str | None:
        """None once it is certain that no earlier try went through."""
        began = self._desk.now()
        since = min(message.first_tried_at or message.created_at, began) - CLOCK_SKEW
        try:
            ts = self._slack.find_post(message.channel, message.delivery_id, since)
        except ChannelError:
            if hotel and hotel.channel and message.channel not in hotel.channels:
                with self._desk.database.write() as db:
                    outbox.move(db, message, hotel.channel)
                raise InDoubtError(began) from None
            raise
        if not ts and message.not_before and is_ahead(message.not_before, began):
            raise InDoubtError(message.not_before)
        return ts

    def _post(self, message: Message, content: Content) -> tuple[str, str] | None:
        """None if another copy has taken the message, or it was withdrawn."""
        self._access.require_private_to_us(message.channel)
        with self._desk.database.write() as db:
            now = self._desk.now()  # Only now, as the database may have kept us waiting.
            if not outbox.claim(db, message, now, now + DOUBT_IN_FLIGHT):
                return None
            if outbox.had_last_chance(message):
                content = _plain(message, content.text)
            elif message.attempts > STUBBORN_TRIES:
                outbox.note_if_overtaken(db, message)
        try:
            return self._post_somehow(message, content)
        except SlackError as error:
            with self._desk.database.write() as db:
                if isinstance(error, UncertainError):
                    wait = DOUBT_IN_FLIGHT if error.in_flight else DOUBT_ANSWERED
                    outbox.doubt(db, message, self._desk.now() + wait)
                else:
                    outbox.unclaim(db, message)
            raise

    def _post_somehow(self, message: Message, content: Content) -> tuple[str, str]:
        try:
            return self._slack.post(message.channel, content, message.delivery_id)
        except RefusedError as refusal:
            twice = str(refusal) == message.error and not isinstance(refusal, ChannelError)
            if not (twice or refusal.code in _UNDRAWABLE):
                raise
            log.error("Message %d was refused (%s), and goes as text.", message.id, refusal.code)
        return self._slack.post(message.channel, _plain(message, content.text), message.delivery_id)

    def _record(
        self, message: Message, channel: str, ts: str, on_post: Callable[[Message], object]
    ) -> None:
        with self._desk.database.write() as db:
            first = outbox.posted(db, message, channel, ts, self._desk.now())
        if first:
            log.info("Posted %s %d in channel %s.", message.kind, message.id, channel)
            on_post(replace(message, channel=channel, ts=ts))

    def _amend(self, message: Message, ts: str, content: Content | None) -> None:
        try:
            if content is None:
                self._slack.ask("chat.delete", channel=message.channel, ts=ts)
            else:
                self._slack.update(message.channel, ts, content)
        except RefusedError as refusal:
            # What is to be erased stays due, in case the channel is opened again.
            shelved = refusal.code == "is_archived" and content is not None
            if not (shelved or refusal.code in _GONE | _UNDRAWABLE):
                raise
            log.warning("Message %d can no longer be changed (%s).", message.id, refusal.code)


def _plain(message: Message, text: str) -> Content:
    pointer = f"\nSee `/deskbell why #{message.review_key}`." if message.review_key else ""
    return Content(text.removesuffix(pointer) + pointer)
