"""Charts as PNG, drawn to be read on a phone and without telling colours apart."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from io import BytesIO
from math import floor, nan
from statistics import median_low
from threading import Lock
from typing import Any, NamedTuple
from unicodedata import category, normalize

from matplotlib import font_manager, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from deskbell_analysis.tips.types import COMPLAINT_KINDS, Comparison, Month, Share
from deskbell_analysis.topics import topic_title

RIVALS = "Rivals"
THIN = 10  # reviews, below which one guest moves a share by over ten points
MOST_TOPICS = 6
MOST_POINTS = 20
# Exports write the year 1 or 1970 for an unknown date, which would squash all the rest.
FURTHEST_MONTHS = 15 * 12

_PERIODS = {1: "month", 3: "quarter", 6: "half-year", 12: "year"}
_BLUE, _ORANGE, _GREY = "#005a8f", "#e69f00", "#555555"
_BLUE_LINE: dict[str, Any] = {"color": _BLUE, "marker": "o", "zorder": 4}
_RIVALS_LINE: dict[str, Any] = {"color": _ORANGE, "marker": "s", "linestyle": "--", "zorder": 3}
_COMPLAINTS_LINE: dict[str, Any] = {"color": "#d55e00", "marker": "s", "zorder": 3}
_WIDTH = 6  # inches, at which 14-point type is still legible across a phone
_STYLE = {
    "font.size": 14,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": "#dddddd",
    "legend.frameon": False,
    "lines.linewidth": 3,
    "lines.markersize": 9,
    "lines.markeredgewidth": 2,
    "savefig.dpi": 180,
}
# Matplotlib's settings and caches belong to the whole process.
_DRAWING = Lock()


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
    with _page("Complaints and praise by topic", subtitle, notes, sum(heights) + 1) as figure:
        ours = f"{_drawable(comparison.hotel)} (of {comparison.reviews:,})"
        theirs = f"{RIVALS} (of {comparison.rival_reviews:,})"
        _legend(figure, [Patch(color=_BLUE), Patch(color=_ORANGE)], [ours, theirs])
        both = figure.subplots(2, sharex=True, height_ratios=heights)
        for axes, (title, rows) in zip(both, shown.items(), strict=True):
            axes.set_title(title, fontweight="bold")
            _paired_bars(axes, sorted(rows, key=lambda row: -row.ours.fraction))
        both[0].set_xlim(0, max(0.1, 1.17 * both[0].get_xlim()[1]))
        return _png(figure)


def trend_chart(hotel_name: str, topic: str, months: Sequence[Month]) -> bytes:
    """Praise and complaints over time, above the number of reviews that they rest on."""
    middle = median_low([_number(m.month) for m in months for _ in range(m.praise.of)] or [0])
    near = [m for m in months if abs(_number(m.month) - middle) <= FURTHEST_MONTHS]
    span = _span([_number(m.month) for m in near])
    step = next((step for step in _PERIODS if len(span) <= step * MOST_POINTS), 12)
    periods = defaultdict(list)
    for month in near:
        periods[_number(month.month) // step * step].append(month)
    starts = _span(list(periods))[::step]
    totals = [sum(m.praise.of for m in periods[start]) for start in starts]

    notes = []
    if any(0 < total < THIN for total in totals):
        notes.append(f"A hollow point rests on fewer than {THIN} reviews.")
    if not all(totals):
        notes.append("A break means no reviews.")
    if len(near) < len(months):
        notes.append("Reviews dated far from the rest are left out.")
    title = f"{topic_title(topic)}: praise and complaints"
    with _page(title, f"{_drawable(hotel_name)}, by {_PERIODS[step]}", notes, 4.6) as figure:
        shares, counts = figure.subplots(2, sharex=True, height_ratios=(4, 1))
        praise = [sum(m.praise.count for m in periods[start]) for start in starts]
        complaints = [sum(m.complaints.count for m in periods[start]) for start in starts]
        lines = [
            _share_line(shares, starts, praise, totals, _BLUE_LINE),
            _share_line(shares, starts, complaints, totals, _COMPLAINTS_LINE),
        ]
        _legend(figure, lines, ["Praise", "Complaints"])
        shares.set_ylim(0, min(1, max(0.1, shares.get_ylim()[1])))
        shares.set_title("Share of reviews", fontsize=14, pad=10)
        shares.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        shares.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        shares.grid(axis="y")
        counts.bar(starts, totals, width=0.7 * step, color="#999999")
        counts.set_title("Number of reviews", fontsize=14)
        counts.yaxis.set_major_locator(MaxNLocator(2, integer=True))
        _time_axis(counts, starts)
        return _png(figure)


def rating_chart(series: Mapping[str, Sequence[tuple[date, float, int]]], scale: int) -> bytes:
    """Mean stars by month, shown out of `scale`, for the hotel and then for "Rivals"."""
    points = {name: {_number(day): stars for day, stars, _ in own} for name, own in series.items()}
    thin = {name: {_number(day) for day, _, n in own if n < THIN} for name, own in series.items()}
    span = _span([number for own in points.values() for number in own])
    lowest = min((stars for own in points.values() for stars in own.values()), default=1)
    notes = [f"A hollow point rests on fewer than {THIN} ratings."] if any(thin.values()) else []
    if any(len(own) < len(_span(list(own))) for own in points.values()):
        notes.append("A break means no ratings.")
    with _page("Average rating by month", f"Out of {scale}", notes, 3.6) as figure:
        axes, lines = figure.subplots(), []
        for name, own in points.items():
            look = _RIVALS_LINE if name == RIVALS else _BLUE_LINE
            stars = [own.get(number, nan) for number in span]
            firm = [nan if number in thin[name] else own.get(number, nan) for number in span]
            lines.append(_line(axes, span, stars, firm, look))
        _legend(figure, lines, [_drawable(name) for name in series])
        # At least a star and a half, so that a tenth of one never looks like a collapse.
        axes.set_ylim(min(3.5, floor(2 * lowest - 0.2) / 2), 5)
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 5, 10]))
        axes.yaxis.set_major_formatter(lambda stars, _: f"{stars * scale / 5:.1f}")
        axes.grid(axis="y")
        _time_axis(axes, span)
        return _png(figure)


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
    sides = (-0.2, _BLUE, [r.ours for r in rows]), (0.2, _ORANGE, [r.theirs for r in rows])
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
        axes.text(0.03, 0.5, "None", transform=axes.transAxes, va="center", color=_GREY)
    axes.set(ylim=(max(len(rows), 1) - 0.5, -0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(length=0, pad=8)


def _share_line(
    axes: Axes, starts: range, counts: list[int], totals: list[int], look: dict[str, Any]
) -> Line2D:
    shares = [count / of if of else nan for count, of in zip(counts, totals, strict=True)]
    firm = [share if of >= THIN else nan for share, of in zip(shares, totals, strict=True)]
    return _line(axes, starts, shares, firm, look)


def _line(
    axes: Axes, starts: range, every: list[float], firm: list[float], look: dict[str, Any]
) -> Line2D:
    """Solid through the firm points, and dotted and hollow through the rest."""
    axes.plot(
        starts,
        every,
        linewidth=1.5,
        markerfacecolor="white",
        clip_on=False,
        **look | {"linestyle": ":"},
    )
    return axes.plot(starts, firm, clip_on=False, **look)[0]


def _number(day: date) -> int:
    """Months since the year 0, which make an evenly spaced axis."""
    return day.year * 12 + day.month - 1


def _span(numbers: Sequence[int]) -> range:
    return range(min(numbers), max(numbers) + 1) if numbers else range(0)


def _time_axis(axes: Axes, starts: range) -> None:
    """Six labels at most, on round months or years."""
    months = starts.stop - starts.start
    every = next((n for n in (1, 2, 3, 6, 12, 24) if months <= 6 * n), 60 * (months // 360 + 1))
    ticks = [number for number in starts if number % every == 0]
    labels = []
    for number in ticks:
        day = date(number // 12, number % 12 + 1, 1)
        year = day.year if day.month == 1 or number == ticks[0] else ""
        labels.append(str(year) if every >= 12 else f"{day:%b}\n{year}")
    axes.set_xticks(ticks, labels)
    if starts:
        axes.set_xlim(starts[0] - 0.6 * starts.step, starts[-1] + 0.6 * starts.step)


def _drawable(name: str) -> str:
    """Short, and without emoji or anything else that the font would draw as a box."""
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    spaced = " ".join(normalize("NFC", name).split())
    kept = (c for c in spaced if c.isprintable() and font.get_char_index(ord(c)))
    name = " ".join("".join(c for c in kept if category(c) not in ("So", "Mn")).split())
    if not any(map(str.isalnum, name)):
        return "Your hotel"
    return name if len(name) <= 28 else f"{name[:27].rstrip()}…"


def _legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """In the band that `_page` leaves under the subtitle, which holds two lines."""
    x, y = figure.texts[1].get_position()
    figure.legend(
        handles,
        labels,
        loc="center left",
        bbox_to_anchor=(x, y - 0.6 / figure.get_figheight()),
        ncols=2 if sum(map(len, labels)) <= 32 else 1,
        borderaxespad=0,
        borderpad=0,
        labelspacing=0.3,
    )


@contextmanager
def _page(title: str, subtitle: str, notes: Sequence[str], inches: float) -> Iterator[Figure]:
    """A figure with so many inches free for plots, between its heading and its notes."""
    heading, footing = textwrap.wrap(title, 32), textwrap.wrap(" ".join(notes), 54)
    top, bottom = 1.2 + 0.32 * len(heading), 0.15 + 0.23 * len(footing)
    height = top + inches + bottom
    with _DRAWING, style.context(["default", _STYLE]):
        figure = Figure((_WIDTH, height))
        free = 0.02, bottom / height, 0.95, inches / height
        figure.set_layout_engine("constrained", rect=free)
        figure.text(0.03, 1 - 0.18 / height, "\n".join(heading), va="top", size=19, weight="bold")
        figure.text(0.03, 1 - (top - 0.96) / height, subtitle, va="top", color=_GREY)
        figure.text(0.03, 0.12 / height, "\n".join(footing), va="bottom", size=13, color=_GREY)
        yield figure


def _png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
