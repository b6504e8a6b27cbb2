"""One hotel at a glance, for the Home tab."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from deskbell.domain import Alert, Hotel
from deskbell.health.listings import Health, health_at
from deskbell.health.status import Holdup, outbox_status
from deskbell.insights import trends
from deskbell.insights.comparing import current_tips
from deskbell.store import alerts, hotels, listings, tips
from deskbell_analysis.tips.types import Comparison


@dataclass(frozen=True, slots=True)
class Findings:
    """What only the members of the hotel's channels may see."""

    monthly_stars: list[trends.MonthlyRating]
    scale: int
    open_alerts: list[Alert]  # urgent ones first, then the oldest
    comparison: Comparison | None


@dataclass(frozen=True, slots=True)
class Overview:
    hotel: Hotel
    listings: list[Health]
    rival_listings: list[Health]
    held_up: list[Holdup]
    findings: Findings | None


def overview(db: Connection, hotel: Hotel, now: datetime, *, with_findings: bool) -> Overview:
    def health(of: Hotel) -> list[Health]:
        return [health_at(of, listing, now) for listing in listings.of_hotel(db, of)]

    return Overview(
        hotel,
        health(hotel),
        [each for rival in hotels.chosen_rivals(db, hotel) for each in health(rival)],
        outbox_status(db, [hotel]).held_up,
        _findings(db, hotel, now) if with_findings else None,
    )


def _findings(db: Connection, hotel: Hotel, now: datetime) -> Findings:
    return Findings(
        trends.monthly_stars(db, [hotel], trends.newest_day(db, hotel, now)),
        trends.scale_of(db, hotel),
        alerts.still_open(db, hotel),
        # Working tips out takes too long to do while someone waits for the tab.
        tips.comparison(db, hotel) and current_tips(db, hotel),
    )
