"""Whether a method's tips are true: none from chance or brevity, and real differences found.

`must_show` runs every test that needs no labels; `tips_quotes` has the one that does.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.tips.hotels import (
    DEALT_HOTELS,
    DEALT_REVIEWS,
    HARD_PLANT,
    PLANTS,
    Plant,
    deal,
    plant,
    shorten,
)
from deskbell_analysis.tips.countable import countable
from deskbell_analysis.tips.method import Method
from deskbell_analysis.tips.rivals import profile, suggest_rivals
from deskbell_analysis.tips.types import HotelReviews, Tip
from deskbell_analysis.types import Reading, ReadReview, Review

Read = Callable[[Iterable[Review]], Iterable[Reading]]  # such as Reader().read

ROUNDS = 10
HALF = 200  # reviews
_TOP = 5


class Row(NamedTuple):
    """One line of the table. `value` is None where the hotels are too small for the test."""

    test: str
    value: float | None
    target: str
    met: bool


def must_show(
    hotels: Sequence[HotelReviews], method: Method[Any], read: Read, *, rounds: int = ROUNDS
) -> list[Row]:
    """Every test, on the same seeded hotels whatever the method. `read` tags planted sentences."""
    return [
        *dealt_at_random(hotels, method, rounds=rounds),
        *cut_to_half(hotels, method, rounds=rounds),
        *planted(hotels, method, read, rounds=rounds),
        *split_in_halves(hotels, method, rounds=rounds),
    ]


def dealt_at_random(
    hotels: Sequence[HotelReviews], method: Method[Any], *, rounds: int = ROUNDS
) -> list[Row]:
    """Tips for each of six hotels that differ by chance alone."""
    tips = fmean(
        len(method.against(ours, [other for other in six if other is not ours]).tips)
        for six, _ in _deals(hotels, rounds)
        for ours in six
    )
    return [Row("tips a hotel, reviews dealt at random", tips, "at most 0.2", tips <= 0.2)]


def cut_to_half(
    hotels: Sequence[HotelReviews], method: Method[Any], *, rounds: int = ROUNDS
) -> list[Row]:
    """Tips for a dealt hotel whose reviews are merely shorter."""
    rows = []
    for half, at_random in (("any", True), ("the first", False)):
        tips = fmean(
            len(method.against(shorten(ours, chance if at_random else None), rivals).tips)
            for (ours, *rivals), chance in _deals(hotels, rounds)
        )
        rows.append(Row(f"tips, reviews cut to {half} half", tips, "at most 1", tips <= 1))
    return rows


def planted(
    hotels: Sequence[HotelReviews], method: Method[Any], read: Read, *, rounds: int = ROUNDS
) -> list[Row]:
    """How many of seven differences are found, each planted alone in dealt hotels."""
    deals = list(_deals(hotels, rounds))

    def found(each: Plant) -> float:
        written = [Review(text=sentence, language="en") for sentence in each.sentences]
        sentences = list(map(ReadReview, written, read(written)))
        times = 0
        for (ours, *rivals), chance in deals:
            if each.kind in ("weakness", "strength"):
                ours = plant(ours, sentences, chance)
            else:
                rivals = [plant(rival, sentences, chance) for rival in rivals]
            times += any(_reveals(tip, each) for tip in method.against(ours, rivals).tips)
        return times / rounds

    return [
        _at_least("planted differences found, of 7", sum(map(found, PLANTS)), 6),
        Row("found when planted on common praise, of 1", found(HARD_PLANT), "none", True),
    ]


def split_in_halves(
    hotels: Sequence[HotelReviews], method: Method[Any], *, rounds: int = ROUNDS
) -> list[Row]:
    """Tips from two halves of a real hotel, with its rivals halved too; a hotel a round."""
    large = [hotel for hotel in hotels if len(countable(hotel.reviews)) >= 2 * HALF]
    by_name = {hotel.name: hotel for hotel in large}
    profiles = [profile(hotel) for hotel in large] if len(large) > 1 else []
    chance = Random(0)
    counts, recurs, topic_recurs = [], [], []
    for chosen in islice(cycle(chance.sample(profiles, len(profiles))), rounds):
        names = [chosen.name, *(rival.name for rival in suggest_rivals(chosen, profiles))]
        ours, *rivals = (_halve(by_name[name], chance) for name in names)
        first, second = (
            method.against(ours[side], [rival[side] for rival in rivals]).tips for side in (0, 1)
        )
        for tips, others in ((first, second), (second, first)):
            counts.append(len(tips))
            for tip in tips[:_TOP]:
                alike = [o for o in others if (o.kind, o.topic) == (tip.kind, tip.topic)]
                recurs.append(any(other.key == tip.key for other in alike))
                topic_recurs.append(bool(alike) if tip.topic else recurs[-1])
    return [
        _at_least("tips a half of a real hotel, mean", _mean(counts), 3),
        _at_least("tips a half of a real hotel, fewest", min(counts, default=None), 3),
        _at_least("top five that recur in the other half", _mean(recurs), 0.75),
        _at_least("the same, by kind and topic alone", _mean(topic_recurs), 0.75),
    ]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _at_least(test: str, value: float | None, least: float) -> Row:
    return Row(test, value, f"at least {least}", value is not None and value >= least)


def _deals(
    hotels: Sequence[HotelReviews], rounds: int
) -> Iterator[tuple[list[HotelReviews], Random]]:
    pool = countable(read for hotel in hotels for read in hotel.reviews)
    if len(pool) < (needed := DEALT_HOTELS * DEALT_REVIEWS):
        raise AnalysisError(f"Testing tips needs {needed} readable reviews, not {len(pool)}.")
    return ((deal(pool, chance), chance) for chance in map(Random, range(rounds)))


def _reveals(tip: Tip, planted: Plant) -> bool:
    """A method that knows no kinds or topics need only quote a planted sentence."""
    quoted = any(quote.text in planted.sentences for quote in tip.quotes)
    return tip.kind in (None, planted.kind) and (
        tip.topic == planted.topic if tip.topic else quoted
    )


def _halve(hotel: HotelReviews, chance: Random) -> tuple[HotelReviews, HotelReviews]:
    drawn = chance.sample(countable(hotel.reviews), 2 * HALF)
    return replace(hotel, reviews=drawn[:HALF]), replace(hotel, reviews=drawn[HALF:])
