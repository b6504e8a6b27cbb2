"""One self-contained page for the staff meeting."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy import Connection

from deskbell.charts.comparison import comparison_chart
from deskbell.charts.over_time import rating_chart, trend_chart
from deskbell.charts.page import RIVALS
from deskbell.domain import Hotel, on_scale
from deskbell.errors import NotFoundError
from deskbell.insights import trends, workload
from deskbell.insights.comparing import TOP_TIPS, current_tips, rivals_of
from deskbell.store import reviews
from deskbell_analysis.noteworthy.reasons import praised_staff
from deskbell_analysis.noteworthy.wording import gist
from deskbell_analysis.staff import most_praised
from deskbell_analysis.tips import wording
from deskbell_analysis.tips.trends import monthly_shares, rising_complaints
from deskbell_analysis.tips.types import Comparison, Kind, Tip
from deskbell_analysis.topics import topic_title
from deskbell_analysis.types import ReadReview, Review

STAFF_LISTED = 10
OPEN_LISTED = 15
RISES_CHARTED = 2


class Standing(NamedTuple):
    name: str
    stars: float
    ratings: int


class OpenAlert(NamedTuple):
    key: int
    review: Review
    why: str
    quote: str | None
    urgent: bool
    taken: bool
    days: int


def report_page(db: Connection, hotel: Hotel, now: datetime) -> str:
    if not reviews.count(db, hotel):
        raise NotFoundError(f"{hotel.name} has no reviews to report on yet.")
    rivals = [rival for rival, _ in rivals_of(db, hotel)]
    comparison = current_tips(db, hotel)
    until, scale = trends.newest_day(db, hotel, now), trends.scale_of(db, hotel)
    years = {each.name: _year_of(db, each, until) for each in (hotel, *rivals)}
    groups = {hotel.name: [hotel], RIVALS: rivals}
    monthly = {name: trends.monthly_stars(db, group, until) for name, group in groups.items()}
    reads = reviews.for_tips(db, hotel.id)
    rises = rising_complaints(reads)
    staff = most_praised(map(praised_staff, years[hotel.name]))
    tasks = workload.open_tasks(db, hotel)

    return (
        _templates()
        .get_template("report.html")
        .render(
            hotel=hotel.name,
            today=hotel.preferences.local(now),
            until=until,
            scale=scale,
            undated=sum(read.review.date is None for year in years.values() for read in year),
            ours=_standing(hotel.name, years[hotel.name]),
            theirs=_standing(RIVALS, [read for rival in rivals for read in years[rival.name]]),
            standings=[found for name, year in years.items() if (found := _standing(name, year))],
            rating_chart=monthly[hotel.name]
            and rating_chart({n: m for n, m in monthly.items() if m}, scale),
            comparison=comparison,
            comparison_chart=comparison.reviews
            and comparison.rival_reviews
            and comparison_chart(comparison),
            behind=_leading_tips(comparison, "weakness", "opportunity"),
            ahead=_leading_tips(comparison, "strength", "edge"),
            rises=rises,
            rise_charts={
                rise.topic: trend_chart(hotel.name, rise.topic, monthly_shares(reads, rise.topic))
                for rise in rises[:RISES_CHARTED]
            },
            fixes=trends.fix_results(db, hotel),
            staff=list(staff.items())[:STAFF_LISTED],
            open_count=len(tasks),
            open_alerts=_open_alerts(db, tasks[:OPEN_LISTED], now),
            unanswered=len(workload.unanswered(db, hotel, now)),
        )
    )


def _year_of(db: Connection, hotel: Hotel, until: datetime) -> list[ReadReview]:
    """Newest first, then those with no date."""
    since = until - trends.YEAR
    reads = reviews.for_tips(db, hotel.id, since)
    within = (read for read in reads if (read.review.date or since) <= until)
    return sorted(within, key=lambda read: read.review.date or since, reverse=True)


def _standing(name: str, reads: Sequence[ReadReview]) -> Standing | None:
    stars = [review.stars for review, _ in reads if review.stars is not None]
    return Standing(name, fmean(stars), len(stars)) if stars else None


def _leading_tips(comparison: Comparison, *kinds: Kind) -> list[Tip]:
    """One to a topic, because a second mostly counts the same reviews again."""
    best: dict[str | None, Tip] = {}
    for tip in comparison.tips:
        if tip.kind in kinds:
            best.setdefault(tip.topic, tip)
    return list(best.values())[:TOP_TIPS]


def _open_alerts(db: Connection, tasks: Sequence[workload.Task], now: datetime) -> list[OpenAlert]:
    # A file outlives the time for which some sources allow their text to be kept.
    restricted = reviews.restricted(db, [task.stored.key for task in tasks])
    found = []
    for task in tasks:
        key, verdict = task.stored.key, task.alert.verdict
        found.append(
            OpenAlert(
                key=key,
                review=task.stored.review,
                why=gist(verdict),
                quote=None if key in restricted else verdict.quote,
                urgent=verdict.urgent,
                taken=task.alert.taken_by is not None,
                days=task.age_in_days(now),
            )
        )
    return found


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("deskbell.insights"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(wording=wording, topic_title=topic_title, on_scale=on_scale)
    templates.filters["base64"] = lambda png: b64encode(png).decode()
    return templates
