"""Reads hotel reviews, judges which are noteworthy, and compares a hotel with its rivals."""

from importlib import import_module
from typing import TYPE_CHECKING

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.noteworthy.verdict import judge
from deskbell_analysis.noteworthy.wording import describe
from deskbell_analysis.tips.types import Comparison, HotelReviews, Tip
from deskbell_analysis.tips.wording import tip_sentence
from deskbell_analysis.types import ReadReview, Review, Verdict

if TYPE_CHECKING:
    from deskbell_analysis.reader import Reader, read_reviews
    from deskbell_analysis.tips.default import compare_hotels

__all__ = [
    "AnalysisError",
    "Comparison",
    "HotelReviews",
    "Policy",
    "ReadReview",
    "Reader",
    "Review",
    "Tip",
    "Verdict",
    "compare_hotels",
    "describe",
    "judge",
    "read_reviews",
    "tip_sentence",
]

# Imported on first use, so that a program which wants one type loads no ONNX Runtime or SciPy.
_HEAVY = {"Reader": "reader", "read_reviews": "reader", "compare_hotels": "tips.default"}

if not TYPE_CHECKING:  # A type checker that saw this would pass any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _HEAVY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)
