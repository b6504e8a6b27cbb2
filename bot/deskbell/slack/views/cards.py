"""One review as a message: the alert card, its reminder, `why` and `teach`."""

from collections.abc import Sequence
from datetime import datetime

from deskbell.domain import Alert, Hotel, Severity, StoredReview, Vote, on_scale
from deskbell.slack.blocks import (
    Block,
    Content,
    actions,
    button,
    context,
    escape,
    is_link,
    message,
    paragraph,
    plural,
    quotation,
    rich,
    section,
    words,
)
from deskbell.slack.views import review as parts
from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.noteworthy.triggers import TRIGGERS
from deskbell_analysis.noteworthy.wording import describe, gist
from deskbell_analysis.types import Verdict

MOST_VOTERS_NAMED = 5


def alert_card(hotel: Hotel, stored: StoredReview, alert: Alert, votes: Sequence[Vote]) -> Content:
    review, verdict = stored.review, alert.verdict
    return message(
        f"{_sign(verdict)} {escape(hotel.name, 80)}, {review.rating_label}. {gist(verdict)}",
        [
            section(f"{_sign(verdict)} {_title(hotel, stored)}"),
            context(_advice(stored, alert), alert.context and f"🔁 {alert.context}"),
            *parts.reasons_block(review, verdict),
            parts.byline(stored),
            rich(
                [paragraph(words("Replied: ", italic=True), words(review.reply, 250))]
                * bool(review.reply)
            ),
            actions(
                *_work_buttons(stored, alert),
                parts.translate_button(hotel, stored),
                *parts.vote_buttons(stored.key),
                _take_back(stored, votes),
            ),
            context(*_progress(hotel, alert), *_tally(votes)),
            *parts.long_text(review),
        ],
    )


def reminder(hotel: Hotel, stored: StoredReview, alert: Alert) -> Content:
    person = hotel.preferences.escalate_to
    text = (
        f"⏰ {f'<@{person}>, nobody' if person else 'Nobody'} has taken urgent alert "
        f"#{stored.key} at {escape(hotel.name, 80)}. {gist(alert.verdict)}."
    )
    quote = alert.verdict.quote
    return message(
        text,
        [section(text), rich([quotation(words(quote))] if quote else [])],
        [
            actions(*_work_buttons(stored, alert), parts.translate_button(hotel, stored)),
            context(*_progress(hotel, alert)),
        ],
    )


def explanation(
    hotel: Hotel, stored: StoredReview, verdict: Verdict, policy: Policy, *, alerted: bool
) -> Content:
    """Why a review did or did not alert."""
    review = stored.review
    if review.stars is None:
        reads = "reads" if verdict.negative else "does not read"
        by_rating = f"It has no rating, and its text {reads} as negative."
    else:
        stands = "at or below" if verdict.negative else "above"
        scale = 10 if review.scale == 10 else 5
        limit = f"{on_scale(policy.max_stars, scale):g}/{scale}"
        by_rating = f"Its rating is {stands} your limit of {limit}."
    chance = "under 1%" if verdict.score < 0.01 else f"{min(verdict.score, 0.99):.0%}"
    taught = f", going by {plural(policy.taste.votes, 'vote')} of yours" if policy.taste else ""
    tests = [
        (verdict.negative, by_rating),
        (bool(verdict.incidents), f"It reports {'an' if verdict.incidents else 'no'} incident."),
        (
            verdict.noteworthy,
            f"The chance that you want to read it is {chance}{taught}; "
            f"alerts start at {policy.threshold:.0%}.",
        ),
        *((True, f"{describe(r)}.") for r in verdict.reasons if r.kind in TRIGGERS),
    ]
    outcome = {
        (True, True): "This review alerted.",
        (True, False): "This review alerted when it came, and would not now.",
        (False, True): "This review would alert if it came now, and did not when it was stored.",
        (False, False): "This review did not alert.",
    }[alerted, verdict.alert]
    checks = "\n".join(f"{'🔔' if passed else '▫️'} {text}" for passed, text in tests)
    return message(
        outcome,
        [
            section(f"{_title(hotel, stored)}\n*{outcome}*\n{checks}"),
            *parts.reasons_block(review, verdict),
            parts.byline(stored),
            actions(
                parts.translate_button(hotel, stored), *parts.vote_buttons(stored.key, "aside")
            ),
            *parts.long_text(review),
        ],
    )


def lesson(hotel: Hotel, stored: StoredReview, votes_cast: int) -> Content:
    """A review to vote on, without deskbell's own opinion, which would sway the vote."""
    question = "Would you want an alert for this review?"
    return message(
        question,
        [section(f"*{question}*\n{_title(hotel, stored)}"), parts.text_block(stored.review)],
        [
            actions(*parts.vote_buttons(stored.key, "teach")),
            parts.byline(stored, f"{plural(votes_cast, 'review')} voted on so far"),
        ],
    )


def _title(hotel: Hotel, stored: StoredReview) -> str:
    return f"*{escape(parts.rating_and_source(stored.review), 60)}*  ·  {escape(hotel.name, 80)}"


def _sign(verdict: Verdict) -> str:
    if verdict.urgent:
        return "🚨 Urgent:"
    return "🔴" if verdict.negative else "💚" if verdict.praise else "🟠"


def _advice(stored: StoredReview, alert: Alert) -> str | None:
    if not alert.verdict.alert:
        return "The guest has edited this, and it would not alert now."
    if not alert.verdict.urgent or alert.done_by:
        return None
    return "Look into it today." if stored.review.reply else "Look into it and reply today."


def _work_buttons(stored: StoredReview, alert: Alert) -> list[Block]:
    buttons = []
    if alert.done_by:
        buttons.append(button("Reopen", "reopen", stored.key))
    elif alert.severity > Severity.PRAISE:
        if not alert.taken_by:
            buttons.append(button("I'll take it", "take", stored.key, style="primary"))
        buttons.append(button("Done", "done", stored.key))
    if (url := stored.review.url) and is_link(url):
        buttons.append(
            button("Open review" if stored.review.reply else "Reply", "open_link", url=url)
        )
    return buttons


def _take_back(stored: StoredReview, votes: Sequence[Vote]) -> Block | None:
    # A second click on the same thumb cannot do this, because Slack may deliver one click twice.
    return button("Take back my vote", "vote_clear", stored.key) if votes else None


def _progress(hotel: Hotel, alert: Alert) -> list[str]:
    def when(moment: datetime) -> str:
        local = hotel.preferences.local(moment)
        return f"<!date^{int(moment.timestamp())}^{{date_short}} {{time}}|{local:%d %b %H:%M %Z}>"

    steps = ("🙋 Taken", alert.taken_by, alert.taken_at), ("✅ Done", alert.done_by, alert.done_at)
    return [f"{step} by <@{user}>, {when(at)}" for step, user, at in steps if user and at]


def _tally(votes: Sequence[Vote]) -> list[str]:
    tallies = []
    for thumb, up in ("👍", True), ("👎", False):
        if voters := [vote.voter for vote in votes if vote.up == up]:
            # Imported votes have no Slack user to name.
            named = [f"<@{v}>" for v in voters if v.isalnum() and v.isupper()][:MOST_VOTERS_NAMED]
            tallies.append(" ".join([f"{thumb} {len(voters)}", *named]))
    return tallies
