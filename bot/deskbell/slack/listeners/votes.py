"""Votes, and the commands that show and steer what they teach."""

import re
from functools import partial
from itertools import product

from deskbell.domain import Hotel, MessageKind, StoredReview, Vote
from deskbell.errors import NotFoundError
from deskbell.insights import workload
from deskbell.insights.judging import followed_taste, judge_of
from deskbell.slack.blocks import Content, cut, sentence
from deskbell.slack.listeners.alerts import redrawn
from deskbell.slack.listeners.call import Call, Command, Group, Handler, Replacement
from deskbell.slack.listeners.typed import loosely
from deskbell.slack.views import cards, summaries
from deskbell.store import alerts, outbox, reviews, votes
from deskbell_analysis.noteworthy.lessons import next_to_teach

SEARCHED_REVIEWS = 1000
_THUMBS = {"+1": True, "thumbsup": True, "-1": False, "thumbsdown": False}


def _cast(call: Call, up: bool | None) -> Hotel:
    hotel, stored = call.review_numbered(int(call.text))
    with call.desk.database.write() as db:
        votes.cast(db, stored, call.person.id, up, call.at)
    return hotel


def vote_on_card(call: Call, up: bool | None) -> Replacement | None:
    _cast(call, up)
    return redrawn(call)


def vote_aside(call: Call, up: bool) -> Content:
    """On a review that has no card of its own to show the vote."""
    _cast(call, up)
    return sentence(
        f"Thanks. Review #{call.text} is {'worth' if up else 'not worth'} your attention."
    )


def vote_in_lesson(call: Call, up: bool) -> Replacement:
    return Replacement(_lesson(call, _cast(call, up)))


def vote_by_reaction(call: Call, emoji: str, ts: str, *, added: bool) -> None:
    up = _THUMBS.get(emoji.partition("::")[0])
    with call.desk.database.read() as db:
        message = outbox.posted_as(db, call.person.channel or "", ts)
    if up is None or not message or message.kind != MessageKind.ALERT:
        return
    hotel, stored = call.review_numbered(message.review_key or 0)
    if hotel.preferences.reactions:
        with call.desk.database.write() as db:
            if added or Vote(call.person.id, up) in votes.on_review(db, stored.key):
                votes.cast(db, stored, call.person.id, up if added else None, call.at)


def teach(call: Call) -> Content:
    return _lesson(call, call.hotel(call.text))


def _lesson(call: Call, hotel: Hotel) -> Content:
    with call.desk.database.read() as db:
        voted, policy = votes.of_hotel(db, hotel), judge_of(db, hotel).policy
        candidates = [s for s in reviews.newest(db, hotel, SEARCHED_REVIEWS) if s.key not in voted]
    legible = [s for s in candidates if s.read.reading.language == hotel.preferences.language]
    # A low rating alerts whatever the vote, so asking about one would promise too much.
    undecided = [s for s in legible if (s.review.stars or 5) > policy.max_stars]
    candidates = undecided or legible or candidates
    chosen = next_to_teach([stored.read for stored in candidates], policy, len(voted))
    if chosen is None:
        return sentence("There is no review left to vote on. Thank you.")
    return cards.lesson(hotel, candidates[chosen], len(voted))


def why(call: Call) -> Content:
    hotel, stored = _find_review(call)
    with call.desk.database.read() as db:
        judge, alerted = judge_of(db, hotel), alerts.find(db, stored.key) is not None
    [verdict] = judge.verdicts([stored.read])
    return cards.explanation(hotel, stored, verdict, judge.policy, alerted=alerted)


def _find_review(call: Call) -> tuple[Hotel, StoredReview]:
    """By its number, its id or link at the source, its author or its words; else the newest."""
    if re.fullmatch(r"#[0-9]{1,9}", call.text):
        return call.review_numbered(int(call.text[1:]))
    here, typed, phrase = call.hotels_here(), call.text, loosely(call.text)
    with call.desk.database.read() as db:
        for hotel, name in product(here, (typed, f"#{typed}")):
            if found := reviews.called(db, hotel, name):
                return hotel, found[0]
        for hotel in here:
            for stored in reviews.newest(db, hotel, SEARCHED_REVIEWS // len(here) + 1):
                review = stored.review
                if typed == review.url or phrase in loosely(
                    f"{review.author or ''} {review.words}"
                ):
                    return hotel, stored
    raise NotFoundError(
        f'No recent review matches "{cut(typed, 80)}"; give its #number, id or a few of its words.'
    )


def statistics(call: Call) -> Content:
    hotel = call.hotel(call.text)
    with call.desk.database.read() as db:
        found = workload.usefulness(db, hotel, call.desk.now())
        return summaries.statistics(hotel, found, followed_taste(db, hotel))


COMMANDS = [
    Command("why", "[#number or words]", "why a review did or did not alert", why, Group.ALERTS),
    Command("teach", "[hotel]", "vote on a few reviews, to tune your alerts", teach, Group.TUNING),
    Command("stats", "[hotel]", "how often alerts were voted useful", statistics, Group.TUNING),
]
ACTIONS: dict[str, Handler] = {"vote_clear": partial(vote_on_card, up=None)} | {
    f"{name}_{thumb}": partial(handler, up=thumb == "up")
    for name, handler in {
        "vote": vote_on_card,
        "aside": vote_aside,
        "teach": vote_in_lesson,
    }.items()
    for thumb in ("up", "down")
}
