"""Passes over the outbox, and sees that no message or channel in trouble holds up the others."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from deskbell.desk import Desk
from deskbell.domain import Message
from deskbell.errors import StoreError
from deskbell.jobs.deliver.backlog import fold_backlogs
from deskbell.jobs.deliver.send import (
    DOUBT_ANSWERED,
    STUBBORN_TRIES,
    InDoubtError,
    Sender,
    is_ahead,
)
from deskbell.slack.api import (
    ChannelError,
    RateLimitedError,
    RefusedError,
    SlackApi,
    SlackError,
    UncertainError,
)
from deskbell.slack.drawing import draw_chart
from deskbell.store import outbox

log = logging.getLogger(__name__)

# Asking again for what Slack keeps refusing would use up the rate limit that other alerts need.
REST_AFTER_REFUSALS = timedelta(minutes=1)
MOST_REFUSING_CHANNELS = 10
MOST_STUBBORN = 3


@dataclass
class Round:
    """How one pass over the outbox went."""

    posted: int = 0
    outage: SlackError | None = None  # what stopped everything
    retry_at: datetime | None = None  # when waiting will have been enough
    blocked: set[str] = field(default_factory=set)  # channels, to keep their messages in order
    refusing: set[str] = field(default_factory=set)  # channels in which something was refused
    stubborn: int = 0  # messages passed over because Slack keeps failing on them

    def wait_until(self, moment: datetime) -> None:
        self.retry_at = max(moment, self.retry_at or moment)


class Courier:
    def __init__(self, desk: Desk, slack: SlackApi) -> None:
        self._desk = desk
        self._slack = slack
        self._sender = Sender(desk, slack)

    def deliver(self) -> Round:
        result, database = Round(), self._desk.database
        with database.read() as db:
            if not outbox.due(db):
                return result
        posts: list[Message] = []
        with database.lock("deliver") as lock:
            fold_backlogs(self._desk)
            with database.read() as db:
                queue, paused_until = outbox.due(db), outbox.paused_until(db)
            if is_ahead(paused_until, self._desk.now()):
                return Round(retry_at=paused_until)
            for message, troubled in _in_turn(queue):
                if message.channel in result.blocked and not message.ts:
                    continue
                had_enough = troubled and len(result.refusing) >= MOST_REFUSING_CHANNELS
                if had_enough or self._desk.stopping.is_set() or not lock.is_held():
                    break
                if not self._attempt(message, posts, result):
                    break
        result.posted = len(posts)
        for post in posts:
            self._attach_chart(post)
        return result

    def _attempt(self, message: Message, posts: list[Message], result: Round) -> bool:
        """False if there is no point in trying other messages now."""
        try:
            self._sender.send(message.id, posts.append)
        except InDoubtError as doubt:
            result.wait_until(doubt.until)
            result.blocked.add(message.channel)
        except RefusedError as refusal:
            self._note_refusal(message, refusal, result)
        except SlackError as error:
            return self._note_outage(message, error, result)
        except StoreError:
            raise
        except Exception as error:
            fault = f"deskbell failed to send message {message.id} ({type(error).__name__})."
            if fault != message.error:
                log.exception("%s", fault)
            with self._desk.database.write() as db:
                outbox.failed(db, message, fault)
        return True

    def _note_refusal(self, message: Message, refusal: RefusedError, result: Round) -> None:
        result.refusing.add(message.channel)
        repeated = str(refusal) == message.error
        if not repeated:
            log.warning("%s", refusal)
        with self._desk.database.write() as db:
            outbox.failed(db, message, str(refusal))
            if isinstance(refusal, ChannelError) and message.state == "pending":
                result.blocked.add(message.channel)
            elif repeated:
                outbox.rest(db, message, self._desk.now() + REST_AFTER_REFUSALS)

    def _note_outage(self, message: Message, error: SlackError, result: Round) -> bool:
        with self._desk.database.write() as db:
            outbox.failed(db, message, str(error))
            if isinstance(error, RateLimitedError):
                log.warning("%s", error)
                until = self._desk.now() + timedelta(seconds=error.seconds)
                outbox.pause(db, until)
                result.wait_until(until)
                return False
        result.outage = error
        if not isinstance(error, UncertainError):
            return False
        result.wait_until(self._desk.now() + DOUBT_ANSWERED)
        if message.attempts < STUBBORN_TRIES:
            return False
        # The fault may lie with this message alone, which only trying the next can show.
        result.stubborn += 1
        return result.stubborn <= MOST_STUBBORN

    def _attach_chart(self, post: Message) -> None:
        """An upload carries no id to look for, so a chart gets one try and is never doubled."""
        try:
            if not post.erased and (chart := draw_chart(post)):
                self._slack.upload(post.channel, chart, "Average rating by month", post.ts)
        except Exception as error:
            unforeseen = not isinstance(error, SlackError)
            log.warning("The digest went without its chart. %s", error, exc_info=unforeseen)


def _in_turn(queue: Sequence[Message]) -> list[tuple[Message, bool]]:
    """New posts, then changes to old ones, then whatever failed last time, which is marked.

    Each channel's posts keep their order. Channels in trouble come in a new order each time, so
    that a round that ends early does not always leave out the same ones.
    """
    lots = {_lane(message): random.random() for message in queue if message.error}
    turns = sorted(queue, key=lambda m: (lots.get(_lane(m), -1), bool(m.ts)))
    return [(message, _lane(message) in lots) for message in turns]


def _lane(message: Message) -> tuple[str, str | None]:
    return message.channel, message.ts
