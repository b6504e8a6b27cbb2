"""Verdicts on many reviews, by deskbell's own score or by the classifier of Hwang et al."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from deskbell_analysis.noteworthy.policy import DEFAULT_POLICY, Policy
from deskbell_analysis.noteworthy.taste import THRESHOLD
from deskbell_analysis.noteworthy.verdict import judge
from deskbell_analysis.types import ReadReview, Verdict

if TYPE_CHECKING:
    from deskbell_analysis.noteworthy.hwang.classifier import PaperClassifier


@cache
def paper_classifier() -> "PaperClassifier":
    from deskbell_analysis.lexicon import require_nltk_data
    from deskbell_analysis.noteworthy.hwang.classifier import PaperClassifier

    require_nltk_data()
    return PaperClassifier.load()


@dataclass(frozen=True, slots=True)
class Judge:
    policy: Policy = DEFAULT_POLICY
    by_paper: bool = False

    def verdicts(self, reads: Sequence[ReadReview]) -> list[Verdict]:
        scores = _paper_scores(reads) if self.by_paper else {}
        return [judge(read, self.policy, score=scores.get(i)) for i, read in enumerate(reads)]


def _paper_scores(reads: Sequence[ReadReview]) -> dict[int, float]:
    """By index, for the English reviews, as it reads no others. The odds are shifted so that its
    own decision point falls on ours."""
    english = [index for index, read in enumerate(reads) if read.reading.language == "en"]
    paper = paper_classifier()
    shift = THRESHOLD * (1 - paper.threshold) / ((1 - THRESHOLD) * paper.threshold)
    found = paper.probabilities([reads[index].review for index in english])
    return {i: p * shift / (p * shift + 1 - p) for i, p in zip(english, found, strict=True)}
