"""Commands as people type them and Slack sends them, through real Bolt."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbell.setup.preferences import OPTIONS
from deskbell.slack.blocks import sentence
from deskbell.slack.listeners import surfaces
from deskbell.slack.listeners.call import Command
from deskbell.slack.listeners.commands import COMMANDS
from deskbell.slack.listeners.typed import as_typed
from deskbell.store import hotels, tips
from tests.fakes.slack import MANAGER, MANIFEST
from tests.fakes.slack_rules import markup, shown
from tests.fakes.world import review

LINK = "https://example.com/r?id=1&region=_pt_"
WORDS = [
    *OPTIONS, "route", "Elm", "oak", "Five Stars", "noise", "wifi", "off", "on", "#1", "#0", "3",
    "-1", "nan", "1e9", "22:00-07:00", "25:99", "2026-06-01", "0001-01-01", "9999-12-31", "²",
    "<#COAK|oak>", "<#C1|>", "<@UANA|ana m>", "<!channel>", "&lt;!here&gt;", "&amp;", f"<{LINK}>",
    "*", "_", "`", "“", "’", "\xa0", "\n", "%", "\\", "\ud83d", "👍🏽", "9" * 30,
    "&amp;" * 700, "é" * 3000,
]  # fmt: skip
COMMAND_TEXTS = st.builds(
    lambda name, words, gap: gap.join([name, *words]),
    st.sampled_from([*COMMANDS, ""]),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=4),
    st.sampled_from([" ", " ", " ", "\xa0", ""]),
)


@pytest.fixture
def chain(world):
    for name, channel in {
        "Oak": "COAK",
        "St Mary's B&B": "CMARY",
        "Hôtel Élysée": "CPARIS",
        "Stay.com Airport": "CSTAY",
        "The Five Stars": "CFIVE",
    }.items():
        world.add_hotel(name, channel)
        world.slack.members[channel] = [MANAGER]
    world.slack.members["CELM"] = [MANAGER]
    world.poll(review("a1", hotel="Ash"))
    world.poll(review("r1", 1, "The lift didn't\nwork.", url=LINK, author="Zoë"))
    with world.service():
        yield world


def stored(world, name):
    with world.desk.database.read() as db:
        hotel = hotels.named(db, name)
        return hotel.preferences, tips.fixed(db, hotel)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("tips\xa0 “Elm”\u200b\nnoise ", "tips Elm noise"),
        ("*tips* _*Elm House*_ `noise`", "tips Elm House noise"),
        ("rivals \ud83dElm\x00", "rivals Elm"),
        ("set timezone America/New_York", "set timezone America/New_York"),
        ("B&amp;B &lt;3 &amp;lt; &copy", "B&B <3 &lt; &copy"),
        ("<#C1|elm-reviews> <#C2|> <@U1|Ana Q>", "<#C1> <#C2> <@U1>"),
        ("<http://stay.com|stay.com> <tel:2026-06-01|2026-06-01>", "stay.com 2026-06-01"),
        (f"<{LINK.replace('&', '&amp;')}|#12>", LINK),
    ],
)
def test_slacks_markup_is_taken_off(sent, typed):
    assert as_typed(sent) == typed


def test_a_hotel_is_found_however_it_is_typed(chain):
    for typed, title in {
        "tips St Mary’s B&amp;B": "St Mary's B&amp;B",
        "tips marys": "St Mary's B&amp;B",
        "*Tips* *hotel elysee*": "Hôtel Élysée",
        "tips` <http://Stay.com|Stay.com>": "Stay.com Airport",
        "tips <#COAK|oak-reviews> [noise]": "Oak on noise",
        "tips Oak breakfast": "Oak on breakfast",
        "tips the breakfast": "Elm on breakfast",
        "tips air conditioning": "Elm on air conditioning",
    }.items():
        assert f"Tips for {title}" in chain.slack.command(typed)()["text"]

    assert "None of your hotels" in chain.slack.command("fixed Ash breakfast")()["text"]
    chain.slack.command("fixed Oak air conditioning")()
    assert (len(stored(chain, "Oak")[1]), len(stored(chain, "Elm")[1])) == (1, 0)


def test_why_finds_a_review_by_its_link_or_words_from_any_channel(chain):
    for typed in f"<{LINK.replace('&', '&amp;')}>", "“lift didn’t work”", "zoe", "r1":
        for channel in "CELM", "DDIRECT":
            assert "The lift didn't" in shown(
                chain.slack.command(f"why {typed}", channel=channel)()
            )
    assert "No recent review" in chain.slack.command("why lift", channel="COAK")()["text"]
    assert "Only members" in chain.slack.command("why lift", "UBO", "DDIRECT")()["text"]


def test_set_tells_a_name_from_a_setting_and_checks_a_new_channel(chain):
    slack = chain.slack
    slack.shared.add("CPARTNERS")
    slack.uninvited.add("CNEW")

    slack.command("set The Five Stars stars 3")()
    assert stored(chain, "The Five Stars")[0].max_stars == 3
    assert "meant a setting" in slack.command("set time zone Europe/Lisbon")()["text"]
    assert "another organisation" in slack.command("set praise <#CPARTNERS|>")()["text"]
    assert stored(chain, "Elm")[0].praise is None
    assert "/invite" in slack.command("set route wifi <#CNEW|new>")()["text"]


def test_any_command_gets_an_answer_that_pings_nobody(chain, caplog):
    slack = chain.slack

    @settings(max_examples=100)
    @given(COMMAND_TEXTS)
    def check(text):
        # Here a chart is refused in words, so that every command has a reply.
        reply = slack.command(text, channel="DDIRECT")()
        assert "<!" not in markup(reply)
        assert not [record for record in caplog.records if record.name.startswith("deskbell")]

    check()


def test_a_reply_that_slack_refuses_comes_as_its_text(chain):
    chain.slack.script["response_url"].append("invalid_blocks")
    reply = chain.slack.command("open")()
    assert "1 open alert" in reply["text"]
    assert "blocks" not in reply


def test_slow_pickers_do_not_wait_for_one_another(chain, monkeypatch):
    slack, together = chain.slack, threading.Barrier(8)
    monkeypatch.setattr(surfaces, "_search", lambda *_: [] * together.wait(2))
    home = slack.open_home()
    with ThreadPoolExecutor(8) as people:
        assert list(people.map(lambda _: slack.search(home, "home_find", ""), range(8))) == [[]] * 8


def test_one_entry_adds_a_command_and_its_help(chain, monkeypatch):
    added = Command("ring", "[hotel]", "ring the bell", lambda c: sentence(c.hotel(c.text).name))
    monkeypatch.setitem(COMMANDS, "ring", added)

    assert chain.slack.command("ring oak")()["text"] == "Oak"
    assert "/deskbell ring [hotel]" in shown(chain.slack.command("help")())
    [command] = MANIFEST["features"]["slash_commands"]
    assert command["usage_hint"].split()[0] in COMMANDS
