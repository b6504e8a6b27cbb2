from dataclasses import replace
from random import Random

import pytest

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.tips.checks import dealt_at_random, must_show, planted
from deskbell_analysis.evaluation.tips.hotels import HARD_PLANT, PLANTS, shorten
from deskbell_analysis.evaluation.tips.quotes import draw_quotes, score_quotes
from deskbell_analysis.tips.default import DEFAULT, compare_hotels
from tests.analysis.tips.invented import BREAKFAST, DIRT, NOISE, WINE, hotel, review, rivals, says

HOTELS = [
    hotel("Elm", (NOISE, 0.25), (WINE, 0.25), count=400),
    hotel("Ash", (DIRT, 0.25), (BREAKFAST, 0.3), count=400),
    hotel("Oak", count=200),
]


def read_plants(reviews):
    for text in (each.text for each in reviews):
        kind, topic, _ = next(plant for plant in (*PLANTS, HARD_PLANT) if text in plant.sentences)
        polarity = "negative" if kind in ("weakness", "edge") else "positive"
        yield review(says(text, topic, polarity)).reading


def test_the_default_passes_on_invented_hotels():
    rows = must_show(HOTELS, DEFAULT, read_plants, rounds=1)
    assert [row for row in rows if row.value is None] == []
    assert [row.test for row in rows if not row.met and "planted" not in row.test] == []
    assert next(row.value for row in rows if "planted" in row.test) >= 4


def test_a_method_that_always_says_the_same_fails():
    canned = compare_hotels(hotel("Elm", (DIRT, 0.4)), rivals())
    parrot = replace(DEFAULT, compare=lambda *_: None, choose_sentences=lambda *_: canned)
    assert not dealt_at_random(HOTELS, parrot, rounds=1)[0].met
    assert planted(HOTELS, parrot, read_plants, rounds=1)[0].value == 0


def test_too_few_reviews_are_refused():
    with pytest.raises(AnalysisError, match="needs 900 readable reviews"):
        dealt_at_random(HOTELS[:1], DEFAULT)


def test_shortened_reviews_keep_their_offsets_true():
    for whole, cut in zip(HOTELS[0].reviews, shorten(HOTELS[0], Random(0)).reviews, strict=True):
        assert len(cut.reading.sentences) == (len(whole.reading.sentences) + 1) // 2
        for mention in (m for m in cut.reading.mentions if m.term):
            assert cut.review.text[mention.start : mention.end] == mention.term
            assert mention.term in cut.quote(mention.sentence)


def test_quotes_are_scored_against_the_claim_that_the_judge_did_not_see():
    sample = draw_quotes([compare_hotels(HOTELS[0], HOTELS[1:2])])
    truth = {
        NOISE[0]: "negative",
        DIRT[0]: "negative",
        WINE[0]: "positive",
        BREAKFAST[0]: "positive",
    }
    labels = {place: truth[quote.text] for place, quote in enumerate(sample)}
    assert score_quotes(sample, labels).value == 1
    assert not score_quotes(sample, labels | {0: "neutral"}).met
