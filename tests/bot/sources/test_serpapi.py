import itertools
import logging
from datetime import timedelta

import pytest

from deskbell.jobs.collect.poll import poll_listings
from tests.fakes.listings import (
    GOOGLE_MAPS,
    TRIPADVISOR,
    follow,
    health,
    poll_after,
    post_history,
    spent,
)
from tests.fakes.serpapi import KEY
from tests.fakes.slack_rules import shown
from tests.fakes.world import COLD_SHOWER, review


@pytest.mark.parametrize("url", [GOOGLE_MAPS, TRIPADVISOR])
def test_s4_a_source_that_is_suddenly_empty(world, serpapi, url):
    post_history(serpapi, 40)
    listing = follow(world, "serpapi", url)
    world.poll()
    listed, serpapi.reviews = serpapi.reviews, []

    [warning] = [message for _ in range(3) for message in poll_after(world, days=1)]
    assert "come back empty 3 times" in warning["text"]
    assert poll_after(world, days=1) == []
    assert not health(world, listing).healthy
    assert len(world.stored()) == 40

    serpapi.reviews = listed
    serpapi.post("new", 1, COLD_SHOWER)
    recovery, card = poll_after(world, days=1)
    assert "working again" in recovery["text"]
    assert COLD_SHOWER in shown(card)
    assert health(world, listing).healthy
    assert spent(world, "serpapi") == serpapi.searches


def test_s5_newest_means_last_edited(world, serpapi):
    long_ago = world.clock() - timedelta(days=730)
    old = [serpapi.post(f"old{n}", at=long_ago) for n in range(8)]
    follow(world, "serpapi", GOOGLE_MAPS)
    world.poll()
    serpapi.post("yesterday", 1, COLD_SHOWER)
    world.clock.advance(days=1)
    for edited in old:
        edited.edited, edited.text = world.clock(), "Nice hotel, good location."

    [card] = world.poll()

    assert COLD_SHOWER in shown(card)
    assert {(s.review.date, s.review.text) for s in world.stored()[:8]} == {(long_ago, old[0].text)}


@pytest.mark.parametrize(
    ("tokens", "searches", "why"),
    [
        (itertools.repeat("same"), 2, "came round again"),
        (itertools.repeat(""), 1, "token was blank"),
        (map(str, itertools.count()), 2, "came round again"),
    ],
)
def test_s6_a_page_that_repeats_for_ever(world, serpapi, caplog, tokens, searches, why):
    post_history(serpapi, 30)
    serpapi.stuck = tokens.__next__
    follow(world, "serpapi", GOOGLE_MAPS)

    world.poll(review("by file", 1, COLD_SHOWER))

    assert serpapi.searches == searches
    assert why in caplog.text
    assert len(world.stored()) == 8 + 1
    assert len(world.slack.cards) == 1


def test_a_first_poll_that_spans_a_failure_and_a_cap_never_alerts(
    empty_world, serpapi, monkeypatch
):
    world = empty_world
    monkeypatch.setenv("DESKBELL_SERPAPI_MONTHLY_SEARCHES", "2")
    post_history(serpapi, 45, hours_apart=2)
    for past in serpapi.reviews:
        past.stars = 1
    follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.extend([None] + [(503, {"error": "Could not get results."})] * 3)

    assert world.poll() == []
    world.restart()
    [capped] = world.poll()
    assert "2 of 2 searches" in capped["text"]
    assert "DESKBELL_SERPAPI_MONTHLY_SEARCHES" in capped["text"]
    assert poll_after(world, days=1) == []
    summary, recovery = poll_after(world, days=10)

    assert "45 past reviews" in summary["text"]
    assert "working again" in recovery["text"]
    assert serpapi.searches == 3


def test_history_that_an_outage_hid_from_the_first_poll_comes_quietly(world, serpapi):
    follow(world, "serpapi", TRIPADVISOR)
    world.poll()
    post_history(serpapi, 30, hours_apart=100)
    serpapi.reviews[-1].stars = 1
    serpapi.post("new", 1, COLD_SHOWER)

    poll_after(world, days=1)

    assert len(world.stored()) == 31
    [card] = world.slack.cards
    assert COLD_SHOWER in shown(card)


def without(name):
    return lambda found: {key: value for key, value in found.items() if key != name}


@pytest.mark.parametrize(
    "outage", [[None, (200, {"error": "No results."})], [without("serpapi_pagination")]]
)
def test_history_that_broke_off_after_a_page_comes_quietly_too(world, serpapi, outage):
    post_history(serpapi, 12)
    serpapi.reviews[0].stars = 1
    follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.extend(outage)
    world.poll()
    assert len(world.stored()) == 8

    assert poll_after(world, days=7) == []
    assert len(world.stored()) == 12


@pytest.mark.parametrize(("new", "partial"), [(2, False), (10, True)])
def test_an_empty_second_page_is_a_gap_only_if_new_reviews_were_on_it(world, serpapi, new, partial):
    post_history(serpapi, 12)
    listing = follow(world, "serpapi", GOOGLE_MAPS)
    world.poll()
    world.clock.advance(days=7)
    for number in range(new):
        serpapi.post(f"new{number}", text="")
    serpapi.script.extend([without("place_info"), (200, {"error": "No results."})])

    world.poll()

    assert not serpapi.script
    assert ("partial" in health(world, listing).sentence) == partial


def test_a_page_token_that_never_works_again_does_not_hide_new_reviews(world, serpapi):
    post_history(serpapi, 12)
    follow(world, "serpapi", GOOGLE_MAPS)
    world.poll()
    world.clock.advance(days=7)
    serpapi.script.extend([None] + [(503, {"error": "Invalid results."})] * 12)
    world.poll()
    serpapi.post("new", 1, COLD_SHOWER)

    for _ in range(4):
        poll_after(world, hours=12)

    assert len(world.slack.cards) == 1
    assert "next_page_token" not in serpapi.requests[-2].query


def test_a_list_that_has_lost_its_dates_is_not_paid_for_to_its_end(world, serpapi):
    post_history(serpapi, 130)
    follow(world, "serpapi", TRIPADVISOR)
    world.poll()
    paid = serpapi.searches
    serpapi.script.extend(
        [lambda found: found | {"reviews": [row | {"date": None} for row in found["reviews"]]}] * 7
    )

    poll_after(world, days=1)

    assert serpapi.searches == paid + 1


def test_a_missing_key_costs_nothing(world):
    listing = follow(world, "serpapi", GOOGLE_MAPS)
    world.poll()

    assert "DESKBELL_SERPAPI_KEY is not set" in health(world, listing).sentence
    assert spent(world, "serpapi") == 0


def test_other_sites_reviews_on_google_are_left_out(world, serpapi):
    serpapi.post("own")
    serpapi.post("borrowed", 9, site="Trip.com")
    follow(world, "serpapi", GOOGLE_MAPS)
    world.poll()

    assert [stored.review.id for stored in world.stored()] == ["own"]


@pytest.mark.parametrize(
    ("fault", "mend"),
    [
        ((401, {"error": f"Invalid API key {KEY}."}), "DESKBELL_SERPAPI_KEY"),
        ((429, {"error": "Your account has run out of searches."}), "upgrade it"),
        ((403, {"error": "This account has been deleted."}), "closed or barred"),
        ((400, {"error": "Wrong parameters."}), "check the listing's address"),
        (403, "check any proxy or firewall"),
        ("lose", "check the network"),
        ((200, "<html>"), "cannot read"),
        ((408, {}), "having trouble"),
    ],
)
def test_failures_say_how_to_mend_them_and_never_show_the_key(world, serpapi, caplog, fault, mend):
    caplog.set_level(logging.DEBUG)
    follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.extend([fault] * 9)

    [notice] = [message for _ in range(3) for message in poll_after(world, hours=1)]

    assert mend in notice["text"]
    assert KEY not in caplog.text + str(notice)
    assert ("api_key=hidden" in caplog.text) == (fault != "lose")


def test_retry_after_is_honoured_within_a_poll_and_across_them(world, serpapi):
    follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.extend((429, {"error": "Hourly limit."}, {"Retry-After": s}) for s in (20, 3600))
    began = world.clock()

    world.poll()
    assert world.clock() - began == timedelta(seconds=20)
    poll_after(world, minutes=59)
    assert len(serpapi.requests) == 2
    poll_after(world, minutes=1)
    assert len(serpapi.requests) == 3


def test_a_month_of_six_hotels_on_two_sites_fits_the_free_plan(empty_world, serpapi):
    world = empty_world
    world.clock.advance(days=10)  # to the first of a month
    post_history(serpapi, 150)
    for hotel in "Elm", "Ash", "Oak", "Yew", "Fir", "Box":
        follow(world, "serpapi", GOOGLE_MAPS, hotel)
        last = follow(world, "serpapi", TRIPADVISOR, hotel)

    for day in range(31):
        serpapi.post(f"day{day}", text="")
        poll_listings(world.desk)
        assert health(world, last).healthy
        world.clock.advance(days=1)

    assert 150 < serpapi.searches <= 240
