"""Simulated managers, who vote by a fixed rule on labelled reviews, to measure what votes teach."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from deskbell_analysis.evaluation.metrics import Scores
from deskbell_analysis.evaluation.noteworthy import Labelled
from deskbell_analysis.noteworthy.learn import learn_taste
from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.noteworthy.verdict import judge

PET_TOPICS = {"noise", "breakfast", "wifi"}


@dataclass(frozen=True, slots=True)
class Voter:
    wants: Callable[[Labelled], bool]
    careless: float = 0.0
    only_alerts: bool = False


def _every_gripe(row: Labelled) -> bool:
    return row.level >= 1


def _no_praise(row: Labelled) -> bool:
    return row.noteworthy and bool(row.marks - {"delight"})


def _pet_topics(row: Labelled) -> bool:
    """These reviews have no topic labels, so this voter goes by the tagger's."""
    mentions = row.read.reading.mentions
    return row.noteworthy or any(
        m.polarity == "negative" and m.topic in PET_TOPICS for m in mentions
    )


VOTERS = {
    "wants every gripe": Voter(_every_gripe),
    "wants no praise": Voter(_no_praise),
    "already agrees": Voter(lambda row: row.noteworthy),
    "also wants noise, breakfast and wifi": Voter(_pet_topics),
    "every gripe, 10% careless": Voter(_every_gripe, careless=0.1),
    "no praise, 10% careless": Voter(_no_praise, careless=0.1),
    "agrees, 10% careless": Voter(lambda row: row.noteworthy, careless=0.1),
    "every gripe, votes only on alerts": Voter(_every_gripe, only_alerts=True),
    "no praise, votes only on alerts": Voter(_no_praise, only_alerts=True),
    "agrees, votes only on alerts": Voter(lambda row: row.noteworthy, only_alerts=True),
}


def error_left(
    voter: Voter, pool: Sequence[Labelled], held_out: Sequence[Labelled], votes: int, rounds: int
) -> float:
    """1 − F1 on the held-out reviews after so many votes on the pool, over the same before."""

    def error(policy: Policy) -> float:
        decisions = (judge(row.read, policy).noteworthy for row in held_out)
        return 1 - Scores.of_decisions(decisions, map(voter.wants, held_out)).f1

    if voter.only_alerts:
        pool = [row for row in pool if judge(row.read).alert]
    errors = []
    for chance in map(random.Random, range(rounds)):
        cast = [
            (row.read, float(voter.wants(row) != (chance.random() < voter.careless)))
            for row in chance.sample(pool, min(votes, len(pool)))
        ]
        errors.append(error(Policy(taste=learn_taste(cast))))
    return fmean(errors) / error(Policy())
