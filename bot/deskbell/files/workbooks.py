"""Excel workbooks: every visible sheet that has the same main columns as the best one."""

import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import IO, Any, NamedTuple

import openpyxl
from openpyxl.utils import column_index_from_string

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.providers import site_called
from deskbell.files.records import Record, Records, shown
from deskbell.files.tables import HEAD_ROWS, Header, Row, data_rows, find_header, is_known
from deskbell.files.vocabulary import meanings, squash

# A sheet without one of these is still the same kind of sheet.
_MINOR = {"author", "reply", "url", "language", "voter"}
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")


class _Sheet(NamedTuple):
    title: str
    visible: bool
    rows: list[Row]


def read_workbook(stream: IO[bytes], named: Collection[str]) -> Records:
    try:
        sheets = [sheet for sheet in _sheets(stream) if sheet.rows]
    except (FileError, MemoryError):
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise FileError(
            "this is not an .xlsx workbook, or it is damaged or cut short; from Numbers or "
            "LibreOffice, export it as .xlsx or CSV"
        ) from None
    headers = {s.title: find_header(s.rows[:HEAD_ROWS], named) for s in sheets if s.visible}
    if not headers:
        return Records(lambda _: iter(()), "row")
    best = max(headers.values(), key=lambda header: header.known)
    alike = [title for title, one in headers.items() if _main(one, named) == _main(best, named)]
    # Unlike in CSV, a cell to the right of the header cannot have shifted the others.
    width = max(len(cells) for sheet in sheets for _, cells in sheet.rows)
    spelling = {squash(name): name for name in best.names}

    def names(header: Header) -> tuple[str, ...]:
        unnamed = (f"column {n + 1}" for n in range(len(header.names), width))
        return (*(spelling.get(squash(name), name) for name in header.names), *unnamed)

    # Sheets called "Google" and "Booking" rate on different scales.
    by_site = len(alike) > 1 and not any("source" in meanings(name) for name in best.names)
    sites = {title: {"source": site} for title in alike if by_site and (site := site_called(title))}

    def read(skipped: Counter[str]) -> Iterator[tuple[int, Record]]:
        for title, visible, rows in sheets:
            if not visible:
                skipped[f"on hidden sheet {shown(title)}"] += len(rows)
            elif title not in alike:
                skipped[f"on sheet {shown(title)}, which has other columns"] += len(rows)
            else:
                header = headers[title]._replace(names=names(headers[title]))
                for number, record in data_rows(rows, header, skipped):
                    yield number, record | sites.get(title, {})

    return Records(read, "row", (*names(best), *["source"] * bool(sites)))


def _main(header: Header, named: Collection[str]) -> set[str]:
    known = (name for name in header.names if is_known(name, named))
    return {squash(name) for name in known if _MINOR.isdisjoint(meanings(name))}


def _sheets(stream: IO[bytes]) -> Iterator[_Sheet]:
    # openpyxl warns about styles and extensions, which go unread.
    with zipfile.ZipFile(stream) as archive, warnings.catch_warnings(action="ignore"):
        limits.WHOLE_BYTES.check(sum(part.file_size for part in archive.infolist()))
        workbook: Any = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        held = 0
        for sheet in workbook.worksheets:
            rows = []
            for row in _rows(sheet, _merged(archive.read(sheet._worksheet_path))):
                limits.VALUES.check(held := held + len(row[1]))
                rows.append(row)
            yield _Sheet(sheet.title, sheet.sheet_state == "visible", rows)


def _merged(xml: bytes) -> dict[int, dict[int, int]]:
    """First row -> column -> last row. openpyxl tells these only of a sheet that it loads whole."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for match in _MERGED.finditer(xml):
        found[int(match[2])][column_index_from_string(match[1].decode())] = int(match[3])
    return found


def _rows(sheet: Any, merged: dict[int, dict[int, int]]) -> Iterator[Row]:
    """A cell that is merged down over several rows, as a hotel or a day often is, is in each."""
    sheet.reset_dimensions()  # Exporters often state a wrong size, and rows beyond it are lost.
    spans: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        limits.SHEET_ROWS.check(number)
        filled = {c.column: t for c in row if c.value is not None and (t := _text(c)).strip()}
        if not filled:
            continue
        limits.COLUMNS.check(max(filled))
        spans = {column: span for column, span in spans.items() if span[1] >= number}
        spans |= {c: (filled[c], last) for c, last in merged.get(number, {}).items() if c in filled}
        cells = [""] * max([*filled, *spans])
        for column, text in ({c: text for c, (text, _) in spans.items()} | filled).items():
            cells[column - 1] = text
        yield number, cells


def _text(cell: Any) -> str:
    """A cell that shows 80% holds 0.8."""
    number = type(cell.value) in (int, float)
    if number and cell.value <= 1 and cell.has_style and cell.number_format.endswith("0%"):
        return f"{100 * cell.value:g}%"
    return str(cell.value)
