"""Block Kit pieces that keep text inert and within Slack's limits.

Guests' words go only into rich or plain text, with no markup to escape. `section` and `context`
take deskbell's own mrkdwn, in which anything that a user typed must pass through `escape`.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import regex

Block = dict[str, Any]

CUT_MARK = " […]"
SECTION_LIMIT = 3000
MOST_BLOCKS = 50
# Slack refuses messages from about 13,000 characters of JSON.
MESSAGE_LIMIT = 11_000
LONGEST_URL = 1000


@dataclass(frozen=True, slots=True)
class Content:
    """A message. Notifications show `text`, which is mrkdwn, so it holds no guest's words."""

    text: str
    blocks: list[Block] = field(default_factory=list)


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, and twice that as JSON, never splitting an emoji or an accent."""
    if len(text) <= limit and len(json.dumps(text)) <= 2 * limit:
        return text
    end = size = 0
    for grapheme in regex.finditer(r"\X", text[: limit + 1]):
        size += len(json.dumps(grapheme[0])) - 2
        if grapheme.end() > limit - len(CUT_MARK) or size > 2 * limit - 12:
            break
        end = grapheme.end()
    return text[:end].rstrip() + CUT_MARK


def escape(text: str, limit: int = 200) -> str:
    return cut(text, limit).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _mrkdwn(text: str) -> Block:
    return {"type": "mrkdwn", "text": cut(text, SECTION_LIMIT), "verbatim": True}


def section(text: str, accessory: Block | None = None) -> Block:
    return {"type": "section", "text": _mrkdwn(text)} | (
        {"accessory": accessory} if accessory else {}
    )


def context(*parts: str | None) -> Block | None:
    text = "  ·  ".join(filter(None, parts))
    return {"type": "context", "elements": [_mrkdwn(text)]} if text else None


def folded(text: str) -> Block:
    """Plain text, of which Slack may show the first lines and "See more"."""
    shown = {"type": "plain_text", "text": cut(text, SECTION_LIMIT), "emoji": False}
    return {"type": "section", "text": shown}


def divider() -> Block:
    return {"type": "divider"}


def words(text: str, limit: int = 400, **style: bool) -> Block:
    return {"type": "text", "text": cut(text, limit)} | ({"style": style} if style else {})


def is_link(url: str | None) -> bool:
    return bool(
        url and url.startswith(("https://", "http://")) and len(json.dumps(url)) <= LONGEST_URL
    )


def link(url: str | None, label: str) -> Block:
    return {"type": "link", "url": url, "text": label} if is_link(url) else words(label)


def paragraph(*elements: Block) -> Block:
    return {"type": "rich_text_section", "elements": list(elements)}


def quotation(*elements: Block) -> Block:
    return {"type": "rich_text_quote", "elements": list(elements)}


def rich(parts: Iterable[Block]) -> Block | None:
    """Slack refuses an empty block, so none is made of nothing."""
    return {"type": "rich_text", "elements": found} if (found := list(parts)) else None


def button(label: str, action: str, value: object = None, **extras: str) -> Block:
    shown = {"type": "button", "text": {"type": "plain_text", "text": label}, "action_id": action}
    return shown | ({} if value is None else {"value": str(value)}) | extras


def actions(*buttons: Block | None) -> Block | None:
    return (
        {"type": "actions", "elements": found} if (found := list(filter(None, buttons))) else None
    )


def message(text: str, body: Sequence[Block | None], foot: Sequence[Block | None] = ()) -> Content:
    """Leaves blocks off the end of the body, saying so, if the whole is too much for Slack."""
    kept, ending = list(filter(None, body)), list(filter(None, foot))
    apology = [section("_There is more than one message can hold._"), *ending]
    while len(kept + ending) > MOST_BLOCKS or len(json.dumps([text, kept, ending])) > MESSAGE_LIMIT:
        kept.pop()
        ending = apology
    return Content(text, kept + ending)


def sentence(text: str) -> Content:
    """A message that is one line of deskbell's own mrkdwn."""
    return Content(cut(text, SECTION_LIMIT), [section(text)])


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
