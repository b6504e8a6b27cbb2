"""CSV that a spreadsheet shows as text, and the way back from it."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

# Leading apostrophes count too, so that a value which looks escaped survives the round trip.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])")
_LITERAL = re.compile(r'="([^"]*)"')


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write cells that cannot run as formulas. Open a file for it with `newline=""`."""
    writer = csv.writer(stream)
    writer.writerow(map(_escape, header))
    writer.writerows(map(_escape, row) for row in rows)


def unescape(cell: str) -> str:
    """Take off what keeps a cell from running as a formula, or ="007" from becoming 7."""
    if literal := _LITERAL.fullmatch(cell):
        return literal[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _escape(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) else text
