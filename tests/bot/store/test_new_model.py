"""A new model reads everything again, quietly, and tips never count two models' readings."""

import pytest
from msgspec.structs import replace

from deskbell.errors import NotFoundError
from deskbell.insights.comparing import current_tips
from deskbell.jobs.analyse.alert import Outcome, save_outcomes
from deskbell.jobs.analyse.read import history_in_hand
from deskbell.jobs.tips import update_tips
from deskbell.store import hotels, tips, votes
from tests.fakes.world import BED_BUGS, ROUTINE, review


def upgrade(world, reader):
    """The new model finds in every review what the old one found in a report of bed bugs."""

    class Alarmed:
        def read(self, reviews):
            return reader.read(replace(each, text=BED_BUGS) for each in reviews)

    world.restart()
    world.desk.model_version, world.desk.reader = "new", Alarmed()


def test_nothing_alerts_again_or_for_the_first_time_and_votes_are_learnt_afresh(world, reader):
    world.poll(review("bad", 1, ROUTINE * 4), review("fine", 5, ROUTINE * 4))
    before = world.stored()
    with world.desk.database.write() as db:
        votes.cast(db, before[0], "UANA", True, world.clock())
    world.poll()
    upgrade(world, reader)

    assert world.poll() == []

    assert all(new.reading != old.reading for new, old in zip(world.stored(), before, strict=True))
    with world.desk.database.read() as db:
        assert votes.outdated_tastes(db)


def test_the_service_leaves_history_but_not_news_to_a_command_that_has_it_in_hand(world):
    with history_in_hand(world.new_desk()):
        assert len(world.poll(review("new", 1))) == 1
        world.poll(review("old", 1, date="2020-01-01"))
        assert [bool(stored.reading) for stored in world.stored()] == [True, False]

    world.poll()
    assert all(stored.reading for stored in world.stored())


def test_only_tips_that_count_a_half_read_hotel_wait(world, reader):
    world.add_hotel("Oak", "COAK")
    world.poll(*(review(n, hotel=name) for name in ("Elm", "Ash", "Oak", "Yew") for n in "ab"))
    with world.desk.database.write() as db:
        elm, ash, oak, yew = (hotels.named(db, name) for name in ("Elm", "Ash", "Oak", "Yew"))
        hotels.choose_rivals(db, elm, [ash])
        hotels.choose_rivals(db, oak, [yew])
    world.poll()
    upgrade(world, reader)

    def read(*batch):
        """Returns the hotels whose tips were then worked out again."""
        with world.desk.database.read() as db:
            before = tips.bases(db)
        save_outcomes(world.desk, batch, [Outcome(stored.reading) for stored in batch])
        update_tips(world.desk)
        with world.desk.database.read() as db:
            return [key for key, basis in tips.bases(db).items() if basis != before[key]]

    first, last = world.stored("Ash")
    assert read(*world.stored("Elm"), *world.stored("Oak"), *world.stored("Yew"), first) == [oak.id]
    with world.desk.database.read() as db:
        assert current_tips(db, elm).rivals == ("Ash",)
        with pytest.raises(NotFoundError, match="being read again"):
            current_tips(db, oak, [ash])
    assert read(last) == [elm.id]
