"""A hotel beside its rivals, topic by topic."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from deskbell.charts.page import BLUE, GREY, ORANGE, RIVALS, drawable, legend, page, png
from deskbell_analysis.tips.types import COMPLAINT_KINDS, Comparison, Share
from deskbell_analysis.topics import topic_title

MOST_TOPICS = 6


class _Row(NamedTuple):
    topic: str
    ours: Share
    theirs: Share
    passed: bool


def comparison_chart(comparison: Comparison) -> bytes:
    """The topics with the widest gaps from the rivals', those that passed the test first."""
    panels = {"Complaints": _rows(comparison, True), "Praise": _rows(comparison, False)}
    shown = {title: rows[:MOST_TOPICS] for title, rows in panels.items()}
    notes = ["◆ marks a gap that holds among reviews of like length, and against most rivals."]
    if not comparison.enough:
        notes = ["Too few comparable reviews to test: any gap may be chance."]
    if hidden := sum(row.passed for rows in panels.values() for row in rows[MOST_TOPICS:]):
        notes.append(f"Clear gaps not shown: {hidden}.")
    dates = ""
    if comparison.since and comparison.until:
        dates = f", {comparison.since:%b %Y} to {comparison.until:%b %Y}"

    heights = [0.6 * max(len(rows), 1) for rows in shown.values()]
    subtitle = f"Share of reviews{dates}"
    with page("Complaints and praise by topic", subtitle, notes, sum(heights) + 1) as figure:
        ours = f"{drawable(comparison.hotel)} (of {comparison.reviews:,})"
        theirs = f"{RIVALS} (of {comparison.rival_reviews:,})"
        legend(figure, [Patch(color=BLUE), Patch(color=ORANGE)], [ours, theirs])
        both = figure.subplots(2, sharex=True, height_ratios=heights)
        for axes, (title, rows) in zip(both, shown.items(), strict=True):
            axes.set_title(title, fontweight="bold")
            _paired_bars(axes, sorted(rows, key=lambda row: -row.ours.fraction))
        both[0].set_xlim(0, max(0.1, 1.17 * both[0].get_xlim()[1]))
        return png(figure)


def _rows(comparison: Comparison, complaints: bool) -> list[_Row]:
    # A tip about one term says nothing of the whole topic, whose shares the bars show.
    passed = {
        tip.topic
        for tip in comparison.tips
        if not tip.term and (tip.kind in COMPLAINT_KINDS) == complaints
    }
    rows = []
    for c in comparison.counts:
        ours = c.our_complaints if complaints else c.our_praise
        theirs = c.their_complaints if complaints else c.their_praise
        if c.topic != "overall" and (ours.count or theirs.count):
            rows.append(_Row(c.topic, ours, theirs, c.topic in passed))
    return sorted(rows, key=lambda r: (not r.passed, -abs(r.ours.fraction - r.theirs.fraction)))


def _paired_bars(axes: Axes, rows: Sequence[_Row]) -> None:
    sides = (-0.2, BLUE, [r.ours for r in rows]), (0.2, ORANGE, [r.theirs for r in rows])
    for shift, colour, shares in sides:
        places = [place + shift for place in range(len(rows))]
        bars = axes.barh(places, [s.fraction for s in shares], 0.38, color=colour)
        axes.bar_label(
            bars, [s.percent if s.of else "no reviews" for s in shares], padding=4, fontsize=13
        )
    names = [textwrap.fill("◆ " * row.passed + topic_title(row.topic), 18) for row in rows]
    axes.set_yticks(range(len(rows)), names, linespacing=1)
    for label, row in zip(axes.get_yticklabels(), rows, strict=True):
        label.set(fontweight="bold" if row.passed else "normal")
    if not rows:
        axes.text(0.03, 0.5, "None", transform=axes.transAxes, va="center", color=GREY)
    axes.set(ylim=(max(len(rows), 1) - 0.5, -0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(length=0, pad=8)
