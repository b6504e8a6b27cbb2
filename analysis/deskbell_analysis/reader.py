"""Reads reviews: tells the language, splits the sentences, and passes each through one model."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import tee
from pathlib import Path

import numpy as np
from joblib import cpu_count
from msgspec.structs import replace

from deskbell_analysis.labels import MARKS, REMARKS, Field
from deskbell_analysis.language import detect_language, foreign_language
from deskbell_analysis.sentences import sentence_spans
from deskbell_analysis.tagger.decode import Place, joint_mentions, thesis_mentions
from deskbell_analysis.tagger.folder import ModelConfig, models_in_use, version_of
from deskbell_analysis.tagger.model import Model, Scores
from deskbell_analysis.types import Mark, Reading, ReadReview, Review, Sentence

CHUNK_CHARACTERS = 60_000
# Fainter marks are dropped; the verdict decides how sure the rest must be.
FAINTEST_MARK = 0.15
# Less than this in an unknown language is a greeting or a name, not part of the review.
UNREAD_CHARACTERS = 35


@dataclass(frozen=True, slots=True)
class _Plan:
    """A review's sentences, and the language whose model is to read them."""

    review: Review
    language: str | None
    understood: bool
    read_as: str
    places: list[Place]


class Reader:
    """Turns reviews into readings, with the shipped models or those in `folder`."""

    def __init__(self, folder: Path | str | None = None, *, cores: int | None = None) -> None:
        configs = models_in_use(Path(folder) if folder else None)
        self.version = version_of(configs)
        self._cores = cores or cpu_count()
        self._joint = _by_language(configs, "joint")
        self._thesis = _by_language(configs, "thesis")

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(self._joint)

    def read(self, reviews: Iterable[Review]) -> Iterator[Reading]:
        """Yield one reading per review, in order, holding only a few chunks at a time."""
        with ThreadPoolExecutor(self._cores, thread_name_prefix="reader") as pool:
            running: deque[Future[list[Reading]]] = deque()
            for chunk in _chunks(reviews):
                running.append(pool.submit(self._read_chunk, chunk))
                if len(running) > self._cores:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()

    def pair(self, reviews: Iterable[Review]) -> Iterator[ReadReview]:
        """As `read`, with each reading beside its review."""
        reviews, again = tee(reviews)
        return map(ReadReview, reviews, self.read(again))

    def _read_chunk(self, reviews: Sequence[Review]) -> list[Reading]:
        plans = [self._plan(review) for review in reviews]
        readings = [Reading(language=plan.language, understood=plan.understood) for plan in plans]
        for index, model, scores in _score(plans, self._joint):
            readings[index] = _joint_reading(plans[index], model, scores)
        for index, _, scores in _score(plans, self._thesis):
            found = map(thesis_mentions, plans[index].places, scores)
            readings[index] = replace(readings[index], mentions=tuple(m for s in found for m in s))
        return readings

    def _plan(self, review: Review) -> _Plan:
        language = review.language or detect_language(review.words, self._joint)
        read_as, places = "en", []
        understood = language is None or not (review.words or review.translation)
        if language in self._joint:
            places = _places(review.passages(), language)
            others = _other_languages(places) if language == "en" else []
            # The English model reads nothing else, so a mixed review goes to the other one.
            read_as = next((other for other, _ in others if other in self._joint), language)
            unread = sum(length for other, length in others if other not in self._joint)
            understood = bool(review.language) or unread < UNREAD_CHARACTERS
        if not (understood and places) and detect_language(review.translation, self._joint) == "en":
            read_as, places = "en", _places([("translation", review.translation)], "en")
        return _Plan(review, language, understood, read_as, places)


def read_reviews(reviews: Iterable[Review]) -> list[ReadReview]:
    """With the shipped models, which are loaded once. `Reader` streams, and takes other models."""
    return list(_shipped_reader().pair(reviews))


_shipped_reader = cache(Reader)


def _other_languages(places: Sequence[Place]) -> list[tuple[str, int]]:
    """The language and length of each sentence that is clearly not English."""
    found = ((foreign_language(place.text), len(place.text)) for place in places)
    return [(language, length) for language, length in found if language]


def _by_language(configs: dict[Path, ModelConfig], heads: str) -> dict[str, Model]:
    models = [Model(*found) for found in configs.items() if found[1].heads == heads]
    return {language: model for model in models for language in model.config.languages}


def _chunks(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    chunk: list[Review] = []
    size = 0
    for review in reviews:
        chunk.append(review)
        size += 50 + len(review.words) + len(review.translation)
        if size >= CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _places(passages: Iterable[tuple[Field, str]], language: str) -> list[Place]:
    places: list[Place] = []
    for field, text in passages:
        for start, end in sentence_spans(text, language):
            places.append(Place(text[start:end], Sentence(field, start, end), len(places)))
    return places


def _score(
    plans: Sequence[_Plan], models: dict[str, Model]
) -> Iterator[tuple[int, Model, list[Scores]]]:
    """Run each model once over all the sentences that are its to read."""
    work = defaultdict(list)
    for index, plan in enumerate(plans):
        if plan.places and plan.read_as in models:
            work[models[plan.read_as]].append(index)
    for model, indexes in work.items():
        sentences = [(p.sentence.field, p.text) for index in indexes for p in plans[index].places]
        scores = iter(model.score(sentences))
        for index in indexes:
            yield index, model, [next(scores) for _ in plans[index].places]


def _joint_reading(plan: _Plan, model: Model, scores: Sequence[Scores]) -> Reading:
    assert model.level is not None
    marks = np.array([sentence.outputs["marks"] for sentence in scores])
    gists = np.array([sentence.outputs["gists"] for sentence in scores])
    gripe, noteworthy, urgent = model.level.probabilities(gists, plan.review.stars)
    complaints, suggestions, delights = marks[:, : len(REMARKS)].sum(axis=0).tolist()
    return Reading(
        language=plan.language,
        understood=plan.understood,
        sentences=tuple(place.sentence for place in plan.places),
        mentions=tuple(
            mention
            for place, sentence in zip(plan.places, scores, strict=True)
            for mention in joint_mentions(place, sentence, model.thresholds)
        ),
        marks=tuple(
            Mark(MARKS[kind], sentence, round(float(marks[sentence, kind]), 3))
            for sentence, kind in np.argwhere(marks >= FAINTEST_MARK).tolist()
        ),
        levels=(round(gripe, 5), round(noteworthy, 5), round(urgent, 5)),
        remarks=(round(complaints, 3), round(suggestions, 3), round(delights, 3)),
    )
