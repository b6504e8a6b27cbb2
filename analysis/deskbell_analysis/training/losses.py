"""What a network is penalised for. Each loss is summed, then divided by the batch's sentences."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy

from deskbell_analysis.tagger.level import review_context
from deskbell_analysis.training.examples import Example, Sentence
from deskbell_analysis.training.network import JointNetwork, Network, Outputs, ThesisNetwork

SPAN_WEIGHT = 0.4
LINK_WEIGHT = 0.5
MARK_WEIGHT = 1.5
LEVEL_WEIGHTS = (1.5, 4.0, 1.5)
# Some sources give no rating, so the level head has to manage without one.
HIDDEN_STARS_SHARE = 0.25


def batch_losses(
    network: Network, batch: Sequence[Example], chance: random.Random
) -> dict[str, Tensor]:
    sentences = [sentence for example in batch for sentence in example.sentences]
    outputs = network(sentences)
    if isinstance(network, ThesisNetwork):
        tags = np.concatenate([s.tags for s in sentences if s.tags is not None])
        sums = {"tags": cross_entropy(outputs, _beside(outputs, tags), reduction="sum")}
    else:
        sums = _token_losses(outputs, sentences)
        sums["opinions"] = _sentence_loss(outputs.opinions, [s.opinions for s in sentences])
        sums["marks"] = MARK_WEIGHT * _sentence_loss(outputs.marks, [s.marks for s in sentences])
        with torch.autocast(outputs.gists.device.type, enabled=False):
            sums["levels"] = _level_loss(network, outputs.gists, batch, chance)
    return {name: total / len(sentences) for name, total in sums.items()}


def _beside(tensor: Tensor, values: object) -> Tensor:
    return torch.as_tensor(values, device=tensor.device)


def _sentence_loss(logits: Tensor, targets: Sequence[np.ndarray | None]) -> Tensor:
    known = {index: target for index, target in enumerate(targets) if target is not None}
    if not known:
        return logits.new_zeros(())
    wanted = _beside(logits, np.stack(list(known.values())))
    return binary_loss(logits[list(known)], wanted, reduction="sum")


def _token_losses(outputs: Outputs, sentences: Sequence[Sentence]) -> dict[str, Tensor]:
    spans = np.zeros(outputs.spans.shape, dtype=np.float32)
    links = np.zeros(outputs.links.shape, dtype=np.float32)
    weights = np.zeros((len(links), 1), dtype=np.float32)
    start = 0
    for sentence in sentences:
        if sentence.spans is not None:
            spans[start : start + len(sentence.ids)] = sentence.spans
        if sentence.link_tokens is not None:
            links[start + sentence.link_tokens] = sentence.links
            weights[start + sentence.link_tokens, 0] = sentence.link_weights
        start += len(sentence.ids)
    logits = outputs.links
    link_loss = binary_loss(
        logits, _beside(logits, links), _beside(logits, weights), reduction="sum"
    )
    span_loss = -(outputs.spans.log_softmax(-1) * _beside(logits, spans)).sum()
    return {"spans": SPAN_WEIGHT * span_loss, "links": LINK_WEIGHT * link_loss}


def _level_loss(
    network: JointNetwork, gists: Tensor, batch: Sequence[Example], chance: random.Random
) -> Tensor:
    levels = {index: e.level for index, e in enumerate(batch) if e.level is not None}
    if not levels:
        return gists.new_zeros(())
    contexts = [
        review_context(None if chance.random() < HIDDEN_STARS_SHARE else e.stars, len(e.sentences))
        for e in batch
    ]
    lengths = _beside(gists, [len(example.sentences) for example in batch])
    logits = network.levels(gists, lengths, _beside(gists, contexts))[list(levels)]
    reached = _beside(gists, [[float(level >= n) for n in (1, 2, 3)] for level in levels.values()])
    return binary_loss(logits, reached, _beside(gists, LEVEL_WEIGHTS), reduction="sum")
