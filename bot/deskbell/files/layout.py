"""Decide which column means what: names propose, and a sample of the values decides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from deskbell.errors import FileError
from deskbell.files.cells import as_text, web_address
from deskbell.files.dates import is_date, is_relative, parse_date
from deskbell.files.ratings import became_date, is_unrated, parse_rating
from deskbell.files.records import shown
from deskbell.files.sampling import Sample
from deskbell.files.vocabulary import concepts, has_word, meanings, squash
from deskbell_analysis.types import Review

# In the order in which they claim columns. `stars` is one more name for the rating.
_FIRST = ("rating", "text", "liked", "disliked")
MEANINGS = (*_FIRST, *(f for f in Review.__struct_fields__ if f not in (*_FIRST, "stars")))

# Columns that show a row to describe the hotel as well as the review.
_PLACE_COLUMNS = {"placeid", "googleid", "totalscore", "categoryname", "categories", "latitude"}
_LODGING = re.compile(r"\b(?:h[oô]tel|hostel|inn|resort|lodge|motel)\b", re.I)
_GOOGLE_REVIEW_NAME = re.compile(r"(?:accounts|places)/.*/reviews/")
_FIGURE = re.compile(r"[-\d\s.,]+|true|false", re.I)
_TIMESTAMP = re.compile(r"\d{10}")


def choose_columns(sample: Sample, given: Mapping[str, str]) -> dict[str, str]:
    """Meaning to column, for the meanings that some column has."""
    chosen = {}
    for meaning, name in given.items():
        if meaning not in (*MEANINGS, "stars"):
            raise FileError(f"--column takes one of {', '.join(MEANINGS)}, not {shown(meaning)}")
        chosen["rating" if meaning == "stars" else meaning] = name and sample.find(name)
    settled = set(chosen)
    for meaning in MEANINGS:
        if meaning not in chosen:
            names = sample.candidates(meaning, chosen.values())
            if names := [name for name in names if _fits(sample, name, meaning)]:
                chosen[meaning] = names[0]
    _place_name_and_title(sample, chosen, settled)
    if "rating" in chosen.keys() - settled:
        chosen["rating"] = _guest_rating(sample, chosen)
    if "date" in chosen.keys() - settled:
        chosen["date"] = _plainest_date(sample, chosen["date"])
    if "text" in chosen.keys() - settled:
        _settle_text(sample, chosen, settled)
    if not is_own_shape(chosen):
        _drop_hotel_id(sample, chosen, settled)
        _refuse_overlooked(sample, chosen)
    return {meaning: name for meaning, name in chosen.items() if name}


def is_own_shape(columns: Mapping[str, str]) -> bool:
    return bool(columns) and all(
        name == meaning or (meaning, name) == ("rating", "stars")
        for meaning, name in columns.items()
    )


def _fits(sample: Sample, name: str, meaning: str) -> bool:
    """Whether values bear the name out. Bad values under a plain name are refused later."""
    said = concepts(name)
    if meaning == "rating":
        rated = sample.mostly(name, lambda text: parse_rating(text) or is_unrated(text))
        named = bool(said & {"rating", "stars"}) or (
            "appraisal" in said and sample.mostly(name, became_date)
        )
        return rated or (named and not sample.holds(meaning, parse_rating))
    if meaning == "date":
        named = "date" in said or sample.mostly(name, is_relative)
        return sample.mostly(name, is_date) or (named and not sample.holds(meaning, is_date))
    if name == meaning:
        return True
    if meaning in ("text", "title", "liked", "disliked", "reply", "source", "author"):
        return not sample.mostly(name, _FIGURE.fullmatch) or bool(said & {"text", "title"})
    if meaning == "hotel":
        return not sample.mostly(name, lambda text: _FIGURE.fullmatch(text) or web_address(text))
    return meaning != "scale" or sample.mostly(name, lambda text: text[-1].isdigit())


def _place_name_and_title(sample: Sample, chosen: dict[str, str], settled: set[str]) -> None:
    """Scrapers call the hotel `title` or `name`; others mean the headline and the guest."""
    of_place = any(squash(name) in _PLACE_COLUMNS for name in sample.names)
    name = next(iter(sample.candidates("name", chosen.values())), None)
    if name and sample.mostly(name, _GOOGLE_REVIEW_NAME.match):
        chosen.setdefault("id", name)
        return
    title = chosen.get("title", "")
    if "hotel" not in chosen and "title" not in settled and concepts(title) == {"title"}:
        lodging = name and sample.repeats(title) and sample.mostly(title, _LODGING.search)
        placed = "author" not in chosen if name else sample.repeats(title)
        if lodging or (of_place and placed):
            chosen["hotel"] = chosen.pop("title")
    if name:
        repeats, lodging = sample.repeats(name), sample.mostly(name, _LODGING.search)
        evidence = sum(map(bool, ("author" in chosen, of_place, repeats, lodging)))
        chosen.setdefault("hotel" if evidence > 1 and "hotel" not in chosen else "author", name)


def _plainest_date(sample: Sample, best: str) -> str:
    """A timestamp beside dates such as 03/04/2026 says the same thing without the doubt."""
    if not sample.mostly(best, lambda text: parse_date(text, True) != parse_date(text, False)):
        return best
    same = concepts(best) - {"date"} | {"time"}
    stamps = (n for n in sample.names if concepts(n) == same and sample.mostly(n, _TIMESTAMP.match))
    return next(stamps, best)


def _settle_text(sample: Sample, chosen: dict[str, str], settled: set[str]) -> None:
    said = concepts(chosen["text"])
    if said <= {"remark", "appraisal"} and chosen.keys() & {"liked", "disliked"}:
        del chosen["text"]  # "Notes" beside the guest's own words are the staff's
        return
    _refuse_twins(sample, "text", chosen["text"])
    if "original" in said and "translation" not in settled:
        plain = (n for n in sample.names if concepts(n) == said - {"original"} and sample.values(n))
        if translation := next(plain, None):
            chosen["translation"] = translation


def _guest_rating(sample: Sample, chosen: Mapping[str, str]) -> str:
    """The hotel's average or class is the same in all its rows; a guest's rating is not."""
    taken = [name for meaning, name in chosen.items() if meaning != "rating"]
    names = [n for n in sample.candidates("rating", taken) if sample.mostly(n, parse_rating)]
    if not names or (is_own_shape(chosen) and ("scale" in chosen or names == ["stars"])):
        return chosen["rating"]
    fixed = [name for name in names if _fixed_per_hotel(sample, name, chosen.get("hotel", ""))]
    # A column named for the hotel is the guest's rating only when nothing else is, and it varies.
    hotels = [name for name in names if "hotel" in concepts(name)]
    names = [name for name in names if name not in hotels] or [
        name for name in hotels if name not in fixed and len(set(sample.values(name))) > 1
    ]
    if not names:
        return ""
    averages = [name for name in fixed if sample.mostly(name, _is_fraction)]
    varying = [name for name in names if name not in fixed]
    if concepts(names[0]) & {"review", "guest"} and names[0] not in averages:
        varying = names[:1]
    left = varying or [name for name in names if name not in averages]
    if not left:
        raise FileError(
            f"{shown(names[0])} looks like the hotel's average, not each guest's rating; say which "
            "column is with --column rating=NAME, or that none is with --column rating="
        )
    left = [name for name in left if "total" not in concepts(name)] or left
    whole = [name for name in left if not sample.mostly(name, _is_fraction)]
    best = left[0] if left[0] == "stars" else (whole or left)[0]
    _refuse_twins(sample, "rating", best, left)
    return best


def _is_fraction(text: str) -> bool:
    rating = parse_rating(text)
    return bool(rating and rating.value * 2 % 1)


def _fixed_per_hotel(sample: Sample, name: str, hotel: str) -> bool:
    values = defaultdict(list)
    for record in sample.records:
        if value := as_text(record.get(name)):
            values[as_text(record.get(hotel))].append(value)
    repeated = sum(len(group) - 1 for group in values.values())
    return repeated > 1 and all(len(set(group)) == 1 for group in values.values())


def _refuse_twins(
    sample: Sample, meaning: str, best: str, among: Iterable[str] | None = None
) -> None:
    """Two columns named equally well, with different values, leave nothing to choose by."""
    for name in sample.names if among is None else among:
        twin = concepts(name) == concepts(best) and _fits(sample, name, meaning)
        if twin and sample.values(name) not in ([], sample.values(best)):
            raise FileError(
                f"both {shown(best)} and {shown(name)} could be the {meaning}; choose with "
                f"--column {meaning}=NAME"
            )


def _drop_hotel_id(sample: Sample, chosen: dict[str, str], settled: set[str]) -> None:
    """An id shared by different reviews is the hotel's, and would merge them into one."""
    if "id" not in chosen.keys() - settled or concepts(chosen["id"]) == {"review", "id"}:
        return
    others = [chosen[meaning] for meaning in ("text", "liked", "date") if meaning in chosen]
    reviews = {
        tuple(as_text(record.get(name)) for name in (chosen["id"], *others))
        for record in sample.records
        if record.get(chosen["id"])
    }
    if len(reviews) > 2 and 2 * len({review[0] for review in reviews}) <= len(reviews):
        del chosen["id"]


def _refuse_overlooked(sample: Sample, chosen: Mapping[str, str]) -> None:
    """Stop rather than import without a text, date or rating that is there under a strange name."""
    unknown = [n for n in sample.names if not meanings(n) and n not in chosen.values()]
    unknown = [n for n in unknown if not has_word(n, "reply", "owner", "hotel", "place", "id")]
    suspects = {
        "text": [n for n in unknown if sample.mostly(n, _is_prose) and not sample.repeats(n)],
        "date": [n for n in unknown if sample.mostly(n, lambda t: not t.isdigit() and is_date(t))],
        "rating": [
            n
            for n in unknown
            if has_word(n, "rating", "stars", "appraisal") and sample.mostly(n, parse_rating)
        ],
    }
    covered = {*chosen, *(["text"] if {"liked", "disliked"} & chosen.keys() else [])}
    for meaning, names in suspects.items():
        if names and meaning not in covered:
            raise FileError(
                f"no column is named as the {meaning}, though {shown(names[0])} could be it; say "
                f"which with --column {meaning}=NAME, or that none is with --column {meaning}="
            )


def _is_prose(text: str) -> bool:
    return len(text.split()) > 3 and not is_date(text)
