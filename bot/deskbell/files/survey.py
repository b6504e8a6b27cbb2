"""The first pass: read a whole file, so that all doubt and every fault come before any review."""

from collections import Counter

from msgspec import Struct, field

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.cells import as_text, hotel_name
from deskbell.files.dates import DateOrder
from deskbell.files.layout import choose_columns, is_own_shape
from deskbell.files.providers import row_source
from deskbell.files.ratings import RatingScale, row_rating
from deskbell.files.records import Records
from deskbell.files.sampling import Sample, take_sample
from deskbell.files.vocabulary import squash

_WORDS = ("title", "text", "liked", "disliked", "translation", "reply")

# Columns that only Booking.com's exports and its scrapers have; its scores are out of 10.
_BOOKING_COLUMNS = {
    "reservationnumber",
    "numerodereservation",
    "buchungsnummer",
    "reservierungsnummer",
    "numerodereserva",
    "numerodareserva",
    "numerodiprenotazione",
    "reserveringsnummer",
    "likedtext",
    "reviewerscore",
    "positivereview",
    "commentairepositif",
}


class Hints(Struct, frozen=True, omit_defaults=True):
    """What the user can say about a file that cannot speak for itself."""

    scale: int | None = None  # --scale N
    day_first: bool | None = None  # --day-first or --month-first
    # --column MEANING=NAME; an empty name says that no column has that meaning.
    columns: dict[str, str] = field(default_factory=dict)


class Survey(Struct, frozen=True, kw_only=True):
    columns: dict[str, str]
    # For each column with ratings, the chosen one first, the scale of each source's bare numbers.
    scales: dict[str, dict[str | None, int]]
    scale: int | None
    day_first: bool | None
    own: bool
    rows: int
    names_hotels: bool
    skipped: Counter[str]


def survey(records: Records, hints: Hints) -> Survey:
    if hints.scale is not None and hints.scale < 2:
        raise FileError("--scale takes the top rating, such as 5 or 10")
    if records.doubt_of_scale and hints.scale is None:
        raise FileError(records.doubt_of_scale)
    sample = take_sample(records)
    columns = choose_columns(sample, hints.columns) if sample.names else {}
    # A JSON object with only an id is still a row of deskbell's own shape.
    bare = not records.header and is_own_shape(columns)
    if (
        sample.names
        and not bare
        and not columns.keys() & {"rating", "title", "text", "liked", "disliked"}
    ):
        raise FileError(
            f"no column holds reviews or ratings among {sample.listed()}; name one with "
            "--column text=NAME"
        )
    return _check(records, sample, columns, hints)


def _check(records: Records, sample: Sample, columns: dict[str, str], hints: Hints) -> Survey:
    date, hotel = columns.get("date"), columns.get("hotel")
    words = [columns[meaning] for meaning in _WORDS if meaning in columns]
    chosen, longest = list(columns.values()), limits.FIELD_CHARACTERS.most
    order = DateOrder(date or "")
    ratings = {name: RatingScale(name) for name in _rating_columns(sample, columns, hints)}
    unit, rows, unnamed, skipped = records.unit, 0, False, Counter[str]()
    for number, record in records.read(skipped):
        rows += 1
        get = record.get
        filled = any(map(get, words))
        for value in map(get, chosen):
            if type(value) is list:
                value = as_text(value)
            if type(value) is str and len(value) > longest:
                raise limits.FIELD_CHARACTERS.error(f"{unit} {number}")
        if date and (value := get(date)):
            order.add(as_text(value), unit, number)
        for name, seen in ratings.items():
            if rating := row_rating(record, name, columns, unit, number):
                filled = True
                seen.add(rating, row_source(record, columns), unit, number)
        unnamed = unnamed or (filled and not (hotel and hotel_name(as_text(get(hotel)))))

    own = is_own_shape(columns)
    booking = "liked" in columns and not _BOOKING_COLUMNS.isdisjoint(map(squash, sample.names))
    scales = {
        name: seen.decide(hints.scale, own=own, booking=booking) for name, seen in ratings.items()
    }
    used = [{*scales[name].values(), *seen.stated} for name, seen in ratings.items()]
    tops = set[int]().union(*used)
    return Survey(
        columns=columns,
        scales=scales,
        scale=tops.pop() if len(tops) == 1 else None,
        day_first=order.decide(hints.day_first),
        # A table of bare ratings with no scale is someone else's, however its columns are named.
        own=own and not (records.header and scales.get("rating")),
        rows=rows,
        names_hotels=bool(hotel) and not unnamed,
        skipped=skipped,
    )


def _rating_columns(sample: Sample, columns: dict[str, str], hints: Hints) -> list[str]:
    """`stars` and `rating` stand in for each other, row by row, in our shape and in Apify's."""
    if "rating" not in columns:
        return []
    pair = ["stars", "rating"]
    if (
        columns["rating"] in pair
        and set(pair) <= {*sample.names}
        and not hints.columns.keys() & pair
    ):
        own = is_own_shape(columns) and (columns["rating"] == "stars" or "scale" in columns)
        if own or sample.mostly("rating", lambda text: "/" in text):
            return pair
    return [columns["rating"]]
