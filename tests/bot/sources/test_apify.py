import json
from datetime import timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from deskbell.files import open_reviews
from deskbell.store.intake import Intake
from tests.fakes.apify import TOKEN, error
from tests.fakes.listings import (
    BOOKING,
    GOOGLE_MAPS,
    TRIPADVISOR,
    follow,
    health,
    poll_after,
    post_history,
    spent,
)
from tests.fakes.slack_rules import shown
from tests.fakes.world import COLD_SHOWER

EXPORTS = Path(__file__).parents[1] / "files" / "exports"


@pytest.mark.parametrize(
    ("url", "rating"),
    [
        (GOOGLE_MAPS, "1/5 on Google"),
        (TRIPADVISOR, "1/5 on Tripadvisor"),
        (BOOKING, "2/10 on Booking.com"),
    ],
)
def test_history_is_quiet_and_then_only_recent_reviews_are_paid_for(world, apify, url, rating):
    post_history(apify, 120)
    apify.post("old complaint", 1, COLD_SHOWER, at=world.clock() - timedelta(days=1))
    follow(world, "apify", url)

    [summary] = world.poll()
    apify.post("new", 1, COLD_SHOWER)
    [card] = poll_after(world, days=1)

    assert "100 past reviews" in summary["text"]
    assert rating in shown(card)
    assert [len(run["items"]) for run in apify.runs] == [100, 5]
    assert spent(world, "apify") == pytest.approx(sum(run["cost"] for run in apify.runs))


@pytest.mark.parametrize(
    ("name", "url"),
    [("google-maps", GOOGLE_MAPS), ("tripadvisor", TRIPADVISOR), ("booking", BOOKING)],
)
def test_a_review_reads_the_same_by_file_and_by_connector(world, apify, name, url):
    path = EXPORTS / f"apify-{name}.json"
    apify.items = [*json.loads(path.read_text("utf-8")), {"error": "a row with no id"}]
    follow(world, "apify", url)
    world.poll()

    from_file = [replace(review, hotel=None) for review in open_reviews(path)]
    intake = Intake("file", world.clock(), "Elm")
    with world.desk.database.write() as db:
        intake.store(db, from_file)

    assert +intake.counts == {"unchanged": len(from_file)}
    assert [s.review.words for s in world.stored()] == [review.words for review in from_file]


@pytest.mark.parametrize("faults", [["lose"], [None, 500, 500, 500], [None] * 3 + [502] * 3])
def test_a_run_is_resumed_after_a_restart_and_paid_for_once(world, apify, faults):
    post_history(apify, 5)
    apify.post("past complaint", 1, COLD_SHOWER)
    follow(world, "apify", BOOKING)
    apify.script.extend(faults)
    assert world.poll() == []

    apify.post("while down", 1, f"{COLD_SHOWER} Again.")
    world.clock.advance(days=6)
    world.restart()
    [summary] = world.poll()

    assert "6 past reviews" in summary["text"]
    assert len(apify.runs) == 1
    assert spent(world, "apify") == pytest.approx(0.012)
    [card] = world.poll()  # The run was six days old, so the next is due at once.
    assert "Again." in shown(card)


def test_an_order_that_never_arrived_does_not_adopt_another_hotels_run(world, apify):
    post_history(apify, 2)
    follow(world, "apify", BOOKING.replace("elm", "ash"), "Ash")
    world.poll()
    follow(world, "apify", BOOKING)
    apify.script.append(503)

    world.poll()
    world.poll()

    assert [run["input"]["startUrls"][0]["url"][-8:] for run in apify.runs] == [
        "ash.html",
        "elm.html",
    ]
    assert spent(world, "apify") == pytest.approx(0.008)


def test_an_expired_run_is_replaced(world, apify):
    post_history(apify, 2)
    follow(world, "apify", BOOKING)
    apify.script.extend([None, 500, 500, 500])
    world.poll()
    apify.runs[0]["expired"] = True

    world.poll()
    poll_after(world, minutes=5)

    assert len(world.stored()) == 2


def test_a_proxys_error_page_does_not_make_a_run_be_paid_for_again(world, apify):
    post_history(apify, 2)
    follow(world, "apify", BOOKING)
    apify.script.extend([None, 404, 404, 404])

    world.poll()
    world.poll()

    assert (len(apify.runs), len(world.stored())) == (1, 2)


def test_a_dataset_that_never_ends_is_left(world, apify):
    listing = follow(world, "apify", BOOKING)
    pages = ([{"id": f"{page}-{n}"} for n in range(100)] for page in range(20))
    apify.script.extend([None] * 3 + [(200, page) for page in pages])

    world.poll()

    assert len(apify.script) == 9
    assert health(world, listing).sentence.endswith("works.")


def test_failed_runs_back_off_and_are_told_of_when_they_last(world, apify):
    apify.ending = "FAILED"
    follow(world, "apify", BOOKING)

    assert world.poll() + world.poll() + world.poll() == []
    assert len(apify.runs) == 2
    [notice] = poll_after(world, minutes=5)
    assert "run2 ended as FAILED" in notice["text"]


def test_a_refusal_costs_nothing_and_cannot_echo_the_token(world, apify):
    follow(world, "apify", BOOKING)
    apify.script.append(error(402, "not-enough-usage", f"{TOKEN} has no credit left."))

    [notice] = world.poll()

    assert "[hidden] has no credit left" in notice["text"]
    assert spent(world, "apify") == 0


def test_rivals_stop_before_our_own_hotel_does(world, apify, monkeypatch):
    monkeypatch.setenv("DESKBELL_APIFY_MONTHLY_USD", "0.6")
    ours, rival = follow(world, "apify", BOOKING), follow(world, "apify", BOOKING, "Ash")

    [notice] = world.poll()

    assert "rivals' share" in notice["text"]
    assert (health(world, ours).healthy, health(world, rival).healthy) == (True, False)
    assert len(apify.runs) == 1


def test_a_late_reply_reaches_the_card(world, apify):
    post_history(apify, 1)
    follow(world, "apify", TRIPADVISOR)
    world.poll()
    complaint = apify.post("new", 1, COLD_SHOWER)
    [card] = poll_after(world, days=1)
    apify.post("later", at=world.clock() + timedelta(days=7))
    poll_after(world, days=7)

    complaint.reply = "We have a new boiler."

    assert poll_after(world, days=7) == []
    assert complaint.reply in shown(card)


def test_looking_back_for_replies_does_not_alert_on_what_history_left_out(
    world, apify, monkeypatch
):
    monkeypatch.setenv("DESKBELL_HISTORY_REVIEWS", "3")
    post_history(apify, 3)
    apify.post("left out", 1, COLD_SHOWER, at=world.clock() - timedelta(days=5))
    follow(world, "apify", BOOKING)
    world.poll()

    assert poll_after(world, days=7) == []
    assert len(world.stored()) == 4


def test_an_empty_run_is_a_fault_only_if_a_known_review_belongs_in_it(world, apify):
    post_history(apify, 1, hours_apart=2000)
    listing = follow(world, "apify", BOOKING)
    assert len([message for _ in range(5) for message in poll_after(world, days=1)]) == 1
    apify.post("recent")
    poll_after(world, days=1)

    apify.reviews.clear()
    [notice] = [message for _ in range(4) for message in poll_after(world, days=1)]

    assert "come back empty" in notice["text"]
    assert not health(world, listing).healthy
