"""Learning from votes, on invented readings whose true levels are known."""

import random

import pytest

from deskbell_analysis import Policy, ReadReview, Review, judge
from deskbell_analysis.noteworthy.learn import learn_taste
from deskbell_analysis.noteworthy.lessons import next_to_teach
from deskbell_analysis.types import Mark, Mention, Reading, Sentence

KINDS = {
    "routine": ((0.05, 0.02, 0.0), None),
    "gripe": ((0.9, 0.1, 0.0), "complaint"),
    "failure": ((0.98, 0.9, 0.05), "complaint"),
    "delight": ((0.9, 0.85, 0.0), "delight"),
}


def mention(topic, polarity):
    return Mention(topic, polarity, "text", None, None, None, 0, 0.9)


def invented(kind, *mentions):
    levels, mark = KINDS[kind]
    reading = Reading(
        language="en",
        understood=True,
        sentences=(Sentence("text", 0, len(kind)),),
        mentions=mentions,
        marks=(Mark(mark, 0, 0.95),) if mark else (),
        levels=levels,
        remarks=(float(mark == "complaint"), 0.0, float(mark == "delight")),
    )
    return ReadReview(Review(text=kind, stars=4), reading)


def votes_of(wanted, count=80, careless=0.0):
    chance = random.Random(1)
    kinds = chance.choices(list(KINDS), k=count)
    return [(invented(k), float((k in wanted) != (chance.random() < careless))) for k in kinds]


@pytest.mark.parametrize("careless", [0.0, 0.1])
@pytest.mark.parametrize("wanted", [{"gripe", "failure", "delight"}, {"failure"}])
def test_a_managers_taste_is_learnt_despite_careless_votes(wanted, careless):
    policy = Policy(taste=learn_taste(votes_of(wanted, careless=careless)))
    assert {kind for kind in KINDS if judge(invented(kind), policy).noteworthy} == wanted


def test_a_taste_for_one_topic_is_learnt():
    reads = [invented("gripe", mention(topic, "negative")) for topic in ("wifi", "bed", "pool")]
    taste = learn_taste([(read, float(read is reads[0])) for read in reads * 20])

    assert [judge(read, Policy(taste=taste)).noteworthy for read in reads] == [True, False, False]


def test_a_few_votes_change_nothing():
    assert learn_taste(votes_of({"routine"}, count=7)) is None


def test_votes_that_agree_change_no_verdict():
    policy = Policy(taste=learn_taste(votes_of({"failure", "delight"}, careless=0.1)))
    assert {k for k in KINDS if judge(invented(k), policy).noteworthy} == {"failure", "delight"}


def test_teaching_deals_the_four_extremes_and_then_the_closest_call():
    praise, blame = [mention("bed", "positive")] * 5, [mention("bed", "negative")] * 5
    reads = [invented("routine", *m) for m in ([], blame, praise, praise + blame)]
    reads.append(invented("gripe", praise[0], blame[0]))

    assert [next_to_teach(reads, Policy(), cast) for cast in (0, 1, 2, 3, 12)] == [0, 1, 2, 3, 4]


def test_thumbs_up_on_every_alert_bring_no_more_alerts():
    assert learn_taste([(invented("failure"), 1.0), (invented("delight"), 1.0)] * 20) is None
