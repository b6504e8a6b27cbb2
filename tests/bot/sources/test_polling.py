"""What the polling core does for every source."""

import re
import sys
import threading
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from deskbell.jobs.collect.poll import poll_listings
from deskbell.jobs.collect.visit import backoff
from deskbell.store import hotels, listings
from tests.fakes.listings import BOOKING, GOOGLE_MAPS, follow, health, poll_after, post_history
from tests.fakes.slack import eventually
from tests.fakes.slack_rules import shown
from tests.fakes.world import COLD_SHOWER, review

MANUAL = Path(__file__).parents[3] / "docs" / "sources.md"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package whose `GuestbookSource` is the source of kind `guestbook`."""

    def run(code):
        site = tmp_path / "site"
        about = site / "guestbook-1.dist-info"
        about.mkdir(parents=True)
        (about / "METADATA").write_text("Name: guestbook\nVersion: 1\n")
        (about / "entry_points.txt").write_text(
            "[deskbell.sources]\nguestbook = guestbook:GuestbookSource\n"
        )
        (site / "guestbook.py").write_text(code)
        monkeypatch.syspath_prepend(site)

    yield run
    sys.modules.pop("guestbook", None)


def source_that(*lines):
    body = "".join(f"        {line}\n" for line in lines)
    return (
        "from deskbell.sources import Page, Source\n"
        "from deskbell.store import listings\n"
        "from deskbell_analysis.types import Review\n"
        f"class GuestbookSource(Source):\n    def fetch(self, visit):\n{body}"
    )


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_s14_a_stuck_poll_is_abandoned(world, serpapi, monkeypatch, fault):
    monkeypatch.setenv("DESKBELL_POLL_DEADLINE_SECONDS", "0.3")
    post_history(serpapi, 3)
    listing = follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.append(fault)

    [card] = world.poll(review("by file", 1, COLD_SHOWER))
    assert COLD_SHOWER in shown(card)
    assert "did not finish within 0.3 seconds" in health(world, listing).sentence

    monkeypatch.delenv("DESKBELL_POLL_DEADLINE_SECONDS")
    world.restart()
    world.poll()
    assert health(world, listing).healthy
    assert len(world.stored()) == 4


def test_folders_are_read_while_a_connector_hangs_and_stopping_ends_the_wait(world, serpapi):
    listing = follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.append("hang")
    news = threading.Semaphore(0)
    polling = threading.Thread(target=poll_listings, args=(world.desk, news.release), daemon=True)
    polling.start()
    eventually(lambda: serpapi.requests)

    for name in "first", "second":
        world.drop(review(name))
        assert news.acquire(timeout=30)
    world.desk.stopping.set()
    polling.join(10)

    assert not polling.is_alive()
    assert len(serpapi.requests) == 1
    assert health(world, listing).sentence.endswith("is waiting for its first poll.")


def test_rivals_are_due_less_often(world, apify):
    follow(world, "apify", BOOKING)
    follow(world, "apify", BOOKING.replace("elm", "ash"), "Ash")

    def polled():
        urls = [run["input"]["startUrls"][0]["url"] for run in apify.runs]
        return [sum(name in url for url in urls) for name in ("elm", "ash")]

    for _ in range(15):
        poll_listings(world.desk)
        world.clock.advance(hours=12)
    assert polled() == [8, 2]


def test_poll_all_reaches_a_listing_that_is_not_due(world, serpapi, cli):
    cli("source", "add", "Elm", "serpapi", GOOGLE_MAPS)
    cli("poll")
    cli("poll")
    assert serpapi.searches == 1
    cli("poll", "--all")
    assert serpapi.searches == 2


def test_a_rivals_fault_is_told_once_to_a_hotel_that_has_it_as_a_rival(world):
    world.add_hotel("Oak", "COAK")
    follow(world, "apify", BOOKING, "Ash")
    with world.desk.database.write() as db:
        hotels.choose_rivals(db, hotels.named(db, "Oak"), [hotels.named(db, "Ash")])

    [notice] = world.poll() + poll_after(world, days=1)

    assert notice["channel"] == "COAK"
    assert "of Ash (apify)" in notice["text"]
    assert "DESKBELL_APIFY_TOKEN is not set" in notice["text"]


def test_idle_folders_cost_the_same_few_statements_however_many_there_are(world):
    def statements():
        seen = []

        def note(_db, _cursor, sql, *_):
            seen.append(sql.split()[0])

        event.listen(world.desk.database.engine, "before_cursor_execute", note)
        poll_listings(world.desk)
        event.remove(world.desk.database.engine, "before_cursor_execute", note)
        return [verb for verb in seen if verb != "BEGIN"]

    for number in range(20):
        world.add_hotel(f"Hotel {number}")
        world.drop(review("r1"), hotel=f"Hotel {number}")
    poll_listings(world.desk)

    assert statements() == ["SELECT", "SELECT"]
    world.clock.advance(minutes=1)
    assert statements() == ["SELECT", "SELECT", "UPDATE"]


def test_the_source_in_the_manual_works(world, install, serpapi):
    install(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1])
    entry = {"id": 7, "written": "2026-12-22T09:00:00Z", "stars": 1, "text": COLD_SHOWER}
    serpapi.script.extend([(200, []), (200, [entry]), 500])  # Any loopback server will do.
    follow(world, "guestbook", f"{serpapi.url}/entries")
    world.poll()

    [card] = poll_after(world, hours=1)

    assert "1/5 on Guestbook" in shown(card)
    assert poll_after(world, hours=1) == []


def test_doctor_asks_a_new_source_too_and_survives_its_faults(world, install, cli):
    check = "    def check_access(self, desk, targets):\n        return f'{targets[1]} opens.'\n"
    install(source_that("yield Page()") + check)
    cli("source", "add", "Elm", "guestbook", "lobby")
    assert "(guestbook): Its source broke (IndexError)" in cli("doctor", fails=True).out

    cli("source", "add", "Elm", "guestbook", "bar")
    assert "bar opens." in cli("doctor").out


def test_a_source_that_breaks_is_kept_to_its_listing_and_leaks_nothing(world, install, caplog):
    install(source_that("raise KeyError(visit.listing.target.upper())"))
    follow(world, "guestbook", "sesame")

    notice, _card = world.poll(review("by file", 1, COLD_SHOWER))

    assert "Its source broke (KeyError)" in notice["text"]
    assert "guestbook.py" in caplog.text
    assert "SESAME" not in caplog.text + notice["text"]


def test_a_source_that_was_uninstalled_fails_alone(world):
    with world.desk.database.write() as db:
        listings.add(db, hotels.named(db, "Elm"), "gone", "x", {}, world.clock())

    notice, _card = world.poll(review("by file", 1, COLD_SHOWER)) + world.poll()

    assert 'no source "gone"' in notice["text"]


def test_a_listing_that_is_removed_during_its_poll_brings_nothing_more(world, install, caplog):
    install(
        source_that(
            "yield Page([Review(id='before', stars=1)])",
            "with visit.desk.database.write() as db:",
            "    listings.remove(db, visit.listing)",
            "yield Page([Review(id='after', stars=1)])",
        )
    )
    follow(world, "guestbook", "x")

    assert world.poll() == []
    assert [stored.review.id for stored in world.stored()] == ["before"]
    assert caplog.text == ""


@given(st.integers(1, 10_000), st.timedeltas(timedelta(), timedelta(days=365)))
def test_backoff_never_shrinks_and_never_passes_half_a_day(failures, interval):
    assert backoff(failures, interval) <= backoff(failures + 1, interval) <= timedelta(hours=12)
