"""The Home tab and its modals, through real Bolt. Every link here is invented."""

import threading
from datetime import time

from hypothesis import given
from hypothesis import strategies as st

from deskbell.domain import Preferences
from deskbell.setup.hotel import save_hotel
from deskbell.slack.listeners import call, forms, surfaces
from deskbell.slack.views.home import sparkline
from deskbell.store import hotels, listings
from tests.fakes.slack import MANAGER
from tests.fakes.slack_rules import buttons, markup, shown
from tests.fakes.world import BED_BUGS, COLD_SHOWER, review

BREAKFAST = "The breakfast was delicious, with plenty of fresh fruit and very good coffee too."
NOISE = "We heard every word from the room next door and the street noise kept us awake."


def stored(world, name="Elm"):
    with world.desk.database.read() as db:
        hotel = hotels.named(db, name)
        rivals = [rival.name for rival in hotels.chosen_rivals(db, hotel)]
        return hotel, rivals, listings.of_hotel(db, hotel)


def names(home):
    return [block["text"]["text"] for block in home["blocks"] if block["type"] == "header"]


def save(slack, name, changes):
    assert slack.submit(slack.open_form(slack.open_home(), name), changes) == {}
    return slack.next_home()


def test_members_see_findings_and_a_manager_outside_the_channel_sees_none(world):
    def past(hotel, text, stars):
        return [
            review(
                f"{hotel}{n}", stars + n % 2, text, f"2026-1{n % 2}-{n % 28 + 1:02}", hotel=hotel
            )
            for n in range(50)
        ]

    world.poll(*past("Elm", NOISE, 3), *past("Ash", BREAKFAST, 4), *past("Oak", BREAKFAST, 4))
    world.poll(review("c", 2, COLD_SHOWER), review("b", 4, BED_BUGS))
    slack = world.slack
    slack.members["CELM"] = ["UANA", "UGUEST"]
    slack.users["UGUEST"] = {"team_id": "TOTHER", "is_admin": True}

    with world.service():
        member, manager, outsider, guest = map(slack.open_home, ("UANA", MANAGER, "UBO", "UGUEST"))

    assert "*3.0/5* from 2 ratings in Dec 2026, down from 4.0 in Nov\n`▁█▁`" in shown(member)
    assert "open alerts*  ·  `/deskbell open`\n🚨 #152" in shown(member)
    assert "complain about noise" in shown(member)
    assert "1 of 1 listing healthy" in shown(member)
    assert NOISE not in shown(member)
    assert set(buttons(member)) == {"home_refresh"}

    assert "Join <#CELM> to see" in shown(manager)
    assert not any(word in shown(manager) for word in ("/5", "noise", "open alert"))
    assert "form_preferences" in buttons(manager)
    assert names(outsider) == names(guest) == []
    assert "form_hotel" not in buttons(guest)


def test_a_chain_is_paged_searched_and_costs_a_few_questions(empty_world):
    world, slack = empty_world, empty_world.slack
    with world.desk.database.write() as db:
        for number in range(120):
            save_hotel(db, f"Inn {number:03}", world.clock(), channel=f"C{number}")
            slack.members[f"C{number}"] = ["UANA"] if number % 10 == 0 else []

    with world.service():
        first = slack.open_home("UANA")
        slack.press(first, "home_next", "UANA")
        second = slack.next_home("UANA")
        assert names(first) + names(second) == [f"Inn {n:03}" for n in range(0, 120, 10)]
        assert "home_next" not in buttons(second)
        assert (
            slack.calls.count("users.conversations"),
            slack.calls.count("conversations.members"),
        ) == (1, 0)
        assert [o["text"]["text"] for o in slack.search(first, "home_find", "11", "UANA")] == [
            "Inn 110"
        ]

        home = slack.open_home()
        [last] = slack.search(home, "home_find", "INN 119")
        slack.press(home, "home_find", selected_option=last)
        assert names(slack.next_home()) == ["Inn 119"]

        modal = slack.open_form(home, "rivals")
        assert len(slack.search(modal, "rivals", "")) == 100
        assert slack.search(modal, "rivals", "Inn 000") == []
        assert slack.search(modal, "rivals", "", "UANA") == []
        assert slack.submit(modal, {"rivals": [last]}) == {}
        slack.next_home()
        assert stored(world, "Inn 000")[1] == ["Inn 119"]
        save(slack, "rivals", {"rivals": None})
        assert stored(world, "Inn 000")[1] == []


def test_preferences_and_channels_are_checked_saved_and_shown_again(world):
    slack = world.slack
    slack.shared.add("CPARTNERS")
    with world.service():
        modal = slack.open_form(slack.open_home(), "preferences")
        errors = slack.submit(modal, {"stars": "9", "timezone": "Atlantis", "digest": "daily"})
        assert errors.keys() == {"stars", "timezone"}
        modal = slack.open_form(slack.open_home(), "channels")
        errors = slack.submit(modal, {"channel": "CPARTNERS", "new-topic": "wifi"})
        assert "shared with another organisation" in errors["channel"]
        assert "both" in errors["new-route"]
        assert stored(world)[0].preferences == Preferences()

        save(slack, "preferences", {"stars": "2,5", "quiet": "10pm-7am", "escalate-to": "UANA"})
        save(slack, "channels", {"praise": "digest", "new-topic": "checkin", "new-route": "CDESK"})
        wanted = Preferences(
            max_stars=2.5,
            quiet_hours=(time(22), time(7)),
            escalate_to="UANA",
            praise="digest",
            routes={"checkin": "CDESK"},
        )
        for form in "preferences", "channels":
            save(slack, form, {})
        assert stored(world)[0].preferences == wanted

        slack.uninvited.add("CNEW")
        home = save(slack, "channels", {"channel": "CNEW", "route checkin": None})
        assert "Elm is saved. Type `/invite @deskbell`" in shown(home)
        assert stored(world)[0].channels == {"CNEW"}


def test_a_hotel_is_added_with_its_links_and_its_rivals_but_never_a_folder(
    empty_world, monkeypatch
):
    world, slack = empty_world, empty_world.slack
    # With nothing to spend, the listings are never polled.
    for name, value in {"TOKEN": "invented", "MONTHLY_USD": "0", "URL": slack.url}.items():
        monkeypatch.setenv(f"DESKBELL_APIFY_{name}", value)
    elm, ash, oak = (f"https://www.booking.com/hotel/pt/invented-{n}.html" for n in range(3))
    good = {"name": "Elm", "channel": "CELM", "listings": f"{elm}?checkin=2027-01-05\n{elm}"}

    with world.service():
        modal = slack.open_form(slack.open_home(), "hotel")
        for name, typed, reason in [
            ("name", "  ", "a name"),
            ("name", "\u200b\ud83d", "a name"),
            ("listings", str(world.folder), "not a link"),
            ("listings", "https://example.com/elm", "must be a hotel's own page"),
            ("rival-listings", f"Ash {world.folder}", "name, then its https://"),
            ("rival-listings", ash, "name, then its https://"),
            ("rival-listings", f"ELM {ash}", "its own rival"),
            ("rival-listings", f"Ash {elm}", "already a listing of Elm"),
        ]:
            assert reason in slack.submit(modal, good | {name: typed})[name]
        assert slack.submit(modal, good | {"rival-listings": f"Casa Ash: {ash}\n\n"}) == {}
        assert "Elm is saved. Polling is paid for" in shown(slack.next_home())
        assert "set up already" in slack.submit(modal, good)["name"]
        hotel, rivals, [listing] = stored(world)
        assert (hotel.channel, rivals, listing.target) == ("CELM", ["Casa Ash"], elm)

        save(slack, "listings", {"rival-listings": f"{oak} Oak", "stop": [str(listing.id)]})
        assert stored(world)[1:] == (["Casa Ash", "Oak"], [])
        assert [listing.target for listing in stored(world, "Oak")[2]] == [oak]


def test_only_managers_open_or_submit_a_form(world, monkeypatch):
    monkeypatch.setenv("DESKBELL_MANAGERS", "UNAMED")
    slack = world.slack
    slack.members["CELM"].append("UANA")
    before = stored(world)[0]
    with world.service():
        home = slack.open_home()
        changes = {"hotel": {"name": "Oak", "channel": "COAK"}, "preferences": {"stars": "5"}}
        for name in forms.FORMS:
            slack.press(home, f"form_{name}", "UANA")
            assert "Only workspace admins" in shown(slack.next_home("UANA"))
            assert slack.modals.empty()
            modal = slack.open_form(home, name, "UNAMED")
            for who in {"user": "UANA"}, {"user": MANAGER, "team": "TOTHER"}:
                [error] = slack.submit(modal, changes.get(name, {}), **who).values()
                assert error.startswith("Only workspace admins")
    with world.desk.database.read() as db:
        assert hotels.every(db) == [before]


def test_neither_a_busy_database_nor_a_slow_check_delays_the_answer(world, monkeypatch):
    slack, finish = world.slack, threading.Event()
    with world.service():
        modal = slack.open_form(slack.open_home(), "hotel")
        with world.desk.database.write():
            assert slack.submit(modal, {"name": "<!channel> Oak", "channel": "COAK"}) == {}
        assert "&lt;!channel&gt; Oak is saved" in markup(slack.next_home())

        monkeypatch.setattr(surfaces, "ANSWER_SECONDS", 0.05)
        monkeypatch.setattr(call, "channel_faults", lambda *_: finish.wait(10) and {})
        assert slack.submit(modal, {"name": "Yew", "channel": "CYEW"}) == {
            "name": surfaces.TOO_SLOW
        }
        finish.set()

        slack.script["views.open"].append("expired_trigger_id")
        slack.press(slack.open_home(), "form_hotel")
        assert "click again" in shown(slack.next_home())
    with world.desk.database.read() as db:
        assert hotels.find(db, "Yew") is None


@given(st.lists(st.floats(0, 5), min_size=1, max_size=13))
def test_a_sparkline_keeps_the_order_of_the_ratings(stars):
    bars = [bar for _, bar in sorted(zip(stars, sparkline(stars), strict=True))]
    assert bars == sorted(bars)
    assert len(set(sparkline([4 + each / 100 for each in stars]))) <= 2
