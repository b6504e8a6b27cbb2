"""The Home tab. Slack keeps it until it is next drawn, and erasing a review cannot reach it, so it
quotes no guest."""

from collections.abc import Sequence

from deskbell.domain import Alert, Hotel, on_scale
from deskbell.insights.comparing import TOP_TIPS
from deskbell.insights.overview import Findings, Overview
from deskbell.insights.trends import MonthlyRating
from deskbell.slack.blocks import (
    Block,
    actions,
    button,
    context,
    cut,
    divider,
    escape,
    paragraph,
    plural,
    rich,
    section,
    words,
)
from deskbell.slack.views.fields import plain
from deskbell_analysis.noteworthy.wording import gist
from deskbell_analysis.tips.ranking import fixes_first
from deskbell_analysis.tips.types import Comparison
from deskbell_analysis.tips.wording import caveat_sentence, tip_heading, tip_sentence

# A hotel takes eight blocks at most, of Slack's hundred, and a year of its reviews to draw.
PAGE = 6
LISTED = 3
_BARS = "▁▂▃▄▅▆▇█"
_FORMS = {
    "listings": "Listings",
    "rivals": "Rivals",
    "channels": "Channels",
    "preferences": "Alerts and digests",
}


def home_tab(
    every: Sequence[Hotel], start: int, page: Sequence[Overview], *, manages: bool, notice: str
) -> Block:
    """`page` is of the hotels from `every[start]` on."""
    add = button("Add a hotel", "form_hotel", style="primary") if manages else None
    refresh = button("Refresh", "home_refresh", page[0].hotel.id if page else None)
    blocks = [_notice(notice), actions(add, refresh, _finder() if len(every) > PAGE else None)]
    if not page:
        blocks.append(section(_welcome(manages=manages)))
    for each in page:
        blocks += _hotel(each, manages=manages)
    if len(every) > PAGE:
        end = start + len(page)
        earlier = button("Previous", "home_previous", every[max(0, start - PAGE)].id)
        later = button("Next", "home_next", every[end].id) if end < len(every) else None
        count = context(f"Hotels {start + 1:,} to {end:,} of {len(every):,}")
        blocks += [divider(), count, actions(earlier if start else None, later)]
    blocks.append(context("`/deskbell help` lists what else deskbell can do."))
    return {"type": "home", "blocks": list(filter(None, blocks))}


def failed_tab(reason: str) -> Block:
    return {
        "type": "home",
        "blocks": [section(escape(reason, 600)), actions(button("Refresh", "home_refresh"))],
    }


def _notice(text: str) -> Block | None:
    return section(f"🔔 {escape(text, 1500)}") if text else None


def _finder() -> Block:
    return {
        "type": "external_select",
        "action_id": "home_find",
        "placeholder": plain("Find a hotel"),
        "min_query_length": 0,
    }


def _welcome(*, manages: bool) -> str:
    what = "*deskbell* posts the guest reviews that are worth your attention. "
    if manages:
        return what + "Start by adding your hotel."
    return what + (
        "Join a hotel's channel to see it here. Workspace admins and deskbell's named managers "
        "can add hotels."
    )


def _hotel(overview: Overview, *, manages: bool) -> list[Block | None]:
    hotel = overview.hotel
    forms = (button(label, f"form_{form}", hotel.id) for form, label in _FORMS.items())
    return [
        divider(),
        {"type": "header", "text": plain(cut(hotel.name, 150))},
        *(
            _findings(overview.findings)
            if overview.findings
            else [section(f"Join <#{hotel.channel}> to see its ratings, alerts and tips.")]
        ),
        _faults(overview),
        context(f"Alerts go to <#{hotel.channel}>", _sources(overview)),
        actions(*forms) if manages else None,
    ]


def _findings(findings: Findings) -> list[Block | None]:
    return [
        section(rating_trend(findings.monthly_stars, findings.scale)),
        section(_open(findings.open_alerts)),
        _tips(findings.comparison),
    ]


def rating_trend(months: Sequence[MonthlyRating], scale: int) -> str:
    if not months:
        return "No ratings to show yet."
    shown = [round(on_scale(month.stars, scale), 1) for month in months]
    last = months[-1]
    text = f"*{shown[-1]}/{scale}* from {plural(last.ratings or 0, 'rating')} in {last.month:%b %Y}"
    if len(months) == 1:
        return text
    change = shown[-1] - shown[-2]
    move = f"{'up' if change > 0 else 'down'} from {shown[-2]} in" if change else "the same as in"
    line = sparkline([month.stars for month in months])
    return f"{text}, {move} {months[-2].month:%b}\n`{line}` by month since {months[0].month:%b %Y}"


def sparkline(stars: Sequence[float]) -> str:
    """It spans a whole star at least, so that a wobble does not look like a collapse."""
    span = max(1.0, max(stars) - min(stars))
    floor = (max(stars) + min(stars) - span) / 2
    return "".join(_BARS[round((each - floor) / span * (len(_BARS) - 1))] for each in stars)


def _open(alerts: Sequence[Alert]) -> str:
    if not alerts:
        return "No open alerts."
    lines = [
        f"{'🚨' if alert.verdict.urgent else '•'} #{alert.review_key}  {gist(alert.verdict)}  ·  "
        + (f"taken by <@{alert.taken_by}>" if alert.taken_by else "not taken yet")
        for alert in alerts[:LISTED]
    ]
    return "\n".join([f"*{plural(len(alerts), 'open alert')}*  ·  `/deskbell open`", *lines])


def _tips(comparison: Comparison | None) -> Block | None:
    if comparison is None:
        return section("Tips come once its reviews and its rivals' have been read.")
    if not comparison.tips:
        reason = caveat_sentence(comparison) or "No difference from its rivals is clear enough."
        return section(f"No tips. {escape(reason, 400)} `/deskbell tips` has your own counts.")
    return rich(
        paragraph(words(f"{tip_heading(tip)}. ", bold=True), words(tip_sentence(tip, comparison)))
        for tip in fixes_first(comparison.tips[:TOP_TIPS])[:LISTED]
    )


def _faults(overview: Overview) -> Block | None:
    faults = [holdup.sentence for holdup in overview.held_up]
    faults += [h.sentence for h in overview.listings + overview.rival_listings if not h.healthy]
    if not overview.listings:
        faults.insert(0, "It has no listing, so no new review will come.")
    lines = [f"⚠️ {escape(fault, 500)}" for fault in faults[:LISTED]]
    if len(faults) > LISTED:
        lines.append("`/deskbell status` has the rest.")
    return section("\n".join(lines)) if lines else None


def _sources(overview: Overview) -> str | None:
    polled = overview.listings + overview.rival_listings
    healthy = sum(health.healthy for health in polled)
    return f"{healthy} of {plural(len(polled), 'listing')} healthy" if polled else None
