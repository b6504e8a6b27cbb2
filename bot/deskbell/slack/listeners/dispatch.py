"""Connects Bolt to the handlers. `commands.py` gathers them."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import UTC, datetime
from functools import partial
from http.client import HTTPException
from typing import Any

from slack_bolt import Ack, App, Respond

from deskbell.desk import Desk
from deskbell.slack.access import Access, Person
from deskbell.slack.api import SlackApi
from deskbell.slack.blocks import escape, sentence
from deskbell.slack.listeners import surfaces, votes
from deskbell.slack.listeners.call import Call, Handler, Replacement, failure_sentence
from deskbell.slack.listeners.commands import ACTIONS, COMMANDS, show_help
from deskbell.slack.listeners.forms import Recognise
from deskbell.slack.listeners.typed import as_typed, loosely

log = logging.getLogger(__name__)

GLANCE_SECONDS = 0.02
BURST_SECONDS = 0.1


class Arrivals:
    """In a burst, work that began at once would take the GIL from later acknowledgements."""

    def __init__(self) -> None:
        self._waiting: deque[None] = deque()  # a count that threads can share

    def note(self) -> None:
        self._waiting.append(None)

    def give_way(self) -> None:
        time.sleep(GLANCE_SECONDS)
        if len(self._waiting) > 1:
            time.sleep(BURST_SECONDS)
        self._waiting.pop()


def register(
    app: App,
    desk: Desk,
    slack: SlackApi,
    workers: Executor,
    changed: Callable[[], None],
    recognise: Recognise,
) -> None:
    """Listeners only acknowledge, and leave the work to `workers`: Slack hears nothing until they
    return. `changed` is called when a card may need redrawing."""
    arrivals = Arrivals()
    new_call = partial(Call, desk, slack, Access(desk.settings, slack))
    surfaces.register(
        app, lambda person, text: new_call(person, text, desk.now()), workers, changed, recognise
    )

    def start(handler: Handler, call: Call, respond: Respond | None) -> None:
        arrivals.note()
        work = workers.submit(_answer, arrivals, handler, call, respond)
        work.add_done_callback(lambda _: changed())

    @app.command(re.compile(r"/.+"))
    def on_command(ack: Ack, command: dict[str, Any], respond: Respond) -> None:
        ack()
        name, _, rest = as_typed(command.get("text", "")).partition(" ")
        name = loosely(name).strip()
        handler = COMMANDS[name].handler if name in COMMANDS else partial(show_help, typed=name)
        person = Person(command["user_id"], command.get("team_id"), command.get("channel_id"))
        start(handler, new_call(person, rest, desk.now()), respond)

    @app.action(re.compile(f"^(?:{'|'.join(ACTIONS)})$"))
    def on_click(ack: Ack, body: dict[str, Any], action: dict[str, Any], respond: Respond) -> None:
        ack()
        user, channel = body["user"], (body.get("channel") or {}).get("id")
        at = _moment(action.get("action_ts")) or desk.now()
        private = bool(body.get("container", {}).get("is_ephemeral"))
        call = new_call(
            Person(user["id"], user.get("team_id"), channel), action.get("value", ""), at, private
        )
        start(ACTIONS[action["action_id"]], call, respond if body.get("response_url") else None)

    @app.event(re.compile("^reaction_(?:added|removed)$"))
    def on_reaction(event: dict[str, Any]) -> None:
        item, added = event["item"], event["type"] == "reaction_added"
        person = Person(event["user"], event.get("user_team"), item.get("channel"))
        handler = partial(
            votes.vote_by_reaction, emoji=event["reaction"], ts=item.get("ts", ""), added=added
        )
        start(handler, new_call(person, "", _moment(event.get("event_ts")) or desk.now()), None)


def _moment(ts: str | None) -> datetime | None:
    return datetime.fromtimestamp(float(ts), UTC) if ts else None


def _answer(arrivals: Arrivals, handler: Handler, call: Call, respond: Respond | None) -> None:
    arrivals.give_way()
    try:
        answer = handler(call)
    except Exception as error:
        answer = sentence(escape(failure_sentence(error), 600))
    if answer is None or respond is None:
        return
    content = answer.content if isinstance(answer, Replacement) else answer
    reply = partial(respond, response_type="ephemeral", unfurl_links=False, unfurl_media=False)
    try:
        replaces = isinstance(answer, Replacement)
        status = reply(content.text, content.blocks, replace_original=replaces).status_code
        if status != 200:
            log.warning("Slack refused a reply (HTTP %d).", status)
            reply(f"{content.text}\n_Slack would show no more of this._", replace_original=False)
    except (OSError, HTTPException) as error:
        log.warning("A reply did not reach Slack: %s", error)
