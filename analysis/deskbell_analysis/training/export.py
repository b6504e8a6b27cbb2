"""Saves a trained network as one model of a model folder."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from deskbell_analysis.tagger.folder import (
    CONFIG_FILE,
    GRAPH_FILE,
    TOKENIZER_FILE,
    LevelWeights,
    ModelConfig,
)
from deskbell_analysis.training.examples import Sentence
from deskbell_analysis.training.graph import build_graph
from deskbell_analysis.training.network import JointNetwork, Network
from deskbell_analysis.training.recipe import Stage


def export(
    network: Network,
    tokenizer: Tokenizer,
    stage: Stage,
    calibration: Sequence[Sentence],
    folder: Path,
) -> ModelConfig:
    graph = build_graph(
        network.cpu().eval(), calibration, stage.public_span_share
    ).SerializeToString()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH_FILE).write_bytes(graph)
    unabridged = Tokenizer.from_str(tokenizer.to_str())
    unabridged.enable_truncation(network.encoder.transformer.config.max_position_embeddings)
    unabridged.save(str(folder / TOKENIZER_FILE), pretty=False)
    config = ModelConfig(
        base=stage.base,
        heads=stage.heads,
        languages=stage.export_languages or [],
        graph_sha256=hashlib.sha256(graph).hexdigest(),
        level=_level_weights(network) if isinstance(network, JointNetwork) else None,
    )
    save_config(config, folder)
    return config


def save_config(config: ModelConfig, folder: Path) -> None:
    (folder / CONFIG_FILE).write_bytes(msgspec.json.encode(config) + b"\n")


def _level_weights(network: JointNetwork) -> LevelWeights:
    hidden, output = network.level_hidden, network.level_output
    parts = (hidden.weight, hidden.bias, output.weight, output.bias)
    return LevelWeights(*(part.detach().double().round(decimals=6).tolist() for part in parts))
