"""Commands that connect deskbell to Slack, and check the whole set-up."""

import os
import sys
from getpass import getpass
from typing import TYPE_CHECKING

import typer

from deskbell.cli.options import open_desk
from deskbell.cli.output import say
from deskbell.cli.progress import progress
from deskbell.errors import DeskbellError, SettingsError

if TYPE_CHECKING:
    from deskbell.config import Settings
    from deskbell.slack.installation import Token

app = typer.Typer()

STEPS = """\
1. Open this link, pick your workspace, and create the app:

{link}

2. Under Install App, install it and copy the Bot User OAuth Token (xoxb-...).
3. Under Basic Information, App-Level Tokens, generate a token with the scope
   connections:write and copy it (xapp-...).

Paste each token below. It will not show as you do.
"""


@app.command()
def init() -> None:
    """Create the Slack app, check its two tokens, and save them in .env.

    From a pipe, it reads the bot token and then the app token, one a line.
    """
    from deskbell.config import load_settings
    from deskbell.slack import installation as slack

    settings = load_settings()
    say(STEPS.format(link=slack.creation_link()))
    settings = _ask(settings, slack.BOT_TOKEN)
    settings = _ask(settings, slack.APP_TOKEN)
    tokens = {token.variable: token.of(settings) for token in (slack.BOT_TOKEN, slack.APP_TOKEN)}
    _save(tokens)
    for variable, value in tokens.items():
        if os.environ.get(variable, "").strip() not in ("", value):
            say(f"{variable} is also set in your shell, which overrides .env; unset it there.")
    say("Next: start `deskbell run` here, and add your hotel on deskbell's Home tab in Slack.")


def _ask(settings: "Settings", token: "Token") -> "Settings":
    """The settings with this token in them, once Slack accepts it. A person may try again."""
    from pydantic import SecretStr

    from deskbell.slack import installation as slack
    from deskbell.slack.api import TokenError

    field = token.variable.lower()
    keep = ", or Enter to keep the present one" if getattr(settings, field) else ""
    while True:
        typed = _read_secret(f"{token.variable} ({token.prefix}...{keep}): ")
        tried = (
            settings.model_copy(update={field: SecretStr(typed)}) if typed or not keep else settings
        )
        try:
            if token is slack.APP_TOKEN:
                slack.check_app_token(tried)
                say("Slack accepts the app token.")
            else:
                installed = slack.check_bot_token(tried)
                say(f"Slack accepts the bot token, for {installed.workspace}.")
                if installed.scope_fault:
                    say(installed.scope_fault)
            return tried
        except (SettingsError, TokenError) as error:
            if not sys.stdin.isatty():
                raise
            say(str(error))


def _read_secret(prompt: str) -> str:
    # getpass would pass over a pipe, and wait at the terminal.
    return (getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline()).strip()


def _save(values: dict[str, str]) -> None:
    from dotenv import set_key

    from deskbell.env_file import ENV_FILE, lines

    # The mode is set first, so that the tokens are never in a file that others can read.
    ENV_FILE.touch(mode=0o600)
    ENV_FILE.chmod(0o600)
    for variable, value in values.items():
        spellings = {line.name for line in lines() if line.name.upper() == variable}
        for name in spellings or [variable]:
            set_key(ENV_FILE, name, value, quote_mode="never", follow_symlinks=True)
    say(f"Saved in {ENV_FILE.resolve()}, which only you can read.")


@app.command()
def doctor() -> None:
    """Check the database, model, tokens, channels and sources, and say how to mend each fault."""
    from deskbell.service.doctor import examine

    faults = 0
    with progress("Checking"):
        for finding in examine(open_desk()):
            faults += finding.level == "FAULT"
            say(f"{finding.level:<6}{finding.subject:<11}{finding.text}")
    if faults:
        raise DeskbellError(
            f"Found {faults} fault{'s' * (faults > 1)}; each line marked FAULT says how to mend it."
        )
