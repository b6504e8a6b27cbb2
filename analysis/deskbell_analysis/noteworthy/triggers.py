"""Reasons to alert on a review that is not negative, noteworthy or an incident.

To add one, write a function and list it in `TRIGGERS`. The verdict, the card, the lists and
`/deskbell why` all take it from there, and no votes silence it.
"""

from collections.abc import Callable
from typing import NamedTuple

from deskbell_analysis.labels import INCIDENTS
from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.types import ReadReview

POSSIBLE_INCIDENT = 0.2


class Trigger(NamedTuple):
    heading: str
    # The guest's sentence that sets it off, or True if it is no one sentence.
    check: Callable[[ReadReview, Policy], str | bool]


def _possible_incident(read: ReadReview, _: Policy) -> str | bool:
    """Too doubtful to name, and too costly to miss: a happy guest's "the door would not lock"."""
    marks = read.reading.surest_marks(INCIDENTS)
    return (
        bool(marks) and marks[0].confidence >= POSSIBLE_INCIDENT and read.quote(marks[0].sentence)
    )


def _middling_and_unread(read: ReadReview, policy: Policy) -> bool:
    """With text that cannot be read, a middling rating is the only warning there will be."""
    review, reading = read
    if reading.understood or any(sentence.field == "translation" for sentence in reading.sentences):
        return False
    return review.stars is not None and review.stars <= policy.max_stars + 1


TRIGGERS = {
    "risk": Trigger("Worth checking: this may be serious", _possible_incident),
    "unread": Trigger("A middling rating, with text that could not be read", _middling_and_unread),
}
