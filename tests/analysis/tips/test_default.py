from datetime import timedelta
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbell_analysis.evaluation.tips.hotels import shorten
from deskbell_analysis.tips.default import DEFAULT, compare_hotels
from deskbell_analysis.tips.tally import sentence_on, subject_of
from deskbell_analysis.tips.types import Comparison, HotelReviews, Share
from deskbell_analysis.tips.wording import caveat_sentence, tip_sentence
from tests.analysis.tips.invented import (
    BREAKFAST,
    DIRT,
    FAR,
    NEWEST,
    NOISE,
    STAFF,
    STORY,
    WINE,
    hotel,
    review,
    reviews,
    rivals,
    says,
)


def found(comparison):
    return [(tip.kind, tip.topic) for tip in comparison.tips if tip.term is None]


def test_hotels_that_are_alike_get_no_tips():
    comparison = compare_hotels(hotel("Elm"), rivals())
    assert comparison.enough
    assert comparison.tips == ()
    assert comparison.counts[0].topic == "staff"


@pytest.mark.parametrize(
    ("ours", "theirs", "expected", "quoted"),
    [
        ([(NOISE, 0.2)], [], ("weakness", "noise"), {"Elm"}),
        ([(BREAKFAST, 0.3)], [], ("strength", "breakfast"), {"Elm"}),
        ([], [(BREAKFAST, 0.3)], ("opportunity", "breakfast"), {"Ash", "Oak", "Fir", "Yew", "Bay"}),
        ([], [(NOISE, 0.2)], ("edge", "noise"), {"Ash", "Oak", "Fir", "Yew", "Bay"}),
    ],
)
def test_each_kind_is_found_and_quotes_the_side_that_says_it(ours, theirs, expected, quoted):
    comparison = compare_hotels(hotel("Elm", *ours), rivals(*theirs))
    assert found(comparison) == [expected]
    assert comparison.tips[0].quotes[0].hotel in quoted


def test_one_guest_who_goes_on_about_it_counts_once():
    ours = HotelReviews("Elm", [*reviews(199), review(*[NOISE] * 80)])
    assert compare_hotels(ours, rivals()).tips == ()


def test_shorter_reviews_alone_give_no_tips():
    def guests(brief, wordy):
        long = [review(STAFF, NOISE, *[STORY] * 9)] * (wordy // 2)
        long += [review(STAFF, *[STORY] * 10)] * (wordy // 2)
        return [review(STORY)] * brief + long

    others = [HotelReviews(name, guests(40, 160)) for name in "ABCDE"]
    comparison = compare_hotels(HotelReviews("Elm", guests(160, 40)), others)
    assert comparison.enough
    assert comparison.tips == ()


@pytest.mark.parametrize("other", [{"source": "booking"}, {"language": "de"}])
def test_another_mix_of_sites_or_languages_alone_gives_no_tips(other):
    def mixed(name, grumpy):
        plain = reviews(300 - grumpy, seed=name)
        return HotelReviews(name, plain + reviews(grumpy, (NOISE, 0.4), seed=name * 2, **other))

    comparison = compare_hotels(mixed("Elm", 240), [mixed(name, 60) for name in "ABCDE"])
    assert comparison.enough
    assert comparison.tips == ()


def test_no_site_in_common_is_said_rather_than_compared():
    comparison = compare_hotels(hotel("Elm", (NOISE, 0.4), source="booking"), rivals())
    assert (comparison.enough, comparison.tips) == (False, ())
    assert "same site" in caveat_sentence(comparison)


@pytest.mark.parametrize("outliers", [1, 2])
def test_outlying_rivals_do_not_speak_for_all_five(outliers):
    others = rivals((WINE, 0.7), count=600)[:outliers] + rivals()[outliers:]
    assert compare_hotels(hotel("Elm"), others).tips == ()


def test_a_single_rival_speaks_for_itself_and_is_named():
    comparison = compare_hotels(hotel("Elm"), [hotel("Ash", (NOISE, 0.3)), hotel("Oak", count=5)])
    assert found(comparison) == [("edge", "noise")]
    assert " at Ash," in tip_sentence(comparison.tips[0], comparison)
    assert caveat_sentence(comparison).endswith(": Oak.")


@pytest.mark.parametrize(("count", "others"), [(12, rivals()), (200, []), (200, rivals(count=3))])
def test_too_little_data_gives_plain_counts(count, others):
    comparison = compare_hotels(hotel("Elm", (NOISE, 1), count=count), others)
    assert (comparison.enough, comparison.tips) == (False, ())
    assert comparison.counts[0].our_complaints == Share(count, count)
    assert caveat_sentence(comparison)


def test_reviews_that_could_not_be_read_are_in_no_denominator():
    unread = [review(stars=5.0), review(STORY, language="ja", understood=False)] * 50
    comparison = compare_hotels(HotelReviews("Elm", reviews(100, (NOISE, 0.4)) + unread), rivals())
    assert comparison.reviews == comparison.tips[0].ours.of == 100


def test_a_fault_of_two_years_ago_is_forgotten():
    old = reviews(400, (NOISE, 0.6), days=(400, 800))
    others = [HotelReviews(r.name, [*r.reviews, *reviews(99, days=(400, 800))]) for r in rivals()]
    comparison = compare_hotels(HotelReviews("Elm", reviews(320) + old), others)
    assert (comparison.reviews, comparison.rival_reviews, comparison.tips) == (320, 1000, ())


def test_the_dates_widen_to_hold_300_reviews_and_bind_the_rivals():
    ours = hotel("Elm", count=500, days=(0, 998))
    comparison = compare_hotels(ours, rivals(count=1100, days=(-100, 999)))
    assert (comparison.reviews, comparison.rival_reviews) == (300, 5 * 599)
    assert comparison.since == (NEWEST - timedelta(days=598)).date()


def test_reviews_without_dates_or_stars_are_compared():
    comparison = compare_hotels(hotel("Elm", (NOISE, 0.3), days=None), rivals(days=None))
    assert found(comparison) == [("weakness", "noise")]
    assert (comparison.since, comparison.tips[0].stars) == (None, None)


def test_wordings_and_languages_of_one_thing_make_one_tip_that_leads_its_topic():
    def praise(term):
        return says(f"We all loved the {term} here.", "lobby", "positive", term)

    def speaking(name, english, german):
        both = reviews(200, *english, seed=name)
        return HotelReviews(name, both + reviews(60, *german, seed=name * 2, language="de"))

    english = [(praise("roof terrace"), 0.15), (praise("Roof-top terraces"), 0.05)]
    ours = speaking("Elm", english, [(praise("Dachterrasse"), 0.2)])
    first, second = compare_hotels(ours, [speaking(name, [], []) for name in "ABC"]).tips
    assert (first.term, second.term) == ("roof terrace", None)
    assert first.ours == second.ours


def test_the_hotels_own_name_is_no_tip():
    by_name = says("We love the Elm Court.", "decor", "positive", "Elm Court")
    tips = compare_hotels(hotel("The Elm Court Hotel, York", (by_name, 0.3)), rivals()).tips
    assert [(tip.topic, tip.term) for tip in tips] == [("decor", None)]


def test_guests_who_say_half_as_much_of_everything_give_no_tips():
    quiet = shorten(hotel("Elm", count=600), Random(0))
    assert compare_hotels(quiet, rivals(count=600)).tips == ()


def test_stars_at_stake_rank_tips_and_the_unchangeable_comes_last():
    costs = {"noise": 0.3, "cleanliness": 1.5, "location": 2}
    ours = hotel("Elm", (NOISE, 0.3), (DIRT, 0.2), (FAR, 0.5), costs=costs)
    tips = compare_hotels(ours, rivals(costs=costs)).tips
    assert [tip.topic for tip in tips] == ["cleanliness", "noise", "location"]
    assert tips[0].stars == pytest.approx(1.5 * tips[0].gap, rel=0.15)


def test_every_topic_is_heard_before_any_is_repeated():
    noises = [(says(f"The {t} kept us up.", "noise", term=t), 0.3) for t in ("street", "music")]
    tips = compare_hotels(hotel("Elm", *noises, (BREAKFAST, 0.25)), rivals()).tips
    assert [tip.topic for tip in tips] == ["noise", "breakfast", "noise", "noise"]


def test_rivals_can_be_left_to_the_method():
    hotels = [hotel("Elm", (NOISE, 0.3)), *rivals(), hotel("Tiny", count=3)]
    comparison = DEFAULT.among(hotels[0], hotels)
    assert set(comparison.rivals) == {"Ash", "Oak", "Fir", "Yew", "Bay"}
    assert found(comparison) == [("weakness", "noise")]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    sizes=st.lists(st.integers(0, 90), min_size=1, max_size=4),
    rates=st.tuples(st.floats(0, 1), st.floats(0, 1)),
    days=st.sampled_from([None, (0, 0), (0, 300)]),
)
def test_every_tip_can_be_checked_against_the_reviews(sizes, rates, days):
    ours = hotel("Elm", (WINE, rates[0]), count=sizes[0], days=days, costs={})
    others = [
        hotel(f"Rival {n}", (NOISE, rates[1]), count=size, days=days)
        for n, size in enumerate(sizes[1:])
    ]
    comparison = compare_hotels(ours, others)
    assert msgspec.json.decode(msgspec.json.encode(comparison), type=Comparison) == comparison
    by_id = {read.review.id: read for each in [ours, *others] for read in each.reviews}
    for tip in comparison.tips:
        assert tip.ours.count == sum(
            sentence_on(subject_of(tip), read) is not None for read in ours.reviews
        )
        assert (tip.ours.fraction > tip.theirs.fraction) == (tip.kind in ("weakness", "strength"))
        assert 0 < tip.q <= 0.05
        assert 1 <= len(tip.quotes) <= 3
        for quote in tip.quotes:
            assert (
                by_id[quote.id].quote(sentence_on(subject_of(tip), by_id[quote.id])) == quote.text
            )
