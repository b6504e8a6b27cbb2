"""Against a real Dask scheduler and workers, all on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from deskbell.demo.script import SAMPLES
from deskbell.jobs.analyse import read
from deskbell.store import reviews
from tests.fakes.slack import eventually

pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
ROWS = 120


@pytest.fixture
def dask(tmp_path):
    """Starts `dask` with these arguments."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            command += ["--scheduler-file", "scheduler.json"]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def readings(world):
    with world.desk.database.read() as db:
        return [(stored.review, stored.reading) for stored in reviews.stream(db, None)]


def test_a_cluster_reads_as_one_machine_does_whatever_dies(
    empty_world, dask, cli, new_database, monkeypatch
):
    from distributed import Client

    from deskbell.jobs.analyse import cluster

    world = empty_world
    scheduler = dask("scheduler", "--port", "0")
    workers = [dask("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    lines = (SAMPLES / "history.jsonl").read_bytes().splitlines(keepends=True)
    Path("past.jsonl").write_bytes(b"".join(lines[:ROWS]))
    cli("import", "past.jsonl")
    local = readings(world)
    monkeypatch.setenv("DESKBELL_DATABASE_URL", new_database("sqlite"))
    world.restart()
    eventually(Path("scheduler.json").exists, 60)
    with Client(scheduler_file="scheduler.json", set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        address = client.scheduler.address

    refusal = pytest.raises(cluster.ClusterError, match="this machine has other")
    with refusal, cluster.cluster_at(address, "other"):
        pass

    # One worker dies after the first batch, and the other after the seventh.
    save, saved, deaths = read.save_outcomes, [], {1: workers[0], 7: workers[1]}

    def save_and_kill(desk, batch, outcomes):
        saved.append(save(desk, batch, outcomes))
        if len(saved) in deaths:
            deaths[len(saved)].kill()
        return saved[-1]

    monkeypatch.setattr(read, "save_outcomes", save_and_kill)
    monkeypatch.setattr(read, "HISTORY_BATCH", 10)
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.5)
    failed = cli("import", "past.jsonl", "--scheduler", address, fails=True)
    assert "no workers" in failed.err
    left = ROWS - sum(saved)
    assert 0 < left <= 50

    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 60)
    dask("worker", "--no-nanny", "--nthreads", "1")
    assert f": {left}." in cli("reanalyse", "--scheduler", address).out
    assert readings(world) == local

    deaths[len(saved) + 1] = scheduler
    failed = cli("import", SAMPLES / "history.jsonl", "--scheduler", address, fails=True)
    assert "scheduler has gone" in failed.err
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    assert "No Dask scheduler answers" in cli("reanalyse", "--scheduler", address, fails=True).err
