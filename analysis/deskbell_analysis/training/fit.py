"""The training loop, which picks up from its last checkpoint when it was interrupted."""

import logging
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import get_linear_schedule_with_warmup

from deskbell_analysis.training.device import best_device, mixed_precision
from deskbell_analysis.training.examples import Example
from deskbell_analysis.training.losses import batch_losses
from deskbell_analysis.training.network import Network
from deskbell_analysis.training.recipe import Stage

log = logging.getLogger(__name__)

CHECKPOINT_STEPS = 200
LOG_STEPS = 20
LONGEST_GRADIENT = 5.0
WARM_UP_SHARE = 0.06


def fit(
    network: Network,
    examples: Sequence[Example],
    stage: Stage,
    checkpoint: Path,
) -> None:
    device = best_device()
    network.to(device).train()
    batches = list(_batches(examples, stage))
    learning = {name: p for name, p in network.named_parameters() if p.requires_grad}
    body = [p for name, p in learning.items() if name.startswith("encoder.transformer")]
    heads = [p for name, p in learning.items() if not name.startswith("encoder.transformer")]
    optimizer = torch.optim.AdamW(
        [{"params": body, "lr": stage.rate}, {"params": heads, "lr": stage.head_rate}],
        betas=(0.9, 0.98),
        fused=True,
    )
    schedule = get_linear_schedule_with_warmup(
        optimizer, int(WARM_UP_SHARE * len(batches)), len(batches)
    )
    parts = {"network": network, "optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=device).items():
            parts[name].load_state_dict(state)
        log.info("%s: resuming at step %d", stage.name, schedule.last_epoch)

    recent: Counter[str] = Counter()
    began = time.monotonic()
    for step in range(schedule.last_epoch + 1, len(batches) + 1):
        with mixed_precision(device):
            losses = batch_losses(network, batches[step - 1], random.Random(step))
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(learning.values(), LONGEST_GRADIENT, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        recent.update({name: loss.item() for name, loss in losses.items()}, steps=1)
        if step % LOG_STEPS == 0:
            steps = recent.pop("steps")
            means = " ".join(f"{name} {total / steps:.3f}" for name, total in recent.items())
            left = (time.monotonic() - began) / steps * (len(batches) - step) / 60
            log.info("%s %d/%d, %.0f min left: %s", stage.name, step, len(batches), left, means)
            recent.clear()
            began = time.monotonic()
        if step % CHECKPOINT_STEPS == 0:
            save({name: part.state_dict() for name, part in parts.items()}, checkpoint)
    network.eval()


def save(state: object, path: Path) -> None:
    """Write whole or not at all, so that a kill never leaves half a checkpoint."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def _batches(examples: Sequence[Example], stage: Stage) -> Iterator[list[Example]]:
    chance = random.Random(stage.seed)
    batch: list[Example] = []
    tokens = 0
    for _ in range(stage.epochs):
        for example in chance.sample(examples, len(examples)):
            batch.append(example)
            tokens += example.tokens
            if tokens >= stage.batch_tokens:
                yield batch
                batch, tokens = [], 0
    if batch:
        yield batch
