"""Tips and trends as plain text. A term is a guest's own words, so escape what comes from here."""

from datetime import date

from deskbell_analysis.tips.types import (
    COMPLAINT_KINDS,
    Comparison,
    FixResult,
    Kind,
    Rise,
    Share,
    Tip,
    TopicCounts,
)
from deskbell_analysis.topics import FIXED_TOPICS, topic_name

# An edge is never "Advertise": a hotel with no car park gets no complaints about it either.
_ADVICE: dict[Kind | None, str] = {
    "weakness": "Fix",
    "strength": "Advertise",
    "opportunity": "Learn from rivals",
    "edge": "Ahead of rivals",
    None: "Talked about",
}
_ADVICE_ON_THE_UNCHANGEABLE = _ADVICE | {
    "weakness": "Set expectations",
    "opportunity": "Rivals' advantage",
}

_TO_ACT_ON = "weakness", "strength"
# Sites show ratings to a tenth of a star, so less than this would never be seen.
_NOTICEABLE_STARS = 0.025
_MANY_COMPLAINTS = 0.1

# Nobody praises noise.
_AS_PRAISED = {
    "noise": "the quiet",
    "smell": "the scent",
    "pests": "the absence of pests",
    "fees": "fair billing",
    "booking": "upgrades and bookings",
    "family": "the welcome for children and pets",
}


def tip_heading(tip: Tip) -> str:
    """What to do and about what, such as "Fix: noise"."""
    advice = (_ADVICE_ON_THE_UNCHANGEABLE if tip.topic in FIXED_TOPICS else _ADVICE)[tip.kind]
    if tip.is_about_a_person:
        advice = "Celebrate"
    return f"{advice}: {_subject(tip).removeprefix('the ')}"


def tip_sentence(tip: Tip, comparison: Comparison) -> str:
    """The claim, with both shares, their counts and the dates covered."""
    verb = "complain about" if tip.kind in COMPLAINT_KINDS else "praise" if tip.kind else "mention"
    rivals = comparison.compared[0] if len(comparison.compared) == 1 else "your rivals"
    subject, dates = _subject(tip), _dates(comparison)
    return (
        f"{tip.ours.percent} of your reviews ({_count(tip.ours)}) {verb} {subject}, "
        f"against {_share(tip.theirs)} at {rivals}{f', {dates}' if dates else ''}."
    )


def tip_notes(tip: Tip, comparison: Comparison) -> list[str]:
    """The stars at stake, as an association, and whatever speaks against advertising it."""
    notes = []
    if tip.stars and tip.stars >= _NOTICEABLE_STARS:
        side = "higher" if tip.kind in ("strength", "edge") else "lower"
        notes.append(f"That goes with an average rating about {tip.stars:.2f} stars {side}.")
    if tip.kind == "strength" and not tip.term:
        notes += [
            f"But {_share(c.our_complaints)} complain about {topic_name(c.topic)}."
            for c in comparison.counts
            if c.topic == tip.topic and c.our_complaints.fraction >= _MANY_COMPLAINTS
        ]
    return notes


def summary_sentence(comparison: Comparison) -> str | None:
    """The best tip of each sort that calls for action: "Fix: noise. Advertise: breakfast"."""
    tips = [tip for tip in comparison.tips if not tip.is_about_a_person]
    firsts = (next((t for t in tips if t.kind == k), None) for k in _TO_ACT_ON)
    return " ".join(f"{tip_heading(tip)}." for tip in firsts if tip) or None


def caveat_sentence(comparison: Comparison) -> str | None:
    """Why there are no tips, or which rivals they leave out; None when there is nothing to add."""
    if not comparison.rivals:
        return "There are no rivals to compare with yet."
    if not comparison.alike:
        return (
            "Too few of your reviews come from the same site and language as your rivals' "
            "for a fair comparison."
        )
    if not comparison.enough:
        return (
            f"There are too few reviews to be sure of any difference: {comparison.reviews:,} of "
            f"yours, and {comparison.rival_reviews:,} of your rivals' from the same dates."
        )
    if comparison.left_out:
        return (
            "Left out, with too few reviews from the same dates, sites and languages: "
            f"{', '.join(comparison.left_out)}."
        )
    return None


def count_sentence(counts: TopicCounts) -> str:
    """A topic's untested shares, beside the rivals' if there are any."""
    complaints, praise = counts.our_complaints, counts.our_praise
    text = f"{complaints.percent} complain ({complaints.count:,}), "
    text += f"{praise.percent} praise ({praise.count:,})."
    if counts.their_praise.of:
        text += f" Rivals: {counts.their_complaints.percent} and {counts.their_praise.percent}."
    return text


def rise_sentence(rise: Rise) -> str:
    return (
        f"Complaints about {topic_name(rise.topic)} are rising: {_share(rise.recent)} of reviews "
        f"from {_day(rise.since)} to {_day(rise.until)}, against {_share(rise.before)} "
        "in the year before."
    )


def fix_sentence(result: FixResult) -> str:
    complaints = f"complaints about {topic_name(result.topic)}"
    since = f"{_share(result.after)} of reviews since {_day(result.day)}"
    if not result.after.of:
        before = f"{_share(result.before)} had" if result.before.of else "there were no"
        return (
            f"No review has come since {_day(result.day)}. "
            f"In the year before, {before} {complaints}."
        )
    if not result.before.of:
        return f"{since} have {complaints}. There are none from before to compare."
    opening = {
        "fell": f"There are fewer {complaints}",
        "no clear change": f"There is no clear fall in {complaints}",
        "too early": f"It is too early to tell whether {complaints} fell",
    }[result.outcome]
    return f"{opening}: {since}, against {_share(result.before)} in the year before."


def _subject(tip: Tip) -> str:
    if tip.topic is None:
        return f"“{tip.term}”"
    topic = topic_name(tip.topic)
    if tip.kind not in COMPLAINT_KINDS:
        topic = _AS_PRAISED.get(tip.topic, topic)
    return f"“{tip.term}” ({topic.removeprefix('the ')})" if tip.term else topic


def _dates(comparison: Comparison) -> str | None:
    if not (comparison.since and comparison.until):
        return None
    undated = f" and {comparison.undated:,} with no date" if comparison.undated else ""
    return f"from {comparison.since:%b %Y} to {comparison.until:%b %Y}{undated}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def _share(share: Share) -> str:
    return f"{share.percent} ({_count(share)})"


def _count(share: Share) -> str:
    return f"{share.count:,} of {share.of:,}"
