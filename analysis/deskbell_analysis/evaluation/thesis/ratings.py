"""Section 5.5: how far the raters agree, and whether the variants differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy.stats import kruskal, mannwhitneyu

from deskbell_analysis.evaluation.thesis.study import SCALE, Ratings, StudyTip, mean_scores
from deskbell_analysis.tips.thesis.classifiers import Measure


class Agreement(Struct, frozen=True):
    """With linear weights. None where it is undefined, as with a single rater."""

    # Chance is scoring by the raters' own habits: Fleiss' kappa, weighted.
    kappa: float | None
    # Chance is scoring uniformly: Marasini et al.'s s*, which R's `raters` gave for Table 5.
    s_star: float | None


class VariantScores(Struct, frozen=True):
    tips: int
    mean: float
    counts: tuple[int, ...]  # of single ratings, from 1 to 5


class Pair(Struct, frozen=True):
    """Wilcoxon's rank-sum test between two variants, and Holm's correction for all the pairs."""

    one: str
    other: str
    p: float
    holm: float


class MeasureReport(Struct, frozen=True):
    measure: Measure
    agreement: Agreement
    agreement_by_hotel: dict[str, Agreement]
    variants: dict[str, VariantScores]
    kruskal_wallis: float | None
    wilcoxon: list[Pair]


def report_ratings(ratings: Ratings) -> list[MeasureReport]:
    return [_report(measure, scores) for measure, scores in ratings.items()]


def agreement(scores: Iterable[Sequence[int]]) -> Agreement:
    """From each tip's scores. Tips that fewer than two raters scored say nothing here."""
    counts = np.array([_tally(given) for given in scores if len(given) > 1])
    if not len(counts):
        return Agreement(None, None)
    weights = 1 - np.abs(np.subtract.outer(SCALE, SCALE)) / (len(SCALE) - 1)
    raters = counts.sum(axis=1)
    agreeing_pairs = (counts @ weights * counts).sum(axis=1) - raters
    observed = np.mean(agreeing_pairs / (raters * (raters - 1)))
    habits = (counts / raters[:, None]).mean(axis=0)

    def beyond(chance: float) -> float | None:
        return float((observed - chance) / (1 - chance)) if chance < 1 else None

    return Agreement(beyond(habits @ weights @ habits), beyond(weights.mean()))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(stepped.clip(max=1)[np.argsort(order)].tolist())


def _tally(scores: Iterable[int]) -> tuple[int, ...]:
    counts = Counter(scores)
    return tuple(counts[score] for score in SCALE)


def _report(measure: Measure, scores: Mapping[StudyTip, Sequence[int]]) -> MeasureReport:
    means = mean_scores(scores)
    of_hotel, of_variant = defaultdict(list), defaultdict(list)
    for tip in means:
        of_hotel[tip.hotel].append(scores[tip])
        for variant in tip.variants:
            of_variant[variant].append(tip)
    samples = {name: [means[tip] for tip in of_variant[name]] for name in sorted(of_variant)}

    # Ranks are undefined when every tip has the same score.
    testable = len(samples) > 1 and len(set(means.values())) > 1
    return MeasureReport(
        measure=measure,
        agreement=agreement(scores.values()),
        agreement_by_hotel={hotel: agreement(given) for hotel, given in of_hotel.items()},
        variants={
            name: VariantScores(
                len(sample),
                fmean(sample),
                _tally(score for tip in of_variant[name] for score in scores[tip]),
            )
            for name, sample in samples.items()
        },
        kruskal_wallis=float(kruskal(*samples.values()).pvalue) if testable else None,
        wilcoxon=_pairs(samples),
    )


def _pairs(samples: Mapping[str, list[float]]) -> list[Pair]:
    pairs = list(combinations(samples, 2))
    p_values = [_rank_sum(samples[one], samples[other]) for one, other in pairs]
    return [
        Pair(one, other, p, corrected)
        for (one, other), p, corrected in zip(pairs, p_values, holm(p_values), strict=True)
    ]


def _rank_sum(one: list[float], other: list[float]) -> float:
    return float(mannwhitneyu(one, other).pvalue) if len({*one, *other}) > 1 else 1.0
