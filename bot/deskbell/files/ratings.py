"""Ratings as they are written, and the scale of those that do not state one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from deskbell.errors import FileError
from deskbell.files.cells import as_text
from deskbell.files.cleaning import fold, is_missing
from deskbell.files.dates import is_date
from deskbell.files.providers import SCALES
from deskbell.files.records import Record, shown
from deskbell.files.vocabulary import concepts

_OUT_OF = r"(?:/|out of|of|sur|von|de|su|van de|van|op|uit|sobre|em)"
_STARS = r"(?:stars?|etoiles?|sterne?n?|estrell?as?|stell[ae]|ster(?:ren)?|bubbles?|[*★⭐]\ufe0f?)"
_RATING = re.compile(
    rf"(?:(?:rated|scored|note|score|rating):? *)?(\d{{1,3}}(?:[.,]\d+)?) *"
    rf"(?:{_STARS} *(?={_OUT_OF}))?"
    rf"(?:{_OUT_OF} *([1-9]\d{{0,2}})(?:[.,]0+)?)? *"
    rf"(?:({_STARS})|(%)|points?|pts|punkte|punt(?:en|os|i)|pontos)?"
)
_WORDS = {word: float(n) for n, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_UNRATED = {"star_rating_unspecified", "unrated", "not rated", "no rating", "no score"}
_UP_TO = rf"(?:{_OUT_OF}|[01] ?(?:-|–|to|a|bis|tot)|max\.?)"
_USUAL_SCALE = re.compile(rf"(?:{_UP_TO}|\() ?(5|10|20|100)\b")
# These must be a whole aside or suffix: "(question 3 of 8)" and "(% likely)" state no scale.
_RARE_SCALE = re.compile(
    r"(?:[(\[] ?(?:(?:scale|skala|echelle|e?scala|schaal|schulnoten?|from|von|van|d[ae]|[ie]n):? )*"
    rf"|^[^\d(\[]*(?:\b| ))(?:{_UP_TO} ?([3-9])(?: {_STARS}| points)?|%) ?(?:[)\]]|$)"
)
_DAY_AND_MONTH = re.compile(r"\d\d?(?:-|\. )[^\W\d]{3,4}\.?")
_PLENTY = 20  # so many ratings out of 10 would not all be 5 or less


class Rating(NamedTuple):
    value: float
    scale: int | None  # where the text itself states it


@lru_cache(maxsize=4096)
def parse_rating(text: str) -> Rating | None:
    """Reads "8,5", "4/5", "8 out of 10", "4 stars", "80%", "FOUR" and "★★★★☆"."""
    text = " ".join(fold(text).split()).rstrip(".")
    if match := _RATING.fullmatch(text):
        number, scale, stars, percent = match.groups()
        stated = int(scale) if scale else 5 if stars else 100 if percent else None
        return Rating(float(number.replace(",", ".")), stated)
    if word := _WORDS.get(re.sub(r"[ _]stars?$", "", text)):
        return Rating(word, 5)
    if match := re.fullmatch(r"([★⭐*]{1,10})☆{0,9}", re.sub("[ \ufe0f]", "", text)):
        return Rating(float(len(match[1])), 10 if len(match[0]) == 10 else 5)
    return None


def is_unrated(text: str) -> bool:
    return is_missing(text) or text.strip().lower() in _UNRATED


def became_date(text: str) -> bool:
    """A spreadsheet turns 4/5 into "04-May", and a German one 8.5 into "08. Mai"."""
    return bool(_DAY_AND_MONTH.fullmatch(text.strip())) or is_date(text)


def row_rating(
    record: Record, column: str, columns: Mapping[str, str], unit: str, number: int
) -> Rating | None:
    """The rating in one column of a row, with the scale that it or the row states."""
    if not (text := as_text(record.get(column))):
        return None
    scaled = "scale" in columns and column != "stars"
    scale = as_text(record.get(columns["scale"])) if scaled else ""
    rating = parse_rating(text)
    if rating is None:
        if is_unrated(text):
            return None
        cause = ", as a spreadsheet has turned it into a date" if became_date(text) else ""
        raise FileError(
            f"{shown(text)} ({unit} {number}) is not a rating{cause}; mend it, or name another "
            "column with --column rating=NAME"
        )
    if rating.scale is None and scale and not is_missing(scale):
        top = parse_rating(scale.rpartition("-")[2])
        if top is None or top.value < 1 or not top.value.is_integer():
            raise FileError(f"{shown(scale)} ({unit} {number}) is not a scale such as 5 or 10")
        rating = Rating(rating.value, int(top.value))
    if rating.scale and rating.value > rating.scale:
        raise FileError(
            f"the rating {shown(text)} ({unit} {number}) is above its scale of {rating.scale}"
        )
    return rating


class RatingScale:
    """Gathers a column's bare numbers by source, since one log may mix Booking.com and Google."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._values: defaultdict[str | None, Counter[float]] = defaultdict(Counter)
        self._highest = (0.0, "")
        self._below_one = False
        self.stated: set[int] = set()

    def add(self, rating: Rating, source: str | None, unit: str, number: int) -> None:
        if rating.scale:
            self.stated.add(rating.scale)
        elif rating.value:
            self._values[source if source in SCALES else None][math.ceil(rating.value)] += 1
            self._below_one |= rating.value < 1
            if rating.value > self._highest[0]:
                self._highest = (rating.value, f"{rating.value:g} ({unit} {number})")

    def decide(self, given: int | None, *, own: bool, booking: bool) -> dict[str | None, int]:
        """The scale for each source in `providers.SCALES`, and under None for all others."""
        highest, example = self._highest
        if not self._values:
            return {}
        name = fold(self._column).replace("_", " ")
        stated = _USUAL_SCALE.search(name) or _RARE_SCALE.search(name)
        scale = given or (int(stated[1] or 100) if stated else None)
        if scale == 100 and not given and highest <= 1:  # 80% saved as 0.8
            raise self._doubt()
        if scale == 6 and not given and "note" in name:
            raise FileError(
                f"{shown(self._column)} may hold school marks, where 1 is best; write each like "
                "4/5, or give --scale 6 if 6 is best"
            )
        our_stars = own and self._column == "stars" and (highest <= 5 or not given)
        if our_stars or (not scale and highest <= 5 and "stars" in concepts(self._column)):
            scale = 5
        if scale is None:
            return self._by_source(booking)
        if highest > scale:
            raise FileError(
                f"the rating {example} is above the scale of {scale}; mend it, or give the right "
                "one with --scale"
            )
        return dict.fromkeys(self._values, scale)

    def _by_source(self, booking: bool) -> dict[str | None, int]:
        if self._highest[0] > 10:
            return dict.fromkeys(self._values, self._large_scale())
        if self._highest[0] <= 1 and self._below_one:  # 80% saved as 0.8
            raise self._doubt()
        scales: dict[str | None, int] = {}
        for source, values in self._values.items():
            high = sum(count for value, count in values.items() if value > 5)
            usual = 10 if booking else SCALES.get(source)
            if high and (usual == 10 or high * _PLENTY >= values.total()):
                scales[source] = 10
            elif high or (booking and values.total() >= _PLENTY):
                # A slip among ratings out of 5, or only the bad ones among ratings out of 10.
                raise self._doubt()
            elif usual == 5 or values.total() >= _PLENTY:
                scales[source] = 5
        seen = set(scales.values()) | self.stated
        for source in self._values.keys() - scales.keys():
            # Left are a few low numbers, which fit either scale.
            if booking or (SCALES.get(source) == 10 and (10 in seen or len(self._values) == 1)):
                scales[source] = 10
            elif len(seen) > 1 or SCALES.get(source) == 10:
                raise self._doubt()
            else:
                scales[source] = next(iter(seen), 5)
        return scales

    def _large_scale(self) -> int:
        values = sum(self._values.values(), Counter[float]())
        if values.keys() <= {10, 20, 30, 40, 50} and "bubble" in self._column.lower():
            return 50
        high = sum(count for value, count in values.items() if value > 10)
        if 50 < self._highest[0] <= 100 and 2 * high > values.total():
            return 100
        raise self._doubt()

    def _doubt(self) -> FileError:
        return FileError(
            f"the ratings in {shown(self._column)} reach {self._highest[1]}, which leaves their "
            "scale open; give it with --scale, or write each like 4/5"
        )
