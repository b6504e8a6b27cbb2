"""The Bolt app."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from slack_bolt import App
from slack_bolt.authorization import AuthorizeResult

from deskbell.desk import Desk
from deskbell.slack.api import SlackApi
from deskbell.slack.listeners.dispatch import register
from deskbell.slack.listeners.forms import Recognise


def build_app(
    desk: Desk,
    slack: SlackApi,
    workers: Executor,
    changed: Callable[[], None],
    recognise: Recognise,
    bot_user: str | None,
) -> App:
    """Asks Slack nothing, so it works while Slack is down, and no acknowledgement waits on it.

    Bolt gets no token, as the listeners use `slack`. It needs `bot_user` only to pass over the
    bot's own events.
    """
    secret = desk.settings.slack_signing_secret
    with _hidden_from_bolt():
        app = App(
            name="deskbell",
            # On the thread that brought the request. Bolt's own five would fill up with forms.
            process_before_response=True,
            signing_secret=secret.get_secret_value() if secret else None,
            authorize=lambda enterprise_id, team_id: AuthorizeResult(
                enterprise_id=enterprise_id, team_id=team_id, bot_user_id=bot_user
            ),
        )
    register(app, desk, slack, workers, changed, recognise)
    return app


@contextmanager
def _hidden_from_bolt() -> Iterator[None]:
    """Bolt switches to OAuth on seeing a client's id and secret, and has no option to stop it."""
    names = "SLACK_BOT_TOKEN", "SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET"
    hidden = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)
