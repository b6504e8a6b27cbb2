"""Access to Google Business Profile: consent, tokens, and the locations that they open."""

import base64
import hashlib
import re
import secrets
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qs, urlencode

from msgspec import Meta, Struct
from sqlalchemy import Connection

from deskbell.config import Settings
from deskbell.errors import SourceError
from deskbell.files.cells import label
from deskbell.sources.base import TransientError
from deskbell.sources.fields import dig, reason_at, text_at
from deskbell.sources.web import Items, Token, Wait, Web
from deskbell.store import notes

SCOPE = "https://www.googleapis.com/auth/business.manage"
# Nothing listens here. The user copies the address back, which also works over SSH or in Docker.
REDIRECT = "http://127.0.0.1:8765"
RECONNECT = "run `deskbell google connect` to authorise it again"
MOST_PAGES = 100  # of accounts, and of each one's locations
_NAME = re.compile(r"(?:accounts|locations)/[\w-]+", re.A)
# As Google's own client has them. They may come with a status of 400.
_PASSING = {"internal_failure", "server_error", "temporarily_unavailable"}


class Location(NamedTuple):
    name: str  # accounts/1/locations/2
    title: str


class _Grant(Struct):
    access_token: Annotated[Token, Meta(min_length=1)]
    refresh_token: Token | None = None


class _Directory(Struct, rename="camel"):
    accounts: Items = []
    locations: Items = []
    next_page_token: Token = ""


def account_of(location: str) -> str:
    return location.partition("/locations/")[0]


def endpoint(settings: Settings, host: str, path: str) -> str:
    return f"{(settings.google_url or f'https://{host}').rstrip('/')}/{path}"


def refresh_token(db: Connection, location: str) -> str | None:
    token: str | None = notes.get(db, _note_for(location))
    return token


def save_refresh_token(db: Connection, location: str, token: str) -> None:
    notes.put(db, _note_for(location), token)


def _note_for(location: str) -> str:
    return f"google refresh token for {account_of(location)}"


class Access:
    """What one grant gives: a client, and a refresh token if Google sent a new one."""

    def __init__(self, settings: Settings, wait: Wait | None = None, **grant: str) -> None:
        self._settings = settings
        client = {
            "client_id": settings.secret("google_client_id"),
            "client_secret": settings.secret("google_client_secret"),
        }
        url = endpoint(settings, "oauth2.googleapis.com", "token")
        granted = Web("Google", _explain_grant, wait).ask("POST", url, _Grant, data=client | grant)
        self.refresh_token = granted.refresh_token
        self.web = Web("Google", _explain, wait, granted.access_token)

    def locations(self) -> list[Location]:
        return [
            Location(f"{account}/{name}", title)
            for account in self._titles("mybusinessaccountmanagement", "v1/accounts")
            for name, title in self._titles(
                "mybusinessbusinessinformation",
                f"v1/{account}/locations",
                readMask="name,title",
                pageSize=100,
            ).items()
        ]

    def _titles(self, api: str, path: str, **query: Any) -> dict[str, str]:
        """Of every account or location, by its name."""
        url, used, titles = endpoint(self._settings, f"{api}.googleapis.com", path), {""}, {}
        for _ in range(MOST_PAGES):
            page = self.web.get(url, _Directory, **query)
            for item in page.accounts + page.locations:
                if _NAME.fullmatch(name := text_at(item, "name")):
                    titles[name] = label(text_at(item, "title")) or name
            if page.next_page_token in used:
                break
            used.add(page.next_page_token)
            query["pageToken"] = page.next_page_token
        return titles


class Consent:
    """OAuth for a desktop app, with PKCE: open `url`, then `finish` with where it led."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._state, self._verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(48)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self._verifier.encode()).digest())
        settings.secret("google_client_secret")  # Better to miss it now than after consent.
        query = {
            "client_id": settings.secret("google_client_id"),
            "redirect_uri": REDIRECT,
            "response_type": "code",
            "scope": SCOPE,
            "access_type": "offline",
            "prompt": "consent",
            "state": self._state,
            "code_challenge": challenge.rstrip(b"="),
            "code_challenge_method": "S256",
        }
        page = endpoint(settings, "accounts.google.com", "o/oauth2/v2/auth")
        self.url = f"{page}?{urlencode(query)}"

    def finish(self, landed_at: str) -> Access:
        answer = parse_qs(landed_at.strip().partition("?")[2])
        if "error" in answer:
            raise SourceError("Google says that access was not allowed; try again, and allow it.")
        if "code" not in answer or answer.get("state") != [self._state]:
            raise SourceError(
                f"That is not where this link led; try again, and copy the whole address that "
                f"starts {REDIRECT}."
            )
        return Access(
            self._settings,
            grant_type="authorization_code",
            code=answer["code"][0],
            code_verifier=self._verifier,
            redirect_uri=REDIRECT,
        )


def _explain_grant(status: int, body: Any) -> SourceError | None:
    error = text_at(body, "error")
    if _PASSING & {error, text_at(body, "error_description")}:
        return TransientError("Google cannot renew access just now; deskbell keeps trying.")
    if error == "invalid_grant":
        return SourceError(
            f"Google's authorisation has expired or been revoked; {RECONNECT}. It lasts only 7 "
            "days while the consent screen is left in Testing."
        )
    if status in (400, 401, 403):
        return SourceError(
            "Google rejects the OAuth client; check DESKBELL_GOOGLE_CLIENT_ID and "
            "DESKBELL_GOOGLE_CLIENT_SECRET."
        )
    return None


def _explain(status: int, body: Any) -> SourceError | None:
    details = dig(body, "error/details")
    if isinstance(details, list) and any(
        text_at(detail, "metadata/quota_limit_value") == "0" for detail in details
    ):
        return SourceError(
            "Google has not approved this project for the Business Profile APIs; apply for access."
        )
    if status == 401:  # Each poll gets a new access token.
        return TransientError(f"Google rejects its own token; if this lasts, {RECONNECT}.")
    if status in (403, 404):
        said = reason_at(body, "error/message", status)
        return SourceError(
            f"Google refused ({said}); enable the Business Profile APIs, and {RECONNECT} as a "
            "manager of this location."
        )
    return None
