"""Eight-bit weights and activation ranges, fixed once so that no result depends on its batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from deskbell_analysis.tagger.model import Floats
from deskbell_analysis.training.examples import Sentence
from deskbell_analysis.training.network import Encoder

# On CPUs without VNNI, ONNX Runtime sums two uint8 × int8 products in 16 bits, which
# overflows unless the weights keep to seven.
WEIGHT_LIMIT = 64
DAMPING = 0.01


@dataclass(frozen=True, slots=True)
class QuantisedLinear:
    """y = (uint8(x * smoothing) - zero_point) * scale @ (weights * weight_scales) + bias."""

    smoothing: Floats
    scale: float
    zero_point: int
    weights: NDArray[np.int8]
    weight_scales: Floats
    bias: Floats


def record_inputs(encoder: Encoder, sentences: Sequence[Sentence]) -> dict[nn.Module, Tensor]:
    """What each linear layer is given for these sentences."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda m, given: seen.update({m: given[0].flatten(0, 1)}))
        for module in encoder.modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        encoder(sentences)
    for hook in hooks:
        hook.remove()
    return seen


@torch.no_grad()
def quantise(layers: Sequence[nn.Linear], inputs: Tensor) -> QuantisedLinear:
    """Quantise layers that share one input, as a single layer with their outputs side by side."""
    weights = torch.cat([layer.weight for layer in layers]).T
    # A few channels run far larger than the rest. Moving half of that into the weights
    # (Xiao et al., SmoothQuant) leaves the eight bits for the others.
    smoothing = (weights.abs().amax(1) / inputs.abs().amax(0).clamp(min=0.5)).clamp(min=1e-6).sqrt()
    inputs, weights = inputs * smoothing, weights / smoothing[:, None]
    low, high = min(float(inputs.min()), 0.0), max(float(inputs.max()), 1e-6)
    scale = (high - low) / 255
    weight_scales = weights.abs().amax(0).clamp(min=1e-9) / WEIGHT_LIMIT
    return QuantisedLinear(
        smoothing=smoothing.numpy(),
        scale=scale,
        zero_point=round(-low / scale),
        weights=_round_with_feedback(weights / weight_scales, inputs).to(torch.int8).numpy(),
        weight_scales=weight_scales.numpy(),
        bias=torch.cat([layer.bias for layer in layers]).numpy(),
    )


def _round_with_feedback(weights: Tensor, inputs: Tensor) -> Tensor:
    """Round row by row, letting later rows make up for each error (Frantar et al., GPTQ)."""
    hessian = (inputs.T @ inputs).double()
    hessian += torch.eye(len(hessian)) * DAMPING * hessian.diagonal().mean()
    spread = torch.linalg.cholesky(torch.linalg.inv(hessian), upper=True).float()
    weights = weights.contiguous().clone()
    for row in range(len(weights)):
        rounded = weights[row].round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        error = (weights[row] - rounded) / spread[row, row]
        weights[row + 1 :].addr_(spread[row, row + 1 :], error, alpha=-1)
        weights[row] = rounded
    return weights
