"""Rebuilds the models."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from deskbell.cli.output import say
from deskbell.cli.progress import progress
from deskbell_analysis.errors import needs_extra

app = typer.Typer()


@app.command()
def train(
    data: Annotated[
        Path,
        typer.Argument(help="A folder that holds topics/, noteworthy/, aspects/ and reviews/."),
    ],
    output: Annotated[Path, typer.Argument(help="The model folder to write.")],
    recipe: Annotated[
        str, typer.Option(metavar="NAME", help="default, thesis, hwang, or a TOML file.")
    ] = "default",
    base: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A BERT's name or folder, in place of the recipe's."),
    ] = None,
    work: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="For checkpoints. By default, the output's name with .work."
        ),
    ] = None,
) -> None:
    """Train a model from a recipe and export it. Run it again to resume."""
    logging.getLogger("deskbell_analysis").setLevel(logging.INFO)
    if recipe == "hwang":
        with progress("Training"):
            _train_paper_classifier(data, output)
        return
    from deskbell_analysis.training.datasets import DataFolder
    from deskbell_analysis.training.recipe import load_recipe

    chosen = load_recipe(recipe, base=base)
    with needs_extra("train"):
        from deskbell_analysis.training.pipeline import Training
    Training(chosen, DataFolder(data), work or Path(f"{output}.work"), output).run()
    say(f"Set DESKBELL_MODEL={output.resolve()} to use the model.")


def _train_paper_classifier(data: Path, output: Path) -> None:
    from deskbell_analysis.evaluation.data import as_review, read_rows
    from deskbell_analysis.noteworthy.hwang.classifier import PaperClassifier

    rows = [row for row in read_rows(data / "noteworthy/train.jsonl.gz") if row["language"] == "en"]
    PaperClassifier.fit(list(map(as_review, rows)), [row["level"] >= 2 for row in rows]).save(
        output
    )
    say(f"Saved the classifier of Hwang et al. in {output}.")
