"""The order of tips: by what is at stake, then by what the hotel's votes have taught."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log, tanh
from statistics import NormalDist

from deskbell_analysis.tips.types import COMPLAINT_KINDS, Tip
from deskbell_analysis.topics import FIXED_TOPICS

# Stars for each review, taken when the ratings are too few or show next to nothing.
_LEAST_FOR_A_COMPLAINT, _LEAST_FOR_PRAISE = 0.15, 0.05

# Guests' remarks on these topics run together, so a second tip among them is half old news.
_RELATED = (
    {"staff", "checkin", "concierge", "management"},
    {"cleanliness", "housekeeping", "smell"},
    {"room", "decor", "upkeep"},
    {"bathroom", "shower", "toiletries"},
    {"value", "fees"},
    {"restaurant", "bar"},
)

# A term that makes up this much of its topic's gap is the better way to say it.
_MOST_OF_THE_GAP = 0.6

# The most that votes can move a tip, in the logarithm of its place: its own votes, those on its
# topic and kind, on its topic, and on its kind.
_PULLS = (2.0, 1.0, 0.4, 0.3)


def rank(tips: Sequence[Tip]) -> list[Tip]:
    """Each topic's best tip, those that a manager can change first, and then the others."""
    worth = {tip: _worth(tip) for tip in tips}
    for tip in tips:
        for whole in tips:
            if _explains(tip, whole):
                worth[tip] = max(worth[tip], worth[whole] * 1.01)

    ranked: list[Tip] = []
    repeats: set[Tip] = set()
    while worth:
        best = min(worth, key=lambda t: (t in repeats, t.topic in FIXED_TOPICS, -worth[t]))
        ranked.append(best)
        del worth[best]
        for tip in worth:
            if tip.topic == best.topic or (tip.lemma and tip.lemma == best.lemma):
                repeats.add(tip)
            elif any({tip.topic, best.topic} <= related for related in _RELATED):
                worth[tip] /= 2
    return ranked


def rerank(tips: Sequence[Tip], votes: Mapping[str, int]) -> list[Tip]:
    """Move tips by the net votes on each `Tip.key`, which carry over to tips like it."""
    net: Counter[tuple[str, ...]] = Counter()
    for key, vote in votes.items():
        for likeness in _likenesses(key):
            net[likeness] += vote

    def position(place: int) -> float:
        likenesses = zip(_PULLS, _likenesses(tips[place].key), strict=True)
        return log(place + 2) - sum(pull * tanh(net[like] / 3) for pull, like in likenesses)

    return [tips[place] for place in sorted(range(len(tips)), key=position)]


def fixes_first(tips: Sequence[Tip]) -> list[Tip]:
    """For a screenful of tips, of which a busy reader may see only the top."""
    return sorted(tips, key=lambda tip: tip.kind != "weakness")


def _likenesses(key: str) -> tuple[tuple[str, ...], ...]:
    kind, _, rest = key.partition(":")
    topic = rest.partition(":")[0]
    return ("tip", key), ("both", kind, topic), ("topic", topic), ("kind", kind)


def _worth(tip: Tip) -> float:
    least = _LEAST_FOR_A_COMPLAINT if tip.kind in COMPLAINT_KINDS else _LEAST_FOR_PRAISE
    # A gap that only just passed is likely overstated, and may be gone next month.
    z = -NormalDist().inv_cdf(tip.q / 2)
    sure_part = (1 - 1.9 / z) ** 2
    # An edge is good to know, but is nothing to fix and seldom anything to advertise.
    usefulness = 0.5 if tip.kind == "edge" else 1.0
    return max(tip.stars or 0.0, least * tip.gap) * sure_part * usefulness


def _explains(part: Tip, whole: Tip) -> bool:
    same = (part.kind, part.topic) == (whole.kind, whole.topic)
    return same and bool(part.term) and not whole.term and part.gap >= _MOST_OF_THE_GAP * whole.gap
