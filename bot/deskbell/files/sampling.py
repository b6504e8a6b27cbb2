"""A small part of a file, enough to judge each of its columns by."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.cells import as_text
from deskbell.files.cleaning import is_missing
from deskbell.files.records import Record, Records, shown
from deskbell.files.vocabulary import meanings, rank, squash

_FIRST_ROWS = 500
_LATE_ROWS = 20
_MAIN = {"rating", "text", "date"}
_CHARACTERS = 1_000  # kept of each value
_VALUES = 100  # looked at in each column


class Sample:
    """The columns of a file, and rows enough to judge each by."""

    def __init__(self, names: Iterable[str], records: Sequence[Record]) -> None:
        self.names = list(names)
        self.records = records
        self._values: dict[str, list[str]] = {}
        self._held: dict[str, bool] = {}

    def values(self, name: str) -> list[str]:
        if name not in self._values:
            cells = (as_text(record.get(name)).strip() for record in self.records)
            self._values[name] = [cell for cell in cells if not is_missing(cell)][:_VALUES]
        return self._values[name]

    def mostly(self, name: str, test: Callable[[str], object]) -> bool:
        values = self.values(name)
        return 2 * sum(bool(test(value)) for value in values) > len(values)

    def holds(self, meaning: str, test: Callable[[str], object]) -> bool:
        """Whether any column named for the meaning mostly passes the meaning's one test."""
        if meaning not in self._held:
            self._held[meaning] = any(self.mostly(n, test) for n in self.candidates(meaning, ()))
        return self._held[meaning]

    def repeats(self, name: str) -> bool:
        values = self.values(name)
        return len(values) > 2 and 2 * len(set(values)) <= len(values)

    def candidates(self, meaning: str, taken: Iterable[str]) -> list[str]:
        """The columns whose names fit, best first and empty ones last."""
        ranks = {n: r for n in self.names if (r := rank(n, meaning)) is not None and n not in taken}
        return sorted(ranks, key=lambda name: (not self.values(name), ranks[name]))

    def find(self, given: str) -> str:
        for matches in (lambda n: n == given, lambda n: squash(n) == squash(given)):
            if found := next(filter(matches, self.names), None):
                return found
        raise FileError(f"no column is called {shown(given)}; there are {self.listed()}")

    def listed(self) -> str:
        return ", ".join(map(shown, self.names[:12])) + (" and more" if self.names[12:] else "")


def take_sample(records: Records) -> Sample:
    """The first rows, and for each column that is empty in those, the first rows that fill it."""
    names = dict.fromkeys(records.header)
    wanted: dict[str, int] = {}  # how many more rows to keep for a column
    kept: list[Record] = []
    for position, (_, record) in enumerate(records.read(Counter()), 1):
        if not record.keys() <= names.keys():
            wanted |= dict.fromkeys(record.keys() - names.keys(), _LATE_ROWS)
            names |= dict.fromkeys(record)
            limits.COLUMNS.check(len(names))
        late = wanted and [name for name in wanted if record.get(name)]
        if late or position <= _FIRST_ROWS:
            kept.append({name: _clipped(value) for name, value in record.items()})
        for name in late or ():
            wanted[name] -= 1
            if not wanted[name]:
                del wanted[name]
        if position == _FIRST_ROWS:
            # A table's columns are all known, so only a doubt about a main one is worth reading on.
            main = (n for n in names if not records.header or _MAIN.intersection(meanings(n)))
            wanted = {name: _LATE_ROWS for name in main if not any(row.get(name) for row in kept)}
        if position >= _FIRST_ROWS and records.header and not wanted:
            break
    return Sample(names, kept)


def _clipped(value: object) -> object:
    return as_text(value)[:_CHARACTERS] if isinstance(value, str | list) else value
