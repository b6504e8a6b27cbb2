"""Socket Mode: keeps one WebSocket to Slack open, and hands what comes over it to Bolt.

slack_sdk's own client takes a minute to notice a dropped connection, claims to be connected
meanwhile, retries without backing off, and takes seconds to close.
"""

import json
import logging
import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread
from typing import Any

from slack_bolt import App, BoltRequest
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from deskbell.slack.api import RateLimitedError, SlackApi

log = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30.0
OPEN_SECONDS = 8.0
# A connection that ends sooner than this counts as a failed attempt.
STEADY_SECONDS = OPEN_SECONDS + 2
PING_SECONDS = 10.0
DISPATCHERS = 20


class SocketLink:
    def __init__(self, app: App, slack: SlackApi, app_token: str) -> None:
        self._app = app
        self._slack = slack
        self._app_token = app_token
        self._dispatchers = ThreadPoolExecutor(DISPATCHERS, thread_name_prefix="dispatch")
        self._sockets: list[ClientConnection] = []  # two only while one is being replaced
        self._closed = Event()
        self._closed.set()

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    def open(self) -> None:
        """Returns at once, and does nothing if the link is open already."""
        if self._closed.is_set():
            self._closed = Event()
            Thread(target=self._reconnect, args=(self._closed,), name="link", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        for socket in list(self._sockets):
            socket.close()

    def _reconnect(self, closed: Event) -> None:
        wait = 0.0
        while not closed.wait(wait * random.uniform(1, 1.25)):
            wait = min(max(2 * wait, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
            try:
                address = self._slack.socket_address(self._app_token)
            except Exception as error:  # Whatever went wrong, nothing else would try again.
                log.warning("Not connected to Slack. %s", error)
                wait = max(wait, error.seconds) if isinstance(error, RateLimitedError) else wait
                continue
            spent, began = Event(), time.monotonic()
            Thread(target=self._hold, args=(address, closed, spent), daemon=True).start()
            spent.wait()
            if time.monotonic() - began > STEADY_SECONDS:
                wait = 0.0

    def _hold(self, address: str, closed: Event, spent: Event) -> None:
        """One connection, from opening to end. `spent` is set when another is needed."""
        try:
            with connect(
                address,
                compression=None,
                open_timeout=OPEN_SECONDS,
                ping_interval=PING_SECONDS,
                ping_timeout=PING_SECONDS,
                close_timeout=1,
            ) as socket:
                self._sockets.append(socket)
                try:
                    if not closed.is_set():
                        self._listen(socket, spent)
                finally:
                    self._sockets.remove(socket)
        except (OSError, WebSocketException) as error:
            if not (closed.is_set() or spent.is_set()):
                log.warning("Not connected to Slack (%s).", error)
        finally:
            spent.set()

    def _listen(self, socket: ClientConnection, spent: Event) -> None:
        log.info("Connected to Slack.")
        for older in [each for each in self._sockets if each is not socket]:
            # Slack leaves a closed connection open, so closing one takes the whole timeout.
            self._dispatchers.submit(older.close)
        for frame in socket:
            envelope = json.loads(frame)
            if envelope.get("type") == "disconnect":
                # Slack goes on sending here until its successor is open.
                log.info("Slack asks for a new connection (%s).", envelope.get("reason"))
                spent.set()
            elif "envelope_id" in envelope:
                self._dispatchers.submit(self._dispatch, envelope)

    def _dispatch(self, envelope: dict[str, Any]) -> None:
        try:
            answer = self._app.dispatch(BoltRequest(body=envelope["payload"], mode="socket_mode"))
            if answer.status == 200:
                ack = {"envelope_id": envelope["envelope_id"]}
                if answer.body:
                    ack["payload"] = json.loads(answer.body)
                for newest in self._sockets[-1:]:
                    newest.send(json.dumps(ack))
        except ConnectionClosed:
            log.warning("The connection ended before a request was acknowledged.")
        except Exception:
            log.exception("A request from Slack could not be handled.")
