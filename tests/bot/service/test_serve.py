"""`deskbell run`: how it starts, connects, shares a database and stops."""

import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
import zlib
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import pairwise
from urllib.parse import urlencode

import httpx
import pytest
from apscheduler.schedulers import base as scheduler_base
from slack_sdk.signature import SignatureVerifier

from deskbell.service import schedule, serve
from deskbell.slack import socket_mode
from deskbell.store import notes, votes
from tests.fakes.slack import BOT_TOKEN, MANAGER, TEAM, eventually
from tests.fakes.slack_rules import shown
from tests.fakes.world import review

SECRET = "invented-signing-secret"


@pytest.fixture(autouse=True)
def brisk(monkeypatch, caplog):
    monkeypatch.setenv("DESKBELL_HEALTH_PORT", "0")
    monkeypatch.setenv("DESKBELL_HTTP_PORT", "0")
    monkeypatch.setattr(serve, "WORKING_TICK_SECONDS", 0.02)
    monkeypatch.setattr(serve, "STANDBY_TICK_SECONDS", 0.05)
    monkeypatch.setattr(socket_mode, "FIRST_WAIT_SECONDS", 0.05)
    caplog.set_level(logging.INFO, "deskbell")


@contextmanager
def copy_of(world):
    desk = world.new_desk()
    thread = threading.Thread(target=serve.serve, args=(desk,), daemon=True)
    thread.start()
    try:
        yield desk
    finally:
        desk.stopping.set()
        thread.join(30)
        assert not thread.is_alive()


def served(caplog, purpose, which=0):
    ports = eventually(lambda: re.findall(rf"Serving {purpose} on port (\d+)", caplog.text)[which:])
    return httpx.Client(base_url=f"http://127.0.0.1:{ports[0]}")


def note(world):
    with world.desk.database.read() as db:
        return notes.get(db, "service") or {}


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("SLACK_APP_TOKEN", "", "SLACK_APP_TOKEN is not set; run `deskbell init`"),
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN is not set; run `deskbell init`"),
        ("SLACK_APP_TOKEN", "xapp-wrong", "Slack rejects SLACK_APP_TOKEN"),
        ("SLACK_BOT_TOKEN", "xoxb-wrong", "Slack rejects SLACK_BOT_TOKEN"),
        ("SLACK_BOT_TOKEN", "xoxb-cut…", "SLACK_BOT_TOKEN must be one word"),
    ],
)
def test_a_bad_set_up_is_one_sentence_and_leaves_no_database(
    slack, cli, monkeypatch, tmp_path, variable, value, said
):
    monkeypatch.setenv(variable, value)

    [sentence] = cli("run", fails=True).err.splitlines()

    assert sentence.startswith(said)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("at_auth", "at_socket"), [(503, 503), (None, "team_added_to_org")])
def test_polling_goes_on_while_slack_is_down_from_the_start(world, at_auth, at_socket):
    world.slack.script["auth.test"].extend([at_auth] * 100)
    world.slack.script["apps.connections.open"].extend([at_socket] * 100)

    with copy_of(world):
        world.drop(review("r1", 5, None))
        eventually(world.stored)
        assert note(world)["connected"] is False

        world.slack.script.clear()
        assert "/deskbell tips" in shown(world.slack.command("help")())


@pytest.mark.parametrize("days", [-1, 365])
def test_jobs_go_on_when_the_clock_is_put_right(world, monkeypatch, days):
    """A year forward is also what a copy meets after a year on standby."""

    class Moved(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days)

    with copy_of(world):
        world.drop(review("r1", 1, None))
        eventually(lambda: world.slack.cards)
        for module in scheduler_base, schedule:
            monkeypatch.setattr(module, "datetime", Moved)
        time.sleep(0.3)  # A poll that was under way would find the next review anyhow.
        world.drop(review("r2", 2, None))
        eventually(lambda: len(world.slack.cards) == 2)


def test_an_oauth_client_in_the_environment_changes_nothing(world, monkeypatch, caplog):
    caplog.set_level("ERROR", "apscheduler")  # as `run` does: a slow job may skip a turn
    caplog.handler.setLevel("WARNING")
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "invented")

    with copy_of(world):
        assert "/deskbell tips" in shown(world.slack.command("help")())

    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert os.environ["SLACK_BOT_TOKEN"] == BOT_TOKEN


def test_s13_a_second_copy_says_so_stands_by_and_takes_over(world, caplog):
    with copy_of(world) as first:
        eventually(lambda: world.slack.sockets)
        with copy_of(world):
            eventually(lambda: "Another copy of deskbell is at work" in caplog.text)
            health = served(caplog, "health checks", 1).get("/health")
            assert (health.status_code, health.json()["role"]) == (200, "standing by")
            world.drop(review("r1", 1, None))
            eventually(lambda: world.slack.cards)
            assert len(world.slack.sockets) == 1

            first.stopping.set()
            eventually(lambda: "has taken over" in caplog.text)
            world.drop(review("r2", 2, None))
            eventually(lambda: "2/5" in world.slack.cards[-1]["text"])

    assert len(world.slack.cards) == 2
    assert note(world) == {}
    eventually(lambda: not world.slack.sockets)


def test_a_copy_whose_lock_the_database_took_away_stands_by_and_takes_over_again(
    empty_world, new_database, monkeypatch, caplog
):
    world = empty_world
    monkeypatch.setenv("DESKBELL_DATABASE_URL", new_database("postgresql"))
    world.restart()
    database = world.desk.database
    rival = database.lock("service")
    sessions = """FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory'
        AND application_name = current_setting('application_name')"""

    def ask(question):
        with database.read() as db:
            return db.exec_driver_sql(question).all()

    with copy_of(world):
        eventually(lambda: world.slack.sockets)
        threading.Thread(target=rival.acquire, kwargs={"wait": True}, daemon=True).start()
        number = zlib.crc32(b"deskbell:service")
        eventually(lambda: ask(f"SELECT 1 {sessions} AND objid = {number} AND NOT granted"))
        ask(f"SELECT pg_terminate_backend(pid) {sessions} AND objid = {number} AND granted")
        eventually(lambda: "this one stands by" in caplog.text and not world.slack.sockets)

        rival.release()
        assert "/deskbell tips" in shown(world.slack.command("help")())
        assert "has taken over" in caplog.text


def test_s15_a_dropped_socket_comes_back_with_backoff_and_counts_one_vote(
    world, caplog, monkeypatch
):
    slack, waits, back = world.slack, [], threading.Event()

    class Waited(threading.Event):
        def wait(self, timeout=None):
            if timeout:
                waits.append(timeout)
                if len(waits) == 4:
                    back.wait(30)
                return self.is_set()
            return super().wait(timeout)

    monkeypatch.setattr(socket_mode, "Event", Waited)
    with copy_of(world):
        eventually(lambda: note(world).get("connected"))
        slack.script["apps.connections.open"].extend([500, "drop", "internal_error"])
        slack.cut_sockets()

        eventually(lambda: len(waits) == 4 and note(world)["connected"] is False)
        health = served(caplog, "health checks").get("/health")
        assert (health.status_code, health.json()["faults"]) == (503, ["slack"])
        world.drop(review("r1", 1, None))
        [card] = eventually(lambda: slack.cards)

        back.set()
        eventually(lambda: note(world)["connected"])
        slack.click(card, "vote_down")
        slack.click(card, "vote_down")
        eventually(lambda: "👎 1" in shown(card))
        assert len(slack.sockets) == 1

    assert all(later > 1.5 * earlier for earlier, later in pairwise(waits[:4]))
    with world.desk.database.read() as db:
        assert len(votes.on_review(db, 1)) == 1


def test_a_socket_that_slack_retires_is_replaced_before_it_is_closed(world):
    with copy_of(world):
        [old] = eventually(lambda: list(world.slack.sockets))
        world.slack.script["apps.connections.open"].extend([503] * 100)
        world.slack.ask_for_new_socket()
        assert "/deskbell tips" in shown(world.slack.command("help")())

        world.slack.script.clear()
        eventually(lambda: old not in world.slack.sockets)
        assert "/deskbell tips" in shown(world.slack.command("help")())
        assert len(world.slack.sockets) == 1


def test_http_mode_answers_only_requests_that_slack_signed(world, monkeypatch, caplog):
    monkeypatch.delenv("SLACK_APP_TOKEN")
    monkeypatch.setenv("SLACK_SIGNING_SECRET", SECRET)
    replies = world.slack._replies["/respond/http"]
    asked = {"command": "/deskbell", "text": "help", "user_id": MANAGER, "team_id": TEAM}
    command = urlencode(asked | {"response_url": f"{world.slack.url}/respond/http"})

    with copy_of(world):
        client = served(caplog, "Slack's requests")

        def post(body, secret=SECRET, age=0, kind="x-www-form-urlencoded"):
            at = str(int(time.time()) - age)
            signature = SignatureVerifier(secret).generate_signature(timestamp=at, body=body)
            headers = {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": signature}
            headers["Content-Type"] = f"application/{kind}"
            return client.post("/slack/events", content=body, headers=headers)

        assert post(command, secret="another").status_code == 401
        assert post(command, age=600).status_code == 401
        assert client.post("/slack/events", content=b"{\xff").status_code == 401
        assert client.get("/metrics").status_code == 401
        assert replies.empty()

        answer = post(command)
        assert (answer.status_code, answer.headers["Server"]) == (200, "deskbell")
        assert "/deskbell tips" in shown(replies.get(timeout=30))
        challenge = json.dumps({"type": "url_verification", "challenge": "c1"})
        assert post(challenge, kind="json").json() == {"challenge": "c1"}
        eventually(lambda: note(world).get("connected"))

    assert "apps.connections.open" not in world.slack.calls
    assert "Traceback" not in caplog.text


def test_a_busy_health_port_stops_nothing_and_is_taken_once_free(world, monkeypatch, caplog):
    occupant = socket.create_server(("127.0.0.1", 0))
    monkeypatch.setenv("DESKBELL_HEALTH_PORT", str(occupant.getsockname()[1]))

    with occupant, copy_of(world):
        world.drop(review("r1", 1, None))
        eventually(lambda: world.slack.cards)
        assert caplog.text.count("Cannot serve health checks") == 1

        occupant.close()
        client = served(caplog, "health checks")
        eventually(lambda: client.get("/health").json() == {"role": "working", "faults": []})
        world.slack.uninvited.add("CELM")
        world.drop(review("r2", 1, None))
        eventually(lambda: "deskbell_outbox_held_up 1.0" in client.get("/metrics").text)
        metrics = client.get("/metrics").text

    assert "deskbell_outbox_messages 1.0" in metrics
    assert "deskbell_messages_posted_total 1.0" in metrics
    assert "Elm" not in metrics


@pytest.mark.parametrize("stuck", [False, True])
def test_sigterm_stops_the_real_process_even_if_a_job_is_stuck(world, stuck):
    start = "from deskbell import cli; from deskbell.service import stopping; "
    start += "stopping.GRACE_SECONDS = 0.1; " * stuck + "cli.main()"
    lock = world.desk.database.lock("poll")
    if stuck:
        lock.acquire(wait=True)
    with subprocess.Popen([sys.executable, "-c", start, "run"], stderr=subprocess.PIPE) as process:
        try:
            eventually(lambda: note(world).get("connected"), 60)
            process.send_signal(signal.SIGTERM)
            lines = [json.loads(line) for line in process.communicate(timeout=30)[1].splitlines()]
        finally:
            process.kill()
            lock.release()

    assert process.returncode == 0
    assert ("would not finish" if stuck else "has stopped") in lines[-1]["message"]
    eventually(lambda: not world.slack.sockets)
