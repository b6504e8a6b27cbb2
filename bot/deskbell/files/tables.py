"""Find the header of a sheet or a CSV file, and the rows below it that hold data."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.cleaning import fold
from deskbell.files.records import Record
from deskbell.files.vocabulary import meanings, squash

HEAD_ROWS = 30  # a header is looked for among this many rows that are not blank

Row = tuple[int, list[str]]

_SUM = r"totals?|totale|totaal|sum|summe|gesamt|ergebnis"
_MEAN = (
    r"average|avg|mean|moyenne|durchschnitts?|mittelwert|media|punteggio medio|promedio|gemiddelde?"
)
_BESIDE = (
    r"[\s\d:.,()]|grand|sub|eind|overall|generale?|geral|complessivo|score|rating|reviews|rows"
    r"|not[ae]|bewertung|puntuacion|cijfer"
)
_TOTAL = re.compile(rf"(?:{_BESIDE})*(?:{_SUM}|somme|suma|somm?a)(?:{_BESIDE}|{_SUM})*")
_FOOTER = re.compile(
    rf"(?:{_BESIDE})*(?:{_SUM}|{_MEAN})(?:{_BESIDE}|{_SUM})*"
    r"|(?:exported|generated|printed|downloaded|end of|#) .*|\d+ (?:rows|reviews|records)"
)
_LONGEST_FOOTER = 300
_FIGURE = re.compile(r"\d*(?:[.,]\d+)?%?")
PROSE = {"title", "text", "liked", "disliked"}


class Header(NamedTuple):
    known: int  # how many of its names are understood
    number: int
    names: tuple[str, ...]
    padded: bool


def is_known(name: str, named: Collection[str]) -> bool:
    """Whether a column's name is in the vocabulary, or among those that the user gave."""
    return bool(meanings(name)) or any(given and squash(given) == squash(name) for given in named)


def prose_columns(header: Header) -> set[str]:
    return {name for name in header.names if PROSE.intersection(meanings(name))}


def find_header(head: Sequence[Row], named: Collection[str]) -> Header:
    """The first of the rows that name the most known columns; failing that, of the widest."""

    def known(cells: list[str]) -> int:
        return len({cell for cell in cells[: limits.COLUMNS.most] if is_known(cell, named)})

    def merit(row: Row) -> tuple[int, int]:
        # Two known names settle it. One could be a title or a guest's word, so width decides.
        count, width = known(row[1]), sum(bool(cell.strip()) for cell in row[1])
        if count > 1:
            return count, 0
        # "Good, clean rooms" is a review, though "Good" can head a column.
        return (
            0 if any(meanings(cell) in (["liked"], ["disliked"]) for cell in row[1]) else count
        ), width

    number, cells = max(head, key=merit)
    limits.COLUMNS.check(len(cells))
    seen = Counter[str]()
    names = []
    for position, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return Header(known(cells), number, tuple(names), any(cell != cell.strip() for cell in cells))


def data_rows(
    rows: Iterable[Row], header: Header, skipped: Counter[str]
) -> Iterator[tuple[int, Record]]:
    """Name the cells of each row below the header. The rows given are not blank."""
    names, width = header.names, len(header.names)
    prose = prose_columns(header)
    sums = {name: 0.0 for name in names if "rating" in meanings(name)}
    heading: dict[str, str] = {}  # each name, under its cell as it was written
    for number, cells in rows:
        if number <= header.number:
            heading = dict(zip((cell.lstrip("\ufeff") for cell in cells), names, strict=False))
            continue
        if len(cells) > width:
            limits.COLUMNS.check(len(cells))
            if "".join(cells[width:]).strip():
                raise FileError(
                    f"line {number} has more cells than the header; put quotes round any text that "
                    "holds the separator"
                )
        first = cells[0].lstrip("\ufeff")
        if first in heading and width > 1 and {first, *cells[1:]} == heading.keys():
            # A second table pasted below the first may have its columns in another order.
            again = [heading[cell] for cell in (first, *cells[1:])]
            names = (*again, *names[len(again) :]) if len(again) == len(heading) else header.names
            skipped["repeated header"] += 1
            continue
        record = dict(zip(names, map(str.strip, cells) if header.padded else cells, strict=False))
        if _is_footer(record, prose, sums):
            skipped["total or footnote"] += 1
            continue
        for name in sums:
            sums[name] += _amount(record.get(name))
        yield number, record


def _is_footer(record: Record, prose: set[str], sums: dict[str, float]) -> bool:
    """A label such as "Average", with only figures beside it. `sums` are of the ratings above."""
    for name, label in record.items():
        if label:
            if len(label) > _LONGEST_FOOTER:
                return False
            label = fold(label.strip())
            if name in prose or not _FOOTER.fullmatch(label):
                # A guest may write "Total" or be called Suma, so here the sum must be right.
                added = (5 < round(sums[n], 2) == _amount(record.get(n)) for n in sums)
                if not (_TOTAL.fullmatch(label) and any(added)):
                    return False
            return all(
                _FIGURE.fullmatch(cell.strip()) for key, cell in record.items() if key != name
            )
    return False


def _amount(cell: str | None) -> float:
    try:
        return round(float(cell.replace(",", ".")), 2) if cell and cell[0].isdigit() else 0.0
    except ValueError:
        return 0.0
