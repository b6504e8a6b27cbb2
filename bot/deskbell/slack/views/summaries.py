"""Messages about many alerts: what is open, a backlog, and how useful they were."""

from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

from deskbell.domain import Hotel
from deskbell.insights.workload import Task, Usefulness
from deskbell.slack.blocks import (
    Block,
    Content,
    actions,
    button,
    context,
    escape,
    message,
    plural,
    rich,
    section,
    sentence,
)
from deskbell.slack.views.review import age, line, rating_and_source
from deskbell_analysis.noteworthy.taste import Taste
from deskbell_analysis.noteworthy.wording import gist

OPEN_PAGE = 12


def open_list(
    hotel: Hotel, tasks: Sequence[Task], waiting: Sequence[Task], now: datetime, start: int
) -> Content:
    """What is open, then what is done but still has no reply, from `start` on."""
    unanswered = {task.stored.key for task in waiting}
    every = [*tasks, *(task for task in waiting if task.alert.done_by)]
    title = f"{plural(len(tasks), 'open alert')} at {escape(hotel.name, 80)}"
    replies = f"{plural(len(waiting), 'negative review')} with no reply yet" if waiting else None
    body: list[Block | None] = [section(f"*{title}*"), context(replies)]
    for task in every[start : start + OPEN_PAGE]:
        alert, key = task.alert, task.stored.key
        owner = f"taken by <@{alert.taken_by}>" if alert.taken_by else "not taken"
        facts = [
            f"#{key}",
            escape(rating_and_source(task.stored.review), 60),
            age(task.age_in_days(now)),
            "done" if alert.done_by else owner,
            *["no reply yet"] * (key in unanswered),
        ]
        heading = f"{'🚨 ' if alert.verdict.urgent else ''}*{gist(alert.verdict)}*"
        body.append(section(f"{heading}\n{'  ·  '.join(facts)}", button("Show", "show_alert", key)))
    left = len(every) - start - OPEN_PAGE
    more = button(f"More ({left})", "open_more", f"{hotel.id} {start + OPEN_PAGE}")
    return message(title, body, [actions(more if left > 0 else None)])


def backlog(hotel: Hotel, count: int, tasks: Sequence[Task]) -> Content:
    title = (
        f"{plural(count, 'alert')} for {escape(hotel.name, 80)} had to wait, so here is one summary"
    )
    verdicts = ((task.stored, task.alert.verdict) for task in tasks)
    entries = [rich(line(stored, gist(v), quote=v.quote)) for stored, v in verdicts]
    advice = context("Urgent ones come in full. `/deskbell open` lists all that need action.")
    return message(title, [section(f"*{title}.* The lowest rated:"), *entries], [advice])


def history_read(hotel: Hotel, target: str, count: int) -> Content:
    site = urlsplit(target).hostname
    listing = escape(site.removeprefix("www."), 60) if site else "a new listing"
    return sentence(
        f"deskbell now follows {listing} for {escape(hotel.name, 80)}, and holds "
        f"{plural(count, 'past review')} in all. Those do not alert; new ones will. "
        "Try `/deskbell tips`, or `/deskbell teach` to tune your alerts."
    )


def statistics(hotel: Hotel, found: Usefulness, taste: Taste | None) -> Content:
    lines = [
        f"*{escape(hotel.name, 80)}* had {plural(found.alerts, 'alert')} in the last three months."
    ]
    if found.voted_on:
        share = found.useful / found.voted_on
        lines.append(
            f"{found.useful} of the {found.voted_on} with a vote "
            f"were worth attention ({share:.0%})."
        )
    else:
        lines.append("None of them has a vote yet.")
    if found.missed:
        lines.append(f"You also gave 👍 to {plural(found.missed, 'review')} that had not alerted.")
    if taste:
        lines.append(
            f"Alerts follow what your votes on {plural(taste.votes, 'review')} have taught."
        )
    elif hotel.preferences.by_paper:
        lines.append("Votes change nothing until `/deskbell set classifier default`.")
    else:
        lines.append(
            f"With {plural(found.votes, 'vote')} so far, there is no clear reason to change what "
            "alerts. `/deskbell teach` is the quickest way to cast more."
        )
    return sentence("\n".join(lines))
