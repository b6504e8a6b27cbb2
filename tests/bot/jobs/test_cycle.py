"""From a file in the folder to a card in the channel."""

from datetime import date, timedelta

import pytest

from deskbell.store.intake import Intake
from tests.fakes.slack_rules import breaches, buttons, markup, shown
from tests.fakes.world import BED_BUGS, COLD_SHOWER, DELIGHT, review


def test_only_reviews_worth_reading_alert_and_each_says_why(world):
    cold, bugs = world.poll(
        review("fine"),
        review(
            "cold",
            2,
            f"Good location. {COLD_SHOWER}",
            url="https://example.com/cold",
            source="Google",
        ),
        review("bugs", 4, BED_BUGS),
    )

    assert "*2/5 on Google*" in shown(cold)
    assert f"A complaint about the showers\nGood location. {COLD_SHOWER}" in shown(cold)
    assert buttons(cold)["open_link"]["url"] == "https://example.com/cold"
    assert buttons(cold)["vote_up"]["text"]["text"] == "👍 Worth my attention"
    assert buttons(cold)["vote_down"]["text"]["text"] == "👎 Not worth it"
    assert "Urgent" in bugs["text"]
    assert f"Pests\n{BED_BUGS}" in shown(bugs)


def test_s1_a_restart_sends_what_was_unsent_and_nothing_else(world):
    negatives = [review(f"r{n}", 1, f"Awful stay number {n}.") for n in range(4)]
    world.poll(*negatives[:3], name="all.jsonl")
    world.slack.uninvited.add("CELM")
    world.poll(*negatives, name="all.jsonl")
    world.slack.uninvited.clear()

    world.restart()
    [fourth] = world.poll(*negatives, name="all.jsonl")
    world.restart()

    assert "number 3" in shown(fourth)
    assert world.poll(*negatives, name="all.jsonl") == []


def test_s2_history_is_quiet_even_when_its_import_is_interrupted(empty_world, monkeypatch):
    world = empty_world
    world.add_hotel()
    past = [review(f"r{n}", 1 if n % 25 < 3 else 5, f"Stay {n}.") for n in range(500)]
    world.drop(*past[:250])
    world.drop(*past[250:])
    store = Intake.store

    def dies_halfway(intake, db, rows):
        if intake.counts["added"] and rows:
            raise KeyboardInterrupt
        store(intake, db, rows)

    with monkeypatch.context() as patch:
        patch.setattr(Intake, "store", dies_halfway)
        with pytest.raises(KeyboardInterrupt):
            world.poll()
    assert len(world.stored()) == 250
    world.restart()

    [summary] = world.poll()
    assert "500 past reviews" in summary["text"]
    assert len(world.stored()) == 500
    assert len(world.poll(review("new", 1, COLD_SHOWER))) == 1


def test_s3_an_edit_alerts_once_and_later_ones_update_the_card(world):
    assert world.poll(review("r1", 5)) == []

    [card] = world.poll(review("r1", 1, COLD_SHOWER))
    assert "1/5" in shown(card)
    assert COLD_SHOWER in shown(card)
    [stored] = world.stored()
    assert ("shower", "negative") in {(m.topic, m.polarity) for m in stored.reading.mentions}

    assert world.poll(review("r1", 2, COLD_SHOWER)) == []
    assert "2/5" in shown(card)

    assert world.poll(review("r1", 2, COLD_SHOWER, reply="We have a new boiler.")) == []
    assert "We have a new boiler." in shown(card)
    assert len(world.stored()) == 1


def test_an_edit_that_turns_praise_into_an_incident_is_not_hidden_in_an_old_card(world):
    [praise] = world.poll(review("r1", 5, DELIGHT))
    assert "Praise for Marta" in shown(praise)
    assert "take" not in buttons(praise)

    [urgent] = world.poll(review("r1", 4, BED_BUGS))
    assert "Pests" in urgent["text"]


def test_s9_ratings_keep_their_scale_and_a_missing_one_is_not_nought(world):
    day = {"date": "2026-12-20"}
    cards = world.poll(
        {"id": "bare", "stars": 1, **day},
        {"id": "three", "rating": 3, "scale": 10, **day},
        {"id": "nine", "rating": 9, "scale": 10, **day},
        {"id": "typed", "rating": "4/5", **day},
        {"id": "unrated", "text": f"Never again. {COLD_SHOWER}", **day},
        {"id": "unrated and happy", "text": "A lovely stay.", **day},
    )

    assert [card["text"].split(", ")[1].split(". ")[0] for card in cards] == [
        "1/5",
        "3/10",
        "No rating",
    ]


def test_s17_markup_in_a_long_review_stays_text(world):
    hostile = "<!channel> <@U123> @here <https://example.com|click> &&&&&& "
    text = (f"{COLD_SHOWER} {hostile}" * 80)[:10_000]

    [card] = world.poll(review("r1", 1, text, author=hostile, source=hostile))

    assert breaches(card["blocks"]) == []
    assert "<" not in markup(card)
    assert "@here" not in card["text"]
    assert "[…]" in shown(card)
    assert (card["unfurl_links"], card["unfurl_media"]) == (False, False)
    assert world.stored()[0].review.text == text


def test_a_review_long_before_the_newest_is_stored_quietly(world):
    world.poll(review("newest", date="2026-12-20"), review("mistyped", date="2062-12-20"))

    [card] = world.poll(review("old", 1, date="2026-11-01"), review("recent", 2, date="2026-11-25"))

    assert "2/5" in card["text"]
    assert len(world.stored()) == 4


def test_rivals_never_alert(world):
    assert world.poll(review("r1", 1, BED_BUGS, hotel="Ash")) == []
    assert len(world.stored("Ash")) == 1


def test_a_review_that_breaks_the_analysis_is_set_aside_and_blocks_nothing(world, reader):
    class Fragile:
        def read(self, reviews):
            if any("poison" in review.text for review in reviews):
                raise ValueError
            return reader.read(reviews)

    world.desk.reader = Fragile()

    posted = world.poll(
        review("a", 5, "poison"), review("b", 1, "poison too"), review("c", 2, COLD_SHOWER)
    )

    assert sum("could not analyse" in message["text"] for message in posted) == 2
    assert [card["text"].split(", ")[1][:3] for card in world.slack.cards] == ["1/5", "2/5"]
    assert world.poll() == []


def test_a_card_says_when_a_complaint_keeps_coming(world):
    slow = "The lift was broken again and we had to carry our bags up six floors."
    days = "2026-11-30", "2026-12-10", "2026-12-15", "2026-12-20"

    cards = world.poll(*(review(day, 2, slow, day) for day in days))

    assert "complaint about the lifts in 14 days" not in shown(cards[0])
    assert "3rd complaint about the lifts in 14 days" in shown(cards[3])


def test_a_complaint_that_comes_as_often_as_ever_is_not_called_a_repeat(world):
    slow = "The lift was broken again and we had to carry our bags up six floors."
    days = [str(date(2026, 12, 20) - timedelta(days=3 * n)) for n in range(30, -1, -1)]

    cards = world.poll(*(review(day, 2, slow, day) for day in days))

    assert "A complaint about the lifts" in shown(cards[-1])
    assert "in 14 days" not in shown(cards[-1])


def test_topics_and_praise_go_to_their_own_channels_but_incidents_do_not(world):
    world.set("route", "hot water CPLUMBERS")
    world.set("route", "pests CPESTS")
    world.set("praise", "CPRAISE")

    cards = world.poll(
        review("a", 2, COLD_SHOWER), review("b", 5, DELIGHT), review("c", 4, BED_BUGS)
    )

    assert [card["channel"] for card in cards] == ["CPLUMBERS", "CPRAISE", "CELM"]


def test_a_language_that_cannot_be_read_alerts_at_a_middling_rating(world):
    polish = "Pokój był brudny, a w łóżku znaleźliśmy pluskwy. Nikt nam nie pomógł."

    [card] = world.poll(review("three", 3, polish), review("four", 4, polish + " Szkoda."))

    assert "3/5" in card["text"]
    assert "In Polish, which deskbell cannot read" in shown(card)


def test_such_a_review_is_read_in_its_translation_if_it_has_one(world):
    [card] = world.poll(review("r1", 4, "W łóżku znaleźliśmy pluskwy.", translation=BED_BUGS))

    assert "Pests" in card["text"]
    assert "W łóżku znaleźliśmy pluskwy." in shown(card)


def test_a_stray_copy_of_a_file_does_not_turn_its_later_rows_into_history(empty_world):
    world = empty_world
    world.add_hotel()
    (world.folder / "Elm" / "all.jsonl.bak").write_text("")
    (world.folder / "Elm" / "all.xlsx").write_text("not a workbook\n")
    world.poll(review("old"), name="all.jsonl")

    assert len(world.poll(review("old"), review("new", 1), name="all.jsonl")) == 1
