"""Tips, the reviews behind them, charts, and fixes."""

import re
from datetime import date
from functools import partial

from deskbell.domain import Hotel
from deskbell.errors import NotAllowedError, NotFoundError, SettingsError
from deskbell.health.listings import partial_coverage
from deskbell.insights import trends
from deskbell.insights.comparing import current_tips, rivals_of
from deskbell.insights.evidence import evidence
from deskbell.slack.blocks import Content, escape, sentence
from deskbell.slack.listeners.call import Call, Command, Group, Handler
from deskbell.slack.views import tips as views
from deskbell.store import reviews, tips
from deskbell_analysis.labels import TOPICS
from deskbell_analysis.tips.tally import Subject, subject_of
from deskbell_analysis.tips.trends import monthly_shares
from deskbell_analysis.tips.wording import fix_sentence, tip_heading
from deskbell_analysis.topics import topic_label, topic_name, topic_title


def _page(call: Call, hotel: Hotel, topic: str | None, start: int) -> Content:
    with call.desk.database.read() as db:
        comparison = current_tips(db, hotel)
        coverage = partial_coverage(db, hotel, comparison.rivals)
        return views.tips_page(hotel, comparison, tips.rises(db, hotel), topic, start, coverage)


def _button(call: Call) -> tuple[Hotel, int, str]:
    """A tip's button holds the hotel, how far its list has got, and a topic or a tip's key."""
    hotel_id, start, *rest = call.text.split(" ", 2)
    return call.hotel_numbered(int(hotel_id)), int(start), "".join(rest)


def show_tips(call: Call) -> Content:
    return _page(call, *call.hotel_and_topic(call.text), 0)


def more_tips(call: Call) -> Content:
    hotel, start, topic = _button(call)
    return _page(call, hotel, topic or None, start)


def show_evidence(call: Call) -> Content:
    hotel, start, key = _button(call)
    with call.desk.database.read() as db:
        comparison = current_tips(db, hotel)
        tip = next((tip for tip in comparison.tips if tip.key == key), None)
        if tip is None:
            raise NotFoundError("That tip no longer holds; `/deskbell tips` shows those that do.")
        names = [hotel.name] if tip.is_ours else comparison.compared
        shown = evidence(db, comparison, subject_of(tip), names)
    return views.evidence_page(hotel, tip_heading(tip), shown, start, ("tip_reviews", key))


def show_complaints(call: Call) -> Content:
    hotel, start, topic = _button(call)
    with call.desk.database.read() as db:
        shown = evidence(db, current_tips(db, hotel), Subject(topic, "negative"), [hotel.name])
    heading = f"Complaints about {topic_name(topic)}"
    return views.evidence_page(hotel, heading, shown, start, ("topic_complaints", topic))


def vote_on_tip(call: Call, up: bool) -> Content:
    hotel, _, key = _button(call)
    with call.desk.database.write() as db:
        tips.vote(db, hotel, key, call.person.id, up)
    return sentence(f"Thanks. Tips like that will come {'higher' if up else 'lower'} in the list.")


def _post_chart(call: Call, hotel: Hotel, png: bytes, title: str) -> None:
    """Everyone in a channel sees a chart, so only the hotel's own channels may have one."""
    channel = call.person.channel
    if channel is None or channel not in hotel.channels:
        raise NotAllowedError(
            "Charts are posted for everyone to see, so ask in the hotel's own channel."
        )
    call.access.require_private_to_us(channel)
    call.slack.upload(channel, png, title)


def compare(call: Call) -> None:
    from deskbell.charts.comparison import comparison_chart

    hotel = call.hotel(call.text)
    with call.desk.database.read() as db:
        comparison = current_tips(db, hotel)
    if not (comparison.reviews and comparison.rival_reviews):
        raise NotFoundError(
            "There are no reviews of both this hotel and its rivals to compare yet."
        )
    _post_chart(call, hotel, comparison_chart(comparison), f"{hotel.name} against its rivals")


def trend(call: Call) -> None:
    from deskbell.charts.over_time import trend_chart

    hotel, topic = call.hotel_and_topic(call.text)
    if topic is None:
        raise NotFoundError("Say which topic, as in `/deskbell trend breakfast`.")
    with call.desk.database.read() as db:
        months = monthly_shares(reviews.for_tips(db, hotel.id), topic)
    if not months:
        raise NotFoundError("There are no dated reviews to chart yet.")
    png = trend_chart(hotel.name, topic, months)
    _post_chart(call, hotel, png, f"{topic_title(topic)} at {hotel.name}")


def fixed(call: Call) -> Content:
    typed, day = _without_day(call.text)
    hotel, topic = call.hotel_and_topic(typed)
    today = hotel.preferences.local(call.desk.now()).date()
    if day and day > today:
        raise SettingsError("That day is still to come; tell deskbell once the fix is made.")
    if topic:
        with call.desk.database.write() as db:
            tips.record_fix(db, hotel, topic, day or today)
    with call.desk.database.read() as db:
        results = [
            result for result in trends.fix_results(db, hotel) if topic in (None, result.topic)
        ]
    lines = [fix_sentence(result) for result in results]
    if topic:
        lines.insert(
            0,
            f"Noted. The digest and `/deskbell fixed` will follow "
            f"complaints about {topic_name(topic)}.",
        )
    return sentence("\n".join(lines) or "Nothing is marked as fixed; try `/deskbell fixed lifts`.")


def _without_day(typed: str) -> tuple[str, date | None]:
    found = re.search(r"(?:\s+(?:on|since))?\s+(\d+[-/.]\d+[-/.]\d+)$", typed)
    if not found:
        return typed, None
    try:
        return typed[: found.start()], date.fromisoformat(found[1])
    except ValueError as error:
        raise SettingsError("Give the day as year-month-day, such as 2027-03-14.") from error


def show_rivals(call: Call) -> Content:
    hotel = call.hotel(call.text)
    with call.desk.database.read() as db:
        lines = [f"• *{escape(r.name, 80)}*: {escape(why, 300)}" for r, why in rivals_of(db, hotel)]
    change = "To choose them yourself, press *Rivals* on deskbell's Home tab."
    return sentence("\n".join([*(lines or ["No other hotel's reviews are stored yet."]), change]))


def list_topics(_call: Call) -> Content:
    labels = sorted(map(topic_label, TOPICS))
    return sentence(f"Topics, as in `/deskbell tips noise`: {', '.join(labels)}.")


COMMANDS = [
    Command(
        "tips",
        "[hotel] [topic]",
        "what to fix first and what to advertise",
        show_tips,
        Group.RIVALS,
    ),
    Command("compare", "[hotel]", "a chart of the hotel against its rivals", compare, Group.RIVALS),
    Command(
        "trend", "[hotel] topic", "a chart of praise and complaints over time", trend, Group.RIVALS
    ),
    Command(
        "fixed",
        "[hotel] [topic] [date]",
        "note a fix, and see whether complaints fell",
        fixed,
        Group.RIVALS,
    ),
    Command(
        "rivals", "[hotel]", "who the hotel is compared with, and why", show_rivals, Group.RIVALS
    ),
    Command("topics", "", "the topics that deskbell knows", list_topics),
]
ACTIONS: dict[str, Handler] = {
    "tips_more": more_tips,
    "tip_reviews": show_evidence,
    "topic_complaints": show_complaints,
    "tip_up": partial(vote_on_tip, up=True),
    "tip_down": partial(vote_on_tip, up=False),
}
