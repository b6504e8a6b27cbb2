"""The networks that are trained: an encoder with deskbell's heads, or with the thesis's one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from deskbell_analysis.labels import BIOES_TAGS, MARKS, OPINIONS, POLARITIES, TOPICS
from deskbell_analysis.training.examples import Sentence

MAX_TOKENS = 96
GIST_SIZE = 48
CONTEXT_SIZE = 4
LEVEL_HIDDEN_SIZE = 32
RARE_LABEL_LOGIT = -7.0


@dataclass(frozen=True, slots=True)
class Outputs:
    """Logits per token (spans, links) and per sentence (opinions, marks), and each gist."""

    spans: Tensor
    links: Tensor
    opinions: Tensor
    marks: Tensor
    gists: Tensor


class Encoder(nn.Module):
    """A pretrained transformer that reads sentences packed into rows, so that none is padded."""

    def __init__(self, base: str, *, frozen_layers: int = 0) -> None:
        super().__init__()
        # Drawing dropout masks takes a third of a step on a CPU.
        self.transformer = AutoModel.from_pretrained(
            base, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, add_pooling_layer=False
        )
        self.width: int = self.transformer.config.hidden_size
        self.boxes = nn.Embedding(3, self.width)
        nn.init.zeros_(self.boxes.weight)
        # Frozen embeddings keep rare words, and other languages, aligned with those in the data.
        self.transformer.embeddings.requires_grad_(False)
        self.transformer.encoder.layer[:frozen_layers].requires_grad_(False)

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        """Return one state per token, the sentences' tokens end to end."""
        lengths = np.array([len(sentence.ids) for sentence in sentences])
        starts, rows = _pack(lengths)
        positions = np.concatenate([np.arange(length) for length in lengths])
        slots = np.repeat(starts, lengths) + positions
        device = self.boxes.weight.device

        def grid(values: np.ndarray) -> Tensor:
            cells = np.zeros(rows * MAX_TOKENS, dtype=np.int64)
            cells[slots] = values
            return torch.from_numpy(cells).view(rows, MAX_TOKENS).to(device)

        owners = grid(np.repeat(np.arange(1, len(sentences) + 1), lengths))
        strangers = owners[:, None, :, None] != owners[:, None, None, :]
        words = self.transformer.get_input_embeddings()
        ids = grid(np.concatenate([sentence.ids for sentence in sentences]))
        boxes = grid(np.repeat([sentence.box for sentence in sentences], lengths))
        # RoBERTa and MPNet count positions from after their padding index.
        first_position = getattr(self.transformer.embeddings, "padding_idx", -1) + 1
        states = self.transformer(
            inputs_embeds=words(ids) + self.boxes(boxes),
            position_ids=grid(positions) + first_position,
            attention_mask=strangers * -1e4,
        ).last_hidden_state
        packed: Tensor = states.flatten(0, 1)[torch.from_numpy(slots).to(device)]
        return packed


def _pack(lengths: np.ndarray) -> tuple[np.ndarray, int]:
    """First-fit decreasing: each sentence's first cell, and the number of rows."""
    starts = np.zeros(len(lengths), dtype=np.int64)
    used = np.zeros(len(lengths), dtype=np.int64)
    for index in np.argsort(-lengths, kind="stable"):
        row = int(np.argmax(used + lengths[index] <= MAX_TOKENS))
        starts[index] = row * MAX_TOKENS + used[row]
        used[row] += lengths[index]
    return starts, int(np.count_nonzero(used))


class OpinionLayer(nn.Module):
    """Scores topic × polarity as topic + polarity + pair, so rare pairs borrow from common ones."""

    def __init__(self, width: int, bias: float) -> None:
        super().__init__()
        self.by_topic = nn.Parameter(torch.zeros(len(TOPICS), 1, width))
        self.by_polarity = nn.Parameter(torch.zeros(1, len(POLARITIES), width))
        self.by_pair = nn.Parameter(torch.zeros(len(TOPICS), len(POLARITIES), width))
        self.bias = nn.Parameter(torch.full((len(OPINIONS),), bias))

    @property
    def weight(self) -> Tensor:
        return (self.by_topic + self.by_polarity + self.by_pair).flatten(0, 1)

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias)


class JointNetwork(nn.Module):
    """Mentions, marks and the review's level from one pass over each sentence."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.spans = nn.Linear(encoder.width, 2 * 3)
        self.links = OpinionLayer(encoder.width, bias=-4.0)
        self.opinions = OpinionLayer(encoder.width, bias=RARE_LABEL_LOGIT)
        self.marks = nn.Linear(encoder.width, len(MARKS))
        nn.init.constant_(self.marks.bias, RARE_LABEL_LOGIT)
        self.gists = nn.Linear(encoder.width, GIST_SIZE)
        nn.init.constant_(self.gists.bias, -4.0)
        self.level_hidden = nn.Linear(2 * GIST_SIZE + CONTEXT_SIZE, LEVEL_HIDDEN_SIZE)
        self.level_output = nn.Linear(LEVEL_HIDDEN_SIZE, 3)

    def forward(self, sentences: Sequence[Sentence]) -> Outputs:
        states = self.encoder(sentences).float()
        lengths = torch.tensor([len(sentence.ids) for sentence in sentences], device=states.device)
        with torch.autocast(states.device.type, enabled=False):
            return Outputs(
                spans=self.spans(states).view(-1, 2, 3),
                links=self.links(states),
                opinions=_log_sum_exp(self.opinions(states), lengths),
                marks=_log_sum_exp(self.marks(states), lengths),
                gists=nn.functional.softplus(_log_sum_exp(self.gists(states), lengths)),
            )

    def levels(self, gists: Tensor, lengths: Tensor, contexts: Tensor) -> Tensor:
        """Logits of each review reaching level 1, 2 and 3. `LevelHead` is this at run time."""
        strongest = torch.segment_reduce(gists, "max", lengths=lengths)
        total = torch.segment_reduce(gists, "sum", lengths=lengths).log1p()
        hidden = self.level_hidden(torch.cat([strongest, total, contexts], dim=1))
        logits: Tensor = self.level_output(nn.functional.softplus(hidden))
        return logits


class ThesisNetwork(nn.Module):
    """Schuurman's tagger: one linear layer from each token to BIOES × polarity."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        encoder.boxes.requires_grad_(False)
        self.tags = nn.Linear(encoder.width, len(BIOES_TAGS))

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        logits: Tensor = self.tags(self.encoder(sentences)).float()
        return logits


Network = JointNetwork | ThesisNetwork


def _log_sum_exp(logits: Tensor, lengths: Tensor) -> Tensor:
    peak = torch.segment_reduce(logits.detach(), "max", lengths=lengths)
    owners = torch.repeat_interleave(lengths)
    return peak + torch.zeros_like(peak).index_add(0, owners, (logits - peak[owners]).exp()).log()
