"""Takes a source's pages from another thread, so that one that hangs can be left behind."""

import time
from collections.abc import Generator
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread

from deskbell.sources import Page, Source, TransientError, Visit
from deskbell.sources.base import AbandonedError

_GLANCE_SECONDS = 0.1


def pages_in_time(source: Source, visit: Visit, halt: Event) -> Generator[Page, None, None]:
    """The source is not asked for a page until the caller has finished with the one before."""
    answers: SimpleQueue[Page | BaseException | None] = SimpleQueue()
    go_on = Semaphore(0)

    def fetch() -> None:
        try:
            for page in source.fetch(visit):
                answers.put(page)
                go_on.acquire()
                visit.check()
            answers.put(None)
        except BaseException as error:
            answers.put(error)

    seconds = source.deadline_seconds()
    deadline = time.monotonic() + seconds
    Thread(target=fetch, name=f"listing-{visit.listing.id}", daemon=True).start()
    try:
        while not (halt.is_set() or visit.desk.stopping.is_set()):
            if time.monotonic() > deadline:
                raise TransientError(
                    f"It did not finish within {seconds:g} seconds; deskbell keeps trying."
                )
            try:
                answer = answers.get(timeout=_GLANCE_SECONDS)
            except Empty:
                continue
            if answer is None:
                return
            if isinstance(answer, BaseException):
                raise answer
            yield answer
            go_on.release()
        raise AbandonedError
    finally:
        visit.over.set()
        go_on.release()
