"""The second pass: turn each row into a Review, by what the survey decided."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

from deskbell.files import cells
from deskbell.files.cleaning import (
    clean_text,
    is_formula_error,
    is_missing,
    is_placeholder,
    split_translation,
    storable,
)
from deskbell.files.dates import parse_date
from deskbell.files.providers import row_source
from deskbell.files.ratings import row_rating
from deskbell.files.records import Record
from deskbell.files.survey import Survey
from deskbell_analysis.types import Review

# What Excel makes of a long id. Many reviews would share it.
_ROUNDED_ID = re.compile(r"\s*\d(?:[.,]\d+)?[eE]\+\d\d\s*")


class RowReader:
    def __init__(self, survey: Survey, skipped: Counter[str]) -> None:
        self._survey, self._skipped = survey, skipped
        tidy = storable if survey.own else clean_text
        prose = partial(_unless_placeholder, tidy, False)
        answer = partial(_unless_placeholder, tidy, True)
        name = cells.label if survey.own else _name
        readers: dict[str, Callable[[str], object]] = {
            "id": _own_id if survey.own else _id,
            "hotel": cells.hotel_name,
            "date": self._date,
            "title": storable if survey.own else prose,
            "text": storable if survey.own else prose,
            "liked": answer,
            "disliked": answer,
            "translation": prose,
            "reply": prose,
            "language": cells.language_code,
            "url": cells.web_address,
            "author": name,
            "author_reviews": cells.count,
            "author_helpful_votes": cells.count,
            "city": name,
            "price": cells.amount,
            "amenities": cells.items,
        }
        self._readers = [
            (m, survey.columns[m], read) for m, read in readers.items() if m in survey.columns
        ]

    def review(self, record: Record, unit: str, number: int) -> Review:
        fields: dict[str, Any] = {}
        for meaning, column, read in self._readers:
            value = record.get(column)
            if value is None or not (text := value if type(value) is str else cells.as_text(value)):
                continue
            spoilt = text[0] in "#E" and is_formula_error(text)
            if not spoilt and (parsed := read(text)) is not None:
                fields[meaning] = parsed
            elif text.strip() and not is_missing(text):
                self._skipped[f"unusable {meaning} left blank"] += 1
        if "(" in fields.get("text", ""):
            fields["text"], translation = split_translation(fields["text"])
            fields["translation"] = fields.get("translation") or translation
        if (
            fields.get("translation")
            and fields.get("text", "") in ("", fields["translation"])
            and not self._survey.own
        ):
            # Some exports fill the original only where they translated.
            fields["text"] = fields.pop("translation")
            fields.pop("language", None)  # It is the original's, which this may not be.
        if "reply" in fields:
            fields["reply"] = split_translation(fields["reply"])[0]
        fields["source"] = row_source(record, self._survey.columns)
        self._rate(record, fields, unit, number)
        return Review(**fields)

    def _date(self, text: str) -> datetime | None:
        return parse_date(text, self._survey.day_first is not False)

    def _rate(self, record: Record, fields: dict[str, Any], unit: str, number: int) -> None:
        for column, scales in self._survey.scales.items():
            if (rating := row_rating(record, column, self._survey.columns, unit, number)) is None:
                continue
            value, scale = rating
            if not value and (scale or 5) == 5:  # exports write 0 for no rating
                self._skipped["rating of 0 left blank"] += 1
                continue
            scale = scale or scales.get(fields["source"]) or scales[None]
            fields.setdefault("stars", value if scale == 5 else value / (scale / 5))
            fields["rating"], fields["scale"] = value, scale


def _unless_placeholder(tidy: Callable[[str], str], answer: bool, text: str) -> str:
    text = tidy(text)
    return "" if is_placeholder(text, answer=answer) else text


@lru_cache(maxsize=1024)
def _name(text: str) -> str | None:
    return None if is_missing(text) else clean_text(text) or None


def _own_id(text: str) -> str | None:
    return None if _ROUNDED_ID.fullmatch(text) else cells.label(text)


def _id(text: str) -> str | None:
    if is_missing(text):
        return None
    whole = text.removesuffix(".0")  # pandas adds it to a column that has a gap
    return _own_id(whole if whole.isdigit() else text)
