"""Messages as a manager reads them: said once, true, and with a plain next step."""

from urllib.parse import parse_qs, urlsplit

import pytest

from deskbell.store import hotels, votes
from deskbell_analysis.noteworthy.taste import Taste
from deskbell_analysis.noteworthy.triggers import TRIGGERS, Trigger
from tests.fakes.slack import eventually
from tests.fakes.slack_rules import buttons, markup, shown
from tests.fakes.world import BED_BUGS, COLD_SHOWER, DELIGHT, ROUTINE, review

JOURNEY = "We came up by train on the Friday afternoon and went home again on the Sunday. " * 5


def test_a_brief_review_stands_once_and_a_long_one_is_quoted_first(world):
    brief, long = world.poll(
        review("a", 2, f"Good location. {COLD_SHOWER}"),
        review("b", 2, f"{JOURNEY}<!channel> {COLD_SHOWER}"),
    )

    assert shown(brief).count(COLD_SHOWER) == 1
    assert shown(long).index(COLD_SHOWER) < shown(long).index(JOURNEY)
    assert shown(long).index("Not worth it") < shown(long).index(JOURNEY)
    assert "<!channel>" not in markup(long)


@pytest.mark.parametrize("field", ["text", "translation"])
def test_a_review_of_nothing_but_spaces_keeps_its_buttons(world, field):
    [card] = world.poll(review("a", 1, None) | {field: " \n" * 300})

    assert "take" in buttons(card)


def test_a_text_pasted_into_every_box_is_shown_once(world):
    [card] = world.poll(review("a", 1, "", title=COLD_SHOWER, disliked=COLD_SHOWER))

    assert shown(card).count(COLD_SHOWER) == 1


def test_a_notification_agrees_with_its_card_and_names_nobody(world):
    [card] = world.poll(review("a", 5, DELIGHT))

    assert "Praise for Marta" in shown(card)
    assert card["text"] == "💚 Elm, 5/5. Praise for a member of staff"


def test_an_urgent_card_says_what_to_do_until_it_is_done(world):
    [card] = world.poll(review("a", 4, BED_BUGS))
    assert "reply today" in shown(card)

    with world.service():
        world.slack.click(card, "done")
        eventually(lambda: "Done by" in shown(card))

    assert "today" not in shown(card)


@pytest.mark.parametrize("text", ["La ducha estaba fría & rota.", "部屋がとても狭かった。" * 400])
def test_a_review_in_another_language_can_be_translated(world, text):
    foreign, plain = world.poll(review("a", 1, text), review("b", 1, COLD_SHOWER))

    asked = parse_qs(urlsplit(buttons(foreign)["translate"]["url"]).query)
    assert asked["tl"] == ["en"]
    assert text.startswith(asked["text"][0])
    assert len(asked["text"][0]) >= min(len(text), 150)
    assert text[:20] in shown(foreign)
    assert "translate" not in buttons(plain)


def test_one_entry_adds_a_reason_to_the_card_and_to_why(world, monkeypatch):
    trigger = Trigger("A wedding", lambda read, _: "wedding" in read.review.words)
    monkeypatch.setitem(TRIGGERS, "wedding", trigger)

    [card] = world.poll(review("a", 5, f"{ROUTINE} We came for a wedding."), review("b"))

    assert card["text"] == "🟠 Elm, 5/5. A wedding"
    with world.service():
        assert "🔔 A wedding." in shown(world.slack.command("why #1")())


def test_why_gives_the_limit_on_the_scale_of_the_review(world):
    world.poll(review("a", None, rating=9, scale=10))

    with world.service():
        assert "above your limit of 4/10" in shown(world.slack.command("why")())


def test_every_open_alert_can_be_reached(world):
    world.poll(*(review(n, 1, COLD_SHOWER) for n in range(14)))

    with world.service():
        first = world.slack.command("open")()
        second = world.slack.click(first, "open_more")()

    assert (shown(first).count("not taken"), shown(second).count("not taken")) == (12, 2)
    assert "open_more" not in buttons(second)


@pytest.mark.parametrize(("reply", "listed"), [("", False), ("We are sorry.", True)])
def test_done_ends_the_wait_for_a_reply_only_where_replies_are_never_seen(world, reply, listed):
    card, _ = world.poll(review("a", 1, COLD_SHOWER), review("b", 4, BED_BUGS, reply=reply))

    with world.service():
        world.slack.click(card, "done")
        eventually(lambda: "Done by" in shown(card))
        assert ("no reply yet" in shown(world.slack.command("open")())) == listed


def test_a_hotel_with_no_rivals_can_read_its_complaints(world):
    world.poll(*(review(n, 3, COLD_SHOWER) for n in range(9)), review("fine"))

    with world.service():
        tips = world.slack.command("tips")()
        first = world.slack.click(tips, "topic_complaints")()
        second = world.slack.click(first, "topic_complaints")()

    assert "*Showers*: 90% complain (9), 0% praise (0)." in shown(tips)
    assert "press *Rivals*" in shown(tips)
    assert "1 to 8 of 9 reviews" in shown(first)
    assert shown(second).count(COLD_SHOWER) == 1


def test_the_reviews_behind_a_count_are_those_that_were_counted(world):
    dated = [review(n, 4, COLD_SHOWER if n < 3 else ROUTINE) for n in range(300)]
    world.poll(*dated, review("undated", 4, COLD_SHOWER, None))

    with world.service():
        page = world.slack.click(world.slack.command("tips showers")(), "topic_complaints")()

    assert "1 to 3 of 3 reviews" in shown(page)


def test_a_fix_with_no_reviews_on_one_side_claims_no_share_of_none(world):
    world.poll(review("a", 4, COLD_SHOWER))

    with world.service():
        early = world.slack.command("fixed showers 2026-12-01")()["text"]
        late = world.slack.command("fixed showers")()["text"]

    assert "none from before to compare" in early
    assert "No review has come since 22 Dec 2026" in late
    assert "0 of 0" not in early + late


def test_a_fix_noted_before_any_review_says_that_none_has_come(world):
    with world.service():
        answer = world.slack.command("fixed wifi")()["text"]

    assert "there were no complaints about the wifi" in answer


def test_teach_deals_reviews_that_the_manager_can_read_and_a_vote_can_sway(world):
    spanish = review("a", 4, "Llegamos en tren el viernes por la tarde.")
    world.poll(spanish, review("b"), review("c", 1, JOURNEY))

    with world.service():
        assert ROUTINE in shown(world.slack.command("teach")())


def test_votes_are_not_said_to_steer_the_papers_classifier(world, nltk_data):
    world.poll(review("a", 4, COLD_SHOWER))
    with world.desk.database.write() as db:
        hotel = hotels.named(db, "Elm")
        votes.save_taste(db, hotel, Taste({"bias": 1.0}, 40), 0)

    with world.service():
        before = shown(world.slack.command("stats")()) + shown(world.slack.command("why")())
        world.slack.command("set classifier paper")()
        after = shown(world.slack.command("stats")()) + shown(world.slack.command("why")())

    assert "40 reviews" in before
    assert "40 votes" in before
    assert "Votes change nothing" in after
    assert "40 votes" not in after


def test_a_number_too_long_for_any_review_finds_none(world):
    with world.service():
        assert "No recent review" in shown(world.slack.command(f"why #{'9' * 4400}")())
