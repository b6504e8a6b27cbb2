"""Every public call of `deskbell_analysis`. Cold is the first in a process, imports and all."""

import inspect
import pickle
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from tempfile import NamedTemporaryFile

from msgspec import Struct
from sqlalchemy import Connection

import deskbell_analysis
from benchmarks.interfaces import stopwatch, subject
from benchmarks.interfaces.inputs import HOTEL, NAMES, Pool, Size, some
from benchmarks.interfaces.stopwatch import Timing
from deskbell.desk import Desk
from deskbell.insights.comparing import current_tips, with_reviews
from deskbell.store import hotels

# What is run for each name. `_inputs` has the variables, and `reader()` is made only once.
CALLS = {
    "Reader": "analysis.Reader()",
    "Reader.read": "list(reader().read(reviews))",
    "Reader.pair": "list(reader().pair(reviews))",
    "read_reviews": "analysis.read_reviews(reviews)",
    "judge": "list(map(analysis.judge, reads))",
    "describe": "[analysis.describe(r) for verdict in verdicts for r in verdict.reasons]",
    "compare_hotels": "analysis.compare_hotels(ours, rivals)",
    "tip_sentence": "[analysis.tip_sentence(tip, compared) for tip in compared.tips]",
}
_RECORDS = Struct, tuple, Exception  # Making one is no work.


def untimed() -> list[str]:
    names = []
    for name in deskbell_analysis.__all__:
        offered = getattr(deskbell_analysis, name)
        if inspect.isfunction(offered):
            names.append(name)
        elif inspect.isclass(offered) and not (
            issubclass(offered, _RECORDS) or is_dataclass(offered)
        ):
            methods = inspect.getmembers(offered, inspect.isroutine)
            names += [name, *(f"{name}.{method}" for method, _ in methods if method[0] != "_")]
    return [f"deskbell_analysis.{name}" for name in names if name not in CALLS]


def _inputs(db: Connection, pool: Pool, size: Size) -> dict[str, Callable[[], object]]:
    reads = some(pool, size.rows)
    return {
        "reads": lambda: reads,
        "reviews": lambda: [read.review for read in reads],
        "verdicts": lambda: list(map(deskbell_analysis.judge, reads)),
        "ours": lambda: with_reviews(db, hotels.named(db, HOTEL)),
        "rivals": lambda: [with_reviews(db, hotels.named(db, name)) for name in NAMES[1:]],
        "compared": lambda: current_tips(db, hotels.named(db, HOTEL)),
    }


def time_call(name: str, desk: Desk, pool: Pool, size: Size) -> Timing:
    """Its process holds only the inputs that it uses, so that others do not count as its memory."""
    used = compile(CALLS[name], name, "exec").co_names
    with desk.database.read() as db:
        inputs = {key: make() for key, make in _inputs(db, pool, size).items() if key in used}
    with NamedTemporaryFile() as file:
        pickle.dump(inputs, file)
        file.flush()
        command = [sys.executable, "-P", subject.__file__, "call", file.name, CALLS[name]]
        with stopwatch.started(command, {}) as process:
            stopwatch.await_halt(process)
            return Timing(stopwatch.lap(process), stopwatch.lap(process))
