"""Labelled data sets, which are JSON Lines files, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.types import Review

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[Row]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            yield from (msgspec.json.decode(line, type=Row) for line in lines if line.strip())
    except (OSError, EOFError, UnicodeError, zlib.error, msgspec.DecodeError) as error:
        raise AnalysisError(f"Cannot read {path} as JSON Lines: {error}.") from error


def as_review(row: Row) -> Review:
    """The review in a row of a data set, which must be in deskbell's own shape."""
    given = {name: value for name, value in row.items() if value is not None}
    try:
        if "date" in given:
            given["date"] = datetime.fromisoformat(given["date"]).replace(tzinfo=UTC)
        return msgspec.convert(given, Review)
    except (TypeError, ValueError, msgspec.ValidationError) as error:
        raise AnalysisError(f"A labelled review is not in deskbell's shape: {error}.") from error
