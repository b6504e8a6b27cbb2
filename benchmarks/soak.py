"""Sends alerts through kills and faults, and counts those that were lost or doubled.

Run from the repository's root, on Linux: python -m benchmarks.soak [--help]

Each turn drops some invented reviews into the hotels' folders, starts one or two real copies of
`deskbell run` or `deskbell poll`, springs one fault, and kills the copies with SIGKILL. The seed
settles the turns; where exactly a kill lands is up to the machine. The count comes from the fake
Slack's channels alone.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import resource
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from deskbell import cli
from deskbell.domain import utc_now
from deskbell.jobs.deliver import courier, send
from deskbell.service import schedule
from deskbell.setup.hotel import save_hotel
from deskbell.sources import folder
from deskbell.store import listings, outbox
from deskbell.store.database import Database
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_rules import shown

HOTELS = 5
PATIENCE_SECONDS = 60
WORDS = "The shower was cold and nobody came."
SLACK_FAULTS: dict[str, dict[str, list[Any]]] = {
    "lost reply": {"chat.postMessage": ["lose"]},
    "lost request": {"chat.postMessage": ["drop"]},
    "429": {"chat.postMessage": [(429, 1)]},
    "5xx": {"chat.postMessage": [500, "fatal_error", 503]},
    "history down": {"chat.postMessage": ["lose"], "conversations.history": [503, "drop"]},
}

# A start costs more than a turn, so copies are forked from a process that has done the imports.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "deskbell.cli",
        "deskbell.jobs.cycle",
        "tests.fakes.slack",
        "deskbell.service.serve",
        "deskbell_analysis.reader",
        "sqlalchemy.dialects.postgresql.psycopg",
        "psycopg",
    ]
)


def deskbell(command: str, environment: dict[str, str], home: Path) -> None:
    os.chdir(home)
    os.environ.clear()
    os.environ.update(environment)
    with (home / "log").open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    # Only waits are cut. The fake shows a post at once, and the files arrive whole.
    folder.REST_SECONDS = 0.01
    send.DOUBT_IN_FLIGHT = timedelta(seconds=1)
    send.DOUBT_ANSWERED = courier.DOUBT_ANSWERED = timedelta(seconds=0.1)
    # The model is left to load when a review needs it, which most copies never live to see.
    schedule.require_working = lambda _: None
    sys.argv = ["deskbell", command]
    cli.main()


class Tripwire(FakeSlack):
    """Runs a function while a copy is waiting for the answer to a post."""

    def __init__(self) -> None:
        super().__init__()
        self.on_post: Callable[[], object] = lambda: None

    def answer(self, method: str, token: str, arguments: dict[str, Any]) -> Any:
        answer = super().answer(method, token, arguments)
        if method == "chat.postMessage":
            self.on_post()
        return answer


class Soak:
    def __init__(self, home: Path, url: str, restart: str | None, seed: int) -> None:
        self.home, self.restart, self.chance = home, restart, random.Random(seed)
        self.slack, self.database = Tripwire(), Database(url)
        self.slack._http.handle_error = lambda *_: None  # It often answers a copy that is dead.
        self.dropped = self.stalls = 0
        self.life = 1.0  # about how many seconds a copy needs to do a turn's work
        self.seen: Counter[str] = Counter()
        self.nobody = socket.socket()  # Bound, but not listening: Slack when it is down.
        self.nobody.bind(("127.0.0.1", 0))
        self.environment = self.slack.environment | {
            "DESKBELL_DATABASE_URL": url,
            "DESKBELL_POLL_SECONDS": "1",
            "DESKBELL_HEALTH_PORT": "0",
        }
        self.faults = [*SLACK_FAULTS, "outage", "two copies", "none"]
        self.faults += ["full disk"] * url.startswith("sqlite") + ["database restart"] * bool(
            restart
        )
        with self.database.write() as db:
            if listings.every(db):
                sys.exit("The soak needs an empty database.")
            for number in range(HOTELS):
                (home / str(number)).mkdir()
                hotel = save_hotel(db, f"Inn {number}", utc_now(), channel=f"CINN{number}")
                listings.add(db, hotel, "folder", str(home / str(number)), {}, utc_now())

    def start(self, command: str, **settings: str) -> BaseProcess:
        arguments = command, self.environment | settings, self.home
        process = PROCESSES.Process(target=deskbell, args=arguments)
        process.start()
        return process

    def drop(self, count: int) -> None:
        """One review in a hundred has words. Each is known by its author."""
        numbers = range(self.dropped, self.dropped + count)
        rows = (
            {"id": f"r{n}", "stars": 1, "author": f"guest{n}.", "text": WORDS * (n % 100 == 99)}
            for n in numbers
        )
        path = self.home / str(self.chance.randrange(HOTELS)) / f"{self.dropped}.part"
        if numbers:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
            path.rename(path.with_suffix(".jsonl"))
        self.dropped += count

    def turn(self, alerts: int, fault: str) -> bool:
        """Whether a copy was killed, as `poll` may finish first.

        Faults and kills are timed by posts, so that a busy machine does not make the test easier.
        """
        chance, slack = self.chance, self.slack
        commands = chance.choices(["run", "poll"], [3, 1], k=1 + (fault == "two copies"))
        aim, delay = chance.choice(["in a post", "after a post", "any time"]), chance.random()
        self.drop(alerts)
        before = len(slack.messages)
        kill_at = min(chance.randint(3, 25), self.dropped - before)
        fault_at = chance.randint(1, max(1, kill_at - 2))
        slack.script.clear()
        for method, answers in SLACK_FAULTS.get(fault, {}).items():
            slack.script[method].extend([None] * (fault_at - 1) * ("post" in method) + answers)
        down = {"SLACK_API_URL": f"http://127.0.0.1:{self.nobody.getsockname()[1]}/api/"}
        copies: list[BaseProcess] = []

        def on_post() -> None:
            if len(slack.messages) == before + fault_at:
                self.spring(fault, copies)
            if len(slack.messages) == before + kill_at and aim == "in a post":
                copies[0].kill()

        slack.on_post, began = on_post, time.monotonic()
        copies += [self.start(each, **(down if fault == "outage" else {})) for each in commands]
        if fault == "outage" or (aim == "any time" and fault != "two copies"):
            wait([copies[0].sentinel], self.life * (1 if fault == "outage" else delay))
        else:
            self.await_posts(before + kill_at, copies)
            self.life = min(self.life * 1.5, time.monotonic() - began)
            time.sleep(delay / 50)
        for copy in copies:
            if copy is not copies[0]:  # The survivor must take over.
                self.await_posts(min(len(slack.messages) + 2, self.dropped), [copy])
            copy.kill()
            copy.join()
        with slack._lock:
            slack.on_post = lambda: None
        unmet = any(slack.script[method] for method in SLACK_FAULTS.get(fault, {}))
        if fault in ("outage", "two copies") or (fault in SLACK_FAULTS and not unmet):
            self.seen[fault] += 1
        return copies[0].exitcode == -9

    def await_posts(self, total: int, copies: list[BaseProcess]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(self.slack.messages) < total and any(copy.is_alive() for copy in copies):
            if time.monotonic() > deadline:
                self.stalls += 1
                return
            time.sleep(0.01)

    def spring(self, fault: str, copies: list[BaseProcess]) -> None:
        """The faults that strike after Slack has stored a post, and before it can be recorded."""

        def limit_files(size: int) -> None:
            with suppress(ProcessLookupError):
                if copies[0].pid and not wait([copies[0].sentinel], 0):
                    resource.prlimit(copies[0].pid, resource.RLIMIT_FSIZE, (size, -1))

        if fault == "full disk":
            limit_files(0)
            threading.Timer(0.3, limit_files, [-1]).start()
        elif fault == "database restart":
            with self.slack._lock:
                subprocess.run(str(self.restart), shell=True, check=True, capture_output=True)
        else:
            return
        self.seen[fault] += 1

    def drain(self) -> None:
        self.slack.script.clear()
        for _ in range(5):
            self.start("poll").join()
            with self.database.read() as db:
                if not outbox.due(db):
                    return

    def arrivals(self) -> Counter[int]:
        found = (re.search(r"guest(\d+)\.", shown(message)) for message in self.slack.messages)
        return Counter(int(match[1]) for match in found if match)

    def run(self, alerts: int, kills: int) -> dict[str, Any]:
        self.drain()  # A listing's first poll reads history, and never alerts.
        killed, order = 0, []
        while killed < kills:
            order = order or self.chance.sample(self.faults, len(self.faults))
            killed += self.turn(alerts * (killed + 1) // kills - self.dropped, order.pop())
        under_fire = len(self.arrivals())
        self.drain()
        arrivals = self.arrivals()
        return {
            "alerts": alerts,
            "kills": killed,
            "faults": dict(sorted(self.seen.items())),
            "history_searches": self.slack.calls.count("conversations.history"),
            "arrived_before_the_last_kill": under_fire,
            "stalled_for_a_minute": self.stalls,
            "tracebacks": (self.home / "log").read_text().count("Traceback"),
            "lost": sum(not arrivals[number] for number in range(alerts)),
            "doubled": sum(count - 1 for count in arrivals.values()),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--alerts", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", help="an empty PostgreSQL database's URL; default: SQLite")
    parser.add_argument("--restart", help="a shell command that restarts that database's server")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        url = options.database or f"sqlite:///{home}/deskbell.db"
        soak = Soak(Path(home), url, options.restart, options.seed)
        result = soak.run(options.alerts, options.kills)
        print(json.dumps(result, indent=2))
        for entry in re.findall(r".*Traceback.*(?:\n .*)*\n.*", (Path(home) / "log").read_text()):
            print(entry, file=sys.stderr)
    sys.exit(bool(result["lost"] or result["doubled"]))


if __name__ == "__main__":
    main()
