"""What a digest says. It names reviews by key, so erasing one takes its words out of Slack too."""

from collections import Counter
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection

from deskbell.domain import Hotel, Severity, StoredReview
from deskbell.insights import trends, workload
from deskbell.insights.comparing import rivals_of
from deskbell.insights.judging import judge_of
from deskbell.insights.trends import MonthlyRating
from deskbell.store import alerts, reviews, tips
from deskbell_analysis.noteworthy.reasons import praised_staff
from deskbell_analysis.staff import most_praised
from deskbell_analysis.tips.wording import fix_sentence, rise_sentence

NEAR_MISSES = 3
# Below this a review is plainly routine, and asking about it would waste the manager's time.
NEAR_SCORE = 0.1
LISTED = 5


class Digest(Struct, frozen=True, kw_only=True):
    start: datetime
    end: datetime
    new_reviews: int
    alerts: int
    stars: float | None
    rival_stars: float | None
    complaints: list[tuple[str, int]]
    staff: list[tuple[str, int]]
    trends: list[str]
    open_alerts: int
    unanswered_count: int
    unanswered: list[tuple[int, int]]  # review key, age in days
    praise: list[int]
    not_understood_count: int
    not_understood: list[int]
    near_misses: list[int]
    monthly_stars: dict[str, list[MonthlyRating]]
    scale: int = 5
    praise_count: int = 0
    stars_before: float | None = None  # in as long a time before `start`
    urgent: list[tuple[int, int]] = []  # open ones, like `unanswered`

    @property
    def review_keys(self) -> list[int]:
        listed = dict(self.urgent + self.unanswered)
        return [*listed, *self.praise, *self.not_understood, *self.near_misses]


def gather_digest(db: Connection, hotel: Hotel, start: datetime, end: datetime) -> Digest:
    new = reviews.arrived(db, hotel, start, end)
    counted = _countable(db, new)
    rivals = [rival for rival, _ in rivals_of(db, hotel)]
    theirs = [stored for rival in rivals for stored in reviews.arrived(db, rival, start, end)]
    raised = [alert for alert in alerts.since(db, hotel, start) if alert.raised_at <= end]
    unposted = raised if hotel.preferences.praise == "digest" else []
    praise = [alert.review_key for alert in unposted if alert.severity == Severity.PRAISE]
    still_open = alerts.still_open(db, hotel)
    urgent = workload.as_tasks(db, [alert for alert in still_open if alert.verdict.urgent][:LISTED])
    earlier = reviews.arrived(db, hotel, start - (end - start), start)
    waiting = workload.unanswered(db, hotel, end)
    foreign = [stored.key for stored in new if stored.reading and not stored.reading.understood]
    groups = {hotel.name: [hotel], "Rivals": rivals}
    complaints = Counter(topic for s in counted for topic in sorted(trends.complained_of(s)))
    staff = most_praised(praised_staff(stored.read) for stored in counted)
    return Digest(
        start=start,
        end=end,
        new_reviews=len(new),
        alerts=len(raised),
        stars=trends.mean_stars(counted),
        stars_before=trends.mean_stars(_countable(db, earlier)),
        rival_stars=trends.mean_stars(_countable(db, theirs)),
        complaints=[(topic, count) for topic, count in complaints.most_common(LISTED) if count > 1],
        staff=[(name, len(sentences)) for name, sentences in staff.items()][: 2 * LISTED],
        trends=[
            *map(rise_sentence, tips.rises(db, hotel)),
            *map(fix_sentence, trends.fix_results(db, hotel)),
        ][:LISTED],
        open_alerts=len(still_open),
        urgent=[(task.stored.key, task.age_in_days(end)) for task in urgent],
        unanswered_count=len(waiting),
        # The newest, as the others were in earlier digests.
        unanswered=[(task.stored.key, task.age_in_days(end)) for task in waiting[::-1][:LISTED]],
        praise=praise[:LISTED],
        praise_count=len(praise),
        not_understood_count=len(foreign),
        not_understood=foreign[:LISTED],
        near_misses=_near_misses(db, hotel, new),
        monthly_stars={
            name: months
            for name, group in groups.items()
            if (months := trends.monthly_stars(db, group, end))
        },
        scale=trends.scale_of(db, hotel),
    )


def _countable(db: Connection, stored: list[StoredReview]) -> list[StoredReview]:
    restricted = reviews.restricted(db, [each.key for each in stored])
    return [each for each in stored if each.key not in restricted]


def _near_misses(db: Connection, hotel: Hotel, new: list[StoredReview]) -> list[int]:
    """Votes on alerts can never reveal a miss, so the digest asks about the closest calls."""
    quiet = [stored for stored in new if alerts.find(db, stored.key) is None]
    verdicts = judge_of(db, hotel).verdicts([stored.read for stored in quiet])
    scored = sorted(((v.score, s.key) for s, v in zip(quiet, verdicts, strict=True)), reverse=True)
    return [key for score, key in scored[:NEAR_MISSES] if score >= NEAR_SCORE]
