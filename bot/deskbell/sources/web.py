"""JSON over HTTP with one retry policy. No error repeats an address, which may hold a key."""

import json
import string
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from deskbell.errors import SourceError
from deskbell.sources.base import TransientError

T = TypeVar("T")
Wait = Callable[[float], object]

# For the parts of an answer. Items stay untyped, so that a bad one does not spoil the rest.
Items = Annotated[list[Any], msgspec.Meta(max_length=1000)]
Token = Annotated[str, msgspec.Meta(pattern=r"\A[!-~]*\Z", max_length=4096)]

TRIES = 3
LONGEST_WAIT = timedelta(seconds=30)  # Longer ones are left to a later poll.
LONGEST_RETRY_AFTER = timedelta(days=1)
MOST_BYTES = 5_000_000  # Parsed, JSON can take thirty times its size.
POLL_TIMEOUT_SECONDS = 60
PERSON_TIMEOUT_SECONDS = 15
_tls = cache(httpx.create_ssl_context)


class UnansweredError(TransientError):
    """The service may or may not have acted on the request."""


@dataclass(frozen=True, slots=True)
class Web:
    service: str
    # Given the status and JSON of an error, the failure that they stand for if it is a known one.
    explain: Callable[[int, Any], SourceError | None]
    # A poll's, which raises to end the request. Without one, a person is waiting for the answer.
    wait: Wait | None = None
    bearer: str = field(default="", repr=False)

    def get(self, url: str, answer: type[T], **params: Any) -> T:
        # Apify may redirect to a record in storage. httpx takes no bearer to another host.
        return self.ask("GET", url, answer, params=params, follow_redirects=True)

    def ask(
        self, method: str, url: str, answer: type[T], *, repeatable: bool = True, **request: Any
    ) -> T:
        """A request that is not `repeatable` is sent again only when it was certainly refused."""
        tries, wait = 0, self.wait or self._briefly()
        while True:
            tries += 1
            try:
                return self._read(*self._exchange(method, url, request, wait), answer)
            except TransientError as error:
                in_doubt = isinstance(error, UnansweredError) and not repeatable
                if in_doubt or tries == TRIES or error.retry_after > LONGEST_WAIT:
                    raise
                wait(max(error.retry_after.total_seconds(), 2 ** (tries - 1)))

    def _briefly(self) -> Wait:
        deadline = time.monotonic() + PERSON_TIMEOUT_SECONDS

        def wait(seconds: float) -> None:
            if time.monotonic() + seconds > deadline:
                raise SourceError(f"{self.service} did not answer in time; try again later.")
            time.sleep(seconds)

        return wait

    def _exchange(
        self, method: str, url: str, request: dict[str, Any], wait: Wait
    ) -> tuple[httpx.Response, str]:
        # A key that was pasted with a stray character is then refused like any other wrong one.
        bearer = quote(self.bearer, safe=string.punctuation, errors="replace")
        headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}
        seconds = POLL_TIMEOUT_SECONDS if self.wait else PERSON_TIMEOUT_SECONDS
        timeout, content = httpx.Timeout(seconds, connect=10), bytearray()
        wait(0)
        try:
            with (
                httpx.Client(headers=headers, timeout=timeout, verify=_tls()) as client,
                client.stream(method, url, **request) as response,
            ):
                for chunk in response.iter_bytes():
                    wait(0)  # A timeout never ends an answer that drips.
                    if len(content) + len(chunk) > MOST_BYTES:
                        raise UnansweredError(
                            f"{self.service} sent over {MOST_BYTES / 1e6:g} MB, which is too much "
                            "to be reviews; deskbell keeps trying."
                        )
                    content += chunk
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UnansweredError(
                f"{self.service} cannot be reached ({type(error).__name__}); check the network."
            ) from None
        text = content.decode("utf-8-sig", errors="replace")
        # An error's message is shown, and may repeat the key.
        return response, text.replace(bearer, "[hidden]") if bearer and response.is_error else text

    def _read(self, response: httpx.Response, text: str, answer: type[T]) -> T:
        status, body = response.status_code, _parse(text)
        if response.is_success:
            try:
                return msgspec.convert(body, answer)
            except (msgspec.ValidationError, UnicodeError):
                raise UnansweredError(
                    f"{self.service} sent an answer that deskbell cannot read; if this lasts, "
                    "check any proxy, and upgrade deskbell."
                ) from None
        if body is not None and (known := self.explain(status, body)):
            raise known
        pause = _retry_after(response.headers)
        if status == 429:
            raise TransientError(f"{self.service} asks us to slow down; deskbell will.", pause)
        if response.is_server_error or status == 408:
            raise UnansweredError(
                f"{self.service} is having trouble (HTTP {status}); deskbell keeps trying.", pause
            )
        if body is None:  # The services refuse in JSON, so this says nothing of the key.
            raise TransientError(
                f"Something in front of {self.service} refused (HTTP {status}); if this lasts, "
                "check any proxy or firewall.",
                pause,
            )
        raise SourceError(f"{self.service} refused (HTTP {status}); check the listing's address.")


def _parse(text: str) -> Any:
    """msgspec would refuse a whole answer for one NaN, or for half an emoji."""
    try:
        return json.loads(text, parse_int=lambda digits: int(digits) if len(digits) < 99 else None)
    except (ValueError, RecursionError):
        return None


def _retry_after(headers: httpx.Headers) -> timedelta:
    """Given as seconds, or as a date on the server's own clock."""
    value = headers.get("Retry-After", "0")
    try:
        if value.isdecimal():
            pause = timedelta(seconds=int(value))
        else:
            pause = parsedate_to_datetime(value) - parsedate_to_datetime(headers.get("Date", ""))
    except (ValueError, TypeError, OverflowError):
        return timedelta()
    return min(pause, LONGEST_RETRY_AFTER)
