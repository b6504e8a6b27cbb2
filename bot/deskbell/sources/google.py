"""The hotel's own listing, through Google Business Profile."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Annotated, Any

from msgspec import Meta, Struct

from deskbell.config import Settings
from deskbell.desk import Desk
from deskbell.errors import SourceError
from deskbell.sources.base import Page, Source, Visit
from deskbell.sources.fields import Shape, text_at
from deskbell.sources.google_access import (
    Access,
    account_of,
    endpoint,
    refresh_token,
    save_refresh_token,
)
from deskbell.sources.paging import Batch, walk
from deskbell.sources.web import Items, Token, Wait, Web

PAGE_SIZE = 50
ALLOWED_STORAGE = timedelta(days=30)
_LOCATION = re.compile(r"accounts/[\w-]+/locations/[\w-]+", re.A)
_SHAPE = Shape(
    "Google",
    {
        "id": "name|reviewId",  # the full name, as Google Takeout gives it
        "date": "createTime",
        "changed": "updateTime",
        "rating": "starRating",
        "text": "comment",
        "url": "reviewReplyUrl",
        "author": "reviewer/displayName",
        "reply": "reviewReply/comment",
    },
)


class _Listed(Struct, rename="camel"):
    reviews: Items = []
    next_page_token: Token | None = None
    total_review_count: Annotated[int, Meta(ge=0, lt=2**31)] | None = None


class GoogleSource(Source):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.keep_for = None if settings.google_keep_reviews else ALLOWED_STORAGE

    def check_target(self, target: str) -> str:
        if not _LOCATION.fullmatch(target.strip()):
            raise SourceError(
                "A Google listing is named like accounts/1/locations/2; "
                "`deskbell google connect HOTEL` finds and adds yours."
            )
        return target.strip()

    def check_access(self, desk: Desk, targets: Sequence[str]) -> str:
        # An account's locations share one authorisation, so one of them speaks for the rest.
        for location in {account_of(target): target for target in targets}.values():
            self._list(self._web(desk, location, None), location, pageSize=1)
        return "Google accepts the authorisation, and lists reviews."

    def interval(self, ours: bool) -> timedelta:
        minutes = self.settings.google_poll_minutes
        return timedelta(minutes=minutes) if ours else super().interval(ours)

    def expects_reviews(self, visit: Visit) -> bool:
        return bool(visit.listing.busy_days)

    def fetch(self, visit: Visit) -> Iterator[Page]:
        location = visit.listing.target
        web = self._web(visit.desk, location, visit.wait)

        def batch_at(token: str | None) -> Batch:
            onward = {"pageToken": token} if token else {}
            found = self._list(web, location, pageSize=PAGE_SIZE, **onward)
            rows = _SHAPE.read(map(_as_published, found.reviews))
            return Batch(rows, found.next_page_token, found.total_review_count)

        return walk(visit, _SHAPE.site, batch_at)

    def _list(self, web: Web, location: str, **query: Any) -> _Listed:
        url = endpoint(self.settings, "mybusiness.googleapis.com", f"v4/{location}/reviews")
        return web.get(url, _Listed, orderBy="updateTime desc", **query)

    def _web(self, desk: Desk, location: str, wait: Wait | None) -> Web:
        with desk.database.read() as db:
            token = refresh_token(db, location)
        if token is None:
            raise SourceError("Google has not been authorised; run `deskbell google connect`.")
        access = Access(self.settings, wait, grant_type="refresh_token", refresh_token=token)
        if access.refresh_token:
            with desk.database.write() as db:
                save_refresh_token(db, location, access.refresh_token)
        return access.web


def _as_published(item: Any) -> Any:
    """Google shows the owner a reply that it is still checking or has rejected; guests see none."""
    unseen = text_at(item, "reviewReply/reviewReplyState") in ("PENDING", "REJECTED")
    return item | {"reviewReply": None} if unseen else item
