"""A hotel against its own past. Reviews without a date take no part."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Literal

from deskbell_analysis.labels import TOPICS
from deskbell_analysis.tips.countable import countable
from deskbell_analysis.tips.gaps import FEWEST_REVIEWS, is_plainly_more
from deskbell_analysis.tips.significance import FALSE_DISCOVERY_RATE, chance_of_so_many, q_values
from deskbell_analysis.tips.tally import Subject, Tally
from deskbell_analysis.tips.types import FixResult, Month, Rise
from deskbell_analysis.tips.window import YEAR, Window, days_before, review_days
from deskbell_analysis.types import ReadReview

RECENT_DAYS = 90
_FEWEST_TO_JUDGE = 20  # reviews in a period
_P_OF_A_FALL = 0.05


def monthly_shares(reviews: Sequence[ReadReview], topic: str) -> list[Month]:
    """Praise and complaints in each month that has reviews, oldest first."""
    months = defaultdict(list)
    for read in countable(reviews):
        if read.review.date:
            months[read.review.date.date().replace(day=1)].append(read)
    praise, complaint = Subject(topic, "positive"), Subject(topic, "negative")
    tallies = ((month, Tally([months[month]])) for month in sorted(months))
    return [Month(month, t.shares(praise)[0], t.shares(complaint)[0]) for month, t in tallies]


def rising_complaints(reviews: Sequence[ReadReview]) -> list[Rise]:
    """Topics complained of more in the latest 90 days than in the year before, surest first."""
    reviews = countable(reviews)
    if not (days := review_days(reviews)):
        return []
    recent = Window.ending(days[-1], RECENT_DAYS)
    tally = Tally([recent.dated(reviews), _year_before(recent.since, reviews)])
    if tally.sizes[1] < _FEWEST_TO_JUDGE:
        return []

    complaints = [Subject(topic, "negative") for topic in TOPICS if topic != "overall"]
    tested = [s for s in complaints if len(tally.places(s)) >= FEWEST_REVIEWS]
    adjusted = q_values([_chance_of_more(tally, subject) for subject in tested])
    rises = []
    for subject, q in zip(tested, adjusted, strict=True):
        now, before = tally.shares(subject)
        if q <= FALSE_DISCOVERY_RATE and now.count >= FEWEST_REVIEWS:
            rises.append(
                Rise(topic=subject.topic, recent=now, before=before, q=q, **recent._asdict())
            )
    return sorted(rises, key=lambda rise: rise.q)


def since_fix(reviews: Sequence[ReadReview], topic: str, day: date) -> FixResult:
    """Whether complaints about a topic have fallen since the day on which it was fixed."""
    reviews = countable(reviews)
    tally = Tally([_year_before(day, reviews), Window(day, date.max).dated(reviews)])
    complaint = Subject(topic, "negative")
    before, after = tally.shares(complaint)

    outcome: Literal["fell", "no clear change", "too early"]
    if after.of < _FEWEST_TO_JUDGE:
        outcome = "too early"
    elif _chance_of_more(tally, complaint) <= _P_OF_A_FALL:
        outcome = "fell"
    elif _could_yet_show_a_fall(before.count, before.fraction * after.of, after.count):
        outcome = "too early"
    else:
        outcome = "no clear change"
    return FixResult(topic=topic, day=day, before=before, after=after, outcome=outcome)


def _could_yet_show_a_fall(before: int, expected: float, seen: int) -> bool:
    """Whether so few complaints were due by now that even none at all would prove little."""
    return before >= FEWEST_REVIEWS and max(expected, seen) < FEWEST_REVIEWS


def _year_before(day: date, reviews: Sequence[ReadReview]) -> list[ReadReview]:
    return Window.ending(days_before(day, 1), YEAR).dated(reviews)


def _chance_of_more(tally: Tally, subject: Subject) -> float:
    """The two-sided p if the first period has plainly more of the subject, else 1."""
    first, second = tally.shares(subject)
    if not is_plainly_more(first.fraction, second.fraction):
        return 1.0
    counts, totals = tally.counts(subject), tally.totals
    return min(1.0, 2 * chance_of_so_many(counts[0], totals[0], counts[1], totals[1]))
