"""Whether quotes show what their tips claim, judged by someone who is not told the claim."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from deskbell_analysis.evaluation.tips.checks import Row
from deskbell_analysis.labels import Polarity
from deskbell_analysis.tips.types import COMPLAINT_KINDS, Comparison

SAMPLE = 200


class BlindQuote(NamedTuple):
    """Show the judge `subject` and `text` only, and ask: praise of it, complaint, or neither?"""

    subject: str
    text: str
    claim: Polarity


def draw_quotes(comparisons: Iterable[Comparison]) -> list[BlindQuote]:
    """A seeded, shuffled sample of the quotes of every tip that claims something."""
    quotes = dict.fromkeys(
        BlindQuote(
            ": ".join(filter(None, (tip.topic, tip.term))),
            quote.text,
            "negative" if tip.kind in COMPLAINT_KINDS else "positive",
        )
        for comparison in comparisons
        for tip in comparison.tips
        if tip.kind
        for quote in tip.quotes
    )
    return Random(0).sample(list(quotes), min(SAMPLE, len(quotes)))


def score_quotes(sample: Sequence[BlindQuote], labels: Mapping[int, Polarity]) -> Row:
    """`labels` go by place in the sample; "neutral" is neither, and a missing one is a miss."""
    shown = fmean(labels.get(place) == quote.claim for place, quote in enumerate(sample))
    return Row("quotes that show the claim", shown, "at least 0.95", shown >= 0.95)
