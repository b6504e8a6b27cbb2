"""Reasons in a manager's words. Names are the guest's text, so escape what comes from here."""

from collections import defaultdict
from collections.abc import Sequence

from deskbell_analysis.noteworthy.triggers import TRIGGERS
from deskbell_analysis.topics import topic_label, topic_name
from deskbell_analysis.types import Reason, Verdict, topics_of

MOST_TOPICS = 5

_HEADINGS = {
    "pests": "Pests",
    "theft": "Theft",
    "security": "A lapse in security",
    "illness": "Illness or injury",
    "hazard": "A safety hazard",
    "discrimination": "Discrimination",
    "fraud": "A disputed charge",
    "complaint": "A complaint",
    "suggestion": "A suggestion",
    "delight": "Service beyond what was expected",
    "rating": "A low rating",
    "negative": "An unhappy guest",
    "detail": "A detailed review",
    "praise": "Warm praise",
    "remark": "A remark worth reading",
}


def describe(reason: Reason, *alike: Reason) -> str:
    """A heading for one reason, or for several of one kind."""
    if reason.kind in TRIGGERS:
        return TRIGGERS[reason.kind].heading
    if reason.names:
        *others, last = reason.names
        return f"Praise for {', '.join(others)} and {last}" if others else f"Praise for {last}"
    heading = _HEADINGS[reason.kind]
    topics = topics_of([reason, *alike])
    if reason.kind == "delight" or not topics:
        return heading
    if len(topics) == 1:
        sure = any(each.topic and not each.guessed for each in (reason, *alike))
        return f"{heading}{'' if sure else ', probably'} about {topic_name(topics[0])}"
    labels = list(map(topic_label, topics))
    if len(labels) > MOST_TOPICS:
        labels[MOST_TOPICS - 1 :] = [f"and {len(labels) - MOST_TOPICS + 1} more"]
    return f"{reason.kind.capitalize()}s: {', '.join(labels)}"


def by_kind(verdict: Verdict) -> list[Sequence[Reason]]:
    """The verdict's reasons under as few headings as will do, the gravest first."""
    groups = defaultdict(list)
    for reason in verdict.every_reason:
        groups[reason.kind].append(reason)
    return list(groups.values())


def gist(verdict: Verdict) -> str:
    """The first heading. It holds none of the guest's words, so it needs no escaping."""
    for first, *alike in by_kind(verdict):
        return "Praise for a member of staff" if first.names else describe(first, *alike)
    return "Nothing that needs action"
