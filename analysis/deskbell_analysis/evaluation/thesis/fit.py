"""Section 5.6: the three kinds of tip classifier, fitted to a study's ratings and tested."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from msgspec import Struct
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import train_test_split

from deskbell_analysis.errors import AnalysisError, needs_extra
from deskbell_analysis.evaluation.thesis.study import Ratings, StudyTip, mean_scores
from deskbell_analysis.tips.thesis.classifiers import (
    Classifier,
    Measure,
    Split,
    TipClassifiers,
    is_kept,
)
from deskbell_analysis.tips.thesis.features import Features, tip_features

with needs_extra("papers"):
    from catboost import CatBoostClassifier

Model = Literal["logistic", "forest", "catboost"]

HIGH_ABOVE = 2  # a mean rating
TEST_SHARE = 0.25
FEWEST_IN_CLASS = 4  # leaves one of each class for the test set


class Fit(Struct, frozen=True):
    """One model of one measure, on the held-out quarter: Table 7 and section 5.6.3."""

    measure: Measure
    model: Model
    accuracy: float
    balanced_accuracy: float
    tested: int
    kept: int
    mean_of_all: float
    mean_of_kept: float | None
    # By feature: coefficients for the logistic model, else importances that sum to one.
    influence: dict[str, float]


def fit_classifiers(ratings: Ratings) -> tuple[dict[Model, TipClassifiers], list[Fit]]:
    fitted: dict[Model, dict[str, Classifier]] = {model: {} for model in FITTERS}
    fits = []
    for measure, scores in ratings.items():
        means = mean_scores(scores)
        train, test = _split(measure, means)
        rows = [tip_features(tip.text, tip.tokens) for tip in train]
        for model, fitter in FITTERS.items():
            classifier, influence = fitter(rows, [means[tip] > HIGH_ABOVE for tip in train])
            fitted[model][measure] = classifier
            fits.append(_test(measure, model, classifier, influence, {t: means[t] for t in test}))
    return {model: TipClassifiers(**three) for model, three in fitted.items()}, fits


def _split(measure: Measure, means: Mapping[StudyTip, float]) -> list[list[StudyTip]]:
    high = [mean > HIGH_ABOVE for mean in means.values()]
    if min(high.count(True), high.count(False)) < FEWEST_IN_CLASS:
        raise AnalysisError(
            f"Fitting needs {FEWEST_IN_CLASS} tips with a mean {measure} above {HIGH_ABOVE} and "
            f"{FEWEST_IN_CLASS} without, and there are {high.count(True)} and {high.count(False)}."
        )
    return list(train_test_split(list(means), test_size=TEST_SHARE, stratify=high, random_state=0))


def _test(
    measure: Measure,
    model: Model,
    classifier: Classifier,
    influence: Sequence[float],
    means: Mapping[StudyTip, float],
) -> Fit:
    rows = {tip: tip_features(tip.text, tip.tokens) for tip in means}
    truth = [mean > HIGH_ABOVE for mean in means.values()]
    guesses = [classifier.margin(row) > 0 for row in rows.values()]
    kept = [means[tip] for tip, row in rows.items() if is_kept(measure, classifier, row)]
    return Fit(
        measure=measure,
        model=model,
        accuracy=float(accuracy_score(truth, guesses)),
        balanced_accuracy=float(balanced_accuracy_score(truth, guesses)),
        tested=len(means),
        kept=len(kept),
        mean_of_all=fmean(means.values()),
        mean_of_kept=fmean(kept) if kept else None,
        influence=dict(zip(Features._fields, influence, strict=True)),
    )


def fit_logistic(rows: Sequence[Features], high: Sequence[bool]) -> tuple[Classifier, list[float]]:
    # With no penalty, as in R's glm, so that the coefficients compare with Table 6's.
    model = LogisticRegression(C=np.inf, max_iter=5000).fit(rows, high)
    weights = model.coef_[0].tolist()
    return Classifier(float(model.intercept_[0]), tuple(weights)), weights


def fit_forest(rows: Sequence[Features], high: Sequence[bool]) -> tuple[Classifier, list[float]]:
    model = RandomForestClassifier(500, random_state=0).fit(rows, high)
    return forest_as_data(model), model.feature_importances_.tolist()


def fit_catboost(rows: Sequence[Features], high: Sequence[bool]) -> tuple[Classifier, list[float]]:
    model = CatBoostClassifier(
        iterations=300,
        depth=4,
        boosting_type="Ordered",
        random_seed=0,
        thread_count=1,
        allow_writing_files=False,
        verbose=False,
    ).fit(np.array(rows), np.array(high, dtype=int))
    return catboost_as_data(model), (model.feature_importances_ / 100).tolist()


FITTERS: dict[
    Model, Callable[[Sequence[Features], Sequence[bool]], tuple[Classifier, list[float]]]
] = {"logistic": fit_logistic, "forest": fit_forest, "catboost": fit_catboost}


def forest_as_data(model: RandomForestClassifier) -> Classifier:
    """Each leaf votes its share of high tips less its share of low ones."""

    def node(estimator: int, at: int) -> Split | float:
        tree = model.estimators_[estimator].tree_
        if tree.children_left[at] < 0:
            low, high = tree.value[at, 0]
            return float(high - low)
        return Split(
            int(tree.feature[at]),
            float(tree.threshold[at]),
            node(estimator, tree.children_left[at]),
            node(estimator, tree.children_right[at]),
        )

    return Classifier(0.0, trees=tuple(node(each, 0) for each in range(len(model.estimators_))))


def catboost_as_data(model: CatBoostClassifier) -> Classifier:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        trees = json.loads(path.read_bytes())["oblivious_trees"]
    scale, bias = model.get_scale_and_bias()

    def node(splits: list[dict[str, float]], leaves: list[float]) -> Split | float:
        """A tree asks the same questions on every path; the last is a leaf number's top bit."""
        if not splits:
            return float(scale * leaves[0])
        *rest, last = splits
        half = len(leaves) // 2
        feature, border = int(last["float_feature_index"]), last["border"]
        return Split(feature, border, node(rest, leaves[:half]), node(rest, leaves[half:]))

    return Classifier(
        float(bias), trees=tuple(node(tree["splits"] or [], tree["leaf_values"]) for tree in trees)
    )
