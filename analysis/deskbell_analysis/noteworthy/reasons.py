"""Why a review matters: which of its sentences show it, and what they are about."""

from collections.abc import Sequence

from deskbell_analysis.labels import INCIDENTS, REMARKS
from deskbell_analysis.staff import names_in
from deskbell_analysis.topics import FIXED_TOPICS
from deskbell_analysis.types import Mark, ReadReview, Reason

INCIDENT_THRESHOLD = 0.35
SURE_INCIDENT = 0.65
SURE_REMARK = 0.5
LIKELY_REMARK = 0.3
# On the dev split a complaint's topic is right 97 times in 100 above this, and 64 below it.
SURE_TOPIC = 0.9
MOST_REASONS = 4
DETAILED_SENTENCES = 8
HAPPY_STARS = 4


def incidents(read: ReadReview) -> list[Reason]:
    """One for each kind that the guest reports, surest first."""
    surest: dict[str, Mark] = {}
    for mark in read.reading.surest_marks(INCIDENTS):
        # A frightening word in one sentence counts for more when the whole review reads as urgent.
        in_context = (mark.confidence * read.reading.levels[2]) ** 0.5
        if in_context >= INCIDENT_THRESHOLD or mark.confidence >= SURE_INCIDENT:
            surest.setdefault(mark.kind, mark)
    return [Reason(kind, read.quote(mark.sentence)) for kind, mark in surest.items()]


def remarks(read: ReadReview, *, sure: bool, besides: Sequence[Reason] = ()) -> list[Reason]:
    """Complaints, suggestions and delights, in that order, each sentence and topic only once."""
    marks = read.reading.surest_marks(REMARKS)
    # In a middling review, a sure delight is no reason to overlook a likely complaint.
    happy = _is_happy(read)
    enough = any(m.confidence >= SURE_REMARK and (happy or m.kind != "delight") for m in marks)
    bar = SURE_REMARK if sure or enough else LIKELY_REMARK
    found = [_remark(read, mark.kind, mark.sentence) for mark in marks if mark.confidence >= bar]
    quoted = {reason.quote for reason in besides}
    reasons: dict[tuple[str, str | None], Reason] = {}
    # A sentence that both thanks and complains is quoted for its complaint.
    for reason in sorted(found, key=lambda r: (r.kind == "delight", not r.names, r.guessed)):
        subject = reason.kind, None if reason.kind == "delight" else reason.topic
        if reason.quote not in quoted and subject not in reasons:
            reasons[subject] = reason
            quoted.add(reason.quote)
    # "It was bad" with no topic adds nothing to a remark that has one.
    if any(topic for _, topic in reasons):
        reasons.pop(("complaint", None), None)
        reasons.pop(("suggestion", None), None)
    return sorted(reasons.values(), key=lambda reason: REMARKS.index(reason.kind))[:MOST_REASONS]


def fallback_reason(read: ReadReview, *, negative: bool) -> Reason:
    """For a review that alerts although no one sentence stands out."""
    review, reading = read
    complaints = [mention for mention in reading.mentions if mention.polarity == "negative"]
    worst = max(complaints, key=lambda m: (m.topic != "overall", m.confidence), default=None)
    longest = max(reading.sentences, key=lambda s: s.end - s.start, default=None)
    quote = read.quote(worst.sentence) if worst else longest.of(review) if longest else None
    if not negative and len(reading.sentences) >= DETAILED_SENTENCES:
        return Reason("detail", quote)
    if worst and not (negative and worst.topic == "overall"):
        return _remark(read, "complaint", worst.sentence)
    if negative:
        return Reason("negative" if review.stars is None else "rating", quote)
    praises = any(mention.polarity == "positive" for mention in reading.mentions)
    return Reason("praise" if praises and _is_happy(read) else "remark", quote)


def praised_staff(read: ReadReview) -> dict[str, str]:
    """Everyone whom the review singles out by name, with the sentence that does so."""
    delights = [m for m in read.reading.surest_marks(["delight"]) if m.confidence >= SURE_REMARK]
    praised: dict[str, str] = {}
    for mark in delights:
        for name in _remark(read, mark.kind, mark.sentence).names:
            praised.setdefault(name, read.quote(mark.sentence))
    return praised


def _is_happy(read: ReadReview) -> bool:
    return (read.review.stars or 5) >= HAPPY_STARS


def _remark(read: ReadReview, kind: str, sentence: int) -> Reason:
    """Its first topic is the sentence's surest, preferring what a manager can change."""
    wanted = sentence, "positive" if kind == "delight" else "negative"
    fitting = [m for m in read.reading.mentions if (m.sentence, m.polarity) == wanted]
    ranked = sorted(
        (mention for mention in fitting if mention.topic != "overall"),
        key=lambda m: (m.confidence < SURE_TOPIC, m.topic in FIXED_TOPICS, -m.confidence),
    )
    sure = list(dict.fromkeys(m.topic for m in ranked if m.topic and m.confidence >= SURE_TOPIC))
    return Reason(
        kind,
        read.quote(sentence),
        topic=ranked[0].topic if ranked else None,
        names=names_in(fitting, read.review.hotel),
        more_topics=tuple(sure[1:]),
        guessed=bool(ranked) and not sure,
    )
