import pytest

pytest.importorskip("nltk")

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.thesis.figures import Variant
from deskbell_analysis.evaluation.thesis.study import (
    SHEET_COLUMNS,
    StudyTip,
    draw_tips,
    gather_ratings,
)
from tests.analysis.tips.thesis.invented import town

KEY = [StudyTip(f"T00{n}", "Elm", f"Tip {n}.", ("absa short",), 1) for n in (1, 2)]


def row(**cells):
    return dict(zip(SHEET_COLUMNS, ["T001", "Elm", "", "4", "3", "1"], strict=True)) | cells


def test_every_variant_is_drawn_and_no_sentence_is_rated_twice(nltk_data):
    tips = draw_tips(town(), count=2, each=1, any_rival=False)
    drawn = sorted(variant for tip in tips for variant in tip.variants)
    six = [Variant(t, c) for t in ("baseline", "absa") for c in ("standard", "hybrid", "short")]
    assert drawn == sorted(map(str, six * 2))
    assert len({(tip.hotel, tip.text) for tip in tips}) == len(tips) < 12


def test_ratings_survive_sorting_decimals_and_blanks():
    sheets = {
        "ann": [row(tip="T002", usefulness="2,0", novelty=" "), row(usefulness="5.00")],
        "bo": [row()],
    }
    ratings = gather_ratings(KEY, sheets)
    assert ratings["usefulness"] == {KEY[0]: [5, 4], KEY[1]: [2]}
    assert ratings["novelty"] == {KEY[0]: [3, 3]}


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([row(novelty="6")], "ann gives T001 a novelty of '6'"),
        ([row(novelty="2.5")], "not a whole number"),
        ([row(tip="T009")], "'T009' that is not in the key"),
        ([row(hotel="Oak")], "not in the key"),
        ([row(), row()], "T001 twice"),
        ([{"tip": "T001"}], "lost its column hotel"),
        ([row(novelty="")], "No sheet rates any tip's novelty"),
    ],
)
def test_a_spoiled_sheet_is_refused_by_name(rows, complaint):
    with pytest.raises(AnalysisError, match=complaint):
        gather_ratings(KEY, {"ann": rows})
