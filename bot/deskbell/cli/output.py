"""What commands print. Guests' text is never read as markup, and cannot steer the terminal."""

import sys
from collections.abc import Iterable, Sequence

from deskbell.printable import printable

UNWRAPPED = 10_000


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"  # It names none while progress is shown.
    print(printable(text).encode(encoding, "replace").decode(encoding))


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    from msgspec.json import encode

    # Some readers of JSON Lines end a line at these too.
    line = encode(value).replace(b"\xe2\x80\xa8", rb"\u2028").replace(b"\xe2\x80\xa9", rb"\u2029")
    sys.stdout.buffer.write(line.replace(b"\xc2\x85", rb"\u0085") + b"\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """In a pipe each row stays on one line, for grep. No cell is ever cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    rows = list(rows)
    table = Table(title=title or None, title_justify="left", box=box.SIMPLE_HEAD)
    for place, name in enumerate(header):
        numbers = any(isinstance(row[place], int | float) for row in rows)
        table.add_column(name, justify="right" if numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    width = None if sys.stdout.isatty() else UNWRAPPED
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
    return "" if value is None else printable(str(value))
