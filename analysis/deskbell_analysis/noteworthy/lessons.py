"""Which reviews to ask a manager about, so that each vote teaches the most."""

from collections.abc import Sequence

from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.noteworthy.verdict import judge
from deskbell_analysis.types import ReadReview

EXTREMES = 4
VOTES_ON_EXTREMES = 12


def next_to_teach(candidates: Sequence[ReadReview], policy: Policy, votes_cast: int) -> int | None:
    """The index of a review: from Hwang et al.'s four sentiment extremes in turn at first (much or
    little praise, with much or little blame), then the one nearest the threshold."""
    readable = [index for index, read in enumerate(candidates) if read.reading.sentences]
    if votes_cast >= VOTES_ON_EXTREMES:
        distances = {
            i: abs(judge(candidates[i], policy).score - policy.threshold) for i in readable
        }
        return min(readable, key=distances.__getitem__, default=None)
    much_praise, much_blame = divmod(votes_cast % EXTREMES, 2)

    def extremity(index: int) -> tuple[int, int]:
        polarities = [mention.polarity for mention in candidates[index].reading.mentions]
        praise = polarities.count("positive") * (1 if much_praise else -1)
        blame = polarities.count("negative") * (1 if much_blame else -1)
        return min(praise, blame), praise + blame

    return max(readable, key=extremity, default=None)
