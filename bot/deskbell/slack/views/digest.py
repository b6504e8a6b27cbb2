"""The daily or weekly digest."""

from collections.abc import Container, Mapping, Sequence

from deskbell.domain import Hotel, StoredReview, on_scale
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
    urgent = dict(digest.urgent)
    body = [
        section(f"📋 *{title}*\n{_headline(digest)}"),
        _list("🚨 Urgent, and still open", _aged(digest.urgent, tasks, dict(digest.unanswered))),
        rich(_tallies(digest)),
        section("\n".join(f"📈 {trend}" for trend in digest.trends)) if digest.trends else None,
        context("`/deskbell tips` and a topic leads to its reviews." if digest.trends else None),
        _list(
            f"{plural(digest.unanswered_count, 'negative review')} with no reply yet",
            _aged([entry for entry in digest.unanswered if entry[0] not in urgent], tasks),
            digest.unanswered_count,
        ),
        _list(
            "💚 Praise",
            [_quoted(stored[key]) for key in digest.praise if key in stored],
            digest.praise_count,
        ),
        _list(
            f"{plural(digest.not_understood_count, 'review')} that deskbell could not read",
            [_unread(stored[key]) for key in digest.not_understood if key in stored],
            digest.not_understood_count,
        ),
    ]
    if near := [stored[key] for key in digest.near_misses if key in stored]:
        body += [divider(), section("*Not posted. Would you have wanted an alert?*")]
        for each in near:
            body += [rich(_quoted(each)), actions(*vote_buttons(each.key, "aside"))]
    return message(f"Digest for {title}", body)


def _headline(digest: Digest) -> str:
    def rating(stars: float) -> float:
        return round(on_scale(stars, digest.scale), 1)

    text = plural(digest.new_reviews, "new review") if digest.new_reviews else "No new reviews"
    if digest.stars is not None:
        text += f", averaging *{rating(digest.stars)}/{digest.scale}*"
        if digest.rival_stars is not None:
            text += f" against your rivals' {rating(digest.rival_stars)}"
        if digest.stars_before is not None:
            text += f" (last time you had {rating(digest.stars_before)})"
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


def _list(heading: str, entries: Sequence[list[Block]], total: int = 0) -> Block | None:
    """One block, so that a digest which is too long never ends on a bare heading."""
    if not entries:
        return None
    parts = [paragraph(words(heading, bold=True)), *(part for entry in entries for part in entry)]
    if total > len(entries):
        parts.append(paragraph(words(f"and {total - len(entries):,} more", italic=True)))
    return rich(parts)


def _aged(
    ages: Sequence[tuple[int, int]], tasks: Mapping[int, Task], unanswered: Container[int] = ()
) -> list[list[Block]]:
    entries = []
    for key, days in ages:
        if task := tasks.get(key):
            note = "no reply yet" if key in unanswered else ""
            entries.append(line(task.stored, age(days), gist(task.alert.verdict), note))
    return entries


def _unread(stored: StoredReview) -> list[Block]:
    return line(stored, language_name(stored.read.reading.language or "und"))


def _quoted(stored: StoredReview) -> list[Block]:
    reasons = remarks(stored.read, sure=False) or [fallback_reason(stored.read, negative=False)]
    return line(stored, quote=reasons[0].quote)
