"""Ratings, praise and complaints, month by month."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from math import floor, nan
from statistics import median_low
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from deskbell.charts.page import BLUE, ORANGE, RIVALS, drawable, legend, page, png
from deskbell.domain import on_scale
from deskbell_analysis.tips.types import Month
from deskbell_analysis.topics import topic_title

THIN = 10  # reviews, below which one guest moves a share by over ten points
MOST_POINTS = 20
# Exports write the year 1 or 1970 for an unknown date, which would squash all the rest.
FURTHEST_MONTHS = 15 * 12
_PERIODS = {1: "month", 3: "quarter", 6: "half-year", 12: "year"}
_BLUE_LINE: dict[str, Any] = {"color": BLUE, "marker": "o", "zorder": 4}
_RIVALS_LINE: dict[str, Any] = {"color": ORANGE, "marker": "s", "linestyle": "--", "zorder": 3}
_COMPLAINTS_LINE: dict[str, Any] = {"color": "#d55e00", "marker": "s", "zorder": 3}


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
    with page(title, f"{drawable(hotel_name)}, by {_PERIODS[step]}", notes, 4.6) as figure:
        shares, counts = figure.subplots(2, sharex=True, height_ratios=(4, 1))
        praise = [sum(m.praise.count for m in periods[start]) for start in starts]
        complaints = [sum(m.complaints.count for m in periods[start]) for start in starts]
        lines = [
            _share_line(shares, starts, praise, totals, _BLUE_LINE),
            _share_line(shares, starts, complaints, totals, _COMPLAINTS_LINE),
        ]
        legend(figure, lines, ["Praise", "Complaints"])
        shares.set_ylim(0, min(1, max(0.1, shares.get_ylim()[1])))
        shares.set_title("Share of reviews", fontsize=14, pad=10)
        shares.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        shares.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        shares.grid(axis="y")
        counts.bar(starts, totals, width=0.7 * step, color="#999999")
        counts.set_title("Number of reviews", fontsize=14)
        counts.yaxis.set_major_locator(MaxNLocator(2, integer=True))
        _time_axis(counts, starts)
        return png(figure)


def rating_chart(
    series: Mapping[str, Sequence[tuple[date, float, int | None]]], scale: int
) -> bytes:
    """Mean stars by month, shown out of `scale`, for the hotel and then for "Rivals"."""
    points = {name: {_number(day): stars for day, stars, _ in own} for name, own in series.items()}
    thin = {
        name: {_number(day) for day, _, n in own if n and n < THIN} for name, own in series.items()
    }
    span = _span([number for own in points.values() for number in own])
    lowest = min((stars for own in points.values() for stars in own.values()), default=1)
    notes = [f"A hollow point rests on fewer than {THIN} ratings."] if any(thin.values()) else []
    if any(len(own) < len(_span(list(own))) for own in points.values()):
        notes.append("A break means no ratings.")
    with page("Average rating by month", f"Out of {scale}", notes, 3.6) as figure:
        axes, lines = figure.subplots(), []
        for name, own in points.items():
            look = _RIVALS_LINE if name == RIVALS else _BLUE_LINE
            stars = [own.get(number, nan) for number in span]
            firm = [nan if number in thin[name] else own.get(number, nan) for number in span]
            lines.append(_line(axes, span, stars, firm, look))
        legend(figure, lines, [drawable(name) for name in series])
        # At least a star and a half, so that a tenth of one never looks like a collapse.
        axes.set_ylim(min(3.5, floor(2 * lowest - 0.2) / 2), 5)
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 5, 10]))
        axes.yaxis.set_major_formatter(lambda stars, _: f"{on_scale(stars, scale):.1f}")
        axes.grid(axis="y")
        _time_axis(axes, span)
        return png(figure)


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
    dotted: dict[str, Any] = look | {"linestyle": ":", "linewidth": 1.5, "markerfacecolor": "white"}
    axes.plot(starts, every, clip_on=False, **dotted)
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
