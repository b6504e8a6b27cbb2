"""From a service's JSON to reviews, by the same rules as a file's rows, so that the two match."""

import logging
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from deskbell.files.cells import as_text, count
from deskbell.files.cleaning import storable
from deskbell.files.dates import parse_date
from deskbell.files.providers import SCALES
from deskbell.files.ratings import parse_rating
from deskbell.files.rows import RowReader
from deskbell.files.survey import Survey
from deskbell_analysis.types import Review

log = logging.getLogger(__name__)


class Row(NamedTuple):
    review: Review
    changed: datetime | None  # what the service sorts by: its last edit, else its date


def dig(value: Any, path: str) -> Any:
    """The value at a path such as "user/name", or None."""
    for key in path.split("/"):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, paths: str) -> str:
    """Of "a|b", the first that holds text or a number. Anything else counts as missing."""
    for found in (dig(value, path) for path in paths.split("|")):
        is_number = type(found) in (int, float) and math.isfinite(found)
        if is_number or (found and type(found) is str):
            return as_text(found)
    return ""


def total_at(value: Any, path: str) -> int | None:
    return count(text_at(value, path))


def reason_at(body: Any, path: str, status: int) -> str:
    """Why a service says that it refused, fit to go inside a sentence."""
    words = storable(text_at(body, path)[:1000]).split()
    return " ".join(words)[:300].rstrip(".") or f"HTTP {status}"


@dataclass(frozen=True, slots=True)
class Shape:
    site: str  # as `deskbell.files` spells it
    paths: dict[str, str]  # where each of a review's fields is, and "changed"

    def read(self, items: Iterable[Any]) -> list[Row]:
        """Leaves out what has no id. A row may name another site as its source."""
        survey = Survey(
            columns={meaning: meaning for meaning in (*self.paths, "source")},
            scales={"rating": {None: SCALES[self.site]}},
            scale=SCALES[self.site],
            day_first=False,
            own=False,
            rows=0,
            names_hotels=False,
            skipped=Counter(),
        )
        reader = RowReader(survey, Counter())
        rows = [self._row(reader, item) for item in items]
        if nameless := sum(not row.review.id for row in rows):
            log.warning("%d rows from %s had no id and were skipped.", nameless, self.site)
        return [row for row in rows if row.review.id]

    def _row(self, reader: RowReader, item: Any) -> Row:
        record = {meaning: text_at(item, path) for meaning, path in self.paths.items()}
        record["source"] = record.get("source") or self.site
        rating = parse_rating(record["rating"])
        if rating is None or rating.value > (rating.scale or SCALES[self.site]):
            del record["rating"]  # A file would be refused; nobody can mend a service's answer.
        review = reader.review(record, "item", 0)
        changed = parse_date(record.get("changed", ""), False) or review.date
        return Row(review, changed.astimezone(UTC) if changed else None)
