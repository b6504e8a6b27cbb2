"""Lists commands under headings, in the order in which a hotel meets them."""

from typing import Any

import typer
from typer.core import TyperGroup

HEADINGS = {
    "Setting up": ("demo", "init", "hotel", "source", "google", "doctor"),
    "Running": ("run", "poll", "status"),
    "Reviews and tips": ("import", "analyse", "reviews", "rivals", "tips", "report", "votes"),
    "Looking after the data": ("backup", "restore", "forget", "reanalyse"),
    "Research": ("evaluate", "study", "train"),
}


class Commands(TyperGroup):
    """Typer's own list has no headings, and cuts each summary off at the end of the line."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        top = ctx.parent is None
        placed = {name for names in HEADINGS.values() for name in names} if top else set()
        rest = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        for heading, names in [*(HEADINGS.items() if top else ()), ("Commands", rest)]:
            if names:
                with formatter.section(heading):
                    formatter.write_dl([(n.ljust(width), self._summary(n)) for n in names])

    def _summary(self, name: str) -> str:
        """The first sentence of its help."""
        return self.commands[name].get_short_help_str(limit=200)


def group(parent: typer.Typer, name: str, summary: str) -> typer.Typer:
    """A command that only holds others, as `hotel` holds `hotel add`."""
    commands = typer.Typer(cls=Commands, help=summary, no_args_is_help=True)
    parent.add_typer(commands, name=name)
    return commands
