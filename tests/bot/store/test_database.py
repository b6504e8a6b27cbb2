"""Both databases behave alike under load and at the edges."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from deskbell.jobs.analyse.alert import Outcome, save_outcomes
from deskbell.store import erase, hotels, reviews, votes
from deskbell.store.intake import Intake
from deskbell_analysis import Review
from deskbell_analysis.types import Reading
from tests.fakes.world import review

NAMES = "Yew", "Oak", "Ash"  # added in this order, which is not the alphabet's


def store(world, *rows):
    with world.desk.database.write() as db:
        Intake("file", world.clock(), "Elm").store(db, rows)


def test_import_analysis_votes_and_erasure_at_once_neither_deadlock_nor_lose_a_write(world):
    desk, rounds = world.desk, range(15)
    for name in NAMES:
        store(world, *(Review(id=f"old{n}", hotel=name, stars=3) for n in rounds))
    kept, doomed = [world.stored(name)[0] for name in NAMES], world.stored("Oak")[1:]

    def importing():
        for n in rounds:
            store(world, *(Review(id=f"new{n}", hotel=name, stars=3) for name in NAMES))

    def analysing():
        mine = world.new_desk()
        for n in rounds:
            mine.model_version = f"model {n}"
            outcome = Outcome(Reading(language=None, understood=True))
            save_outcomes(mine, kept + doomed, [outcome] * len(kept + doomed))

    def voting():
        for n in rounds:
            with desk.database.write() as db:
                for stored in reversed(kept):
                    votes.cast(db, stored, f"U{n}", True, world.clock())

    def erasing():
        for stored in doomed:
            with desk.database.write() as db:
                erase.erase_reviews(db, [stored], from_slack=True)

    jobs = importing, importing, analysing, voting, erasing, erasing
    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(lambda job: job(), jobs))

    assert [len(world.stored(name)) for name in NAMES] == [30, 16, 30]
    with desk.database.read() as db:
        assert [len(votes.on_review(db, stored.key)) for stored in kept] == [15] * 3


def test_undated_reviews_come_last_and_count_from_when_they_came(world):
    now, day = world.clock(), timedelta(days=1)
    dates = {"undated": None, "old": now - 9 * day, "new": now - day}
    store(world, *(Review(id=name, date=date, stars=3) for name, date in dates.items()))

    with world.desk.database.read() as db:
        elm = hotels.named(db, "Elm")
        found = [
            reviews.newest(db, elm, 5),
            reviews.newest(db, elm, 2),
            reviews.between(db, elm.id, now - 2 * day, now),
            erase.expired(db, now, now - 2 * day),
        ]
        assert len(erase.expired(db, now, now + day)) == 3

    names = [" ".join(stored.review.id for stored in each) for each in found]
    assert names == ["new old undated", "new old", "new undated", "old"]


def test_a_huge_id_and_awkward_characters_are_stored_once(world):
    huge = "".join(map(chr, range(0x4E00, 0x6000)))
    rows = review(huge, 3, "A\0b \\N"), review("it's\t\\%\0", 3, "\ud800 %s :x", hotel="Öl%'s\0")

    world.poll(*rows)
    world.poll(*rows)

    assert [len(world.stored(name)) for name in ("Elm", "öl%'s")] == [1, 1]


def test_a_channel_finds_the_hotels_that_post_there(world):
    world.add_hotel("Oak", "COAK")
    world.set("route", "pests C_LM", "Oak")
    world.set("praise", "CELM", "Oak")

    with world.desk.database.read() as db:
        found = [[h.name for h in hotels.in_channel(db, c)] for c in ("CELM", "C_LM", "UTC", None)]

    assert found == [["Elm", "Oak"], ["Oak"], [], []]
