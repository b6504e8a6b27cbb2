"""Each message arrives once, whatever Slack does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from deskbell.jobs import cycle
from deskbell.jobs.analyse.read import analyse_news
from deskbell.jobs.collect.poll import poll_listings
from deskbell.jobs.deliver import courier, send
from deskbell.jobs.deliver.courier import Courier
from deskbell.slack.api import SlackApi, UncertainError
from deskbell.slack.blocks import Content
from deskbell.slack.drawing import draw
from deskbell.store import outbox
from tests.fakes.slack import RefusalError
from tests.fakes.slack_rules import shown
from tests.fakes.world import BED_BUGS, review


def negatives(count):
    return [review(f"r{n}", 1, None, author=f"guest{n}.") for n in range(count)]


def guests(world):
    return [int(shown(card).split("guest")[1].split(".")[0]) for card in world.slack.cards]


def waiting(world):
    with world.desk.database.read() as db:
        return outbox.due(db)


def queue(world, *rows):
    world.drop(*rows)
    poll_listings(world.desk)
    analyse_news(world.desk)


@pytest.mark.parametrize(
    "fault", ["lose", "drop", 500, 503, "fatal_error", (429, 2), "invalid_auth"]
)
def test_a_failed_post_is_neither_lost_nor_doubled(world, fault):
    world.slack.script["chat.postMessage"].extend([None, fault])

    world.poll(*negatives(3))
    world.poll()

    assert guests(world) == [0, 1, 2]


@pytest.mark.parametrize("code", ["rate_limited", "team_added_to_org", "ekm_access_denied"])
def test_a_passing_refusal_keeps_the_cards_whole_and_in_order(world, code):
    queue(world, *negatives(2))
    world.slack.script["chat.postMessage"].extend([code] * 3)

    for _ in range(4):
        world.courier.deliver()
        world.clock.advance(minutes=2)

    assert guests(world) == [0, 1]


def test_a_channel_that_slack_cannot_describe_just_now_is_not_taken_for_private(world):
    queue(world, *negatives(1))
    world.slack.shared.add("CELM")
    world.slack.script["conversations.info"].append("team_added_to_org")

    world.courier.deliver()

    assert world.slack.messages == []


def test_a_card_is_changed_as_it_was_posted_until_its_channel_is_archived(world):
    [card] = world.poll(review("r1", 1, None))
    world.poll(review("r1", 1, None, reply="Sorry."))
    assert card["parse"] == "none"

    world.slack.archived.add("CELM")
    world.poll(review("r1", 1, None, reply="So sorry."))

    assert (world.slack.calls.count("chat.update"), waiting(world)) == (2, [])


def test_a_lost_reply_is_found_behind_pages_of_later_talk(world):
    queue(world, *negatives(1))
    world.slack.script["chat.postMessage"].append("lose")
    world.courier.deliver()
    for _ in range(40):
        world.slack.answer(
            "chat.postMessage", "xoxb-invented-token", {"channel": "CELM", "text": "Morning"}
        )

    world.clock.advance(minutes=5)
    world.poll()

    assert guests(world) == [0]


def test_nothing_is_posted_again_while_history_cannot_be_read(world):
    world.slack.script["chat.postMessage"].append("lose")
    world.slack.script["conversations.history"].extend(["missing_scope"] * 20)

    world.poll(*negatives(1))
    world.clock.advance(hours=2)
    world.poll()

    assert guests(world) == [0]


@pytest.mark.parametrize("step", ["claim", "posted", "settled"])
def test_dying_at_any_step_loses_and_doubles_nothing(world, monkeypatch, step):
    queue(world, *negatives(2))

    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(outbox, step, die)
        with pytest.raises(KeyboardInterrupt):
            world.courier.deliver()
    world.restart()
    world.poll()

    assert guests(world) == [0, 1]


def test_s11_a_channel_without_the_bot_holds_up_only_itself(world, caplog):
    world.add_hotel("Oak", "COAK")
    world.poll()
    world.slack.uninvited.add("CELM")
    world.drop(*negatives(1))

    [card] = world.poll(*negatives(1), hotel="Oak")
    assert card["channel"] == "COAK"
    assert "not in channel CELM; type `/invite @deskbell`" in caplog.text

    world.slack.uninvited.clear()
    assert [card["channel"] for card in world.poll()] == ["CELM"]
    assert world.poll() == []


def test_s12_a_rate_limit_pauses_the_whole_workspace_across_restarts(world):
    world.slack.script["chat.postMessage"].extend([None] * 4 + [(429, 30)] * 2)
    world.poll(*negatives(30))

    for _ in range(2):
        world.restart()
        tried = world.slack.calls.count("chat.postMessage")
        world.clock.advance(seconds=29)
        world.courier.deliver()
        assert world.slack.calls.count("chat.postMessage") == tried
        assert len(world.slack.cards) == 4
        world.clock.advance(seconds=1)
        world.courier.deliver()

    assert guests(world) == list(range(30))


def test_several_copies_delivering_at_once_post_each_alert_once(world):
    queue(world, *negatives(20))
    couriers = [
        Courier(desk, SlackApi(desk.settings)) for desk in (world.new_desk() for _ in range(4))
    ]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Courier.deliver, couriers))

    assert guests(world) == list(range(20))


@pytest.mark.parametrize(("count", "minutes", "cards"), [(51, 61, 1), (51, 59, 52), (49, 600, 50)])
def test_a_large_old_backlog_comes_as_one_summary_with_the_urgent_in_full(
    world, count, minutes, cards
):
    queue(world, *negatives(count), review("bugs", 4, BED_BUGS))
    world.clock.advance(minutes=minutes)

    posted = world.poll()

    assert len(world.slack.cards) == cards
    assert sum("Pests" in message["text"] for message in posted) == 1
    assert sum("51 alerts for Elm had to wait" in message["text"] for message in posted) == (
        cards == 1
    )


def test_quiet_hours_hold_everything_but_incidents_on_the_hotels_own_clock(world):
    world.set("timezone", "asia/tokyo")  # where it is 21:00
    world.set("quiet", "8pm to 7am")

    [urgent] = world.poll(*negatives(1), review("bugs", 4, BED_BUGS))
    assert "Pests" in urgent["text"]

    world.clock.advance(hours=9, minutes=59)
    assert world.poll() == []
    world.clock.advance(minutes=1)
    assert len(world.poll()) == 1


def test_a_channel_shared_with_another_organisation_gets_nothing(world):
    world.slack.shared.add("CELM")
    assert world.poll(*negatives(1)) == []

    world.add_hotel("Elm", "CPRIVATE")
    assert [card["channel"] for card in world.poll()] == ["CPRIVATE"]


def test_an_alert_whose_layout_slack_refuses_still_arrives(world):
    world.slack.script["chat.postMessage"].append("invalid_blocks")

    [plain] = world.poll(*negatives(1))

    assert "1/5. A low rating\nSee" in plain["text"]


def broken(*_):
    raise ValueError


def test_an_alert_that_cannot_be_drawn_still_arrives_and_holds_up_nothing(world, monkeypatch):
    def draw_all_but_the_first(db, hotel, message):
        return broken() if message.review_key == 1 else draw(db, hotel, message)

    monkeypatch.setattr(send, "draw", draw_all_but_the_first)

    stand_in, _ = world.poll(*negatives(2))

    assert "could not draw this alert for Elm" in stand_in["text"]
    assert "`/deskbell why #1`" in stand_in["text"]
    assert guests(world) == [1]
    assert world.poll() == []


def test_a_card_that_can_no_longer_be_drawn_stays_as_it_was(world, monkeypatch):
    [card] = world.poll(review("r1", 1, None))
    monkeypatch.setattr(send, "draw", broken)

    assert world.poll(review("r1", 2, None)) == []

    assert "1/5" in shown(card)
    assert waiting(world) == []


def test_an_unforeseen_error_in_sending_one_message_holds_up_no_other(world, monkeypatch):
    def unsendable_first(db, hotel, message):
        content = draw(db, hotel, message)
        return Content(content.text, [{"type": object}]) if message.review_key == 1 else content

    monkeypatch.setattr(send, "draw", unsendable_first)

    world.poll(*negatives(2))
    assert guests(world) == [1]

    for _ in range(6):
        world.clock.advance(minutes=1)
        world.poll()
    assert sum("why #1" in message["text"] for message in world.slack.messages) == 1


@pytest.mark.parametrize("fault", ["drawing", "lose", (429, 30), "missing_scope"])
def test_a_chart_that_fails_disturbs_nothing(world, monkeypatch, fault):
    monkeypatch.setattr(courier, "draw_chart", broken if fault == "drawing" else lambda _: b"png")
    world.slack.script["files.getUploadURLExternal"].extend([fault] * 2)

    world.poll(*negatives(2))

    assert guests(world) == [0, 1]
    assert waiting(world) == []
    assert len(world.poll(review("later", 1, None))) == 1


@pytest.mark.parametrize("code", ["invalid_arguments", "fatal_error"])
def test_a_card_that_slack_always_fails_on_is_passed_and_then_goes_as_text(world, code):
    post = world.slack._api_chat_postMessage

    def choke_on_the_first(**message):
        if "guest0." in shown(message):
            raise RefusalError(code)
        return post(**message)

    world.slack._api_chat_postMessage = choke_on_the_first
    world.poll(*negatives(2))
    world.poll()

    assert guests(world) == [1]
    assert sum("why #1" in message["text"] for message in world.slack.messages) == 1


def test_many_failed_posts_in_a_row_do_not_turn_cards_into_text(world):
    world.slack.script["chat.postMessage"].extend([503] * 25)

    world.poll(*negatives(3))
    for _ in range(3):
        world.poll()

    assert sorted(guests(world)) == [0, 1, 2]
    assert waiting(world) == []


def test_a_post_in_doubt_holds_up_no_other_while_history_cannot_be_read(world):
    world.slack.script["chat.postMessage"].append("drop")
    world.slack.script["conversations.history"].extend(["missing_scope"] * 20)

    world.poll(*negatives(2))
    assert guests(world) == [1]
    assert "lacks a permission" in waiting(world)[0].error

    world.slack.script.clear()
    world.poll()
    assert guests(world) == [1, 0]


def test_a_post_in_doubt_follows_its_hotel_out_of_a_lost_channel(world):
    queue(world, *negatives(1))
    world.slack.script["chat.postMessage"].append("drop")
    world.courier.deliver()
    world.slack.uninvited.add("CELM")

    world.add_hotel("Elm", "CNEW")

    assert [card["channel"] for card in world.poll()] == ["CNEW"]


def test_a_post_that_slack_stores_after_the_timeout_is_not_repeated(world, monkeypatch):
    queue(world, *negatives(1))
    late = []

    def time_out(slack, *arguments):
        late.append(lambda: post(slack, *arguments))
        world.clock.advance(seconds=20)
        raise UncertainError("Timed out.", in_flight=True)

    post = SlackApi.post
    with monkeypatch.context() as patch:
        patch.setattr(SlackApi, "post", time_out)
        world.courier.deliver()
    world.clock.advance(seconds=10)
    world.courier.deliver()
    late[0]()
    world.poll()

    assert guests(world) == [0]


def test_a_copy_that_lost_its_lock_cannot_undo_what_the_next_one_sent(world):
    queue(world, *negatives(1))
    [message], now = waiting(world), world.clock()
    with world.desk.database.write() as db:
        outbox.claim(db, message, now, now)
    world.poll()

    with world.desk.database.write() as db:
        outbox.unclaim(db, message)
        assert outbox.find(db, message.id).state == "sent"


def test_channels_that_keep_refusing_cannot_use_up_the_rate_limit(world):
    for number in range(15):
        world.add_hotel(f"Inn {number}", f"CINN{number}")
        world.slack.uninvited.add(f"CINN{number}")
        world.drop(review("past"), hotel=f"Inn {number}")
    world.poll()
    queue(world, *negatives(1))
    world.slack.script["chat.postMessage"].extend([None, (429, 30)])

    world.courier.deliver()
    assert guests(world) == [0]

    world.clock.advance(seconds=30)
    world.slack.calls.clear()
    world.courier.deliver()
    assert world.slack.calls.count("chat.postMessage") == courier.MOST_REFUSING_CHANNELS

    world.slack.uninvited.clear()
    assert world.courier.deliver().posted == 15


def test_a_change_that_slack_keeps_refusing_is_tried_once_a_minute(world):
    [card] = world.poll(review("r1", 1, None))
    world.slack.script["chat.update"].extend(["channel_not_found"] * 2)

    world.poll(review("r1", 2, None))
    world.poll()
    assert world.slack.calls.count("chat.update") == 2

    world.clock.advance(minutes=1)
    world.poll()
    assert "2/5" in shown(card)


def test_a_pause_stored_while_the_clock_was_wrong_is_not_kept(world):
    world.clock.advance(days=365)
    world.slack.script["chat.postMessage"].append((429, 30))
    world.poll(*negatives(1))
    assert guests(world) == []

    world.clock.advance(days=-365)
    world.poll()

    assert guests(world) == [0]


def test_alerts_that_come_during_an_outage_join_the_one_summary(world):
    world.slack.script["chat.postMessage"].extend(["invalid_auth"] * 2)
    rows = negatives(60)
    for arrivals in rows[:51], rows[51:]:
        queue(world, *arrivals)
        world.clock.advance(minutes=61)
        world.courier.deliver()

    [summary] = world.poll()

    assert "60 alerts for Elm had to wait" in summary["text"]


def test_a_failing_step_of_the_cycle_keeps_no_alert_back(world, monkeypatch):
    monkeypatch.setattr(cycle, "retrain", broken)

    with pytest.raises(ValueError, match=r"^$"):
        world.poll(*negatives(1))

    assert guests(world) == [0]


def test_s11_every_poll_says_which_channel_needs_an_invitation(world, cli):
    queue(world, *negatives(1))
    world.slack.uninvited.add("CELM")

    for _ in range(2):
        said = cli("poll").out
        assert "Elm has 1 waiting: deskbell is not in channel CELM; type `/invite" in said


def test_an_alert_that_grows_graver_while_it_waits_comes_as_one_card(world):
    queue(world, review("r1", 2, None))
    queue(world, review("r1", 2, BED_BUGS))

    [card] = world.poll()

    assert "Pests" in card["text"]


def test_one_cycle_keeps_on_while_a_rate_limit_lets_posts_through(world):
    world.slack.script["chat.postMessage"].extend([None, (429, 1)] * 12)

    world.poll(*negatives(12))

    assert guests(world) == list(range(12))
