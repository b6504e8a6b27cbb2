"""The daily or weekly digest."""

from collections.abc import Mapping

from deskbell.domain import Hotel, StoredReview
from deskbell.insights.digest import Digest
from deskbell.insights.workload import Task
from deskbell.slack.blocks import (
    Block,
    Content,
    actions,
    context,
    divider,
    escape,
    message,
    paragraph,
    plural,
    rich,
    section,
    words,
)
from deskbell.slack.views.review import age, line, vote_buttons
from deskbell_analysis.language import language_name
from deskbell_analysis.noteworthy.reasons import fallback_reason, remarks
from deskbell_analysis.noteworthy.wording import gist
from deskbell_analysis.topics import topic_label


def digest_message(
    hotel: Hotel, digest: Digest, stored: Mapping[int, StoredReview], tasks: Mapping[int, Task]
) -> Content:
    """`stored` has those of its reviews that have not been erased, and `tasks` their alerts."""
    start, end = map(hotel.preferences.local, (max(digest.start, hotel.added_at), digest.end))
    title = f"{escape(hotel.name, 80)}, {start.day} {start:%b} to {end.day} {end:%b}"
    body = [
        section(f"📋 *{title}*\n{_headline(digest)}"),
        rich(_tallies(digest)),
        section("\n".join(f"📈 {trend}" for trend in digest.trends)) if digest.trends else None,
        *_unanswered(digest, tasks),
    ]
    if praise := [stored[key] for key in digest.praise if key in stored]:
        more = digest.praise_count - len(praise)
        body += [
            section("💚 *Praise*"),
            rich(part for each in praise for part in _quoted(each)),
            context(f"and {more:,} more" if more > 0 else None),
        ]
    if foreign := [stored[key] for key in digest.not_understood if key in stored]:
        count = plural(digest.not_understood_count, "review")
        named = ((s, language_name(s.read.reading.language or "und")) for s in foreign)
        body += [
            section(f"*{count} that deskbell could not read*"),
            rich(part for entry in named for part in line(*entry)),
        ]
    if near := [stored[key] for key in digest.near_misses if key in stored]:
        body += [divider(), section("*Not posted. Would you have wanted an alert?*")]
        for each in near:
            body += [rich(_quoted(each)), actions(*vote_buttons(each.key, "aside"))]
    return message(f"Digest for {title}", body)


def _headline(digest: Digest) -> str:
    text = plural(digest.new_reviews, "new review") if digest.new_reviews else "No new reviews"
    if digest.stars is not None:
        text += f", averaging *{digest.stars * digest.scale / 5:.1f}/{digest.scale}*"
        if digest.rival_stars is not None:
            text += f" against your rivals' {digest.rival_stars * digest.scale / 5:.1f}"
    lines = [f"{text}. {digest.alerts:,} alerted." if digest.alerts else f"{text}."]
    if digest.open_alerts:
        lines.append(f"{plural(digest.open_alerts, 'alert')} still open in all: `/deskbell open`")
    return "\n".join(lines)


def _tallies(digest: Digest) -> list[Block]:
    lists = {
        "Repeated complaints": [f"{topic_label(t)} ({count})" for t, count in digest.complaints],
        "Praised by name": [f"{name} ({count})" for name, count in digest.staff],
    }
    return [
        paragraph(words(f"{label}: ", bold=True), words(", ".join(entries)))
        for label, entries in lists.items()
        if entries
    ]


def _unanswered(digest: Digest, tasks: Mapping[int, Task]) -> list[Block | None]:
    listed = [(tasks[key], days) for key, days in digest.unanswered if key in tasks]
    if not listed:
        return []
    lines = (line(task.stored, age(days), gist(task.alert.verdict)) for task, days in listed)
    older = digest.unanswered_count - len(listed)
    return [
        section(f"*{plural(digest.unanswered_count, 'negative review')} with no reply yet*"),
        rich(part for each in lines for part in each),
        context(f"and {older:,} older" if older else None),
    ]


def _quoted(stored: StoredReview) -> list[Block]:
    reasons = remarks(stored.read, sure=False) or [fallback_reason(stored.read, negative=False)]
    return line(stored, quote=reasons[0].quote)
