"""Slack's Web API, with failures sorted by what may safely be done next."""

import logging
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from http.client import HTTPException
from typing import Any
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web import SlackResponse

from deskbell.config import Settings
from deskbell.errors import DeskbellError, SettingsError
from deskbell.slack.blocks import Content

TIMEOUT_SECONDS = 10
MOST_PAGES = 100
LONGEST_PAUSE_SECONDS = 3600
# With a dot in it, Slack would drop the metadata and only warn.
EVENT_TYPE = "deskbell_message"

_TOKEN_FAULTS = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_MAY_HAVE_POSTED = {"fatal_error", "internal_error", "request_timeout", "service_unavailable"}
# These say nothing of the request, the channel or the token, and pass by themselves.
_WORKSPACE_FAULTS = {"team_added_to_org", "org_login_required", "accesslimited"}
# `chat.postMessage` has a name of its own for one, and `chat.update` for the other.
_SYNONYMS = {"rate_limited": "ratelimited", "is_inactive": "is_archived"}
_CHANNEL_FAULTS = {
    "not_in_channel",
    "channel_not_found",
    "is_archived",
    "shared_channel",
    "missing_scope",
    "no_permission",
    "ekm_access_denied",
    "restricted_action",
    "restricted_action_read_only_channel",
    "restricted_action_thread_only_channel",
}
_MENDING = {
    "not_in_channel": "deskbell is not in channel {channel}; type `/invite @deskbell` there.",
    "channel_not_found": "deskbell cannot see channel {channel}; check its ID, and type "
    "`/invite @deskbell` there.",
    "is_archived": "Channel {channel} is archived; give the hotel another.",
    "shared_channel": "Channel {channel} is shared with another organisation; give the hotel one "
    "that is not.",
    "restricted_action": "The workspace does not let deskbell post in channel {channel}; ask an "
    "admin to allow it.",
    "expired_trigger_id": "The form took too long to open; click again.",
    "missing_scope": "The Slack app lacks a permission; `deskbell doctor` says which.",
}


class SlackError(DeskbellError):
    """Slack did not do what was asked."""


class RefusedError(SlackError):
    """This one request was turned down. Others may go through."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class ChannelError(RefusedError):
    """Every such request for this channel would be turned down alike."""


class UnavailableError(SlackError):
    """Nothing was done, and nothing will be until Slack or the token is back."""


class TokenError(UnavailableError):
    """Slack rejects the token."""


class UncertainError(SlackError):
    """The request may have been carried out. Until it has timed out, it may yet be."""

    def __init__(self, message: str, *, in_flight: bool) -> None:
        super().__init__(message)
        self.in_flight = in_flight


class RateLimitedError(SlackError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Slack asked deskbell to wait {seconds:g} seconds.")
        self.seconds = seconds


def token_of(settings: Settings, name: str) -> str:
    """Python refuses a header that holds other characters, with an error that quotes it."""
    if getattr(settings, name) is None:
        raise SettingsError(f"{name.upper()} is not set; run `deskbell init` in this folder.")
    token = settings.secret(name)
    if not re.fullmatch("[!-~]+", token):
        raise SettingsError(f"{name.upper()} must be one word, as Slack shows it; copy it again.")
    return token


class SlackApi:
    def __init__(self, settings: Settings) -> None:
        # It would log each failure that it raises, and so say everything twice.
        logging.getLogger("slack_sdk.web.base_client").setLevel(logging.CRITICAL)
        # The default retry handler posts a message twice when its reply is lost.
        self.client = WebClient(
            token=token_of(settings, "slack_bot_token"),
            base_url=settings.slack_api_url.rstrip("/") + "/",
            timeout=TIMEOUT_SECONDS,
            retry_handlers=[],
        )

    def ask(self, method: str, **arguments: Any) -> dict[str, Any]:
        with _sorted_failures(arguments.get("channel")):
            answer = self.client.api_call(method, params=arguments).data
        assert isinstance(answer, dict)
        return answer

    def identity(self) -> tuple[dict[str, Any], set[str] | None]:
        """Whose the token is, and its scopes if Slack names them."""
        with _sorted_failures(None):
            answer = self.client.auth_test()
        assert isinstance(answer.data, dict)
        named = _header(answer, "x-oauth-scopes")
        return answer.data, None if named is None else set(named.replace(",", " ").split())

    def socket_address(self, app_token: str) -> str:
        """Where to open one Socket Mode connection."""
        try:
            return str(self.ask("apps.connections.open", token=app_token)["url"])
        except (TokenError, RefusedError):
            raise TokenError(
                "Slack rejects SLACK_APP_TOKEN; generate one with the scope connections:write "
                "under Basic Information, App-Level Tokens."
            ) from None

    def show(self, method: str, view: dict[str, Any], **where: str) -> None:
        """Open a modal, or publish a Home tab."""
        with _sorted_failures(None):
            self.client.api_call(method, json={"view": view, **where})

    def channels_of(self, user: str | None) -> Iterator[dict[str, Any]]:
        """The channels that this person is in, or with None deskbell itself. Of the private ones,
        Slack names only those that deskbell is in too."""
        kinds = "public_channel,private_channel"
        return self.items("users.conversations", "channels", user=user, types=kinds)

    def items(self, method: str, key: str, **arguments: Any) -> Iterator[Any]:
        """Everything under `key`, page after page."""
        cursor = None
        for _ in range(MOST_PAGES):
            answer = self.ask(method, cursor=cursor, limit=200, **arguments)
            yield from answer.get(key, ())
            if not (cursor := answer.get("response_metadata", {}).get("next_cursor")):
                return
        raise RefusedError(f"Slack's answer to {method} does not end.", "endless")

    def post(self, channel: str, content: Content, delivery_id: str) -> tuple[str, str]:
        """Return the channel's ID and the message's `ts`."""
        metadata = {"event_type": EVENT_TYPE, "event_payload": {"delivery_id": delivery_id}}
        with _sorted_failures(channel):
            answer = self.client.chat_postMessage(
                channel=channel,
                text=content.text,
                blocks=content.blocks,
                metadata=metadata,
                unfurl_links=False,
                unfurl_media=False,
            )
        return answer.get("channel", channel), answer["ts"]

    def find_post(self, channel: str, delivery_id: str, since: datetime) -> str | None:
        """The `ts` of the message that was posted with this id, if Slack has it."""
        search = {"oldest": f"{since.timestamp():.6f}", "include_all_metadata": True}
        for message in self.items("conversations.history", "messages", channel=channel, **search):
            if (
                message.get("metadata", {}).get("event_payload", {}).get("delivery_id")
                == delivery_id
            ):
                return str(message["ts"])
        return None

    def update(self, channel: str, ts: str, content: Content) -> None:
        """Unless it is told, Slack parses the text of a change otherwise than that of a post."""
        with _sorted_failures(channel):
            self.client.chat_update(
                channel=channel, ts=ts, text=content.text, blocks=content.blocks, parse="none"
            )

    def upload(self, channel: str, png: bytes, title: str, thread_ts: str | None = None) -> None:
        with _sorted_failures(channel):
            self.client.files_upload_v2(
                channel=channel, file=png, filename="chart.png", title=title, thread_ts=thread_ts
            )


@contextmanager
def _sorted_failures(channel: str | None) -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        raise _answered(error.response, channel) from None
    except (OSError, HTTPException, SlackClientError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(
            cause, ConnectionRefusedError | socket.gaierror | ssl.SSLCertVerificationError
        ):
            raise UnavailableError(f"Slack cannot be reached ({cause}).") from None
        in_flight = isinstance(cause, TimeoutError)
        raise UncertainError("The connection to Slack was lost.", in_flight=in_flight) from None


def _header(response: SlackResponse, name: str) -> str | None:
    return next((value for key, value in response.headers.items() if key.lower() == name), None)


def _answered(response: SlackResponse, channel: str | None) -> SlackError:
    status = response.status_code
    code = str(response.get("error")) if isinstance(response.data, dict) else ""
    code = _SYNONYMS.get(code, code)
    if status == 429 or code == "ratelimited":
        wait = _header(response, "retry-after") or ""
        return RateLimitedError(min(int(wait), LONGEST_PAUSE_SECONDS) if wait.isdecimal() else 30)
    if status != 200 or code in _MAY_HAVE_POSTED or not code.isidentifier():
        return UncertainError(f"Slack is failing (HTTP {status}).", in_flight=False)
    if code in _TOKEN_FAULTS:
        return TokenError(
            f"Slack rejects SLACK_BOT_TOKEN ({code}); reinstall the app and copy its new token."
        )
    if code in _WORKSPACE_FAULTS:
        return UnavailableError(f"Slack is not serving this workspace just now ({code}).")
    return refusal(code, channel)


def refusal(code: str, channel: str | None) -> RefusedError:
    mending = _MENDING.get(code, "Slack refused a request ({code}).")
    kind = ChannelError if code in _CHANNEL_FAULTS else RefusedError
    return kind(mending.format(channel=channel, code=code), code)
