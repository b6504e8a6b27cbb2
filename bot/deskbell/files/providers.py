"""The review sites: their names, and the scale that each uses."""

import re
from collections.abc import Mapping
from functools import lru_cache

from deskbell.files.cells import as_text, label
from deskbell.files.cleaning import is_missing
from deskbell.files.records import Record
from deskbell.files.vocabulary import squash

_NAMES = {
    "agoda": "Agoda",
    "airbnb": "Airbnb",
    "booking": "Booking.com",
    "expedia": "Expedia",
    "facebook": "Facebook",
    "google": "Google",
    "holidaycheck": "HolidayCheck",
    "hostelworld": "Hostelworld",
    "hotels": "Hotels.com",
    "tripadvisor": "Tripadvisor",
    "trustpilot": "Trustpilot",
    "yelp": "Yelp",
}
_NAME = re.compile(rf"(?:https?)?(?:www)?({'|'.join(_NAMES)})(?:com|maps|reviews|mybusiness)?")
_HOST = re.compile(
    rf"https?://(?:[\w-]+\.)*({'|'.join(_NAMES)})\.(?:com?\.)?[a-z]{{2,3}}(?:[/?#]|$)", re.I | re.A
)

# Expedia has used both 5 and 10, so its name alone settles nothing.
SCALES: dict[str | None, int] = {
    "Agoda": 10,
    "Airbnb": 5,
    "Booking.com": 10,
    "Facebook": 5,
    "Google": 5,
    "Hostelworld": 10,
    "Tripadvisor": 5,
    "Trustpilot": 5,
    "Yelp": 5,
}


def row_source(record: Record, columns: Mapping[str, str]) -> str | None:
    """A site's usual name, from what a column says or else from the review's address."""
    if "source" in columns and not is_missing(given := as_text(record.get(columns["source"]))):
        return _respell(given.strip())
    host = _HOST.match(as_text(record.get(columns["url"])).strip()) if "url" in columns else None
    return _NAMES[host[1].lower()] if host else None


def site_called(title: str) -> str | None:
    """The site that a sheet is named after, as in "Booking 2026", if its scale is known."""
    site = _respell(re.sub(r"\d", "", title))
    return site if site in SCALES else None


@lru_cache(maxsize=256)
def _respell(given: str) -> str | None:
    known = _NAME.fullmatch(squash(given)) or _HOST.match(given)
    return _NAMES[known[1].lower()] if known else label(given)
