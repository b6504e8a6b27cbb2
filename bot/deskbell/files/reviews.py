"""A file of reviews, understood as a whole and then streamed."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from deskbell.errors import FileError
from deskbell.files.formats import naming, open_records
from deskbell.files.rows import RowReader
from deskbell.files.survey import Hints, Survey, survey
from deskbell.files.vocabulary import squash
from deskbell_analysis.types import Review

_NO_HINTS = Hints()


class ReviewFile:
    """What was understood of a file. Iterating gives a Review for each row, in the file's order."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self.path = path
        with naming(path):
            self._version = _version(path)
            self._records = open_records(path, hints.columns.values())
            self._survey = found = survey(self._records, hints)
        self.columns = found.columns  # meaning -> column name
        self.scale = found.scale  # None if there are no ratings, or several scales
        self.day_first = found.day_first  # None if no date depends on it
        self.rows = found.rows
        self.shape = _shape(found)
        self.names_hotels = found.names_hotels
        # Rows left out are counted from the start, and values left blank as iteration meets them.
        self.skipped = found.skipped.copy()

    def __iter__(self) -> Iterator[Review]:
        self.skipped.clear()
        self.skipped.update(self._survey.skipped)
        review, unit = RowReader(self._survey, self.skipped).review, self._records.unit
        with naming(self.path):
            if _version(self.path) != self._version:
                raise FileError("it changed while it was being read; try again")
            # Rows appended from now on were not surveyed, so they wait for the next reading.
            for number, record in islice(self._records.read(self.skipped.copy()), self.rows):
                yield review(record, unit, number)


def open_reviews(path: Path, hints: Hints = _NO_HINTS) -> ReviewFile:
    """Read the file through once; raise FileError now if any of it is faulty or ambiguous."""
    return ReviewFile(Path(path), hints)


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _shape(found: Survey) -> str:
    """Made from the columns that every export has: JSON leaves out keys that are empty."""
    if found.own:
        return "deskbell"
    names = [squash(found.columns.get(meaning, "")) for meaning in ("id", "date", "rating")]
    return hashlib.sha256("|".join(names).encode()).hexdigest()[:8]
