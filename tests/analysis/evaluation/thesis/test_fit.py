import random

import numpy as np
import pytest

pytest.importorskip("nltk")

from catboost import CatBoostClassifier
from sklearn.ensemble import RandomForestClassifier

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.thesis.fit import (
    catboost_as_data,
    fit_classifiers,
    forest_as_data,
)
from deskbell_analysis.evaluation.thesis.study import StudyTip
from deskbell_analysis.tips.thesis import load_classifiers
from deskbell_analysis.tips.thesis.features import Features, tip_features

ROWS = np.random.default_rng(0).random((160, 6))
HIGH = (ROWS[:, 0] + ROWS[:, 3] * ROWS[:, 4] > 0.7).astype(int)


def margins(classifier):
    return [classifier.margin(Features(*row)) for row in ROWS]


def test_a_forest_as_data_predicts_what_the_forest_does():
    model = RandomForestClassifier(10, random_state=0).fit(ROWS[:80], HIGH[:80])
    expected = 10 * (2 * model.predict_proba(ROWS)[:, 1] - 1)
    assert margins(forest_as_data(model)) == pytest.approx(expected)


def test_catboost_as_data_predicts_what_catboost_does():
    model = CatBoostClassifier(
        20, depth=4, boost_from_average=True, allow_writing_files=False, thread_count=1
    ).fit(ROWS[:80], HIGH[:80], verbose=False)
    expected = model.predict(ROWS, prediction_type="RawFormulaVal")
    assert margins(catboost_as_data(model)) == pytest.approx(expected)


def test_every_model_learns_a_rater_s_rules_and_survives_a_file(tmp_path):
    chance = random.Random(0)
    ratings = {"usefulness": {}, "novelty": {}, "redundancy": {}}
    for number in range(60):
        word, padding, tokens = (chance.choice(c) for c in (["great", "there"], [0, 20], [1, 3]))
        text = f"The pool was {word}" + " again" * padding
        tip = StudyTip(f"T{number:03}", "Elm", text, ("absa short",), tokens)
        for measure, high in zip(ratings, (word == "great", tokens > 1, padding), strict=True):
            ratings[measure][tip] = [4, 5] if high else [2, 2]

    fitted, fits = fit_classifiers(ratings)
    assert [(fit.tested, fit.accuracy) for fit in fits] == [(15, 1)] * 9
    assert [fit.mean_of_kept for fit in fits] == [4.5] * 6 + [2] * 3
    for classifiers in fitted.values():
        (tmp_path / "fitted.json").write_bytes(classifiers.as_json())
        loaded = load_classifiers(tmp_path / "fitted.json")
        assert loaded.passes(tip_features("The pool was great", 3))
        assert not loaded.passes(tip_features("The pool was great" + " again" * 20, 3))


def test_ratings_all_on_one_side_cannot_be_fitted():
    tips = {StudyTip(f"T{n}", "Elm", "Good.", (), 1): [5] for n in range(20)}
    with pytest.raises(AnalysisError, match="there are 20 and 0"):
        fit_classifiers({"novelty": tips})
