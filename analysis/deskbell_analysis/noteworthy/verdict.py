"""The decision on one review: a pure function of its reading and the hotel's policy."""

from deskbell_analysis.noteworthy.policy import DEFAULT_POLICY, Policy
from deskbell_analysis.noteworthy.reasons import fallback_reason, incidents, remarks
from deskbell_analysis.noteworthy.triggers import TRIGGERS
from deskbell_analysis.types import ReadReview, Reason, Verdict

SURELY_URGENT = 0.8


def judge(
    read: ReadReview, policy: Policy = DEFAULT_POLICY, *, score: float | None = None
) -> Verdict:
    """Decide whether a review alerts. `score` is another classifier's, to use in place of ours.

    Taste and sensitivity move only `noteworthy`, so neither silences an incident or a low rating.
    """
    if score is None:
        score = policy.taste.score(read) if policy.taste else read.reading.levels[1]
    found = incidents(read)
    noteworthy = score >= policy.threshold
    negative = _is_negative(read, policy.max_stars)
    alert = noteworthy or negative or bool(found)
    triggered = [] if alert else _triggered(read, policy)
    reasons = remarks(read, sure=not alert, besides=[*found, *triggered])
    if alert and not found and (not reasons or (negative and reasons[0].kind == "delight")):
        reasons = [fallback_reason(read, negative=negative)]
    return Verdict(
        alert=alert or bool(triggered),
        noteworthy=noteworthy,
        negative=negative,
        urgent=bool(found) or (alert and read.reading.levels[2] >= SURELY_URGENT),
        score=round(score, 5),
        reasons=(*triggered, *reasons),
        incidents=tuple(found),
    )


def _is_negative(read: ReadReview, max_stars: float) -> bool:
    review, reading = read
    if review.stars is not None:
        return review.stars <= max_stars
    complaints = [mention for mention in reading.mentions if mention.polarity == "negative"]
    praise = sum(mention.polarity == "positive" for mention in reading.mentions)
    condemns = any(mention.topic == "overall" for mention in complaints)
    return len(complaints) > praise and (condemns or reading.levels[0] >= 0.5)


def _triggered(read: ReadReview, policy: Policy) -> list[Reason]:
    return [
        Reason(kind, found if isinstance(found, str) else None)
        for kind, trigger in TRIGGERS.items()
        if (found := trigger.check(read, policy))
    ]
