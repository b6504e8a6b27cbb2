"""deskbell's own method: count reviews, compare like with like, and rank by the stars at stake."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deskbell_analysis.labels import TOPICS
from deskbell_analysis.tips.countable import countable
from deskbell_analysis.tips.gaps import Gap, find_gaps
from deskbell_analysis.tips.method import Method
from deskbell_analysis.tips.quotes import Quoter, Witness
from deskbell_analysis.tips.ranking import rank
from deskbell_analysis.tips.rivals import FEWEST_FOR_A_RIVAL, profile, suggest_rivals
from deskbell_analysis.tips.stakes import star_effects
from deskbell_analysis.tips.tally import Subject, Tally, comparable
from deskbell_analysis.tips.terms import lemmas_of_name
from deskbell_analysis.tips.types import Comparison, HotelReviews, Rival, Tip, TopicCounts
from deskbell_analysis.tips.window import choose_window, within
from deskbell_analysis.types import ReadReview

FEWEST_ON_A_SIDE = 30


class Findings(NamedTuple):
    """A comparison whose tips have no quotes yet, and what to choose them from."""

    comparison: Comparison
    witnesses: Mapping[str, Sequence[Witness]]  # by Tip.key
    reviews: Sequence[ReadReview]


def compare_hotels(
    hotel: HotelReviews, rivals: Sequence[HotelReviews], *, language: str = "en"
) -> Comparison:
    """All of a hotel's tips against these rivals, best first, quoted in `language` if possible."""
    return DEFAULT.against(hotel, rivals, language=language)


def _choose_rivals(hotel: HotelReviews, others: Sequence[HotelReviews]) -> list[Rival]:
    return suggest_rivals(profile(hotel), [profile(other) for other in others])


def _compare(hotel: HotelReviews, rivals: Sequence[HotelReviews]) -> Findings:
    ours = countable(hotel.reviews)
    window = choose_window(ours)
    ours = within(window, ours)
    theirs = {rival.name: within(window, countable(rival.reviews)) for rival in rivals}

    usable = {
        name: reviews
        for name, reviews in theirs.items()
        if comparable(reviews, ours) >= FEWEST_FOR_A_RIVAL
    }
    # With no rival to test against, all of them still give plain counts.
    counted = usable or theirs
    tally = Tally([ours, *counted.values()])
    pooled = tally.reviews[len(ours) :]
    alike = min(comparable(ours, pooled), comparable(pooled, ours)) >= FEWEST_ON_A_SIDE
    comparison = Comparison(
        hotel=hotel.name,
        reviews=len(ours),
        rivals=tuple(theirs),
        rival_reviews=len(pooled),
        since=window.since if window else None,
        until=window.until if window else None,
        undated=sum(review.date is None for review, _ in tally.reviews),
        left_out=tuple(name for name in theirs if name not in counted),
        alike=alike or min(len(ours), len(pooled)) < FEWEST_ON_A_SIDE,
        enough=alike and bool(usable),
        counts=_plain_counts(tally),
    )
    if not comparison.enough:
        return Findings(comparison, {}, tally.reviews)

    own_names = lemmas_of_name(hotel.name)
    gaps = [gap for gap in find_gaps(tally) if gap.subject.lemma not in own_names]
    effects = star_effects(tally)
    witnesses = [_witnesses(gap, tally, [hotel.name, *counted]) for gap in gaps]
    tips = [_tip(gap, seen, tally, effects) for gap, seen in zip(gaps, witnesses, strict=True)]
    return Findings(
        replace(comparison, tips=tuple(rank(tips))),
        {tip.key: seen for tip, seen in zip(tips, witnesses, strict=True)},
        tally.reviews,
    )


def _choose_sentences(findings: Findings, language: str) -> Comparison:
    comparison, witnesses, reviews = findings
    quoter = Quoter(reviews, language)
    tips = tuple(replace(tip, quotes=quoter.quotes(witnesses[tip.key])) for tip in comparison.tips)
    return replace(comparison, tips=tips)


def _plain_counts(tally: Tally) -> tuple[TopicCounts, ...]:
    """Every topic that anyone mentions, the one that our guests mention most first."""
    counts = []
    for topic in TOPICS:
        our_praise, their_praise = tally.shares(Subject(topic, "positive"))
        our_complaints, their_complaints = tally.shares(Subject(topic, "negative"))
        shares = (our_praise, our_complaints, their_praise, their_complaints)
        if any(share.count for share in shares):
            counts.append(TopicCounts(topic, *shares))
    return tuple(sorted(counts, key=lambda c: -c.our_praise.count - c.our_complaints.count))


def _witnesses(gap: Gap, tally: Tally, hotels: Sequence[str]) -> list[Witness]:
    """The reviews on the side that has more of the subject."""
    ours = int(tally.sizes[0])
    return [
        Witness(hotels[tally.group[place]], tally.reviews[place], mention)
        for place, mention in tally.evidence[gap.subject].items()
        if (place < ours) == (gap.z > 0)
    ]


def _tip(
    gap: Gap, witnesses: Sequence[Witness], tally: Tally, effects: Mapping[Subject, float]
) -> Tip:
    topic, polarity, lemma = gap.subject
    ours, theirs = tally.shares(gap.subject)
    term = _usual_wording(witnesses) if lemma else None
    tip = Tip(
        kind=gap.kind,
        topic=topic,
        term=term,
        lemma=lemma,
        ours=ours,
        theirs=theirs,
        q=gap.q,
        quotes=(),
    )
    effect = effects.get(Subject(topic, polarity), 0.0) * (1 if polarity == "positive" else -1)
    # Some complaints come mostly from happy guests, and then no stars go with the gap.
    return replace(tip, stars=effect * tip.gap) if effect > 0 else tip


def _usual_wording(witnesses: Sequence[Witness]) -> str:
    wordings = Counter(" ".join((witness.mention.term or "").split()) for witness in witnesses)
    return wordings.most_common(1)[0][0]


DEFAULT = Method(_choose_rivals, _compare, _choose_sentences)
