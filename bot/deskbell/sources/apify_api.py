"""The calls that deskbell makes to Apify, and what their answers and refusals mean."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated, Any, Generic

from msgspec import Meta, Struct

from deskbell.config import Settings
from deskbell.errors import SourceError
from deskbell.sources.base import TransientError
from deskbell.sources.fields import reason_at, text_at
from deskbell.sources.web import Items, T, Wait, Web

RUN_SECONDS = 600
_FINAL = {"SUCCEEDED", "FAILED", "TIMED-OUT", "ABORTED"}
_BUSY = {"concurrent-runs-limit-exceeded", "actor-memory-limit-exceeded"}

_Word = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,100}\Z")]  # goes into paths and messages
_Dollars = Annotated[float, Meta(ge=0, le=1e9)]


class GoneError(SourceError):
    """Apify has no such thing, or has it no longer."""


class _ScopeError(SourceError):
    """The token is valid, but was made with limited permissions."""


class Run(Struct, rename="camel"):
    id: _Word
    status: _Word
    started_at: Annotated[datetime, Meta(tz=True)]
    default_dataset_id: _Word
    default_key_value_store_id: _Word
    usage_total_usd: _Dollars | None = None

    @property
    def ended(self) -> bool:
        return self.status in _FINAL


class _Answer(Struct, Generic[T]):
    data: T


class _Runs(Struct):
    items: list[Run]


class _Limits(Struct, rename="camel"):
    max_monthly_usage_usd: _Dollars


class _Usage(Struct, rename="camel"):
    monthly_usage_usd: _Dollars


class _Account(Struct):
    limits: _Limits
    current: _Usage


class Apify:
    def __init__(self, settings: Settings, wait: Wait | None = None) -> None:
        self._api = f"{settings.apify_url.rstrip('/')}/v2"
        self._web = Web("Apify", _explain, wait, settings.secret("apify_token"))

    def credit(self) -> float | None:
        """The dollars left in the account's own month; None if the token may not know."""
        try:
            account = self._web.get(f"{self._api}/users/me/limits", _Answer[_Account]).data
        except _ScopeError:
            return None
        return account.limits.max_monthly_usage_usd - account.current.monthly_usage_usd

    def start(self, actor: str, given: dict[str, Any], most_usd: float) -> Run:
        url = f"{self._api}/actors/{actor}/runs"
        terms = {"timeout": RUN_SECONDS, "maxTotalChargeUsd": most_usd}
        return self._web.ask(
            "POST", url, _Answer[Run], repeatable=False, params=terms, json=given
        ).data

    def find(self, actor: str, given: dict[str, Any], since: datetime) -> Run | None:
        """Apify takes no idempotency key, so a run whose answer was lost is found by its input."""
        url = f"{self._api}/actors/{actor}/runs"
        for run in self._web.get(url, _Answer[_Runs], desc=1, limit=1000).data.items:
            if run.started_at < since:
                break
            store = f"{self._api}/key-value-stores/{run.default_key_value_store_id}"
            with suppress(GoneError):
                # Apify adds the actor's defaults to what it was given.
                if given.items() <= self._web.get(f"{store}/records/INPUT", dict).items():
                    return run
        return None

    def run(self, run_id: str) -> Run:
        """Apify holds the answer back for a while, in case the run ends."""
        url = f"{self._api}/actor-runs/{run_id}"
        return self._web.get(url, _Answer[Run], waitForFinish=30).data

    def items(self, run: Run, offset: int, limit: int) -> list[Any]:
        url = f"{self._api}/datasets/{run.default_dataset_id}/items"
        return self._web.get(url, Items, offset=offset, limit=limit)


def _explain(status: int, body: Any) -> SourceError | None:
    kind, said = text_at(body, "error/type"), reason_at(body, "error/message", status)
    if kind in _BUSY:
        return TransientError("Apify is running as much as your plan allows.", timedelta(minutes=2))
    if kind == "insufficient-permissions":
        return _ScopeError(
            f"Apify refused ({said}); put a token that may run actors and read their storage in "
            "DESKBELL_APIFY_TOKEN."
        )
    if status == 401:
        return SourceError("Apify rejects the token; put a valid one in DESKBELL_APIFY_TOKEN.")
    if status in (402, 403):
        return SourceError(f"Apify refused ({said}); check your plan's usage in the Apify console.")
    if status == 404:
        return GoneError(f"Apify refused ({said}); the actor may have been withdrawn.")
    if status == 400:
        return SourceError(f"Apify refused ({said}); check the listing's address.")
    return None
