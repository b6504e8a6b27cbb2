"""Sections 5.1 to 5.4 of Schuurman's thesis: tokens, tips, length, polarity and subjectivity."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple, get_args

import numpy as np
from msgspec import Struct

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.tips.cover import Cover
from deskbell_analysis.tips.thesis.compare import compare_tokens
from deskbell_analysis.tips.thesis.english import english_reviews
from deskbell_analysis.tips.thesis.features import tip_features
from deskbell_analysis.tips.thesis.rivals import RIVALS, Stratum, peers_of
from deskbell_analysis.tips.thesis.selection import Choice, cover_groups
from deskbell_analysis.tips.thesis.senses import group_tokens
from deskbell_analysis.tips.thesis.tokens import Tokens, index_tokens
from deskbell_analysis.tips.types import HotelReviews

THESIS_HOTELS = 125


class Variant(NamedTuple):
    tokens: Tokens
    cover: Cover

    def __str__(self) -> str:
        return f"{self.tokens} {self.cover}"


class TokenCounts(Struct, frozen=True):
    """A row of Table 4: information tokens a hotel, before any test."""

    tokens: Tokens
    mean: float
    deviation: float
    quartiles: tuple[float, ...]  # least, lower quartile, median, upper quartile, most


class VariantFigures(Struct, frozen=True):
    """A bar of each of Figures 3 to 5. Means are over tips, so None where there are none."""

    variant: str
    any_rival: bool
    tips_per_hotel: float
    words: float | None
    absolute_polarity: float | None
    subjectivity: float | None


class ThesisFigures(Struct, frozen=True):
    hotels: int
    reviews: int
    tokens: list[TokenCounts]
    variants: list[VariantFigures]


class SixVariants:
    """The thesis's stages on many hotels, with each stratum fitted and each hotel indexed once."""

    def __init__(self, hotels: Sequence[HotelReviews]) -> None:
        named = {hotel.name: hotel for hotel in hotels if english_reviews(hotel)}
        self._strata = {
            name: frozenset([name, *(peer.name for peer in peers_of(hotel, hotels))])
            for name, hotel in named.items()
        }
        self._stratum = cache(lambda names: Stratum([named[name] for name in names]))
        self.index = cache(lambda name, tokens: index_tokens(named[name], tokens))

    def sample(self, count: int) -> list[str]:
        """Up to so many hotels, drawn with a fixed seed from those that can have five rivals."""
        names = sorted(name for name, stratum in self._strata.items() if len(stratum) > RIVALS)
        if not names:
            raise AnalysisError(
                f"This needs {RIVALS + 1} hotels of one city and price band, "
                "each with reviews in English."
            )
        return sorted(random.Random(0).sample(names, min(count, len(names))))

    def choices(self, hotel: str, *, any_rival: bool) -> Iterator[tuple[Variant, list[Choice]]]:
        rivals = self._stratum(self._strata[hotel]).nearest(hotel)
        for tokens in get_args(Tokens):
            theirs = [self.index(rival.name, tokens) for rival in rivals]
            contrast = compare_tokens(self.index(hotel, tokens), theirs, any_rival=any_rival)
            groups = group_tokens(contrast)
            for rule in get_args(Cover):
                yield Variant(tokens, rule), cover_groups(contrast, groups, rule)


def thesis_figures(hotels: Sequence[HotelReviews], count: int = THESIS_HOTELS) -> ThesisFigures:
    """Every variant under both readings of the test: against all five rivals, and against any."""
    variants = SixVariants(hotels)
    names = variants.sample(count)
    chosen: dict[tuple[bool, Variant], list[Choice]] = defaultdict(list)
    for any_rival in (False, True):
        for name in names:
            for variant, choices in variants.choices(name, any_rival=any_rival):
                chosen[any_rival, variant] += choices

    return ThesisFigures(
        hotels=len(names),
        reviews=sum(len(variants.index(name, "absa").reviews) for name in names),
        tokens=[
            _token_counts(tokens, [variants.index(name, tokens).total for name in names])
            for tokens in get_args(Tokens)
        ],
        variants=[
            _variant_figures(variant, any_rival, choices, len(names))
            for (any_rival, variant), choices in chosen.items()
        ],
    )


def _token_counts(tokens: Tokens, totals: list[int]) -> TokenCounts:
    deviation = float(np.std(totals, ddof=1)) if len(totals) > 1 else 0.0
    quartiles = np.percentile(totals, [0, 25, 50, 75, 100])
    return TokenCounts(tokens, fmean(totals), deviation, tuple(quartiles.tolist()))


def _variant_figures(
    variant: Variant, any_rival: bool, choices: list[Choice], hotels: int
) -> VariantFigures:
    tips = [tip_features(quote.text, len(tokens)) for quote, tokens in choices]
    return VariantFigures(
        variant=str(variant),
        any_rival=any_rival,
        tips_per_hotel=len(tips) / hotels,
        words=fmean(tip.words for tip in tips) if tips else None,
        absolute_polarity=fmean(tip.absolute_sentiment for tip in tips) if tips else None,
        subjectivity=fmean(tip.subjectivity for tip in tips) if tips else None,
    )
