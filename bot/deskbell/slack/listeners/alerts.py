"""Seeing to alerts: taking one, finishing it, and listing what is left."""

from deskbell.domain import Hotel
from deskbell.errors import NotFoundError
from deskbell.insights import workload
from deskbell.slack.blocks import Content
from deskbell.slack.listeners.call import Call, Command, Group, Handler, Replacement
from deskbell.slack.views import cards, summaries
from deskbell.store import alerts, votes


def list_open(call: Call) -> Content:
    return _open_page(call, call.hotel(call.text), 0)


def more_open(call: Call) -> Content:
    hotel_id, start = map(int, call.text.split())
    return _open_page(call, call.hotel_numbered(hotel_id), start)


def _open_page(call: Call, hotel: Hotel, start: int) -> Content:
    now = call.desk.now()
    with call.desk.database.read() as db:
        tasks, waiting = workload.open_tasks(db, hotel), workload.unanswered(db, hotel, now)
    return summaries.open_list(hotel, tasks, waiting, now, start)


def card(call: Call) -> Content:
    hotel, stored = call.review_numbered(int(call.text))
    with call.desk.database.read() as db:
        alert, cast = alerts.find(db, stored.key), votes.on_review(db, stored.key)
    if alert is None:
        raise NotFoundError(f"Review #{stored.key} has no alert.")
    return cards.alert_card(hotel, stored, alert, cast)


def redrawn(call: Call) -> Replacement | None:
    """The outbox redraws a card in a channel, but cannot reach a private copy of one."""
    return Replacement(card(call)) if call.private else None


def take(call: Call) -> Replacement | None:
    _, stored = call.review_numbered(int(call.text))
    with call.desk.database.write() as db:
        alerts.take(db, stored.key, call.person.id, call.desk.now())
    return redrawn(call)


def finish(call: Call) -> Replacement | None:
    _, stored = call.review_numbered(int(call.text))
    with call.desk.database.write() as db:
        alerts.finish(db, stored.key, call.person.id, call.desk.now())
    return redrawn(call)


def reopen(call: Call) -> Replacement | None:
    _, stored = call.review_numbered(int(call.text))
    with call.desk.database.write() as db:
        alerts.reopen(db, stored.key)
    return redrawn(call)


COMMANDS = [
    Command(
        "open",
        "[hotel]",
        "alerts that are not done, and reviews with no reply",
        list_open,
        Group.ALERTS,
    )
]
ACTIONS: dict[str, Handler] = {
    "take": take,
    "done": finish,
    "reopen": reopen,
    "show_alert": card,
    "open_more": more_open,
    # Slack opens these links itself, and still wants an acknowledgement.
    **dict.fromkeys(("open_link", "translate"), lambda _: None),
}
