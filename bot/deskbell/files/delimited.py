"""CSV and its kin: find the separator, then stream the rows."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.records import Records
from deskbell.files.tables import HEAD_ROWS, Header, Row, data_rows, find_header, is_known
from deskbell.files.writing import unescape

_HEAD_LINES = 1_000
_ONE_COLUMN = (
    "line {} is all in one cell, as when a spreadsheet opens a file with the wrong separator and "
    "saves it; use the file as it was downloaded"
)


class _Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    spaced: bool = False


def read_delimited(
    head: str, lines: Callable[[], Iterator[str]], named: Collection[str]
) -> Records:
    """`head` is how the text begins."""
    csv.field_size_limit(limits.LINE_CHARACTERS.most)
    first = list(islice(io.StringIO(head, newline=""), _HEAD_LINES))
    if head.count("\n") > HEAD_ROWS and not first[-1].endswith("\n"):
        first.pop()  # It may be cut short.
    dialect, header = _sniff(first, named)
    # A spreadsheet that splits lines at semicolons pads the shorter ones with more of them.
    padded = dialect.separator != ";" and header.names[-1].endswith(";")
    if padded:
        dialect, header = _sniff(list(map(_unpadded, first)), named)
    within_first = sum(is_known(part, named) for part in re.split("[,;]", header.names[0]))
    if within_first > 1 and not any(is_known(name, named) for name in header.names[1:]):
        raise FileError(_ONE_COLUMN.format(header.number))

    def rows() -> Iterator[Row]:
        for number, cells in _rows(map(_unpadded, lines()) if padded else lines(), dialect):
            lone = len(cells) == 1 < len(header.names) and number > header.number
            if lone and _is_wrapped_row(cells[0], dialect, len(header.names)):
                raise FileError(_ONE_COLUMN.format(number))
            yield number, cells

    return Records(lambda skipped: data_rows(rows(), header, skipped), "line", header.names)


def _unpadded(line: str) -> str:
    text = line.rstrip("\r\n")
    return text.rstrip(";") + line[len(text) :]


def _is_wrapped_row(cell: str, dialect: _Dialect, width: int) -> bool:
    """Of lines that it took for one cell, a spreadsheet wraps those that held quotation marks."""
    if f'{dialect.separator}"' not in dialect.separator + cell:
        return False
    _, cells = next(_rows(io.StringIO(cell, newline=""), dialect, strict=False), (0, []))
    # In a guest's sentence, a space follows the comma.
    return len(cells) == width and not any(part.startswith(" ") for part in cells)


def _sniff(head: list[str], named: Collection[str]) -> tuple[_Dialect, Header]:
    """The separator is the one under which the header makes most sense and the rows fit it."""
    readings = []
    for separator in ",;\t|":
        rows: list[Row] = []
        with suppress(FileError):
            rows.extend(
                islice(_rows(head, _Dialect(separator, spaced=True), strict=False), HEAD_ROWS)
            )
        if rows:
            header = find_header(rows, named)
            fits = all(len(cells) <= len(header.names) for _, cells in rows)
            readings.append(((header.known, len(header.names), fits), separator, header))
    if not readings:
        raise FileError("no row names the columns")
    _, separator, header = max(readings, key=lambda reading: reading[0])
    body = [line for line in head[header.number - 1 :] if line.strip()]
    # Programs that write tabs often quote nothing, so a text may begin with a guest's own quote.
    bare = (
        separator == "\t"
        and all(line.count("\t") == len(header.names) - 1 for line in body)
        and any(_has_stray_quote(cell) for line in body for cell in line.strip("\r\n").split("\t"))
    )
    return _Dialect(separator, quoted=not bare, spaced=f"{separator} " in body[0]), header


def _has_stray_quote(cell: str) -> bool:
    return cell.startswith('"') and cell[1:].replace('""', "").count('"') == 1 and cell[-1] != '"'


def _rows(lines: Iterable[str], dialect: _Dialect, *, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.spaced,
        # Otherwise one unclosed quote would swallow the rows after it without a word.
        strict=strict,
    )
    number = 1
    try:
        for cells in reader:
            joined = "\t" + "\t".join(cells)
            if joined.strip().strip("\x1a"):  # DOS ends a file with ^Z
                escaped = "\t'" in joined or '\t="' in joined
                yield number, [unescape(cell) for cell in cells] if escaped else cells
            number = reader.line_num + 1
    except csv.Error:
        raise FileError(
            f"line {number} has a quotation mark that is not closed or not doubled, "
            "or the file is cut short"
        ) from None
