"""A model folder: one subfolder per model, each with its graph, tokenizer and config."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec

from deskbell_analysis.errors import AnalysisError

SHIPPED_FOLDER = Path(__file__).parents[1] / "models" / "tagger"
GRAPH_FILE, TOKENIZER_FILE, CONFIG_FILE = "model.onnx", "tokenizer.json", "config.json"


class LevelWeights(msgspec.Struct, frozen=True):
    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[list[float]]
    output_bias: list[float]


class ModelConfig(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    base: str
    heads: Literal["joint", "thesis"]
    languages: list[str]
    graph_sha256: str
    thresholds: tuple[float, float, float] = (0.5, 0.5, 0.5)  # one for each polarity
    level: LevelWeights | None = None


def _configs_in(folder: Path) -> dict[Path, ModelConfig]:
    """Each model in the folder, by its subfolder."""
    configs = {}
    for path in sorted(folder.glob(f"*/{CONFIG_FILE}")):
        try:
            configs[path.parent] = msgspec.json.decode(path.read_bytes(), type=ModelConfig)
        except (OSError, msgspec.DecodeError) as error:
            raise AnalysisError(
                f"{path} is not a model that this release reads: {error}."
            ) from error
    if not configs:
        raise AnalysisError(f"{folder} is not a model folder; `deskbell train` makes one.")
    return configs


def models_in_use(folder: Path | None) -> dict[Path, ModelConfig]:
    """The thesis's tagger finds only terms, so beside it the shipped models still judge."""
    configs = _configs_in(folder or SHIPPED_FOLDER)
    judges = any(config.heads == "joint" for config in configs.values())
    return configs if judges else configs | _configs_in(SHIPPED_FOLDER)


def version_of(configs: Mapping[Path, ModelConfig]) -> str:
    """Changes whenever the models would read a review differently."""
    return hashlib.sha256(msgspec.json.encode(list(configs.values()))).hexdigest()[:12]
