"""The thesis's user study (section 1.2): tips drawn for blind rating, and the ratings they get."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

import msgspec
from msgspec import Struct

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.thesis.figures import SixVariants
from deskbell_analysis.tips.thesis.classifiers import MEASURES, Measure
from deskbell_analysis.tips.types import HotelReviews

SCALE = range(1, 6)
SHEET_COLUMNS = ("tip", "hotel", "text", *MEASURES)


class StudyTip(Struct, frozen=True):
    """A row of the sheet, with what the raters must not see: where it came from."""

    id: str
    hotel: str
    text: str
    variants: tuple[str, ...]
    tokens: int


# For each measure and each tip that has any, its scores, one a rater.
Ratings = dict[Measure, dict[StudyTip, list[int]]]


def draw_tips(
    hotels: Sequence[HotelReviews], *, count: int, each: int, any_rival: bool
) -> list[StudyTip]:
    """Up to `each` tips a variant for `count` hotels, shuffled within each hotel.

    A sentence that several variants chose is rated once and counts for them all.
    """
    variants = SixVariants(hotels)
    chance = random.Random(0)
    tips: list[StudyTip] = []
    for hotel in variants.sample(count):
        drawn: dict[str, dict[str, int]] = defaultdict(dict)
        for variant, choices in variants.choices(hotel, any_rival=any_rival):
            for quote, tokens in chance.sample(choices, min(each, len(choices))):
                drawn[quote.text][str(variant)] = len(tokens)
        for text, covered in chance.sample(list(drawn.items()), len(drawn)):
            name = f"T{len(tips) + 1:03}"  # the letter keeps spreadsheets from reading a number
            tips.append(StudyTip(name, hotel, text, tuple(covered), max(covered.values())))
    if not tips:
        raise AnalysisError("No variant finds a tip for these hotels, so there is nothing to rate.")
    return tips


def blank_sheet(tips: Iterable[StudyTip]) -> list[tuple[str, ...]]:
    """Rows under SHEET_COLUMNS."""
    return [(tip.id, tip.hotel, tip.text, *("" for _ in MEASURES)) for tip in tips]


def load_key(path: Path) -> list[StudyTip]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[StudyTip])
    except OSError as error:
        raise AnalysisError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise AnalysisError(f"{path} is not a key from `deskbell study export`.") from error


def gather_ratings(
    key: Sequence[StudyTip], sheets: Mapping[str, Iterable[Mapping[str, str]]]
) -> Ratings:
    """Join each rater's sheet to the key. Rows may be in any order, and cells left blank."""
    tips = {tip.id: tip for tip in key}
    ratings: Ratings = {measure: {} for measure in MEASURES}
    for sheet, rows in sheets.items():
        seen = set()
        for row in rows:
            if missing := [column for column in SHEET_COLUMNS if column not in row]:
                raise AnalysisError(f"{sheet} has lost its column {missing[0]}.")
            tip = tips.get(row["tip"].strip())
            # Every study numbers its tips from T001, so the hotel shows up a wrong key.
            if tip is None or _letters(tip.hotel) != _letters(row["hotel"]):
                raise AnalysisError(f"{sheet} has a tip {row['tip']!r} that is not in the key.")
            if tip.id in seen:
                raise AnalysisError(f"{sheet} has tip {tip.id} twice.")
            seen.add(tip.id)
            for measure in MEASURES:
                if cell := row[measure].strip():
                    score = _score(cell, f"{sheet} gives {tip.id} a {measure} of {cell!r}")
                    ratings[measure].setdefault(tip, []).append(score)

    if unrated := [measure for measure in MEASURES if not ratings[measure]]:
        raise AnalysisError(f"No sheet rates any tip's {unrated[0]}.")
    return ratings


def mean_scores(scores: Mapping[StudyTip, Sequence[int]]) -> dict[StudyTip, float]:
    """In the key's order, so that how a rater sorted a sheet changes no result."""
    return {tip: fmean(scores[tip]) for tip in sorted(scores, key=lambda tip: tip.id)}


def _letters(text: str) -> str:
    """What survives any spreadsheet's quoting and choice of encoding."""
    return "".join(letter for letter in text if letter.isascii() and letter.isalnum())


def _score(cell: str, complaint: str) -> int:
    for score in SCALE:
        # A spreadsheet may add decimals, with a point or a comma.
        if cell.replace(",", ".") in (f"{score}", f"{score:.1f}", f"{score:.2f}"):
            return score
    raise AnalysisError(f"{complaint}, which is not a whole number from 1 to 5.")
