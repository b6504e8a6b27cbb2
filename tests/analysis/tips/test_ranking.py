from hypothesis import given, settings
from hypothesis import strategies as st

from deskbell_analysis.tips.ranking import rerank
from deskbell_analysis.tips.types import Share, Tip


def tip(kind, topic, term=None):
    ours, theirs = Share(20, 100), Share(5, 100)
    return Tip(kind=kind, topic=topic, term=term, ours=ours, theirs=theirs, q=0.01, quotes=())


TIPS = [
    tip("weakness", "noise"),
    tip("strength", "staff"),
    tip("edge", "lift"),
    tip("weakness", "wifi"),
    tip("strength", "extras", "wine: hour"),
]


def test_without_votes_the_order_stands():
    assert rerank(TIPS, {}) == TIPS


def test_one_vote_is_enough_to_move_a_tip():
    assert rerank(TIPS, {TIPS[0].key: -1})[0] != TIPS[0]
    assert TIPS[4] in rerank(TIPS, {TIPS[4].key: 1})[:2]


def test_votes_carry_over_to_a_new_tip_of_the_same_topic_and_kind():
    assert rerank(TIPS, {"strength:extras:cookies": 4})[0] == TIPS[4]


@settings(derandomize=True, max_examples=60)
@given(st.dictionaries(st.sampled_from([t.key for t in TIPS]), st.integers(-9, 9)))
def test_another_vote_for_a_tip_never_lowers_it(votes):
    liked = TIPS[3]
    more = votes | {liked.key: votes.get(liked.key, 0) + 1}
    assert set(rerank(TIPS, votes)) == set(TIPS)
    assert rerank(TIPS, more).index(liked) <= rerank(TIPS, votes).index(liked)
