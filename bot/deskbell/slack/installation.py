"""Creating the Slack app, and checking that its tokens, scopes and channels will do."""

from collections.abc import Collection
from contextlib import suppress
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote

import yaml

from deskbell.config import Settings
from deskbell.errors import SettingsError
from deskbell.slack.access import ASKED_SINGLY, is_shared
from deskbell.slack.api import RefusedError, SlackApi, refusal, token_of


class Token(NamedTuple):
    variable: str
    prefix: str
    where: str

    def of(self, settings: Settings) -> str:
        value = token_of(settings, self.variable.lower())
        if not value.startswith(self.prefix):
            raise SettingsError(
                f"{self.variable} must be the token that starts with {self.prefix}; "
                f"it is under {self.where}."
            )
        return value


BOT_TOKEN = Token("SLACK_BOT_TOKEN", "xoxb-", "Install App")
APP_TOKEN = Token("SLACK_APP_TOKEN", "xapp-", "Basic Information, App-Level Tokens")


class Installation(NamedTuple):
    workspace: str
    missing_scopes: list[str] | None  # None where Slack does not name a token's scopes

    @property
    def scope_fault(self) -> str | None:
        if not self.missing_scopes:
            return None
        return (
            f"The Slack app lacks {', '.join(self.missing_scopes)}; add that under "
            "OAuth & Permissions, Bot Token Scopes, and reinstall the app."
        )


def _manifest() -> Any:
    return yaml.safe_load(files("deskbell.slack").joinpath("manifest.yaml").read_bytes())


def creation_link() -> str:
    manifest = yaml.safe_dump(_manifest(), sort_keys=False)
    return f"https://api.slack.com/apps?new_app=1&manifest_yaml={quote(manifest, safe='')}"


def check_bot_token(settings: Settings) -> Installation:
    BOT_TOKEN.of(settings)
    identity, scopes = SlackApi(settings).identity()
    needed = _manifest()["oauth_config"]["scopes"]["bot"]
    missing = None if scopes is None else [scope for scope in needed if scope not in scopes]
    return Installation(identity.get("team") or "your workspace", missing)


def check_app_token(settings: Settings) -> None:
    """Asks for a socket's address and does not connect, so a running service misses nothing."""
    SlackApi(settings).socket_address(APP_TOKEN.of(settings))


def channel_faults(slack: SlackApi, channels: Collection[str]) -> dict[str, RefusedError]:
    """What keeps deskbell from posting in each channel where something does, and how to mend it."""
    known: dict[str, dict[str, Any]] = {}
    if len(channels) > ASKED_SINGLY:
        with suppress(RefusedError):
            joined = {about["id"]: about | {"is_member": True} for about in slack.channels_of(None)}
            known = {channel: joined.get(channel, {"is_member": False}) for channel in channels}
    faults = {}
    for channel in sorted(channels):
        try:
            about = (
                known.get(channel) or slack.ask("conversations.info", channel=channel)["channel"]
            )
            if is_shared(about):
                raise refusal("shared_channel", channel)
            if about.get("is_archived"):
                raise refusal("is_archived", channel)
            if about.get("is_member") is False:
                raise refusal("not_in_channel", channel)
        except RefusedError as error:
            faults[channel] = error
    return faults
