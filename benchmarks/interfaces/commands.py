"""Every command. Cold is a whole process, to its exit; warm is the same again in that process."""

import re
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

import typer.main
from sqlalchemy import Connection, update

from benchmarks.installation import megabytes
from benchmarks.interfaces import stopwatch, subject
from benchmarks.interfaces.inputs import HOTEL, Size
from benchmarks.interfaces.stopwatch import Cost, Timing
from deskbell.cli import app
from deskbell.desk import Desk
from deskbell.domain import utc_now
from deskbell.store import hotels, listings, tables
from deskbell.store.database import Database
from tests.fakes.google import FakeGoogle
from tests.fakes.slack import APP_TOKEN, BOT_TOKEN

DATABASE = "deskbell.db"
OWN_DATABASE = {"DESKBELL_DATABASE_URL": f"sqlite:///{DATABASE}"}


def _point_at_news(db: Connection, _size: Size) -> None:
    [listing] = listings.of_hotel(db, hotels.named(db, HOTEL))
    listings.change(db, listing, target=str(Path("news").resolve()))


def _outdate_readings(db: Connection, size: Size) -> None:
    db.execute(update(tables.reviews).where(tables.reviews.c.id <= size.rows).values(model="old"))


def _paste_tokens(process: Popen, _google: FakeGoogle) -> None:
    print(BOT_TOKEN, APP_TOKEN, sep="\n", file=process.stdin, flush=True)


def _consent(process: Popen, google: FakeGoogle) -> None:
    link = next(line for line in process.stdout if line.startswith(google.url))
    print(google.allow(link.strip()), file=process.stdin, flush=True)


@dataclass(frozen=True)
class Case:
    line: str  # as typed, beside the files that `inputs` writes
    note: str = ""
    grows: bool = True  # Otherwise it is timed at one size only.
    stored: bool = True  # Otherwise it starts with no database.
    prepare: Callable[[Connection, Size], None] | None = None
    answer: Callable[[Popen, FakeGoogle], None] | None = None

    @property
    def name(self) -> str:
        return f"`deskbell {self.line}`" + (f", {self.note}" if self.note else "")


# These need labelled data, raters or hours, so only their start is timed.
RESEARCH = "train", "study export", "study report", "study fit", "evaluate tagger", "evaluate tips"
CASES = [
    Case("--help", grows=False),
    Case("init", grows=False, answer=_paste_tokens),
    Case("demo", grows=False),
    Case("doctor"),
    Case("status"),
    Case("poll", "nothing new"),
    Case("poll", "new reviews", prepare=_point_at_news),
    Case("analyse past.jsonl --json"),
    Case("import past.jsonl"),
    Case("reanalyse", "as many as a file has", prepare=_outdate_readings),
    Case("reviews --json"),
    Case("forget --guest Guest1 --yes"),
    Case("hotel add Birch"),
    Case("hotel list"),
    Case("hotel set Elm stars 3"),
    Case("source add Ash folder ."),
    Case("source remove 1"),
    Case("google connect Elm", grows=False, answer=_consent),
    Case("rivals Elm"),
    Case("tips Elm"),
    Case("tips Elm --rival Ash"),
    Case("report Elm"),
    Case("votes import votes.csv"),
    Case("votes export"),
    Case("backup copy.gz"),
    Case("restore backup.gz", stored=False),
    Case("evaluate noteworthy --hotel Elm --no-paper"),
    Case("evaluate quotes past.jsonl", grows=False),
    *(Case(f"{command} --help", grows=False) for command in RESEARCH),
]


def untimed() -> list[str]:
    """`run` is timed with Slack's interfaces."""
    lines = ["run", *(case.line for case in CASES)]
    return [
        f"deskbell {name}"
        for name in _names(typer.main.get_command(app))
        if not any(re.match(f"{name}( |$)", line) for line in lines)
    ]


def _names(group: object) -> Iterator[str]:
    for name, command in group.commands.items():
        yield from (
            (f"{name} {n}" for n in _names(command)) if hasattr(command, "commands") else [name]
        )


def time_case(case: Case, desk: Desk, size: Size) -> Timing:
    with _folders(case, desk, size) as home, closing(FakeGoogle(utc_now)) as google:
        command = [sys.executable, "-P", subject.__file__, "command", home, *shlex.split(case.line)]
        settings = OWN_DATABASE | google.environment
        pipes = {"stdin": PIPE, "stdout": PIPE} if case.answer else {}

        def answer(process: Popen) -> None:
            if case.answer:
                case.answer(process, google)

        start = time.perf_counter()
        with stopwatch.started(command, settings, **pipes) as process:
            answer(process)
            stopwatch.await_halt(process)
            seconds, cpu = time.perf_counter() - start, stopwatch.cpu_seconds(process.pid)
            peak = megabytes(process.pid, "VmHWM")
            warm, end = stopwatch.lap(process, answer), stopwatch.cost_of_ending(process)
    return Timing(Cost(seconds + end.seconds, cpu + end.cpu_seconds, peak), warm)


@contextmanager
def _folders(case: Case, desk: Desk, size: Size) -> Iterator[str]:
    with TemporaryDirectory() as home:
        for turn in "cold", "warm":
            (folder := Path(home, turn)).mkdir()
            for name in "past.jsonl", "votes.csv", "backup.gz":
                (folder / name).symlink_to(Path(name).resolve())
            if case.stored:
                shutil.copy(desk.database.engine.url.database, folder / DATABASE)
            if case.prepare:
                with (
                    closing(Database(f"sqlite:///{folder / DATABASE}")) as copy,
                    copy.write() as db,
                ):
                    case.prepare(db, size)
        yield home
