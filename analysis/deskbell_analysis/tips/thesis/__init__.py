"""TipSelector (Zhu et al., 2018) and Schuurman's version with aspect sentiment (2022).

Importing this package needs the `papers` extra. docs/decisions.md lists every departure.
"""

from collections.abc import Sequence
from functools import partial

from deskbell_analysis.tips.cover import Cover
from deskbell_analysis.tips.method import Method
from deskbell_analysis.tips.thesis.classifiers import TABLE_6, TipClassifiers, load_classifiers
from deskbell_analysis.tips.thesis.compare import Contrast, compare_tokens
from deskbell_analysis.tips.thesis.rivals import nearest_rivals
from deskbell_analysis.tips.thesis.selection import choose_sentences
from deskbell_analysis.tips.thesis.tokens import Tokens, index_tokens
from deskbell_analysis.tips.types import Comparison, HotelReviews

__all__ = ["TABLE_6", "TipClassifiers", "load_classifiers", "thesis_method", "thesis_tips"]


def thesis_method(
    tokens: Tokens,
    cover: Cover = "standard",
    *,
    any_rival: bool = False,
    keep: TipClassifiers | None = None,
) -> Method[Contrast]:
    """One of the six variants. With `keep`, only the tips that those classifiers pass."""

    def compare(hotel: HotelReviews, rivals: Sequence[HotelReviews]) -> Contrast:
        theirs = [index_tokens(rival, tokens) for rival in rivals]
        return compare_tokens(index_tokens(hotel, tokens), theirs, any_rival=any_rival)

    return Method(nearest_rivals, compare, partial(choose_sentences, rule=cover, keep=keep))


def thesis_tips(
    hotel: HotelReviews,
    candidates: Sequence[HotelReviews],
    *,
    choose_rivals: bool,
    tokens: Tokens,
    cover: Cover,
    any_rival: bool = False,
    keep: TipClassifiers | None = None,
) -> Comparison:
    """Tips against the five nearest candidates with `choose_rivals`, else against them all."""
    method = thesis_method(tokens, cover, any_rival=any_rival, keep=keep)
    return (method.among if choose_rivals else method.against)(hotel, candidates)
