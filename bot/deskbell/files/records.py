"""What every format comes down to: numbered rows of named values."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Record = dict[str, Any]


class Records(NamedTuple):
    """`read` starts from the top each time, and counts what it leaves out in its argument."""

    read: Callable[[Counter[str]], Iterator[tuple[int, Record]]]
    unit: str  # what the numbers count, for messages: "line", "row" or "item"
    header: tuple[str, ...] = ()  # JSON has none
    doubt_of_scale: str | None = None  # which only --scale can settle


def shown(value: object) -> str:
    """A value from a file, short and on one line, to quote in a message."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
