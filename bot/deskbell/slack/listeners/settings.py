"""A hotel's preferences, from a slash command."""

from functools import partial

from msgspec.structs import replace

from deskbell.insights import workload
from deskbell.setup.preferences import (
    MOST_STEPS,
    OPTIONS,
    ROUTE_TAKES,
    set_preference,
    shown,
    with_preference,
)
from deskbell.slack.blocks import Content, escape, sentence
from deskbell.slack.listeners.call import Call, Command, Group


def change(call: Call) -> Content:
    words = call.text.split()
    starts = [
        at for at, word in enumerate(words) if word.lower().replace("_", "-") in (*OPTIONS, "route")
    ]
    starts.append(len(words))
    # A hotel's whole name wins over a setting that it holds, as in "Five Stars Inn".
    at = next((at for at in starts[::-1] if call.is_hotel(" ".join(words[:at]))), starts[0])
    hotel, remarks = call.hotel_or("a setting, see `/deskbell set`", " ".join(words[:at])), []
    if words[at:]:
        call.access.require_manager(call.person)
        setting = words[at], " ".join(words[at + 1 :])
        wanted = replace(hotel, preferences=with_preference(hotel.preferences, *setting))
        remarks = call.check_channels(wanted.channels - hotel.channels)
        with call.desk.database.write() as db:
            hotel = set_preference(db, hotel, *setting)
    means = {name: f"  {option.label}: {option.takes}" for name, option in OPTIONS.items()}
    lines = [
        f"`{n} {escape(value)}`{means.get(n, '')}" for n, value in shown(hotel.preferences).items()
    ]
    heading = (
        f"*Settings for {escape(hotel.name, 80)}.* Change one with `/deskbell set NAME VALUE`."
    )
    return sentence(
        "\n".join(
            [heading, *lines, f"`route`  Send a topic to a department: {ROUTE_TAKES}", *remarks]
        )
    )


def step(call: Call, by: int) -> Content:
    hotel = call.hotel(call.text.removeprefix("alerts").strip())
    call.access.require_manager(call.person)
    before = hotel.preferences.sensitivity
    if abs(before + by) > MOST_STEPS:
        return sentence(
            "That is as far as it goes. Votes and `/deskbell set stars` also change what alerts."
        )
    with call.desk.database.write() as db:
        hotel = set_preference(db, hotel, "sensitivity", str(before + by))
    with call.desk.database.read() as db:
        rates = workload.alerts_a_week(db, hotel, [before, before + by], call.desk.now())
    direction = "lower" if by > 0 else "higher"
    text = f"The bar for an alert at {escape(hotel.name, 80)} is a step {direction}."
    if rates:
        old, new = (f"{rate:.1f}" for rate in rates)
        text += f" On your latest reviews that means {new} a week"
        text += ", as before; say it again to go further." if old == new else f" instead of {old}."
    return sentence(f"{text} Incidents and low ratings always alert.")


COMMANDS = [
    Command("fewer", "[hotel]", "get fewer alerts", partial(step, by=-1), Group.TUNING),
    Command("more", "[hotel]", "get more alerts", partial(step, by=1), Group.TUNING),
    Command(
        "set",
        "[hotel] [name value]",
        "see or change quiet hours, digests, routes and more",
        change,
        Group.TUNING,
    ),
]
