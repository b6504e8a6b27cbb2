"""`deskbell run`: the scheduler and the Slack bot, until told to stop.

Of all the copies on one database, the one that holds the service lock works and the rest stand by.
"""

import ctypes
import logging
import platform
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Protocol

from prometheus_client import CollectorRegistry
from slack_bolt import App

from deskbell.config import Settings
from deskbell.desk import Desk
from deskbell.errors import SettingsError, StoreError
from deskbell.jobs.deliver.courier import Courier
from deskbell.service.monitoring import Health, Pulse
from deskbell.service.schedule import Schedule
from deskbell.service.webserver import WebServer
from deskbell.slack.api import SlackApi, SlackError, TokenError, token_of
from deskbell.slack.bot import build_app
from deskbell.slack.http_mode import signed_requests
from deskbell.slack.socket_mode import SocketLink
from deskbell.sources import kinds_for
from deskbell.store import notes

log = logging.getLogger(__name__)

WORKERS = 16
HTTP_THREADS = 20
WORKING_TICK_SECONDS = 0.2
STANDBY_TICK_SECONDS = 1.0
NOTE_EVERY_SECONDS = 15.0


class Link(Protocol):
    """The way by which commands and clicks come in."""

    @property
    def connected(self) -> bool: ...

    def open(self) -> None: ...

    def close(self) -> None: ...


def _share_heaps() -> None:
    """glibc gives threads heaps of their own, each of which keeps its peak."""
    if platform.libc_ver()[0] == "glibc":
        arena_max = -8  # M_ARENA_MAX
        ctypes.CDLL(None).mallopt(arena_max, 2)


def serve(desk: Desk) -> None:
    _share_heaps()
    settings, slack = desk.settings, SlackApi(desk.settings)
    link_to = _choose_link(settings, slack)
    bot_user = _check_tokens(settings, slack)
    # Imports hold the interpreter's lock, so they are done before a command can be kept waiting.
    _ = desk.reader, desk.database
    pulse, registry = Pulse(), CollectorRegistry()
    with ExitStack() as stack:
        # Undone in reverse: the lock is kept until the last job has finished.
        turn = stack.enter_context(closing(_Turn(desk, pulse)))
        schedule = stack.enter_context(closing(Schedule(desk, Courier(desk, slack), registry)))
        workers = stack.enter_context(ThreadPoolExecutor(WORKERS, thread_name_prefix="slack"))
        recognise = partial(kinds_for, settings=settings)
        app = build_app(desk, slack, workers, schedule.wake, recognise, bot_user)
        link = stack.enter_context(closing(link_to(app)))
        address = settings.health_host, settings.health_port
        health = WebServer("health checks", Health(desk, pulse, registry), *address, threads=2)
        stack.callback(health.close)
        stack.callback(desk.stopping.set)
        while not desk.stopping.is_set():
            health.open()
            turn.take(schedule, link)
            at_ease = pulse.role != "working" or not pulse.database
            desk.stopping.wait(STANDBY_TICK_SECONDS if at_ease else WORKING_TICK_SECONDS)
    log.info("deskbell has stopped.")


def _choose_link(settings: Settings, slack: SlackApi) -> Callable[[App], Link]:
    if settings.slack_app_token:
        return partial(SocketLink, slack=slack, app_token=token_of(settings, "slack_app_token"))
    if settings.slack_signing_secret:
        secret = settings.secret("slack_signing_secret")
        address = settings.http_host, settings.http_port
        return lambda app: WebServer(
            "Slack's requests", signed_requests(app, secret), *address, threads=HTTP_THREADS
        )
    raise SettingsError(
        "SLACK_APP_TOKEN is not set; run `deskbell init` in this folder, or set "
        "SLACK_SIGNING_SECRET for HTTP mode."
    )


def _check_tokens(settings: Settings, slack: SlackApi) -> str | None:
    """Returns the bot's own user id. Only a rejection stops the service; an outage does not."""
    bot_user = None
    try:
        bot_user = slack.ask("auth.test").get("user_id")
        if settings.slack_app_token:
            slack.socket_address(settings.secret("slack_app_token"))
    except TokenError:
        raise
    except SlackError as error:
        log.warning("%s Reviews are polled meanwhile, and their alerts kept.", error)
    return bot_user


class _Turn:
    """Works while it holds the service lock, stands by while another copy does."""

    def __init__(self, desk: Desk, pulse: Pulse) -> None:
        self._desk = desk
        self._pulse = pulse
        self._lock = desk.database.lock("service")
        self._noted: tuple[float, bool] | None = None

    def take(self, schedule: Schedule, link: Link) -> None:
        """While the database is away nobody else can take over, so the role stays as it is."""
        pulse = self._pulse
        try:
            if self._lock.is_held() or self._lock.acquire(wait=False):
                self._work(schedule, link)
            else:
                self._stand_by(schedule, link)
        except StoreError as error:
            if pulse.database:
                log.error("%s deskbell keeps trying.", error)
            pulse.database = False
        else:
            if not pulse.database:
                log.info("The database works again.")
            pulse.database = True
        pulse.connected, pulse.taken = link.connected, time.monotonic()

    def close(self) -> None:
        with suppress(StoreError):
            if self._lock.is_held():
                with self._desk.database.write() as db:
                    notes.put(db, "service", {})
        self._lock.release()

    def _work(self, schedule: Schedule, link: Link) -> None:
        link.open()
        schedule.follow_clock()
        if self._pulse.role != "working":
            took_over = self._pulse.role == "standing by"
            log.info("This copy has taken over." if took_over else "deskbell is running.")
            self._pulse.role, self._noted = "working", None
            schedule.resume()
        now, connected = time.monotonic(), link.connected
        if (
            self._noted
            and now - self._noted[0] < NOTE_EVERY_SECONDS
            and self._noted[1] == connected
        ):
            return
        with self._desk.database.write() as db:
            seen_at = self._desk.now().timestamp()
            notes.put(db, "service", {"seen_at": seen_at, "connected": connected})
        self._noted = now, connected

    def _stand_by(self, schedule: Schedule, link: Link) -> None:
        if self._pulse.role != "standing by":
            log.warning("Another copy of deskbell is at work on this database; this one stands by.")
            self._pulse.role = "standing by"
            schedule.pause()
            link.close()
