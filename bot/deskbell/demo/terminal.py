"""A terminal in Slack's place: it draws the very messages that Slack would be sent."""

import html
import re
from collections.abc import Iterator
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.text import Text

from deskbell.printable import printable
from deskbell.slack.api import SlackApi
from deskbell.slack.blocks import Block, Content

WIDTH = 96


class Terminal(SlackApi):
    def __init__(self) -> None:
        self.console = Console(markup=False, emoji=False, highlight=False)
        self._posted = 0

    def ask(self, method: str, **arguments: Any) -> dict[str, Any]:
        return {}

    def post(
        self, channel: str, content: Content, delivery_id: str | None = None
    ) -> tuple[str, str]:
        parts = [part for block in content.blocks for part in _drawn(block)]
        self.console.print(
            Panel(Group(*parts), border_style="dim"), width=min(WIDTH, self.console.width)
        )
        self._posted += 1
        return channel, str(self._posted)

    def update(self, channel: str, ts: str, content: Content) -> None:
        self.post(channel, content)

    def narrate(self, text: str) -> None:
        self.console.print(f"\n{text}", style="bold cyan", width=min(WIDTH, self.console.width))


def _drawn(block: Block) -> Iterator[RenderableType]:
    match block["type"]:
        case "section" if block["text"]["type"] == "plain_text":
            yield Text(printable(block["text"]["text"]))
        case "section":
            yield _mrkdwn(block["text"]["text"])
        case "context" if block["elements"][0]["type"] == "plain_text":
            yield Text(printable(block["elements"][0]["text"]), style="dim")
        case "context":
            yield _mrkdwn(block["elements"][0]["text"], "dim")
        case "divider":
            yield Rule(style="dim")
        case "actions":
            yield Text("  ".join(f"[{b['text']['text']}]" for b in block["elements"]), style="blue")
        case "rich_text":
            for part in block["elements"]:
                text = Text.assemble(
                    *(
                        (printable(e["text"]), " ".join(e.get("style", "")))
                        for e in part["elements"]
                    )
                )
                quoted = part["type"] == "rich_text_quote"
                yield (
                    Padding(Text.assemble("“", text, "”", style="yellow"), (0, 0, 0, 2))
                    if quoted
                    else text
                )


def _mrkdwn(source: str, style: str = "") -> Text:
    pieces = re.split(r"\*([^*\n]+)\*", printable(source))
    styled = ((html.unescape(piece), "bold" if n % 2 else "") for n, piece in enumerate(pieces))
    return Text.assemble(*styled, style=style)
