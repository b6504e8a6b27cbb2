import json
import time

import pytest

from deskbell.store import hotels, notes, reviews, spending, votes
from deskbell_analysis.noteworthy.taste import Taste
from tests.fakes.slack_rules import shown
from tests.fakes.world import COLD_SHOWER, review

POLISH = "Pokój był bardzo brudny, a obsługa w recepcji nie chciała nam w niczym pomóc."


@pytest.fixture
def status(cli):
    return lambda: json.loads(cli("status", "--json").out)


def test_s11_status_names_the_channel_that_needs_an_invitation_until_it_has_one(world, cli, status):
    world.add_hotel("Ash", "CASH")
    world.poll()
    world.slack.uninvited.add("CELM")
    world.poll(review("a", 1, COLD_SHOWER), review("b", 1, COLD_SHOWER, hotel="Ash"))

    outbox = status()["outbox"]
    assert (outbox["pending"], outbox["oldest"]) == (1, "2026-12-22T12:00:00Z")
    assert [(held["hotel"], held["channel"]) for held in outbox["held_up"]] == [("Elm", "CELM")]
    assert "not in channel CELM; type `/invite @deskbell`" in cli("status").out

    world.slack.uninvited.clear()
    world.poll()
    assert status()["outbox"] == {"pending": 0, "oldest": None, "held_up": []}


def test_the_share_that_cannot_be_read_follows_edits(world, cli, status):
    world.poll(review("pl", 4, POLISH), review("a"), review("b", 4), review("bare", 3, ""))
    [elm] = status()["hotels"]
    assert (elm["unreadable_share"], elm["unreadable_languages"]) == (0.25, {"pl": 1})
    assert "cannot read: 1, or 25.0% (chiefly Polish)" in cli("status").out

    world.poll(review("pl", 4, COLD_SHOWER))
    assert status()["hotels"][0]["unreadable_share"] == 0


def test_reviews_waiting_or_set_aside_votes_and_spend(world, clock, status):
    world.poll(review("a"), review("b", 4), review("c", 3))
    with world.desk.database.write() as db:
        reviews.save_readings(db, world.desk.model_version, [(1, None, False, "ValueError")])
        reviews.save_readings(db, "an older one", [(2, None, False, None)])
        votes.cast(db, reviews.get(db, 3), "UANA", True, clock())
    found = status()
    assert found["reviews"] == {"stored": 3, "waiting": 1, "set_aside": {"1": "ValueError"}}
    assert found["model"]["version"] == world.desk.model_version
    assert "en" in found["model"]["languages"]
    assert (found["hotels"][0]["votes"], found["hotels"][0]["alerts_follow_votes"]) == (1, False)

    with world.desk.database.write() as db:
        votes.save_taste(db, hotels.named(db, "Elm"), Taste({"bias": 1.0}, 1), 1)
        spending.save(db, "apify", spending.Ledger(time.strftime("%Y-%m", time.gmtime()), 1.25))
    found = status()
    assert found["hotels"][0]["alerts_follow_votes"]
    assert [(each["spent"], each["cap"]) for each in found["spend"]] == [(1.25, 5)]


def test_a_failing_listing_is_shown_here_and_in_slack(world, status):
    (world.folder / "Elm").rmdir()
    world.poll()

    [listing] = status()["hotels"][0]["listings"]
    assert not listing["healthy"]
    assert "cannot be polled" in listing["health"]
    with world.service():
        assert "⚠️ Listing 1 of Elm (folder) cannot be" in shown(world.slack.command("status")())
        assert "Only members" in shown(world.slack.command("status", user="UOUTSIDER")())


@pytest.mark.parametrize(
    ("age", "connected", "expected"),
    [(5, True, (True, True)), (5, False, (True, False)), (600, True, (False, False))],
)
def test_the_service_counts_as_running_while_it_is_heard_from(
    empty_world, status, age, connected, expected
):
    assert not status()["service"]["running"]
    with empty_world.desk.database.write() as db:
        notes.put(db, "service", {"seen_at": time.time() - age, "connected": connected})
    service = status()["service"]
    assert (service["running"], service["connected"]) == expected
