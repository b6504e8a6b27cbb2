"""A waitress server that can be opened and closed, and that waits for a busy port."""

import logging
import socket
from threading import Event, Thread
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

log = logging.getLogger(__name__)

# Slack's largest request is a view of 250 kB, in form encoding.
LARGEST_BODY = 2_000_000


class WebServer:
    def __init__(
        self, purpose: str, application: WSGIApplication, host: str, port: int, threads: int
    ) -> None:
        self._purpose = purpose
        self._application = application
        self._address = host, port
        self._threads = threads
        self._running: tuple[Any, Thread] | None = None
        self._channels: dict[int, Any] = {}
        self._closing = Event()
        self._warned = False

    @property
    def connected(self) -> bool:
        return self._running is not None

    def open(self) -> None:
        """Does nothing if it is open, and may be called again and again until the port is free."""
        if self._running:
            return
        host, port = self._address
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server(self._address, family=family)
        except OSError as error:
            if not self._warned:
                log.warning(
                    "Cannot serve %s on port %d of %s, and will keep trying: %s.",
                    *(self._purpose, port, host, error.strerror),
                )
            self._warned = True
            return
        server = create_server(
            self._application,
            map=self._channels,
            sockets=[listener],
            threads=self._threads,
            max_request_body_size=LARGEST_BODY,
            channel_timeout=30,
            ident="deskbell",
        )
        self._closing.clear()
        loop = Thread(target=self._loop, name="web", daemon=True)
        self._running, self._warned = (server, loop), False
        loop.start()
        log.info("Serving %s on port %d of %s.", self._purpose, listener.getsockname()[1], host)

    def close(self) -> None:
        if self._running:
            (server, loop), self._running = self._running, None
            server.task_dispatcher.shutdown(timeout=1)
            server.trigger.pull_trigger(self._closing.set)
            loop.join()
            wasyncore.close_all(self._channels)

    def _loop(self) -> None:
        # Waitress's own `run` ends only on an exception, which another thread cannot raise in it.
        while not self._closing.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=self._channels, count=1)
