"""How deskbell is doing for one hotel."""

from deskbell.health.spend import monthly_spend
from deskbell.health.status import hotel_statuses, outbox_status
from deskbell.slack.blocks import Content, context, escape, message, section
from deskbell.slack.listeners.call import Call, Command
from deskbell.store import hotels


def show_status(call: Call) -> Content:
    hotel, now = call.hotel(call.text), call.desk.now()
    manages = call.access.may_manage(call.person)
    with call.desk.database.read() as db:
        ours, *rivals = hotel_statuses(db, [hotel, *hotels.chosen_rivals(db, hotel)], now)
        outbox = outbox_status(db, [hotel])
        spend = monthly_spend(db, call.desk.settings, now) if manages else []
    title = f"Status of {escape(hotel.name, 80)}"
    body = [
        section(f"*{title}*\n{escape(' '.join(ours.sentences), 600)}"),
        section(outbox.sentence),
        *(section(f"⚠️ {escape(holdup.sentence, 600)}") for holdup in outbox.held_up),
        *(
            section(f"{'✅' if listing.healthy else '⚠️'} {escape(listing.health, 600)}")
            for each in (ours, *rivals)
            for listing in each.listings
        ),
    ]
    foot = context(*(each.sentence for each in spend))
    return message(title, body, [foot])


COMMANDS = [
    Command("status", "[hotel]", "whether reviews are coming in and alerts going out", show_status)
]
