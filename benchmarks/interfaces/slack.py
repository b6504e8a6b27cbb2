"""Every slash command, button, menu and form, through a real `deskbell run` and the fake Slack.

Each is timed from the request until its result shows. Cold is its first use since the service
started, and warm its second.
"""

import json
import sys
import time
from collections.abc import Callable, Collection, Iterator
from itertools import count
from pathlib import Path
from subprocess import Popen

from benchmarks.installation import megabytes
from benchmarks.interfaces import stopwatch
from benchmarks.interfaces.inputs import CHANNEL, HOTEL
from benchmarks.interfaces.stopwatch import Cost, Timing, until
from deskbell.slack.listeners.commands import ACTIONS, COMMANDS
from deskbell.slack.listeners.forms import FORMS
from tests.fakes.slack import MANAGER, MANIFEST, FakeSlack
from tests.fakes.slack_rules import buttons, nodes, shown

START = "`deskbell run`, until it is connected"
# Its card has every button, the one that translates too.
POLISH = {"stars": 1, "language": "pl", "text": "Pokój był bardzo brudny, a nikt nie chciał pomóc."}


class NotOfferedError(Exception):
    """Nothing shown has that button. A small hotel may have no tip, or no second page."""


class Hotelier:
    """Uses deskbell in Slack, and keeps all that it was shown."""

    def __init__(self, slack: FakeSlack) -> None:
        self.slack = slack
        self.seen: list[dict] = []
        self.serial = count()

    def offering(self, action: str) -> dict:
        """The latest message or view with this button or menu."""
        for view in reversed([*self.seen, *self.slack.cards[-1:]]):
            if action in _controls(view):
                return view
        raise NotOfferedError

    def see(self, view: dict, saying: str = "") -> None:
        if saying not in shown(view) or "went wrong" in shown(view):
            raise AssertionError(f"deskbell answered: {shown(view)}")
        self.seen.append(view)

    def types(self, text: str, saying: str) -> None:
        self.see(self.slack.command(text)(), saying)

    def asks_for_chart(self, text: str) -> None:
        before = len(self.slack.uploads)
        self.slack.command(text)
        until(lambda: len(self.slack.uploads) > before)

    def clicks(self, action: str, saying: str = "") -> None:
        self.see(self.slack.click(self.offering(action), action)(), saying)

    def changes_card(self, act: Callable[[dict], object]) -> None:
        card = self.slack.cards[-1]
        before = card["blocks"]
        act(card)
        until(lambda: card["blocks"] != before)
        self.see(dict(card))

    def clicks_card(self, action: str) -> None:
        self.changes_card(lambda card: self.slack.click(card, action))

    def follows_link(self, action: str) -> None:
        """Slack opens it, so there is only the acknowledgement to wait for."""
        self.slack.click(self.slack.cards[-1], action)

    def reacts(self, event: str) -> None:
        def react(card: dict) -> None:
            item = {"type": "message", "channel": CHANNEL, "ts": card["ts"]}
            self.slack.event(type=event, user=MANAGER, reaction="+1", item=item)

        self.changes_card(react)

    def turns_home(self, action: str, **chosen: object) -> None:
        self.slack.press(self.offering(action), action, **chosen)
        self.see(self.slack.next_home())

    def opens_form(self, action: str) -> None:
        home = next(v for v in reversed(self.seen) if v.get("type") == "home" and HOTEL in shown(v))
        self.see(self.slack.open_form(home, action.removeprefix("form_")))

    def submits(self, name: str) -> None:
        modal = next(view for view in reversed(self.seen) if view.get("callback_id") == name)
        typed = {"name": f"Zelkova {next(self.serial)}", "channel": "CZ"} if name == "hotel" else {}
        if errors := self.slack.submit(modal, typed):
            raise AssertionError(f"The form was refused: {errors}")
        self.see(self.slack.next_home(), "is saved")

    def searches(self, action: str) -> None:
        assert self.slack.search(self.offering(action), action, "a")


Step = Callable[[Hotelier], object]


def _typed(text: str, saying: str = "") -> tuple[str, Step]:
    return f"`/deskbell {text}`", lambda hotelier: hotelier.types(text, saying)


def _chart(text: str) -> tuple[str, Step]:
    return f"`/deskbell {text}`", lambda hotelier: hotelier.asks_for_chart(text)


def _each(kind: str, act: Callable[[Hotelier, str], object], *names: str) -> list[tuple[str, Step]]:
    return [(f"{kind} `{n}`", lambda hotelier, n=n: act(hotelier, n)) for n in names]


# In an order in which each finds its button, and a second round finds things as the first did.
STEPS = dict(
    [
        _typed("help", "/deskbell tips"),
        _typed("topics", "noise"),
        _typed("status", HOTEL),
        _typed("rivals", "Ash"),
        _typed("tips", HOTEL),
        *_each("button", Hotelier.clicks, "tip_reviews", "tip_up", "tip_down", "tips_more"),
        _typed("tips noise", "noise"),
        *_each("button", Hotelier.clicks, "topic_complaints"),
        _chart("compare"),
        _chart("trend breakfast"),
        _typed("fixed noise", "noise"),
        _typed("stats", HOTEL),
        _typed("open", HOTEL),
        *_each("button", Hotelier.clicks, "show_alert", "open_more"),
        *_each("button", Hotelier.clicks_card, "take", "done", "reopen"),
        *_each("button", Hotelier.clicks_card, "vote_up", "vote_down", "vote_clear"),
        *_each("button", Hotelier.follows_link, "open_link", "translate"),
        _typed("set reactions on", HOTEL),
        *_each("event", Hotelier.reacts, "reaction_added", "reaction_removed"),
        _typed("why breakfast", "alert"),
        *_each("button", Hotelier.clicks, "aside_up", "aside_down"),
        _typed("teach"),
        *_each("button", Hotelier.clicks, "teach_up", "teach_down"),
        _typed("fewer", HOTEL),
        _typed("more", HOTEL),
        ("event `app_home_opened`", lambda h: h.see(h.slack.open_home(), HOTEL)),
        *_each("button", Hotelier.turns_home, "home_refresh", "home_next", "home_previous"),
        ("menu `home_find`", lambda h: h.turns_home("home_find", selected_option={"value": "1"})),
        *_each("button", Hotelier.opens_form, *(f"form_{name}" for name in FORMS)),
        *_each("typing in", Hotelier.searches, "home_find", "rivals"),
        *_each("saving the form", Hotelier.submits, *FORMS),
    ]
)


def _controls(view: dict) -> set[str]:
    """Those that reach deskbell when used: a form's other fields only come with its submission."""
    kinds = (node for node in nodes(view.get("blocks", [])) if "action_id" in node)
    in_form = view.get("type") == "modal"
    return {
        node["action_id"]
        for node in kinds
        if not in_form or node["type"] == "button" or "external" in node["type"]
    }


def untimed(controls: Collection[str] = ()) -> list[str]:
    names, events = " ".join(STEPS), MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    typed = [f"/deskbell {name}" for name in COMMANDS]
    missing = [name for name in typed if f"`{name}`" not in names and f"`{name} " not in names]
    return missing + sorted(n for n in {*ACTIONS, *events, *controls} if f"`{n}`" not in names)


def time_steps(slack: FakeSlack) -> Iterator[tuple[str, Timing]]:
    """On the database in the working folder, which this changes."""
    start = time.perf_counter()
    with stopwatch.started([sys.executable, "-m", "deskbell", "run"], {}) as service:
        until(lambda: slack.sockets or service.poll())
        used = stopwatch.cpu_seconds(service.pid), megabytes(service.pid, "VmHWM")
        yield START, Timing(Cost(time.perf_counter() - start, *used), None)
        hotelier, cold = Hotelier(slack), {}
        for _ in "cold", "warm":
            _post_card(slack, next(hotelier.serial))
            for name, step in STEPS.items():
                cost = _time_step(service, hotelier, name, step)
                if cost and name in cold:
                    yield name, Timing(cold[name], cost)
                elif cost:
                    cold[name] = cost
        if missing := untimed({name for view in hotelier.seen for name in _controls(view)}):
            raise SystemExit(f"deskbell showed these, which are not timed: {', '.join(missing)}.")


def _time_step(service: Popen, hotelier: Hotelier, name: str, step: Step) -> Cost | None:
    _await_rest(service)
    try:
        return stopwatch.cost_of(service.pid, lambda: step(hotelier))
    except NotOfferedError:
        return None
    except Exception as error:
        error.add_note(f"It was timing {name}.")
        raise


def _post_card(slack: FakeSlack, number: int) -> None:
    before, name = len(slack.cards), f"card{number}"
    row = POLISH | {"id": name, "url": f"https://example.com/{name}"}
    Path(HOTEL, f"{name}.jsonl").write_text(json.dumps(row) + "\n")
    until(lambda: len(slack.cards) > before and "take" in buttons(slack.cards[-1]))


def _await_rest(service: Popen) -> None:
    """So that the work that one step leaves behind is not charged to the next."""
    spent = -1.0
    while spent != (spent := stopwatch.cpu_seconds(service.pid)):
        time.sleep(0.04)
