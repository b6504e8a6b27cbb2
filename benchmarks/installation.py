"""A deskbell that is thrown away afterwards, and what its processes use. Linux only."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from deskbell.config import load_settings
from deskbell.desk import Desk
from tests.fakes.slack import FakeSlack

POSTGRES = Path(__file__).parents[1] / ".ci" / "postgres"


@contextmanager
def empty_database(postgres: bool) -> Iterator[str]:
    if not postgres:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/deskbell.db"
        return
    url = subprocess.check_output([POSTGRES], text=True).strip()
    try:
        yield url
    finally:
        subprocess.run([POSTGRES, "remove", url], check=True)


@contextmanager
def installation(postgres: bool = False) -> Iterator[tuple[Desk, FakeSlack]]:
    """In a folder of its own, with none of the developer's settings."""
    ThreadingHTTPServer.request_queue_size = 128  # Else the fake itself makes a burst wait.
    with (
        TemporaryDirectory() as home,
        chdir(home),
        empty_database(postgres) as url,
        closing(FakeSlack()) as slack,
    ):
        for name in [name for name in os.environ if name.startswith(("DESKBELL_", "SLACK_"))]:
            del os.environ[name]
        ours = {"DATABASE_URL": url, "HEALTH_PORT": "0", "POLL_SECONDS": "1"}
        ours["RETENTION_DAYS"] = "36500"  # Nothing is that old, but the purge must look.
        os.environ |= slack.environment | {f"DESKBELL_{name}": v for name, v in ours.items()}
        desk = Desk(load_settings())
        with closing(desk.database):
            yield desk, slack


def megabytes(pid: int | str, field: str) -> float:
    """VmRSS is what a process holds now, and VmHWM the most that it ever has."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6
