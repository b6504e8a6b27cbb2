import json
import logging
import sys
from datetime import timedelta
from pathlib import Path

import pytest
import typer

from deskbell.files import open_reviews
from deskbell.sources import google_access
from deskbell.store import hotels, reviews
from tests.fakes.google import ACCESS_TOKEN, CLIENT, LOCATION
from tests.fakes.listings import follow, health, poll_after, post_history
from tests.fakes.slack_rules import shown
from tests.fakes.world import COLD_SHOWER, review

TAKEOUT = Path(__file__).parents[1] / "files" / "exports" / "google-takeout-reviews.json"
FRENCH = "La douche était froide et personne n'est venu."


@pytest.fixture
def connect(cli, google, capfd, monkeypatch):
    """Runs `deskbell google connect` as a manager who follows the link and then types `answers`."""

    def run(*arguments, answers=(), paste=google.allow, fails=False):
        typed = iter(answers)

        def prompt(question):
            sys.stdout.flush()
            links = [w for w in capfd.readouterr().out.split() if w.startswith(f"{google.url}/")]
            return paste(links[0]) if "Paste" in question else next(typed)

        monkeypatch.setattr(typer, "prompt", prompt)
        return cli("google", "connect", *arguments, fails=fails)

    return run


def test_consent_finds_the_location_and_adds_it(world, google, connect):
    google.locations = {"locations/9": "Elm Spa", "locations/2": "Hotel Elm"}
    post_history(google, 60)

    said = connect("elm", answers=["7", "2"]).out
    world.restart()
    [summary] = world.poll()

    assert f"google {LOCATION} (Hotel Elm)" in said
    assert google.refresh_token not in said
    assert "60 past reviews" in summary["text"]


@pytest.mark.parametrize(
    ("pasted", "refusal"),
    [
        ("http://127.0.0.1:8765/?error=access_denied", "not allowed"),
        ("http://127.0.0.1:8765/?code=4/code&state=stale", "copy the whole address"),
        ("4/code", "copy the whole address"),
    ],
)
def test_a_wrong_paste_is_refused_before_google_is_asked(google, connect, pasted, refusal):
    assert refusal in connect(paste=lambda _: pasted, fails=True).err
    assert google.requests == []


def test_s7_a_capped_source_is_marked_partial(world, google, cli):
    google.most = 5
    post_history(google, 5)
    listing = follow(world, "google", LOCATION)
    world.poll()
    world.clock.advance(hours=1)
    for number in range(7):
        google.post(f"new{number}")
    year_ago, later = (world.clock() + timedelta(days=days) for days in (-365, 0.01))
    google.post("year-old", 1, COLD_SHOWER, at=year_ago, edited=later)

    assert poll_after(world, hours=1) == []

    assert len(world.stored()) == 10
    assert "partial" in health(world, listing).sentence
    assert "partial" in cli("status", "--json").out
    assert "Coverage of Elm is partial" in cli("tips", "Elm").out
    with world.service():
        assert "Coverage of Elm is partial" in shown(world.slack.command("tips")())


@pytest.mark.parametrize(
    "layout",
    [
        "(Translated by Google) {english}\n\n(Original)\n{french}",
        "(Original)\n{french}\n\n(Translated by Google)\n{english}",
        "{french}\n\n(Translated by Google)\n{english}",
    ],
)
def test_s8_translation_markers(world, google, layout):
    follow(world, "google", LOCATION)
    world.poll()
    posted = google.post("r1", 1, layout.format(french=FRENCH, english="The shower was cold."))

    [card] = poll_after(world, minutes=15)
    [stored] = world.stored()
    assert (stored.review.text, stored.review.translation) == (FRENCH, "The shower was cold.")
    assert "Original" not in str(card)
    assert "Translated by" not in str(card)
    assert [mention.topic for mention in stored.reading.mentions].count("shower") == 1

    posted.text = layout.format(french=FRENCH, english="The shower ran cold.")
    assert poll_after(world, minutes=15) == []
    assert world.stored() == [stored]


def test_s10_expired_authorisation(world, google, connect, caplog):
    caplog.set_level(logging.DEBUG)
    post_history(google, 3)
    follow(world, "google", LOCATION)
    world.poll()
    expired, google.refresh_token = google.refresh_token, "1//revoked"
    google.post("missed", 1, COLD_SHOWER)

    [notice] = [message for _ in range(12) for message in poll_after(world, hours=2)]
    assert "(google)" in notice["text"]
    assert "deskbell google connect" in notice["text"]
    assert len(world.poll(review("by file", 1, "Dirty room."))) == 1

    connect()
    recovery, card = world.poll()
    assert "working again" in recovery["text"]
    assert COLD_SHOWER in shown(card)
    assert poll_after(world, hours=1) == []
    for secret in expired, google.refresh_token, ACCESS_TOKEN, CLIENT["client_secret"]:
        assert secret not in caplog.text + str(world.slack.messages)


def test_a_card_links_to_the_reply_page_and_shows_only_a_published_reply(world, google):
    follow(world, "google", LOCATION)
    world.poll()
    posted = google.post("r1", 1, COLD_SHOWER, reply="We have a new boiler.")

    for posted.reply_state in "PENDING", "REJECTED", "APPROVED":
        poll_after(world, minutes=15)
        [card] = world.slack.cards
        assert (posted.reply in shown(card)) == (posted.reply_state == "APPROVED")
        assert "https://business.example.com/reply/r1" in str(card)


def test_a_passing_fault_in_renewing_access_is_not_blamed_on_the_client(world, google):
    listing = follow(world, "google", LOCATION)
    google.script.append((400, {"error": "internal_failure"}))

    assert world.poll() == []
    assert health(world, listing).sentence.endswith("works.")


def test_a_list_of_accounts_that_never_ends_is_left(world, google, connect, monkeypatch):
    monkeypatch.setattr(google_access, "MOST_PAGES", 3)
    accounts = [None, {"name": ["accounts/7"]}, {"name": "accounts/1"}]
    google.script.append(None)
    google.script.extend((200, {"accounts": accounts, "nextPageToken": str(n)}) for n in range(3))

    assert f"google {LOCATION} (Hotel Elm)" in connect("Elm").out


def test_a_project_that_google_has_not_approved_is_told_so(world, google):
    follow(world, "google", LOCATION)
    quota = {"error": {"code": 429, "details": [{"metadata": {"quota_limit_value": "0"}}]}}
    google.script.extend([None, (429, quota)])

    [notice] = world.poll()

    assert "apply for access" in notice["text"]


@pytest.mark.parametrize(("keep", "kept"), [("false", 0), ("true", 1)])
def test_by_default_reviews_stay_out_of_tips_and_go_after_30_days(
    world, google, monkeypatch, keep, kept
):
    monkeypatch.setenv("DESKBELL_GOOGLE_KEEP_REVIEWS", keep)
    follow(world, "google", LOCATION)
    world.poll()
    posted = google.post("r1", 1, COLD_SHOWER)
    [card] = poll_after(world, minutes=15)
    with world.desk.database.read() as db:
        assert len(reviews.for_tips(db, hotels.named(db, "Elm").id)) == kept

    posted.reply = "We have a new boiler."
    poll_after(world, days=10)
    assert posted.reply in shown(card)

    poll_after(world, days=21)
    poll_after(world, days=1)
    assert len(world.stored()) == kept
    assert len(world.slack.cards) == 1


def test_a_review_from_takeout_and_from_the_api_is_stored_once(world, google, cli):
    cli("import", TAKEOUT, "--hotel", "Elm")
    google.items = json.loads(TAKEOUT.read_text("utf-8"))["reviews"]
    follow(world, "google", LOCATION)

    world.poll()

    assert [(s.review.id, s.review.words, s.review.source) for s in world.stored()] == [
        (row.id, row.words, "Google") for row in open_reviews(TAKEOUT)
    ]
