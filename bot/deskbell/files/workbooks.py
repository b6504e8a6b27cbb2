"""Excel workbooks: every visible sheet that has the same main columns as the best one."""

import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from statistics import median
from typing import IO, Any, NamedTuple

import openpyxl
from openpyxl.utils import column_index_from_string

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.providers import site_called
from deskbell.files.ratings import parse_rating
from deskbell.files.records import Record, Records, shown
from deskbell.files.tables import (
    HEAD_ROWS,
    PROSE,
    Header,
    Row,
    data_rows,
    find_header,
    is_known,
    prose_columns,
)
from deskbell.files.vocabulary import meanings, squash

# A sheet without one of these is still the same kind of sheet.
_MINOR = {"author", "reply", "url", "language", "voter"}
_FEWEST_SCORES = 3
_VERDICTS = {"rating", "vote"}
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")


class _Sheet(NamedTuple):
    title: str
    visible: bool
    rows: list[Row]
    inherited: dict[int, dict[int, str]]  # row -> column -> the text merged down into it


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
    headers = {s.title: _header(s, named) for s in sheets if s.visible}
    if not headers:
        return Records(lambda _: iter(()), "row")
    best = max(headers.values(), key=lambda header: header.known)
    main = _main(best, named)
    alike = [title for title, one in headers.items() if _main(one, named) == main]
    # Unlike in CSV, a cell to the right of the header cannot have shifted the others.
    width = max(len(cells) for sheet in sheets for _, cells in sheet.rows)
    spelling = {squash(name): name for name in best.names}

    def names(header: Header) -> tuple[str, ...]:
        unnamed = (f"column {n + 1}" for n in range(len(header.names), width))
        return (*(spelling.get(squash(name), name) for name in header.names), *unnamed)

    # Sheets called "Google" and "Booking" rate on different scales.
    by_site = len(alike) > 1 and not any("source" in meanings(name) for name in best.names)
    sites = {title: {"source": site} for title in alike if by_site and (site := site_called(title))}

    def records(sheet: _Sheet, skipped: Counter[str]) -> Iterator[tuple[int, Record]]:
        header = headers[sheet.title]
        return _records(sheet, header._replace(names=names(header)), named, skipped)

    def contents(chosen: list[_Sheet]) -> set[tuple[str, ...]]:
        columns = [name for name in best.names if squash(name) in main]
        rows = (record for sheet in chosen for _, record in records(sheet, Counter()))
        return {tuple(row.get(name, "") for name in columns) for row in rows}

    def extracts_of(whole: list[_Sheet], among: list[_Sheet]) -> set[str]:
        held = contents(whole) if among else set()
        return {sheet.title for sheet in among if contents([sheet]) <= held}

    # A sheet such as "Worst" shows some of the same reviews again, in fewer columns.
    narrow = [s for s in sheets if s.title in alike and headers[s.title].known < best.known]
    full = [s for s in sheets if s.title in alike and headers[s.title].known == best.known]
    extracts = extracts_of(full, among=narrow)

    def read(skipped: Counter[str]) -> Iterator[tuple[int, Record]]:
        for sheet in sheets:
            title = sheet.title
            if not sheet.visible:
                skipped[f"on hidden sheet {shown(title)}"] += len(sheet.rows)
            elif title not in alike or title in extracts:
                skipped[f"on sheet {shown(title)}, which has other columns"] += len(sheet.rows)
            else:
                for number, record in records(sheet, skipped):
                    yield number, record | sites.get(title, {})

    unsited = {s.title: s for s in full if s.title not in sites} if len(full) > 1 else {}
    low, high = _by_scale(best, {t: records(s, Counter()) for t, s in unsited.items()})
    doubt = None
    if high:
        # A "Worst" sheet with all the columns has only low scores too.
        worst = extracts_of([unsited[t] for t in high], among=[unsited[t] for t in low])
        if unclear := [title for title in low if title not in worst]:
            doubt = (
                f"sheet {shown(unclear[0])} may be rated out of 5 and sheet {shown(high[0])} out "
                "of 10; name each after its site or add a scale column, or give --scale if they "
                "share one"
            )
    return Records(read, "row", (*names(best), *["source"] * bool(sites)), doubt)


def _by_scale(
    header: Header, sheets: dict[str, Iterator[tuple[int, Record]]]
) -> tuple[list[str], list[str]]:
    """The sheets whose ratings stop at 5, and those mostly above it, if no column tells why."""
    column = next((name for name in header.names if "rating" in meanings(name)), "")
    told = any({"source", "scale"} & {*meanings(name)} for name in header.names)
    if told or any(map(str.isdigit, column)):
        return [], []
    scores = {}
    for title, rows in sheets.items():
        ratings = (parse_rating(row.get(column, "")) for _, row in rows)
        scores[title] = [rating.value for rating in ratings if rating and not rating.scale]
    return (
        [title for title, own in scores.items() if len(own) >= _FEWEST_SCORES and max(own) <= 5],
        [title for title, own in scores.items() if own and median(own) > 5],
    )


def _main(header: Header, named: Collection[str]) -> set[str]:
    known = {squash(name): {*meanings(name)} for name in header.names if is_known(name, named)}
    if not any(meant & {*PROSE, "vote"} for meant in known.values()):
        return set(known)  # Ratings in fewer columns may be a summary's averages.
    return {name for name, meant in known.items() if _MINOR.isdisjoint(meant)}


def _header(sheet: _Sheet, named: Collection[str]) -> Header:
    """Found among the rows as they look, since names may be merged down beside a group."""
    head = {
        number: _spread(dict(enumerate(cells, 1)) | sheet.inherited.get(number, {}))
        for number, cells in sheet.rows[:HEAD_ROWS]
    }
    header = find_header(list(head.items()), named)
    if not _is_lower_row(sheet, header.number + 1, header, named):
        return header
    # "Scores" above "Staff" and "Room" names a group of ratings, and is not the review's own.
    names, upper, lower = list(header.names), head[header.number], head.get(header.number + 1, [])
    for n, (name, part, beside) in enumerate(zip(header.names, lower, lower[1:], strict=False)):
        if part and beside and not any(upper[n + 1 : n + 2]) and meanings(name) == ["rating"]:
            names[n] = name if part == upper[n] else f"{name} {part.strip()}"
    return header._replace(names=tuple(names))


def _is_lower_row(sheet: _Sheet, number: int, header: Header, named: Collection[str]) -> bool:
    """Whether one of the header's names is merged down into the row."""
    return any(
        squash(text) == squash(name) and is_known(name, named)
        for column, text in sheet.inherited.get(number, {}).items()
        for name in header.names[column - 1 : column]
    )


def _records(
    sheet: _Sheet, header: Header, named: Collection[str], skipped: Counter[str]
) -> Iterator[tuple[int, Record]]:
    """A hotel or a day that is merged down over several reviews is in each. A text is not."""
    texts = prose_columns(header)
    own = [n for n in header.names if n in texts or _VERDICTS & {*meanings(n)} or n in named]
    for number, record in data_rows(sheet.rows, header, skipped):
        if above := sheet.inherited.get(number):
            if _is_lower_row(sheet, number, header, named):
                continue
            if any(map(record.get, own)):
                # A "Note" or a "Bewertung" may be words or a figure.
                for column, text in above.items():
                    if (name := header.names[column - 1]) not in texts or parse_rating(text):
                        record[name] = text
        yield number, record


def _sheets(stream: IO[bytes]) -> Iterator[_Sheet]:
    # openpyxl warns about styles and extensions, which go unread.
    with zipfile.ZipFile(stream) as archive, warnings.catch_warnings(action="ignore"):
        limits.WHOLE_BYTES.check(sum(part.file_size for part in archive.infolist()))
        workbook: Any = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        held = 0
        for sheet in workbook.worksheets:
            rows, inherited = [], {}
            for number, cells, above in _rows(sheet, _merged(archive.read(sheet._worksheet_path))):
                limits.VALUES.check(held := held + len(cells) + len(above))
                rows.append((number, cells))
                if above:
                    inherited[number] = above
            yield _Sheet(sheet.title, sheet.sheet_state == "visible", rows, inherited)


def _merged(xml: bytes) -> dict[int, dict[int, int]]:
    """First row -> column -> last row. openpyxl tells these only of a sheet that it loads whole."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for match in _MERGED.finditer(xml):
        found[int(match[2])][column_index_from_string(match[1].decode())] = int(match[3])
    return found


def _rows(
    sheet: Any, merged: dict[int, dict[int, int]]
) -> Iterator[tuple[int, list[str], dict[int, str]]]:
    """Each row that is not blank: its number, its own cells, and those merged down into it."""
    sheet.reset_dimensions()  # Exporters often state a wrong size, and rows beyond it are lost.
    spans: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        limits.SHEET_ROWS.check(number)
        filled = {c.column: t for c in row if c.value is not None and (t := _text(c)).strip()}
        if not filled:
            continue
        limits.COLUMNS.check(max(filled))
        spans = {column: span for column, span in spans.items() if span[1] >= number}
        yield (
            number,
            _spread(filled),
            {c: text for c, (text, _) in spans.items() if c not in filled},
        )
        spans |= {c: (filled[c], last) for c, last in merged.get(number, {}).items() if c in filled}


def _spread(texts: dict[int, str]) -> list[str]:
    return [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _text(cell: Any) -> str:
    """A cell that shows 80% holds 0.8."""
    number = type(cell.value) in (int, float)
    if number and cell.value <= 1 and cell.has_style and cell.number_format.endswith("0%"):
        return f"{100 * cell.value:g}%"
    return str(cell.value)
