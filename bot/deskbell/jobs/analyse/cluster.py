"""Reads reviews on a Dask cluster. Workers get reviews and return readings, and see no database."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache, partial

from deskbell.config import load_settings
from deskbell.errors import DeskbellError
from deskbell.jobs.analyse.alert import Outcome
from deskbell.jobs.analyse.read import Batch, Elsewhere, read_safely
from deskbell_analysis.errors import needs_extra
from deskbell_analysis.reader import Reader
from deskbell_analysis.types import Review

with needs_extra("cluster"):
    from distributed import Client, Future, KilledWorker

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_GO_ON = "what was read is saved, and `deskbell reanalyse` goes on from there."


class ClusterError(DeskbellError):
    """The cluster cannot be reached, or cannot do the work."""


@contextmanager
def cluster_at(address: str, model_version: str) -> Iterator[Elsewhere]:
    """Fails at once, before any work is done, if a worker would read with another model."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}.") from error
    with client:
        for worker, fault in client.run(_check, model_version, on_error="return").items():
            if fault:
                reason = fault if isinstance(fault, ClusterError) else f"It says {fault!r}."
                raise ClusterError(f"The worker at {worker} cannot be used. {reason}")
        yield partial(_read_all, client, model_version)


def _read_all(
    client: Client, model_version: str, batches: Iterable[Batch]
) -> Iterator[tuple[Batch, list[Outcome]]]:
    """Keeps two batches under way for each of the cluster's threads, and no more in memory."""
    running: deque[tuple[Batch, Future]] = deque()
    try:
        for batch in batches:
            reviews = [stored.review for stored in batch]
            running.append(
                (batch, client.submit(partial(_read, model_version, reviews), pure=False))
            )
            while len(running) > 2 * _threads(client):
                yield _oldest(client, running)
        while running:
            yield _oldest(client, running)
    except KilledWorker as error:
        raise ClusterError(f"Some reviews keep killing their worker; {_GO_ON}") from error
    except (CancelledError, OSError) as error:
        raise ClusterError(f"The Dask scheduler has gone; {_GO_ON}") from error


def _threads(client: Client) -> int:
    return sum(client.nthreads().values())


def _oldest(client: Client, running: deque[tuple[Batch, Future]]) -> tuple[Batch, list[Outcome]]:
    """Dask gives a dead worker's batches to the others, but would wait for ever if none is left."""
    batch, future = running.popleft()
    last_worked = time.monotonic()
    while True:
        try:
            return batch, future.result(timeout=1)
        except TimeoutError:
            if _threads(client):
                last_worked = time.monotonic()
            elif time.monotonic() - last_worked > WORKERLESS_SECONDS:
                raise ClusterError(f"The cluster has no workers; {_GO_ON}") from None


@cache
def _reader() -> Reader:
    """Each of a worker's threads takes one core."""
    return Reader(load_settings().model, cores=1)


def _check(model_version: str) -> None:
    if (theirs := _reader().version) != model_version:
        raise ClusterError(
            f"A worker has model {theirs} and this machine has {model_version}; give both the "
            "same release and DESKBELL_MODEL."
        )


def _read(model_version: str, reviews: Sequence[Review]) -> list[Outcome]:
    _check(model_version)  # The worker may have joined since the start.
    return read_safely(_reader(), reviews)
