"""Real Bolt over Socket Mode. The fake fails any request that is not acknowledged in 3 seconds."""

import threading

import pytest

from deskbell.slack.blocks import sentence
from deskbell.slack.listeners.call import Command
from deskbell.slack.listeners.commands import COMMANDS
from deskbell.store import votes
from tests.fakes.slack import MANAGER, eventually
from tests.fakes.slack_rules import buttons, shown
from tests.fakes.world import COLD_SHOWER, DELIGHT, ROUTINE, review

NOISE = "We heard every word from the room next door and the street noise kept us awake."
BREAKFAST = "The breakfast was delicious, with plenty of fresh fruit and very good coffee too."
NARRATIVE = "We came up by train on the Friday afternoon and went home again on the Sunday."


@pytest.fixture
def running(world):
    with world.service():
        yield world


def card_for(world, *arguments, **fields):
    count = len(world.slack.cards)
    world.drop(review(*arguments, **fields))
    return eventually(lambda: world.slack.cards[count:])[0]


def cast(world, key=1):
    with world.desk.database.read() as db:
        return [(vote.voter, vote.up) for vote in votes.on_review(db, key)]


def past(hotel, remark, every):
    return [
        review(f"{hotel}{n}", 4, f"{ROUTINE} {remark if n % every == 0 else NARRATIVE}",
               f"2026-{n % 9 + 1:02}-{n % 28 + 1:02}", hotel=hotel)
        for n in range(60)
    ]  # fmt: skip


def test_a_vote_is_one_per_person_changeable_and_shown_on_the_card(running):
    slack = running.slack
    slack.members["CELM"].append("UANA")
    card = card_for(running, "r1", 1, COLD_SHOWER)

    slack.click(card, "vote_up")
    slack.click(card, "vote_up")
    slack.click(card, "vote_up", user="UANA")
    eventually(lambda: "👍 2" in shown(card))

    running.clock.advance(seconds=5)
    slack.click(card, "vote_down")
    eventually(lambda: f"👎 1 <@{MANAGER}>" in shown(card))
    assert cast(running) == [("UANA", True), (MANAGER, False)]

    running.clock.advance(seconds=5)
    slack.click(card, "vote_clear", user="UANA")
    eventually(lambda: "👍 1" not in shown(card))
    assert cast(running) == [(MANAGER, False)]
    assert len(slack.messages) == 1


def test_an_alert_is_taken_done_and_answered(running):
    slack = running.slack
    card = card_for(running, "r1", 1, COLD_SHOWER, url="https://example.com/1")
    card_for(running, "r2", 5, DELIGHT)

    listed = slack.command("open")()
    assert "1 open alert at Elm" in shown(listed)
    assert "not taken" in shown(listed)
    assert "1 negative review with no reply yet" in shown(listed)

    slack.click(card, "open_link")
    slack.click(card, "take")
    eventually(lambda: f"Taken by <@{MANAGER}>, <!date^" in shown(card))
    private = slack.click(listed, "show_alert")()
    assert slack.click(private, "done")()["replace_original"]
    eventually(lambda: "reopen" in buttons(card))

    running.drop(review("r1", 1, COLD_SHOWER, reply="Sorry, it is mended."))
    eventually(lambda: "Sorry, it is mended." in shown(card))
    assert shown(slack.command("open")()) == "*0 open alerts at Elm*"


def test_tips_their_reviews_their_votes_and_their_charts(world):
    world.poll(*past("Elm", NOISE, 2), *past("Ash", BREAKFAST, 2), *past("Oak", BREAKFAST, 2))
    slack = world.slack
    with world.service():
        tips = slack.command("tips")()
        assert (tips["response_type"], tips["replace_original"]) == ("ephemeral", False)
        assert "50% of your reviews (30 of 60) complain about noise" in shown(tips)
        assert NOISE in shown(tips)

        on_topic = slack.command("TIPS elm  brekfast")()
        assert "Learn from rivals: breakfast" in shown(on_topic)
        assert "noise" not in shown(on_topic)
        behind = slack.click(on_topic, "tip_reviews")()
        assert "1 to 8 of 60 reviews" in shown(behind)
        assert "9 to 16 of 60" in shown(slack.click(behind, "tip_reviews")())
        assert "higher" in slack.click(on_topic, "tip_up")()["text"]

        assert "on air conditioning and heating" in slack.command("tips A/C")()["text"]
        assert "None of your hotels is called" in slack.command("tips Birch")()["text"]
        assert "complaints about noise" in slack.command("fixed noise 2026-06-01")()["text"]
        assert "year-month-day" in slack.command("fixed noise 01/06/2026")()["text"]
        assert "*Ash*" in slack.command("rivals")()["text"]

        slack.command("compare")
        slack.command("trend noise")
        eventually(lambda: len(slack.uploads) == 2)
        assert "hotel's own channel" in slack.command("compare", channel="CRANDOM")()["text"]


def test_s16_slow_work_and_a_busy_database_delay_no_acknowledgement(running, monkeypatch):
    slack, finish = running.slack, threading.Event()
    card = card_for(running, "r1", 1, COLD_SHOWER)
    slow = Command("tips", "", "", lambda _: finish.wait(20) and sentence("At last."))
    monkeypatch.setitem(COMMANDS, "tips", slow)

    with running.desk.database.write():
        replies = [slack.command("tips") for _ in range(8)]
        slack.click(card, "vote_up")
    finish.set()

    assert [reply()["text"] for reply in replies] == ["At last."] * 8
    eventually(lambda: cast(running) == [(MANAGER, True)])


def test_help_why_teach_and_stats(running):
    slack = running.slack
    running.drop(review("calm", 5, author="Bo"))
    card = card_for(running, "cold", 2, COLD_SHOWER)

    for typed in "help", "", "what?":
        assert "`/deskbell tips [hotel] [topic]`" in shown(slack.command(typed)())
    assert "Did you mean `/deskbell tips`?" in shown(slack.command("tipz")())
    for typed in "#1", "calm", "bo", "good location":
        assert slack.command(f"why {typed}")()["text"] == "This review did not alert."
    assert "at or below your limit of 2/5" in shown(slack.command("why #2")())
    assert "is not stored" in slack.command("why #99")()["text"]

    lesson = slack.click(slack.command("teach")(), "teach_up")()
    assert lesson["replace_original"]
    assert "no review left" in slack.click(lesson, "teach_up")()["text"]
    stats = slack.command("stats")()["text"]
    assert "1 of the 1 with a vote were worth attention (100%)" in stats
    assert "1 review that had not alerted" in stats
    eventually(lambda: "👍 1" in shown(card))


def test_emoji_count_only_where_the_hotel_turns_them_on(running):
    slack = running.slack
    card = card_for(running, "r1", 1, COLD_SHOWER)
    slack.members["CELM"].append("UANA")

    def react(kind, emoji, user=MANAGER):
        running.clock.advance(seconds=1)
        slack.event(
            type=kind,
            user=user,
            reaction=emoji,
            item={"type": "message", "channel": "CELM", "ts": card["ts"]},
        )

    react("reaction_added", "-1", "UANA")
    eventually(lambda: "conversations.members" in slack.calls)
    slack.command("stats")()
    assert "`reactions on`" in slack.command("set reactions on")()["text"]
    react("reaction_added", "+1::skin-tone-3")
    eventually(lambda: cast(running))
    assert cast(running) == [(MANAGER, True)]
    react("reaction_removed", "+1::skin-tone-3")
    eventually(lambda: not cast(running))


def test_only_colleagues_in_the_channel_see_reviews_and_only_managers_change_settings(running):
    slack = running.slack
    slack.members["CELM"] += [f"U{n}" for n in range(40)] + ["UANA", "UGUEST"]
    slack.users["UGUEST"] = {"team_id": "TOTHER", "is_admin": True}
    card = card_for(running, "r1", 1, COLD_SHOWER)

    for user in "UOUTSIDER", "UGUEST":
        for typed in (
            "tips",
            "tips Elm",
            "open",
            "why #1",
            "why shower",
            "teach",
            "stats",
            "set",
            "compare",
        ):
            assert slack.command(typed, user=user)()["text"].startswith("Only members")
        assert slack.click(card, "vote_up", user=user)()["text"].startswith("Only members")
    assert cast(running) == []

    assert "open alert" in slack.command("open", user="UANA", channel="DDIRECT")()["text"]
    for typed in "set stars 3", "fewer":
        assert slack.command(typed, user="UANA")()["text"].startswith("Only workspace admins")
    assert "1.0 a week, as before" in slack.command("fewer alerts")()["text"]
