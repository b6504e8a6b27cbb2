"""Distillation: a larger network's probabilities become the targets that labels leave open."""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.data import as_review
from deskbell_analysis.labels import BEGIN, OUTSIDE
from deskbell_analysis.language import detect_language
from deskbell_analysis.sentences import sentence_spans
from deskbell_analysis.training.datasets import DataFolder
from deskbell_analysis.training.device import best_device, mixed_precision
from deskbell_analysis.training.examples import Example, Sentence, unlabelled
from deskbell_analysis.training.fit import save
from deskbell_analysis.training.network import JointNetwork

log = logging.getLogger(__name__)

SHARD_SENTENCES = 8192
BATCH_SENTENCES = 64
# Links are taught only on tokens that are less sure than this to lie outside a term.
SURELY_OUTSIDE = 0.8
# Most reviews are happy, and complaints are what the tagger finds hardest.
_WEIGHT_OF_STARS = {1: 4.0, 2: 4.0, 3: 4.0, 4: 2.0}

Lesson = dict[str, torch.Tensor]


def unlabelled_examples(data: DataFolder, tokenizer: Tokenizer, count: int) -> list[Example]:
    """English sentences from reviews drawn at random, leaning to the lower-rated."""
    chance = random.Random(0)

    def draw() -> Iterator[Example]:
        for review in sorted(
            map(as_review, data.unlabelled_reviews()),
            key=lambda r: chance.expovariate(_WEIGHT_OF_STARS.get(round(r.stars or 0), 1.0)),
        ):
            if (review.language or detect_language(review.words, {"en"})) == "en":
                for field, text in review.passages():
                    for start, end in sentence_spans(text):
                        yield Example([unlabelled(tokenizer.encode(text[start:end]), field)])

    return list(islice(draw(), count))


def teach(
    teacher: JointNetwork,
    tokenizers: tuple[Tokenizer, Tokenizer],
    examples: Sequence[Example],
    cache: Path,
) -> None:
    """Fill in every sentence that lacks mentions. The student's tokenizer comes first."""
    teacher.to(best_device()).eval()
    teacher_ids = _id_map(*tokenizers)
    pupils = [s for example in examples for s in example.sentences if s.opinions is None]
    cache.mkdir(exist_ok=True)
    for start in range(0, len(pupils), SHARD_SENTENCES):
        shard, path = pupils[start : start + SHARD_SENTENCES], cache / f"{start}.pt"
        if not path.exists():
            log.info("teaching sentence %d of %d", start, len(pupils))
            save(_lesson(teacher, [Sentence(teacher_ids[s.ids], s.box) for s in shard]), path)
        _learn(shard, torch.load(path))


def _id_map(student: Tokenizer, teacher: Tokenizer) -> np.ndarray:
    """Token labels only carry over between tokenizers that cut text alike."""
    theirs = teacher.get_vocab()
    ours = student.get_vocab()
    ids = [theirs.get(piece, -1) for piece in sorted(ours, key=ours.__getitem__)]
    if -1 in ids:
        raise AnalysisError("A teacher's vocabulary must hold all of its student's.")
    mapping = np.array(ids)
    mapping[student.encode("").ids] = teacher.encode("").ids
    return mapping


@torch.inference_mode()
def _lesson(teacher: JointNetwork, sentences: Sequence[Sentence]) -> Lesson:
    parts: dict[str, list[torch.Tensor]] = {"opinions": [], "spans": [], "links": []}
    with mixed_precision(best_device()):
        for start in range(0, len(sentences), BATCH_SENTENCES):
            outputs = teacher(sentences[start : start + BATCH_SENTENCES])
            spans = outputs.spans.softmax(-1).cpu()
            parts["opinions"].append(outputs.opinions.sigmoid().cpu())
            parts["spans"].append(spans)
            parts["links"].append(outputs.links.cpu()[_in_term(spans)].sigmoid())
    return {name: torch.cat(tensors) for name, tensors in parts.items()}


def _in_term(spans: torch.Tensor) -> torch.Tensor:
    return spans[:, :, OUTSIDE].amin(1) < SURELY_OUTSIDE


def _learn(sentences: Sequence[Sentence], lesson: Lesson) -> None:
    lengths = [len(sentence.ids) for sentence in sentences]
    in_term = _in_term(lesson["spans"]).split(lengths)
    links = lesson["links"].split([int(tokens.sum()) for tokens in in_term])
    for index, spans in enumerate(lesson["spans"].split(lengths)):
        sentence, soft = sentences[index], spans.numpy()
        sentence.opinions = lesson["opinions"][index].numpy()
        sentence.link_tokens = np.flatnonzero(in_term[index].numpy())
        sentence.links = links[index].numpy()
        sentence.link_weights = soft[sentence.link_tokens, :, BEGIN].mean(axis=1)
        if sentence.spans is not None:
            soft = np.where(sentence.spans.any(axis=2, keepdims=True), sentence.spans, soft)
        sentence.spans = soft
