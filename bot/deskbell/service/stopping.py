"""Ends the service on SIGTERM or Ctrl-C: gently if its jobs finish soon, and anyway if not."""

import logging
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

log = logging.getLogger(__name__)

# Docker kills a container ten seconds after asking it to stop.
GRACE_SECONDS = 5.0


@contextmanager
def stop_on_signals(stopping: Event) -> Iterator[None]:
    ended = Event()

    def stop() -> None:
        stopping.set()
        if not ended.wait(GRACE_SECONDS):
            log.warning("A job would not finish; the next start takes it up.")
            os._exit(0)

    # A handler runs on the main thread, which may be holding the event's lock at that moment.
    earlier = {
        number: signal.signal(number, lambda *_: Thread(target=stop, daemon=True).start())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        ended.set()
        for number, handler in earlier.items():
            signal.signal(number, handler)
