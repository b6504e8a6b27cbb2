"""What one hotel wants to hear of."""

import math
from dataclasses import dataclass

from deskbell_analysis.noteworthy.taste import THRESHOLD, Taste

LOGIT_PER_STEP = 0.7


@dataclass(frozen=True, slots=True)
class Policy:
    max_stars: float = 2.0  # out of 5; at or below it, a review is negative
    sensitivity: int = 0  # steps towards more alerts
    taste: Taste | None = None

    @property
    def threshold(self) -> float:
        """The score from which a review is noteworthy."""
        odds = THRESHOLD / (1 - THRESHOLD) * math.exp(-LOGIT_PER_STEP * self.sensitivity)
        return odds / (1 + odds)


DEFAULT_POLICY = Policy()
