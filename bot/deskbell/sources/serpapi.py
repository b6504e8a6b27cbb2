"""Google and Tripadvisor through SerpApi, where each page of reviews is one search."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from deskbell.desk import Desk
from deskbell.errors import DeskbellError, SourceError
from deskbell.sources import budget
from deskbell.sources.addresses import Address, read_address
from deskbell.sources.base import Page, Source, TransientError, Visit
from deskbell.sources.fields import Shape, text_at, total_at
from deskbell.sources.paging import Batch, walk
from deskbell.sources.web import Items, T, Token, UnansweredError, Wait, Web

PAGE_SIZE = 20
_RUN_OUT = "The SerpApi account has run out of searches; upgrade it, or wait."
_KEY_IN_URL = re.compile(r"(?<=api_key=)[^&\s\"]+")
_GOOGLE = Shape(
    "Google",
    {
        "id": "review_id",
        "date": "iso_date",
        "changed": "iso_date_of_last_edit",
        "rating": "rating",
        "text": "extracted_snippet/original|snippet",
        "translation": "extracted_snippet/translated",
        "source": "source",
        "url": "link",
        "author": "user/name",
        "author_reviews": "user/reviews",
        "reply": "response/extracted_snippet/original|response/snippet",
    },
)
_TRIPADVISOR = Shape(
    "Tripadvisor",
    {
        "id": "review_id",
        "date": "date",
        "rating": "rating",
        "title": "title",
        "text": "snippet",
        "language": "original_language",
        "url": "link",
        "author": "author/display_name",
        "reply": "response/snippet",
    },
)


class _Pagination(Struct, frozen=True):
    next: str | None = None
    next_page_token: Token | None = None


class _Found(Struct):
    reviews: Items | None = None
    serpapi_pagination: _Pagination | None = None
    place_info: Any = None
    search_information: Any = None

    @property
    def onward(self) -> _Pagination:
        return self.serpapi_pagination or _Pagination()


class _Account(Struct):
    total_searches_left: int


class SerpApiSource(Source):
    paid = True

    def check_target(self, target: str) -> str:
        return _address(target).url

    def check_access(self, desk: Desk, targets: Sequence[str]) -> str:
        left = self._get("account", _Account, None).total_searches_left
        if left <= 0:
            raise SourceError(_RUN_OUT)
        return f"SerpApi accepts the key; searches left on the account: {left:,}."

    def takes_urls(self) -> bool:
        return self.settings.serpapi_key is not None

    def expects_reviews(self, visit: Visit) -> bool:
        return bool(visit.listing.busy_days)

    def fetch(self, visit: Visit) -> Iterator[Page]:
        site, _, place = _address(visit.listing.target)
        batch_at = self._google if site == "Google" else self._tripadvisor
        return walk(visit, site, partial(batch_at, visit, str(place)))

    def _google(self, visit: Visit, place: str, token: str | None) -> Batch:
        query: dict[str, Any] = {"data_id" if place.startswith("0x") else "place_id": place}
        if token:  # The first page has a fixed size, and refuses `num`.
            query |= {"next_page_token": token, "num": PAGE_SIZE}
        found = self._search(
            visit, engine="google_maps_reviews", sort_by="newestFirst", hl="en", **query
        )
        rows, total = _GOOGLE.read(found.reviews or ()), total_at(found.place_info, "reviews")
        return Batch(rows, found.onward.next_page_token, total)

    def _tripadvisor(self, visit: Visit, place: str, token: str | None) -> Batch:
        offset = int(token or 0)
        found = self._search(
            visit,
            engine="tripadvisor_reviews",
            place_id=place,
            sort_by="most_recent",
            limit=PAGE_SIZE,
            offset=offset,
        )
        items, total = found.reviews or [], total_at(found.search_information, "total_reviews")
        onward = str(offset + len(items)) if found.onward.next else None
        return Batch(_TRIPADVISOR.read(items), onward, total)

    def _search(self, visit: Visit, **query: Any) -> _Found:
        budget.set_aside(visit, 1)
        cost = 1
        try:
            return self._get("search", _Found, visit.wait, **query)
        except DeskbellError as error:
            cost = int(isinstance(error, UnansweredError))  # A refusal is free.
            raise
        finally:
            budget.settle(visit, cost)

    def _get(self, name: str, answer: type[T], wait: Wait | None, **query: Any) -> T:
        logging.getLogger("httpx").addFilter(_hide_key)
        url = f"{self.settings.serpapi_url.rstrip('/')}/{name}.json"
        key = self.settings.secret("serpapi_key")
        return Web("SerpApi", _explain, wait).get(url, answer, api_key=key, **query)


def _hide_key(record: logging.LogRecord) -> bool:
    """httpx logs each address in full."""
    record.msg, record.args = _KEY_IN_URL.sub("hidden", record.getMessage()), ()
    return True


def _address(target: str) -> Address:
    address = read_address(target)
    if address is None or address.place is None:
        raise SourceError(
            "SerpApi needs the full address of the hotel's own page on Google Maps or Tripadvisor, "
            "as the browser's address bar shows it."
        )
    return address


def _explain(status: int, body: Any) -> SourceError | None:
    said = text_at(body, "error")
    if status == 401:
        return SourceError("SerpApi rejects the key; put a valid one in DESKBELL_SERPAPI_KEY.")
    if status == 403:
        return SourceError(
            "SerpApi has closed or barred the account; ask SerpApi, or put another's key in "
            "DESKBELL_SERPAPI_KEY."
        )
    if status == 429 and "run out" in said:
        return SourceError(_RUN_OUT)
    if status >= 500 and said:  # It answered, so the search was not charged for.
        return TransientError("SerpApi could not read the site; deskbell keeps trying.")
    return None
