"""Scores the default verdict beside the star rules and the classifier of Hwang et al."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.data import as_review, read_rows
from deskbell_analysis.evaluation.metrics import Scores
from deskbell_analysis.labels import INCIDENTS
from deskbell_analysis.noteworthy.classifiers import Judge
from deskbell_analysis.reader import Reader
from deskbell_analysis.types import ReadReview, Verdict


@dataclass(frozen=True, slots=True)
class Labelled:
    read: ReadReview
    level: int
    marks: frozenset[str] = frozenset()
    random: bool = True  # False for rows that were added to top up a rare kind

    @property
    def language(self) -> str | None:
        return self.read.reading.language

    @property
    def noteworthy(self) -> bool:
        return self.level >= 2

    @property
    def incidents(self) -> frozenset[str]:
        return self.marks.intersection(INCIDENTS)


def labelled_file(reader: Reader, path: Path) -> list[Labelled]:
    rows = list(read_rows(path))
    if not rows or not all(isinstance(row.get("level"), int) for row in rows):
        raise AnalysisError(f"Every row of {path} needs a `level` from 0 to 3.")
    reviews = list(map(as_review, rows))
    return [
        Labelled(
            ReadReview(review, reading),
            row["level"],
            frozenset(m for s in row.get("sentences", ()) for m in s["marks"]),
            row.get("sample", "random") == "random",
        )
        for row, review, reading in zip(rows, reviews, reader.read(reviews), strict=True)
    ]


def noteworthy_tables(labelled: Sequence[Labelled]) -> dict[str, dict[str, Scores]]:
    """Precision means something only on random rows; the others count for incidents alone."""
    judged = list(zip(labelled, Judge().verdicts([row.read for row in labelled]), strict=True))
    random = [(row, verdict) for row, verdict in judged if row.random]

    def decided(*languages: str) -> Scores:
        own = [(row, verdict) for row, verdict in random if row.language in languages]
        return Scores.of_decisions((v.noteworthy for _, v in own), (r.noteworthy for r, _ in own))

    english = _random_english(labelled)
    reviews, truths = [row.read.review for row in english], [row.noteworthy for row in english]
    rules = {
        f"{limit} stars or fewer": Scores.of_decisions(
            ((r.stars or 5) <= limit for r in reviews), truths
        )
        for limit in (2, 3)
    }
    others = sorted({row.language or "en" for row, _ in random} - {"en"})
    return {
        "noteworthy, English": rules | {"deskbell": decided("en")},
        "noteworthy, other languages": {code: decided(code) for code in others}
        | ({"together": decided(*others)} if others else {}),
        "incidents": _incident_scores(judged),
    }


def paper_tables(labelled: Sequence[Labelled]) -> dict[str, dict[str, Scores]]:
    from deskbell_analysis.evaluation.hwang import cross_validate

    english = _random_english(labelled)
    truths = [row.noteworthy for row in english]
    shipped = Judge(by_paper=True).verdicts([row.read for row in english])
    by_paper = Scores.of_decisions((verdict.noteworthy for verdict in shipped), truths)
    return {
        "Hwang et al., English": {"as shipped": by_paper},
        "Hwang et al., ten-fold": cross_validate([row.read.review for row in english], truths),
    }


def _random_english(labelled: Sequence[Labelled]) -> list[Labelled]:
    return [row for row in labelled if row.random and row.language == "en"]


def _incident_scores(judged: Sequence[tuple[Labelled, Verdict]]) -> dict[str, Scores]:
    wanted = {(index, kind) for index, (row, _) in enumerate(judged) for kind in row.incidents}
    if not wanted:
        return {}
    found = {
        (index, i.kind) for index, (_, verdict) in enumerate(judged) for i in verdict.incidents
    }
    with_incident = [bool(row.incidents) for row, _ in judged]
    return {
        "the review alerts": Scores.of_decisions((v.alert for _, v in judged), with_incident),
        "an incident is named": Scores.of_decisions(
            (v.incidents for _, v in judged), with_incident
        ),
        "the right kind is named": Scores.of_sets(found, wanted),
    }
