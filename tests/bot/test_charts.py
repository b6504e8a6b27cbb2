from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO
from math import isnan

import matplotlib
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text

from deskbell.charts.comparison import comparison_chart
from deskbell.charts.over_time import rating_chart, trend_chart
from deskbell_analysis.labels import TOPICS
from deskbell_analysis.tips.types import Comparison, Month, Share, Tip, TopicCounts

# A missing glyph and a layout that has collapsed are only warnings.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

MAY = date(2026, 5, 1)


@pytest.fixture
def drawn(monkeypatch):
    """Draws a chart, and returns the figure behind the picture."""
    figures, save = [], Figure.savefig

    def spy(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    def draw(chart, *arguments):
        assert chart(*arguments).startswith(b"\x89PNG")
        return figures[-1]

    monkeypatch.setattr(Figure, "savefig", spy)
    return draw


def words(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


def topics(axes):
    return [" ".join(label.get_text().split()) for label in axes.get_yticklabels()]


def counts(topic, praise=(0, 0), complaints=(0, 0)):
    ours = Share(praise[0], 100), Share(complaints[0], 100)
    return TopicCounts(topic, *ours, Share(praise[1], 500), Share(complaints[1], 500))


def tip(kind, topic, term=None):
    share = Share(1, 1)
    return Tip(kind=kind, topic=topic, term=term, ours=share, theirs=share, q=0.01, quotes=())


def comparison(**fields):
    return Comparison(
        **{"hotel": "Elm", "reviews": 100, "rivals": ("Ash",), "rival_reviews": 500} | fields
    )


def month(year, number, complaints=2, of=20):
    return Month(date(year, number, 1), Share(1, of), Share(complaints, of))


def test_only_a_gap_that_passed_for_the_whole_topic_is_marked(drawn):
    found = comparison(
        counts=(counts("noise", (4, 30), (30, 2)), counts("staff", (50, 200), (5, 20))),
        tips=(tip("weakness", "noise"), tip("strength", "staff", "Marta")),
    )
    complaints, praise = drawn(comparison_chart, found).axes
    assert topics(complaints) == ["◆ Noise", "Staff"]
    assert topics(praise) == ["Staff", "Noise"]
    assert [bar.get_width() for bar in complaints.patches] == [0.3, 0.05, 0.004, 0.04]
    assert [text.get_text() for text in complaints.texts] == ["30%", "5%", "0.4%", "4%"]


def test_clear_gaps_that_do_not_fit_are_owned_up_to(drawn):
    many = [topic for topic in TOPICS if topic != "overall"][:9]
    found = comparison(
        counts=tuple(counts(topic, complaints=(20, 5)) for topic in many),
        tips=tuple(tip("weakness", topic) for topic in many[1:]),
    )
    figure = drawn(comparison_chart, found)
    assert [name[0] for name in topics(figure.axes[0])] == ["◆"] * 6
    assert "Clear gaps not shown: 2." in words(figure)


def test_an_untested_comparison_says_so(drawn):
    assert "any gap may be chance" in words(drawn(comparison_chart, comparison(enough=False)))


def test_a_thin_month_is_hollow_and_a_missing_one_breaks_the_line(drawn):
    months = [month(2026, 1), month(2026, 2, of=4), month(2026, 4)]
    figure = drawn(trend_chart, "Elm", "noise", months)
    hollow, firm = (
        [None if isnan(share) else share for share in line.get_ydata()]
        for line in figure.axes[0].lines[2:]
    )
    assert hollow == [0.1, 0.5, None, 0.1]
    assert firm == [0.1, None, None, 0.1]
    assert "fewer than 10 reviews. A break means no reviews." in words(figure)


@pytest.mark.parametrize(("years", "period"), [(1, "month"), (4, "quarter"), (19, "year")])
def test_years_of_data_are_pooled_and_no_review_is_lost(drawn, years, period):
    months = [month(2026 - back, n) for back in reversed(range(years)) for n in range(1, 13)]
    figure = drawn(trend_chart, "Elm", "noise", months)
    bars = [bar.get_height() for bar in figure.axes[1].patches]
    assert f"Elm, by {period}" in words(figure)
    assert len(bars) <= 20
    assert sum(bars) == 20 * len(months)
    assert 2 <= len(figure.axes[1].get_xticks()) <= 6


def test_a_placeholder_date_does_not_squash_the_rest(drawn):
    months = [month(1, 1, 0, of=1), month(2026, 1), month(2026, 2), month(9999, 12, 0, of=1)]
    figure = drawn(trend_chart, "Elm", "noise", months)
    assert len(figure.axes[1].patches) == 2
    assert "left out" in words(figure)


@pytest.mark.parametrize("stars", [0.5, 3.5, 5.0])
def test_a_single_rating_is_a_visible_point(drawn, stars):
    (axes,) = drawn(rating_chart, {"Elm": [(MAY, stars, 1)]}, 5).axes
    low, high = axes.get_ylim()
    assert 0 <= low < stars <= high == 5
    assert axes.lines[0].get_marker() == "o"
    assert [label.get_text() for label in axes.get_xticklabels()] == ["May\n2026"]


def test_ratings_are_labelled_out_of_ten_for_a_hotel_that_is_rated_so(drawn):
    (axes,) = drawn(rating_chart, {"Elm": [(MAY, 4, 1)]}, 10).axes
    assert axes.get_yticklabels()[-1].get_text() == "10.0"


def test_a_month_with_few_ratings_is_left_off_the_solid_line(drawn):
    months = [(MAY, 4.5, 40), (MAY.replace(month=6), 2.0, 3)]
    dotted, solid = drawn(rating_chart, {"Elm": months}, 5).axes[0].lines
    assert list(dotted.get_ydata()) == [4.5, 2.0]
    assert list(solid.get_ydata()) == pytest.approx([4.5, float("nan")], nan_ok=True)


def test_rivals_keep_their_look_when_the_hotel_has_no_ratings(drawn):
    both = (
        drawn(rating_chart, {"Elm": [(MAY, 4, 1)], "Rivals": [(MAY, 3, 1)]}, 5).axes[0].lines[1::2]
    )
    _, alone = drawn(rating_chart, {"Rivals": [(MAY, 3, 1)]}, 5).axes[0].lines
    assert alone.get_color() == both[1].get_color() != both[0].get_color()


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (r"$\nonsense{$ Inn", r"$\nonsense{$ Inn"),
        ("_Hôtel 🏨\n☀️ Café\u202e", "_Hôtel Café"),
        ("東京ホテル", "Your hotel"),
        ("Inn " * 500, "Inn Inn Inn Inn Inn Inn Inn…"),
    ],
)
def test_names_are_drawn_as_plain_text(drawn, name, shown):
    assert shown in words(drawn(rating_chart, {name: [(MAY, 4, 1)]}, 5))


@settings(max_examples=8)
@given(
    name=st.text(max_size=40),
    months=st.dictionaries(st.dates().map(lambda day: day.replace(day=1)), st.integers(1, 50)),
)
@example(name=r"$\x$ 🏨", months={})
def test_any_name_and_any_months_make_a_picture(name, months):
    shares = [Month(day, Share(of, of), Share(0, of)) for day, of in sorted(months.items())]
    for png in trend_chart(name, "climate", shares), comparison_chart(comparison(hotel=name)):
        assert imread(BytesIO(png)).shape[1] == 1080


def test_threads_get_the_pictures_that_they_would_get_alone():
    series = [{f"${n}^$": [(MAY, n, 1)]} for n in range(1, 5)]
    alone = [rating_chart(each, 5) for each in series]
    with matplotlib.rc_context({"font.size": 5}), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rating_chart, series, [5] * 4)) == alone
        assert matplotlib.rcParams["font.size"] == 5
