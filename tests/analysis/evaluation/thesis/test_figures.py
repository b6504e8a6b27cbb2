import pytest

pytest.importorskip("nltk")

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.thesis.figures import SixVariants, thesis_figures
from deskbell_analysis.tips.thesis import thesis_tips
from tests.analysis.tips.thesis.invented import ordinary_hotels, town

pytestmark = pytest.mark.usefixtures("nltk_data")


def test_what_is_measured_is_what_the_methods_give():
    hotels = town()
    for (tokens, cover), choices in SixVariants(hotels).choices(hotels[0].name, any_rival=False):
        found = thesis_tips(hotels[0], hotels, choose_rivals=True, tokens=tokens, cover=cover)
        assert (
            {choice.quote for choice in choices} == {tip.quotes[0] for tip in found.tips} != set()
        )


def test_figures_for_a_town_whose_answers_are_known():
    figures = thesis_figures(town(), 4)
    rows = {row.variant: row for row in figures.variants if not row.any_rival}
    absa = [rows[f"absa {cover}"] for cover in ("standard", "hybrid", "short")]
    assert (figures.hotels, figures.reviews, figures.tokens[1].mean) == (4, 4 * 49, 52)
    assert [(row.tips_per_hotel, row.words) for row in absa] == [(1, 9), (1, 7), (2, 4)]


def test_hotels_that_are_alike_have_no_tips_to_average():
    rows = thesis_figures(ordinary_hotels(6)).variants
    assert [(row.tips_per_hotel, row.words) for row in rows] == [(0, None)] * 12


def test_five_hotels_are_too_few():
    with pytest.raises(AnalysisError, match="needs 6 hotels"):
        thesis_figures(ordinary_hotels(5))
