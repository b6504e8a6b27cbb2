import re
from datetime import UTC, datetime

import pytest

from deskbell.jobs.deliver.digests import queue_digests
from deskbell.jobs.deliver.reminders import queue_reminders
from deskbell.store import alerts
from tests.fakes.slack_rules import buttons, shown
from tests.fakes.world import BED_BUGS, COLD_SHOWER, DELIGHT, review


def tick(world, **span):
    world.clock.advance(**span)
    queue_digests(world.desk)
    queue_reminders(world.desk)
    before = len(world.slack.messages)
    world.courier.deliver()
    return world.slack.messages[before:]


def test_an_urgent_alert_that_nobody_takes_is_raised_again_once(world):
    world.set("escalate-to", "<@UBOSS|boss>")
    world.poll(
        review("a", 4, BED_BUGS), review("taken", 4, BED_BUGS + " Awful."), review("c", 2, None)
    )
    with world.desk.database.write() as db:
        alerts.take(db, world.stored()[1].key, "UANA", world.clock())

    assert tick(world, minutes=119) == []
    [reminder] = tick(world, minutes=1)
    assert "<@UBOSS>, nobody has taken urgent alert #1" in reminder["text"]
    assert tick(world, hours=5) == []


def test_the_digest_sums_up_the_week_with_a_chart(world):
    world.set("praise", "digest")
    world.set("sensitivity", "-3")
    gripe = "Nice stay, but the air conditioning rattled all night and the wifi kept dropping out."
    world.poll(
        review("a", 2, COLD_SHOWER, "2026-12-21"),
        review("b", 5, DELIGHT),
        review("c", 4, gripe),
        review("d", 5, "Bardzo miły hotel, czysto i blisko centrum miasta."),
        review("e", 3, hotel="Ash"),
    )

    [digest] = tick(world, days=6)

    text = shown(digest)
    assert "4 new reviews, averaging *4.0/5* against your rivals' 3.0" in text
    assert "Repeated complaints" not in text
    assert "A complaint about the showers" in text
    assert "Marta (1)" in text
    assert "1 alert still open" in text
    assert "1 negative review with no reply yet" in text
    assert "7 days old" in text
    assert "1 review that deskbell could not read" in text
    assert buttons(digest)["aside_up"]["value"] == str(world.stored()[2].key)
    [chart] = world.slack.uploads
    assert chart["thread_ts"] == digest["ts"]
    assert chart["bytes"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "day", [datetime(2027, 3, 26, 12, tzinfo=UTC), datetime(2027, 10, 29, 12, tzinfo=UTC)]
)
def test_a_daily_digest_comes_once_a_day_across_restarts_and_clock_changes(world, day):
    for name, value in ("timezone", "Europe/Berlin"), ("digest", "daily"), ("digest-at", "02:30"):
        world.set(name, value)
    world.clock.moment = day
    tick(world)

    digests = []
    for step in range(4 * 48):
        if step % 50 == 0:
            world.restart()
        digests += tick(world, minutes=30)

    assert len(digests) == len({digest["text"] for digest in digests}) == 4


def test_a_hotel_rated_out_of_ten_gets_its_digest_out_of_ten(world):
    rows = (review(n, None, COLD_SHOWER, rating=n, scale=10) for n in (3, 8))
    world.poll(*rows)

    digest = shown(tick(world, days=6)[-1])

    assert "Elm, 22 Dec to 28 Dec" in digest
    assert "averaging *5.5/10*" in digest
    assert "showers (2)" in digest


def test_a_digest_keeps_an_open_urgent_alert_in_sight_and_gives_the_last_rating(world):
    world.poll(review("a", 2, BED_BUGS))
    tick(world, days=6)
    world.poll(review("b", 5, date="2026-12-28"))

    digest = shown(tick(world, days=7)[-1])

    assert "averaging *5.0/5* (last time you had 2.0)" in digest
    assert "Urgent, and still open\n#1\n  2/5  ·  15 days old  ·  Pests  ·  no reply" in digest


def test_a_crowded_digest_lists_a_review_once_and_keeps_its_questions(world):
    world.set("praise", "digest")
    world.set("sensitivity", "-3")
    gripe = "Nice stay, but the air conditioning rattled all night and the wifi kept dropping out."
    polish = "Bardzo miły hotel, czysto i blisko centrum miasta."
    kinds = (1, COLD_SHOWER), (1, BED_BUGS), (5, DELIGHT), (5, polish), (4, gripe)
    url = f"https://example.com/{'x' * 150}"
    world.poll(
        *(review(f"{n}{k}", *kind, url=url) for n in range(6) for k, kind in enumerate(kinds))
    )

    [digest] = [m for m in tick(world, days=6) if m["text"].startswith("Digest")]

    numbers = re.findall(r"#\d+", shown(digest))
    assert len(numbers) == len(set(numbers)) >= 10
    assert "aside_up" in buttons(digest)


def test_praise_that_does_not_fit_in_the_digest_is_counted(world):
    world.set("praise", "digest")
    world.poll(*(review(n, 5, DELIGHT) for n in range(7)))

    assert "and 2 more" in shown(tick(world, days=6)[-1])


def test_no_digest_comes_for_a_time_before_the_hotel_was_added(world):
    assert tick(world, hours=1) == []
