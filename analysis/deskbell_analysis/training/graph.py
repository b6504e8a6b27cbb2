"""Writes a trained BERT and its heads as a fused int8 ONNX graph.

The graph is built node by node rather than traced. Tracing leaves fusion to pattern matching,
which silently stops working whenever transformers rewrites its attention.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.training.examples import Sentence
from deskbell_analysis.training.network import (
    Encoder,
    JointNetwork,
    Network,
    OpinionLayer,
    ThesisNetwork,
)
from deskbell_analysis.training.quantise import quantise, record_inputs

_FUSED_OPERATORS = {"QAttention", "MatMulIntegerToFloat", "Gelu"}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.outputs: list[str] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node whose inputs are names of other nodes, or constants; return its name."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        name = f"{operator}_{len(self.nodes)}"
        domain = "com.microsoft" if operator in _FUSED_OPERATORS else None
        self.nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def output(self, name: str, value: str) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(name)

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def build_graph(
    network: Network, calibration: Sequence[Sentence], public_span_share: float
) -> onnx.ModelProto:
    config = network.encoder.transformer.config
    if (config.model_type, config.hidden_act) != ("bert", "gelu"):
        raise AnalysisError(f"Only a BERT can be exported, and this is a {config.model_type}.")
    graph = _Graph()
    states = _embed(graph, network.encoder)
    seen = record_inputs(network.encoder, calibration)
    for layer in network.encoder.transformer.encoder.layer:
        states = _layer(graph, states, layer, seen, config.num_attention_heads)
    if isinstance(network, ThesisNetwork):
        graph.output("tags", graph.add("Softmax", _dense(graph, states, network.tags)))
    else:
        _joint_heads(graph, states, network, public_span_share)
    shapes: dict[str, list[str | int]] = {
        "ids": ["batch", "length"],
        "box": ["batch", 1],
        "positions": ["length"],
    }
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "tagger",
            [helper.make_tensor_value_info(n, TensorProto.INT64, s) for n, s in shapes.items()],
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in graph.outputs],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )


def _embed(graph: _Graph, encoder: Encoder) -> str:
    tables = encoder.transformer.embeddings
    words = tables.word_embeddings.weight.detach().numpy()
    scales = np.abs(words).max(axis=1, keepdims=True).clip(min=1e-9) / 127
    rows = graph.add("Gather", np.round(words / scales).astype(np.int8), "ids")
    states = graph.add(
        "Mul", graph.add("Cast", rows, to=TensorProto.FLOAT), graph.add("Gather", scales, "ids")
    )
    positions = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
    states = graph.add("Add", states, graph.add("Gather", positions, "positions"))
    states = graph.add("Add", states, graph.add("Gather", encoder.boxes.weight, "box"))
    return _normalise(graph, states, tables.LayerNorm)


def _layer(
    graph: _Graph, states: str, layer: Any, seen: dict[nn.Module, Tensor], heads: int
) -> str:
    def linear(given: str, *modules: nn.Linear) -> str:
        part = quantise(modules, seen[modules[0]])
        scale, zero = np.float32(part.scale), np.uint8(part.zero_point)
        coded = graph.add("QuantizeLinear", graph.add("Mul", given, part.smoothing), scale, zero)
        if len(modules) == 3:
            fused = (part.weights, part.bias, scale, part.weight_scales, "", zero)
            return graph.add("QAttention", coded, *fused, num_heads=heads)
        operands = (part.weights, scale, part.weight_scales, zero, "", part.bias)
        return graph.add("MatMulIntegerToFloat", coded, *operands)

    attention, merge = layer.attention.self, layer.attention.output
    attended = linear(linear(states, attention.query, attention.key, attention.value), merge.dense)
    states = _normalise(graph, graph.add("Add", attended, states), merge.LayerNorm)
    wide = graph.add("Gelu", linear(states, layer.intermediate.dense))
    narrow = linear(wide, layer.output.dense)
    return _normalise(graph, graph.add("Add", narrow, states), layer.output.LayerNorm)


def _normalise(graph: _Graph, states: str, norm: nn.LayerNorm) -> str:
    return graph.add("LayerNormalization", states, norm.weight, norm.bias, epsilon=norm.eps)


def _dense(graph: _Graph, states: str, layer: nn.Linear | OpinionLayer) -> str:
    return graph.add("Add", graph.add("MatMul", states, layer.weight.T), layer.bias)


def _joint_heads(graph: _Graph, states: str, network: JointNetwork, public: float) -> None:
    def pooled(layer: nn.Linear | OpinionLayer) -> str:
        # Plain Exp and ReduceSum are vectorised, where ReduceLogSumExp is not.
        logits = graph.add("Min", _dense(graph, states, layer), np.float32(60))
        total = graph.add("ReduceSum", graph.add("Exp", logits), [1], keepdims=0)
        return graph.add("Log", total)

    by_habit = graph.add("Reshape", _dense(graph, states, network.spans), [0, 0, 2, 3])
    shares = np.array([[1 - public], [public]], dtype=np.float32)
    spans = graph.add("Mul", graph.add("Softmax", by_habit), shares)
    spans = graph.add("ReduceSum", spans, [2], keepdims=0)
    graph.output("spans", spans)
    graph.output("links", graph.add("Sigmoid", _dense(graph, states, network.links)))
    graph.output("opinions", graph.add("Sigmoid", pooled(network.opinions)))
    graph.output("marks", graph.add("Sigmoid", pooled(network.marks)))
    graph.output("gists", graph.add("Softplus", pooled(network.gists)))
