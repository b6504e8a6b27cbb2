"""A review that kills the process is found and set aside, and no other is blamed."""

import signal
import subprocess
import sys

import pytest

from deskbell.insights.repeats import Repeats
from deskbell.jobs.analyse.crashes import SUSPICIOUS
from deskbell.store import reviews
from deskbell_analysis.errors import AnalysisError
from tests.fakes.readers import AlwaysDeadly, Deadly, Killed
from tests.fakes.world import BED_BUGS, review


def die_until_suspicious(world):
    for _ in range(SUSPICIOUS):
        with pytest.raises(Killed):
            world.poll()


def set_aside(world):
    with world.desk.database.read() as db:
        return reviews.set_aside(db)


def test_a_review_that_kills_the_process_is_set_aside_and_reported(world):
    world.desk.reader = Deadly()
    world.drop(review("a", 1, "Awful."), review("b", 2, "poison"), review("c", 1, "Dreadful."))
    die_until_suspicious(world)

    posted = world.poll()

    assert set_aside(world) == {2: "Crash"}
    assert len(world.slack.cards) == 3
    assert sum("could not analyse review #2" in message["text"] for message in posted) == 1
    assert len(world.poll(review("d", 1, "Grim."))) == 1


def test_no_review_is_blamed_when_any_would_kill_the_process(world):
    world.desk.reader = AlwaysDeadly()
    world.drop(review("a", 1, "Awful."))
    die_until_suspicious(world)

    with pytest.raises(AnalysisError, match="dies on any review"):
        world.poll()

    assert set_aside(world) == {}


def test_the_child_does_not_outlive_a_parent_that_is_killed(pytestconfig):
    script = f"""import sys; sys.path.append({str(pytestconfig.rootpath)!r})
from deskbell.cli.options import open_desk
from deskbell.jobs.analyse.crashes import HARMLESS, read_apart
from tests.fakes.readers import Orphaned
desk = open_desk(); desk.reader = Orphaned(); read_apart(desk, [HARMLESS])"""

    # The child holds the same pipes, so they end only when it does.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)

    assert ended.returncode == -signal.SIGKILL


def test_a_broken_installation_sets_nothing_aside(world, reader):
    world.desk.reader = object()
    with pytest.raises(AnalysisError, match="fails on any review"):
        world.poll(review("a", 4, BED_BUGS))

    world.desk.reader = reader
    [card] = world.poll()

    assert "Pests" in card["text"]


def test_a_review_that_breaks_the_judging_is_set_aside_too(world, monkeypatch):
    def choke(_self, stored, _verdict):
        if stored.reading and stored.review.id == "b":
            raise ZeroDivisionError

    monkeypatch.setattr(Repeats, "sentence", choke)

    world.poll(review("a", 1, None), review("b", 2, None))

    assert set_aside(world) == {2: "ZeroDivisionError"}
    assert len(world.slack.cards) == 2
