"""Draws a row of the outbox from what is stored now, so a card always shows the latest."""

import msgspec
from sqlalchemy import Connection

from deskbell.domain import Hotel, Message, MessageKind
from deskbell.insights.digest import Digest
from deskbell.insights.workload import tasks_for
from deskbell.slack.blocks import Content, escape, sentence
from deskbell.slack.views import cards, summaries, tips
from deskbell.slack.views.digest import digest_message
from deskbell.store import alerts, reviews, votes
from deskbell_analysis.tips.types import Comparison


def draw(db: Connection, hotel: Hotel, message: Message) -> Content | None:
    """None if the review that it is about has been purged since."""
    facts = message.facts
    match message.kind:
        case MessageKind.ALERT | MessageKind.REMINDER:
            alert = alerts.find(db, message.review_key or 0)
            if alert is None:
                return None
            stored = reviews.get(db, alert.review_key)
            if message.kind == MessageKind.REMINDER:
                return cards.reminder(hotel, stored, alert)
            return cards.alert_card(hotel, stored, alert, votes.on_review(db, stored.key))
        case MessageKind.HISTORY:
            return summaries.history_read(hotel, facts["target"], reviews.count(db, hotel))
        case MessageKind.NOTICE:
            return sentence(escape(facts["text"], 1500))
        case MessageKind.TIPS:
            news = msgspec.convert(facts, Comparison)
            return tips.announcement(hotel, news, news.tips)
        case MessageKind.DIGEST:
            listed = {stored.key: stored for stored in reviews.with_keys(db, facts["reviews"])}
            tasks = tasks_for(db, listed)
            return digest_message(hotel, msgspec.convert(facts, Digest), listed, tasks)
        case MessageKind.BACKLOG:
            tasks = tasks_for(db, facts["reviews"])
            worst = [tasks[key] for key in facts["reviews"] if key in tasks]
            return summaries.backlog(hotel, facts["count"], worst)


def draw_chart(message: Message) -> bytes | None:
    """The picture that goes in the message's thread, if it has one."""
    if message.kind != MessageKind.DIGEST or not message.facts["monthly_stars"]:
        return None
    from deskbell.charts.over_time import rating_chart

    digest = msgspec.convert(message.facts, Digest)
    return rating_chart(digest.monthly_stars, digest.scale)
