"""Labelled rows, as token ids with the targets that each head learns from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from deskbell_analysis.evaluation.data import Row
from deskbell_analysis.labels import (
    BEGIN,
    BIOES_TAGS,
    BOX_OF_FIELD,
    INSIDE,
    MARKS,
    OPINIONS,
    OUTSIDE,
    Field,
)
from deskbell_analysis.tagger.model import Floats

# Public sets draw term boundaries by other habits than the topic rubric, so each gets a span head.
RUBRIC_HABIT, PUBLIC_HABIT = range(2)


@dataclass(slots=True)
class Sentence:
    """One sentence. A target left as None teaches its head nothing."""

    ids: NDArray[np.int64]
    box: int
    opinions: Floats | None = None
    spans: Floats | None = None  # [token, habit, outside/begin/inside]; zeros for an unknown habit
    link_tokens: NDArray[np.int64] | None = None
    links: Floats | None = None  # [link token, opinion]
    link_weights: Floats | None = None
    marks: Floats | None = None
    tags: NDArray[np.int64] | None = None


@dataclass(slots=True)
class Example:
    """Sentences that are learnt together: a single one, or a whole review with its level."""

    sentences: list[Sentence]
    level: int | None = None
    stars: float | None = None

    @property
    def tokens(self) -> int:
        return sum(len(sentence.ids) for sentence in self.sentences)


def unlabelled(encoding: Encoding, field: Field) -> Sentence:
    return Sentence(np.array(encoding.ids, dtype=np.int64), BOX_OF_FIELD[field])


def _topic_example(row: Row, tokenizer: Tokenizer) -> Example:
    encoding = tokenizer.encode(row["text"])
    sentence = unlabelled(encoding, row["field"])
    sentence.opinions = np.zeros(len(OPINIONS), dtype=np.float32)
    links = np.zeros((len(encoding), len(OPINIONS)), dtype=np.float32)
    weights = np.zeros(len(encoding), dtype=np.float32)
    for mention in row["mentions"]:
        opinion = OPINIONS.index((mention["topic"], mention["polarity"]))
        sentence.opinions[opinion] = 1
        if tokens := _tokens_of(mention, encoding):
            links[tokens, opinion] = 1
            weights[tokens] = 1 / len(tokens)
    sentence.spans = _span_targets(row["mentions"], encoding, RUBRIC_HABIT)
    sentence.link_tokens = np.flatnonzero(weights)
    sentence.links = links[sentence.link_tokens]
    sentence.link_weights = weights[sentence.link_tokens]
    return Example([sentence])


def _aspect_example(row: Row, tokenizer: Tokenizer) -> Example | None:
    # Public sets leave many opinions unlabelled, so a row without a span proves nothing.
    if not row["aspects"]:
        return None
    encoding = tokenizer.encode(row["text"])
    sentence = unlabelled(encoding, "text")
    sentence.spans = _span_targets(row["aspects"], encoding, PUBLIC_HABIT)
    return Example([sentence])


def _bioes_example(row: Row, tokenizer: Tokenizer) -> Example:
    encoding = tokenizer.encode(row["text"])
    sentence = unlabelled(encoding, "text")
    sentence.tags = np.zeros(len(encoding), dtype=np.int64)
    for aspect in row["aspects"]:
        tokens = _tokens_of(aspect, encoding)
        places = "S" if len(tokens) == 1 else "B" + "I" * (len(tokens) - 2) + "E"
        for token, place in zip(tokens, places, strict=False):
            sentence.tags[token] = BIOES_TAGS.index((place, aspect["polarity"]))
    return Example([sentence])


def _review_example(row: Row, tokenizer: Tokenizer) -> Example | None:
    sentences = []
    for labelled in row["sentences"]:
        sentence = unlabelled(tokenizer.encode(labelled["text"]), labelled["field"])
        sentence.marks = np.isin(MARKS, labelled["marks"]).astype(np.float32)
        sentences.append(sentence)
    return Example(sentences, row.get("level"), row.get("stars")) if sentences else None


_READERS: dict[str, Callable[[Row, Tokenizer], Example | None]] = {
    "topics": _topic_example,
    "aspects": _aspect_example,
    "bioes": _bioes_example,
    "noteworthy": _review_example,
}


def to_examples(kind: str, rows: Iterable[Row], tokenizer: Tokenizer) -> Iterator[Example]:
    return filter(None, (_READERS[kind](row, tokenizer) for row in rows))


def _tokens_of(span: Row, encoding: Encoding) -> list[int]:
    if span["start"] is None:
        return []
    return [
        index
        for index, (start, end) in enumerate(encoding.offsets)
        if start < end and start < span["end"] and end > span["start"]
    ]


def _span_targets(spans: list[Row], encoding: Encoding, habit: int) -> Floats:
    places = np.full(len(encoding), OUTSIDE)
    # Longest last, so that it wins where two terms overlap.
    for tokens in sorted(filter(None, (_tokens_of(span, encoding) for span in spans)), key=len):
        places[tokens] = INSIDE
        places[tokens[0]] = BEGIN
    targets = np.zeros((len(encoding), 2, 3), dtype=np.float32)
    targets[np.arange(len(encoding)), habit, places] = 1
    return targets
