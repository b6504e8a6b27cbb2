"""Runs a recipe stage by stage. A stage that has finished, in an earlier run too, is not redone."""

import logging
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.training.calibrate import with_calibrated_levels, with_thresholds
from deskbell_analysis.training.datasets import DataFolder
from deskbell_analysis.training.examples import Example, to_examples
from deskbell_analysis.training.export import export, save_config
from deskbell_analysis.training.fit import fit, save
from deskbell_analysis.training.network import (
    MAX_TOKENS,
    Encoder,
    JointNetwork,
    Network,
    ThesisNetwork,
)
from deskbell_analysis.training.recipe import Recipe, Stage
from deskbell_analysis.training.teach import teach, unlabelled_examples
from deskbell_analysis.training.vocabulary import trim_vocabulary

log = logging.getLogger(__name__)

CALIBRATION_SENTENCES = 400


@dataclass(frozen=True, slots=True)
class Training:
    recipe: Recipe
    data: DataFolder
    work: Path
    output: Path

    def run(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        for stage in self.recipe.stages:
            self._run_stage(stage)

    def _run_stage(self, stage: Stage) -> None:
        self._refuse_changed(stage)
        if not self._weights(stage.name).exists():
            self._train(stage)
        if stage.export_languages:
            self._export(stage)

    def _weights(self, stage_name: str) -> Path:
        return self.work / f"{stage_name}.pt"

    def _checkpoint(self, stage: Stage) -> Path:
        return self.work / f"{stage.name}.checkpoint"

    def _lessons(self, stage: Stage) -> Path:
        return self.work / f"{stage.name}.taught"

    def _refuse_changed(self, stage: Stage) -> None:
        """A run that failed before it saved anything, as on a mistyped base, binds no other."""
        record = self.work / f"{stage.name}.json"
        saved = self._weights(stage.name), self._checkpoint(stage), self._lessons(stage)
        begun = record.exists() and any(path.exists() for path in saved)
        if begun and Stage.model_validate_json(record.read_bytes()) != stage:
            raise AnalysisError(
                f"{self.work} holds {stage.name} from another recipe; choose a new --work folder."
            )
        record.write_text(stage.model_dump_json(), encoding="utf-8")

    def _train(self, stage: Stage) -> None:
        network, tokenizer = self._build(stage, weights=stage.start_from)
        examples = list(self._examples(stage, tokenizer))
        if stage.teacher:
            examples += unlabelled_examples(self.data, tokenizer, stage.taught_sentences)
            teacher, its_tokenizer = self._build(self.recipe[stage.teacher], weights=stage.teacher)
            assert isinstance(teacher, JointNetwork)
            distinct = list({id(example): example for example in examples}.values())
            teach(teacher, (tokenizer, its_tokenizer), distinct, self._lessons(stage))
        if not examples:
            raise AnalysisError(f"Stage {stage.name} has no rows to learn from; check its data.")
        log.info("%s: %d tokens an epoch", stage.name, sum(e.tokens for e in examples))
        checkpoint = self._checkpoint(stage)
        fit(network, examples, stage, checkpoint)
        save(network.state_dict(), self._weights(stage.name))
        checkpoint.unlink(missing_ok=True)

    def _export(self, stage: Stage) -> None:
        network, tokenizer = self._build(stage, weights=stage.name)
        sentences = [s for example in self._examples(stage, tokenizer) for s in example.sentences]
        sample = random.Random(0).sample(sentences, min(CALIBRATION_SENTENCES, len(sentences)))
        folder = self.output / stage.name
        config = export(network, tokenizer, stage, sample, folder)
        for kind, calibrate in ("topics", with_thresholds), ("noteworthy", with_calibrated_levels):
            if rows := [row for d in stage.dev if d.kind == kind for row in self.data.rows(d)]:
                config = calibrate(config, folder, rows)
        save_config(config, folder)
        log.info("%s: exported to %s", stage.name, folder)

    def _build(self, stage: Stage, *, weights: str | None) -> tuple[Network, Tokenizer]:
        torch.manual_seed(stage.seed)
        try:
            encoder = Encoder(stage.base, frozen_layers=stage.frozen_layers)
            tokenizer = AutoTokenizer.from_pretrained(stage.base).backend_tokenizer
        except OSError as error:
            raise AnalysisError(
                f"No base model {stage.base} on disk or at huggingface.co."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        if stage.vocabulary:
            rows = (row for d in stage.data if d.kind == "topics" for row in self.data.rows(d))
            texts = (row["text"] for row in rows)
            tokenizer = trim_vocabulary(encoder, tokenizer, texts, stage.vocabulary)
        network = JointNetwork(encoder) if stage.heads == "joint" else ThesisNetwork(encoder)
        if weights:
            network.load_state_dict(torch.load(self._weights(weights), map_location="cpu"))
        return network, tokenizer

    def _examples(self, stage: Stage, tokenizer: Tokenizer) -> Iterator[Example]:
        for dataset in stage.data:
            rows = self.data.rows(dataset)
            yield from list(to_examples(dataset.kind, rows, tokenizer)) * dataset.repeat
