"""A hotel's preferences as people type and read them, in Slack and on the command line."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from typing import Any
from zoneinfo import available_timezones

from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.domain import Hotel, Preferences
from deskbell.errors import SettingsError
from deskbell.store import hotels, outbox
from deskbell_analysis.noteworthy.classifiers import paper_classifier
from deskbell_analysis.topics import find_topic

MOST_STEPS = 3
_OFF = ("off", "none", "no", "nobody")


def channel_id(typed: str) -> str:
    """From an ID, a channel's link, or Slack's own `<#C123|name>`."""
    found = re.fullmatch(r"(?:<#|https://\S+/)?([A-Z][\w-]*)(?:\|[^>]*)?[>/]?", typed.strip())
    if not found or re.fullmatch(r"[A-Z][a-z-]+", found[1]):  # That is its name.
        raise SettingsError(
            f'"{typed}" is not a channel ID; right-click the channel in Slack, copy its link, '
            "and give that."
        )
    return found[1]


def _user_id(typed: str) -> str | None:
    if typed.lower() in _OFF:
        return None
    if found := re.fullmatch(r"(?:<@)?([UW][A-Z0-9_]+)(?:\|[^>]*)?>?", typed):
        return found[1]
    raise ValueError


def _number(low: float, high: float, kind: type) -> Callable[[str], Any]:
    def parse(typed: str) -> Any:
        number = kind(typed.replace(",", "."))
        if not low <= number <= high:
            raise ValueError
        return number

    return parse


def _clock(typed: str) -> time:
    found = re.fullmatch(r"(\d\d?)(?:[:.h](\d\d)?)?\s*(am|pm)?", typed.strip().lower())
    if not found or (found[3] and int(found[1]) > 12):
        raise ValueError
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1])
    return time(0 if hour == 24 else hour, int(found[2] or 0))


def _hours(typed: str) -> tuple[time, time] | None:
    if typed.lower() in _OFF:
        return None
    start, end = re.split(r"-|–|\bto\b", typed)
    return _clock(start), _clock(end)


def _zone(typed: str) -> str:
    return {zone.lower(): zone for zone in available_timezones()}[typed.lower().replace(" ", "_")]


def _praise(typed: str) -> str | None:
    choices = {"digest": "digest", "off": "digest", "here": None, "default": None}
    return choices[typed.lower()] if typed.lower() in choices else channel_id(typed)


@dataclass(frozen=True, slots=True)
class Option:
    field: str
    label: str
    takes: str
    parse: Callable[[str], Any]
    choices: tuple[str, ...] = ()  # where it takes only these


def _one_of(field: str, label: str, takes: str, **choices: Any) -> Option:
    return Option(field, label, takes, lambda typed: choices[typed.lower()], tuple(choices))


_LANGUAGES = {code: code for code in ("en", "de", "es", "fr", "it", "nl", "pt")}
OPTIONS = {
    "stars": Option(
        "max_stars",
        "Always alert at or below",
        "a rating from 0 to 5, where 2 is 4/10",
        _number(0, 5, float),
    ),
    "sensitivity": Option(
        "sensitivity",
        "Sensitivity",
        "-3 (fewer alerts) to 3 (more)",
        _number(-MOST_STEPS, MOST_STEPS, int),
    ),
    "quiet": Option("quiet_hours", "Quiet hours", "hours such as 22:00-07:00, or off", _hours),
    "timezone": Option("timezone", "Time zone", "a zone such as Europe/Lisbon", _zone),
    "digest": _one_of(
        "digest", "Digest", "daily, weekly or off", daily="daily", weekly="weekly", off="off"
    ),
    "digest-at": Option("digest_at", "Send the digest at", "a time such as 08:30", _clock),
    "praise": Option("praise", "Post praise in", "a channel, digest or default", _praise),
    "escalate-to": Option(
        "escalate_to", "If nobody takes an urgent alert, tell", "a person, or nobody", _user_id
    ),
    "escalate-after": Option(
        "escalate_after_minutes", "Tell them after", "1 to 10080 minutes", _number(1, 10_080, int)
    ),
    "language": _one_of(
        "language", "The language you read", f"one of {', '.join(_LANGUAGES)}", **_LANGUAGES
    ),
    "reactions": _one_of(
        "reactions", "Count 👍 and 👎 emoji as votes", "on or off", on=True, off=False
    ),
    "classifier": _one_of(
        "classifier",
        "Judge reviews by",
        "default, or paper for an older method that misses more",
        default="default",
        paper="paper",
    ),
}
ROUTE_TAKES = "a topic and then a channel, or off"


def set_preference(db: Connection, hotel: Hotel, name: str, typed: str) -> Hotel:
    hotel = hotels.change(db, hotel, preferences=with_preference(hotel.preferences, name, typed))
    outbox.redirect(db, hotel)
    return hotel


def with_preference(preferences: Preferences, name: str, typed: str) -> Preferences:
    name, typed = name.lower().replace("_", "-"), typed.strip()
    if name == "route":
        changes = {"routes": _routes(preferences, typed)}
    elif name in OPTIONS:
        try:
            changes = {OPTIONS[name].field: OPTIONS[name].parse(typed)}
        except (ValueError, KeyError) as error:
            raise SettingsError(f"The setting {name} takes {OPTIONS[name].takes}.") from error
    else:
        raise SettingsError(
            f'There is no setting "{name}"; there are {", ".join(OPTIONS)} and route.'
        )
    preferences = replace(preferences, **changes)
    if name == "classifier" and preferences.by_paper:
        paper_classifier()  # Fails now, rather than at the next review, if its extra is missing.
    return preferences


def _routes(preferences: Preferences, typed: str) -> dict[str, str]:
    words, _, where = typed.rpartition(" ")
    topic = find_topic(words)
    if topic is None:
        raise SettingsError(f"The setting route takes {ROUTE_TAKES}.")
    routes = {other: channel for other, channel in preferences.routes.items() if other != topic}
    return routes if where.lower() in _OFF else routes | {topic: channel_id(where)}


def shown(preferences: Preferences) -> dict[str, str]:
    """Each setting's value, spelled as it would be typed."""

    def spelled(name: str, value: object) -> str:
        match value:
            case None:
                return {"praise": "default", "escalate-to": "nobody"}.get(name, "off")
            case bool():
                return "on" if value else "off"
            case time():
                return f"{value:%H:%M}"
            case (start, end):
                return f"{spelled(name, start)}-{spelled(name, end)}"
            case _:
                return f"{value:g}" if isinstance(value, float) else str(value)

    values = {n: spelled(n, getattr(preferences, option.field)) for n, option in OPTIONS.items()}
    return values | {f"route {topic}": channel for topic, channel in preferences.routes.items()}
