"""A recipe: the stages that lead from pretrained encoders and data folders to a model folder."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from deskbell_analysis.errors import AnalysisError

RECIPES = Path(__file__).with_name("recipes")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Dataset(_Strict):
    kind: Literal["topics", "aspects", "bioes", "noteworthy"]
    files: list[str]
    bundled: bool = False  # among deskbell's own labels, rather than in the data folder
    languages: list[str] | None = None
    augment: Literal["typos", "boxes"] | None = None  # rows made from these, in their place
    repeat: int = 1
    limit: int | None = None


class Stage(_Strict):
    name: str
    base: str
    heads: Literal["joint", "thesis"] = "joint"
    vocabulary: int | None = None  # pieces to trim the base's vocabulary to
    data: list[Dataset]
    dev: list[Dataset] = []  # sets the thresholds and calibrates the levels
    epochs: int
    batch_tokens: int
    rate: float
    head_rate: float
    frozen_layers: int = 0
    seed: int = 0
    start_from: str | None = None  # an earlier stage with the same base
    teacher: str | None = None  # an earlier stage, which labels what the data leaves open
    taught_sentences: int = 0  # unlabelled ones to add for the teacher
    public_span_share: float = 0.5  # how far terms follow the public sets, against the rubric
    export_languages: list[str] | None = None  # None for a stage that is only a step


class Recipe(_Strict):
    stages: list[Stage]

    def __getitem__(self, name: str) -> Stage:
        return {stage.name: stage for stage in self.stages}[name]

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        """Checked now, as a later stage would fail only after hours spent on the earlier ones."""
        earlier: dict[str, Stage] = {}
        for stage in self.stages:
            if fault := _fault(stage, earlier):
                raise ValueError(f"stage {stage.name} {fault}")
            earlier[stage.name] = stage
        return self


def _fault(stage: Stage, earlier: Mapping[str, Stage]) -> str | None:
    if stage.name in earlier:
        return "comes twice"
    if not {stage.start_from, stage.teacher} <= {None, *earlier}:
        return "builds on one that does not come before it"
    if stage.start_from and earlier[stage.start_from].heads != stage.heads:
        return "starts from one that has other heads"
    if stage.teacher and earlier[stage.teacher].heads != "joint":
        return "needs a teacher that has joint heads"
    if stage.heads == "thesis" and any(dataset.kind != "bioes" for dataset in stage.data):
        return "has the thesis's head, which learns only from bioes data"
    if any(dataset.augment and dataset.kind != "topics" for dataset in stage.data):
        return "augments data that is not of the kind topics"
    return None


def load_recipe(name_or_path: str, *, base: str | None = None) -> Recipe:
    """A bundled recipe or a TOML file, with `base` in place of every stage's own if given."""
    bundled = RECIPES / f"{name_or_path}.toml"
    path = bundled if bundled.is_file() else Path(name_or_path)
    try:
        recipe = Recipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        what = fault["msg"].removeprefix("Value error, ")
        raise AnalysisError(
            f"The recipe {path} is wrong{where and f' at {where}'}: {what}."
        ) from error
    except (OSError, ValueError) as error:
        raise AnalysisError(f"Cannot read the recipe {path}: {error}.") from error
    if base:
        return Recipe(stages=[stage.model_copy(update={"base": base}) for stage in recipe.stages])
    return recipe
