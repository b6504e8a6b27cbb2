import random

from deskbell.insights.comparing import rivals_of
from deskbell.store import hotels, tips
from tests.fakes.slack_rules import shown
from tests.fakes.world import ROUTINE, review

PLAIN = f"{ROUTINE} We came up by train on the Friday and left on the Sunday."
NOISY = f"{ROUTINE} The noise from the street kept us awake for half the night."
THANKS = ROUTINE + " {} was friendly and helpful."


def many(hotel, text, count, month, tag=""):
    days = (f"2026-{month}-{n % 20 + 1:02}" for n in range(count))
    return [
        review(f"{hotel}{month}{tag}{n}", 4, text, day, hotel=hotel) for n, day in enumerate(days)
    ]


def announcements(messages):
    return [message for message in messages if "new tip" in message["text"].lower()]


def stored_tips(world):
    with world.desk.database.read() as db:
        return [tip.key for tip in tips.comparison(db, hotels.named(db, "Elm")).tips]


def test_a_new_tip_is_announced_once_and_quotes_nobody(empty_world):
    world = empty_world
    world.add_hotel()
    world.poll(
        *many("Elm", PLAIN, 50, 11), *many("Ash", PLAIN, 60, 11), *many("Oak", PLAIN, 60, 11)
    )

    [news] = announcements(world.poll(*many("Elm", NOISY, 25, 12)))

    assert "Fix: noise" in shown(news)
    assert "kept us awake" not in shown(news)
    assert announcements(world.poll(*many("Elm", NOISY, 3, 12, "more"))) == []


def test_praise_for_one_person_is_a_tip_but_no_news(empty_world):
    world = empty_world
    world.add_hotel()
    world.poll(*many("Elm", THANKS.format("The staff"), 50, 11))
    world.poll(*many("Ash", THANKS.format("The staff"), 120, 11))

    posted = world.poll(*many("Elm", THANKS.format("Caroline"), 25, 12))

    assert "strength:staff:carolin" in stored_tips(world)
    assert announcements(posted) == []


def test_a_tip_that_comes_with_history_is_not_announced(empty_world):
    world = empty_world
    world.add_hotel()

    posted = world.poll(
        *many("Elm", PLAIN, 50, 11), *many("Elm", NOISY, 25, 11, "n"), *many("Ash", PLAIN, 90, 11)
    )
    posted += world.poll(*many("Elm", PLAIN, 1, 12))

    assert "weakness:noise:" in stored_tips(world)
    assert announcements(posted) == []


def test_stored_tips_follow_the_suggested_rivals_as_hotels_come_and_change(empty_world):
    world, chance = empty_world, random.Random(0)
    world.add_hotel()
    world.add_hotel("Oak", "COAK")
    cities = {"Elm": "Leeds", "Oak": None} | {
        f"Inn {n}": chance.choice(["Leeds", "York", None]) for n in range(12)
    }
    seen = set()
    for turn, name in enumerate([*cities, *chance.choices(list(cities), k=10)]):
        world.poll(review(f"r{turn}", chance.randint(3, 5), PLAIN, hotel=name, city=cities[name]))
        with world.desk.database.read() as db:
            for hotel in hotels.ours(db):
                suggested = frozenset(rival.name for rival, _ in rivals_of(db, hotel))
                assert set(tips.comparison(db, hotel).rivals) == suggested
                seen.add(suggested)

    assert len(seen) > 10
