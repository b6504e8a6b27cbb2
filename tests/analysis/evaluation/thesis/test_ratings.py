from itertools import permutations, product
from statistics import fmean

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

pytest.importorskip("nltk")

from deskbell_analysis.evaluation.thesis.ratings import (
    Agreement,
    agreement,
    holm,
    report_ratings,
)
from deskbell_analysis.evaluation.thesis.study import StudyTip


def ratings(**scores_of_variant):
    return {
        "usefulness": {
            StudyTip(f"{variant}{n}", "Elm", "", (variant,), 1): scores
            for variant, tips in scores_of_variant.items()
            for n, scores in enumerate(tips)
        }
    }


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.integers(1, 5), min_size=4, max_size=4), min_size=1, max_size=8))
def test_agreement_is_one_less_the_ratio_of_seen_to_expected_distance(tips):
    everything = [score for scores in tips for score in scores]
    assume(len(set(everything)) > 1)

    def distance(pairs):
        return fmean(abs(one - other) for one, other in pairs)

    seen = fmean(distance(permutations(scores, 2)) for scores in tips)
    found = agreement(tips)
    assert found.kappa == pytest.approx(1 - seen / distance(product(everything, repeat=2)))
    assert found.s_star == pytest.approx(1 - seen / distance(product(range(1, 6), repeat=2)))


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_only_the_variant_that_differs_is_told_apart():
    low, high = [[1, 2], [2, 2], [1, 1]] * 4, [[4, 5], [5, 5], [4, 4]] * 4
    [report] = report_ratings(ratings(a=low, b=low, c=high))
    assert report.kruskal_wallis < 0.001
    assert [(p.one, p.other) for p in report.wilcoxon if p.holm < 0.05] == [("a", "c"), ("b", "c")]
    assert (report.variants["c"].mean, report.variants["c"].counts) == (4.5, (0, 0, 0, 12, 12))


def test_one_rater_who_gives_one_score_leaves_the_statistics_undefined():
    [report] = report_ratings(ratings(a=[[3]] * 3, b=[[3]] * 3))
    assert (report.agreement, report.kruskal_wallis) == (Agreement(None, None), None)
    assert [pair.p for pair in report.wilcoxon] == [1]
