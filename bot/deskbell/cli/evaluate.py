"""Commands that measure deskbell on labelled data."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deskbell.cli.help import group
from deskbell.cli.options import AsJson, open_desk
from deskbell.cli.output import print_json, print_table
from deskbell.cli.progress import progress
from deskbell.errors import SettingsError
from deskbell_analysis.errors import AnalysisError

if TYPE_CHECKING:
    from deskbell_analysis.evaluation.metrics import Scores

app = typer.Typer()
evaluate_app = group(app, "evaluate", "Measure how often deskbell is right, beside the papers.")


def _print_scores(tables: "dict[str, dict[str, Scores]]", *, as_json: bool) -> None:
    header = "precision", "recall", "f1", "wanted"

    def cells(scores: "Scores") -> Sequence[float]:
        return [round(getattr(scores, name), 4) for name in header]

    if as_json:
        print_json(
            {
                title: {name: dict(zip(header, cells(s), strict=True)) for name, s in rows.items()}
                for title, rows in tables.items()
            }
        )
        return
    for title, rows in tables.items():
        if rows:
            print_table((title, *header), [(name, *cells(scores)) for name, scores in rows.items()])


@evaluate_app.command()
def tagger(
    data: Annotated[Path, typer.Argument(help="A folder that holds topics/ and aspects/.")],
    split: Annotated[Literal["dev", "test"], typer.Option(help="Which labels to score.")] = "test",
    as_json: AsJson = False,
) -> None:
    """Score how sentences are read.

    It gives the F1 of topics and polarities by language and by topic, the F1 of spans, and the
    results of the behaviour suite.
    """
    from deskbell_analysis.evaluation.tagger import tagger_tables

    with progress("Reading the labelled sentences"):
        tables = tagger_tables(open_desk().reader, data, split)
    _print_scores(tables, as_json=as_json)


@evaluate_app.command()
def noteworthy(
    file: Annotated[
        Path | None, typer.Argument(help="JSON Lines of reviews, each with a `level`.")
    ] = None,
    hotel: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this hotel's votes as the labels.")
    ] = None,
    paper: Annotated[bool, typer.Option(help="Also run the paper's ten-fold comparison.")] = True,
    as_json: AsJson = False,
) -> None:
    """Score the choice of noteworthy reviews, on labels or a hotel's votes.

    Star rules and the classifier of Hwang et al. are scored beside it.
    """
    from deskbell_analysis.evaluation.noteworthy import (
        Labelled,
        labelled_file,
        noteworthy_tables,
        paper_tables,
    )

    desk = open_desk()
    if file and not hotel:
        with progress("Reading the labelled reviews"):
            labelled = labelled_file(desk.reader, file)
    elif hotel and not file:
        from deskbell.insights.judging import voted_reviews
        from deskbell.store import hotels

        with desk.database.read() as db:
            voted = voted_reviews(db, hotels.named(db, hotel))
        labelled = [Labelled(read, 2 if share_up >= 0.5 else 0) for read, share_up in voted]
    else:
        raise SettingsError("Give either a labelled file or --hotel.")
    with progress("Scoring"):
        tables = noteworthy_tables(labelled)
    try:
        with progress("Running the paper's ten folds", shown=paper):
            tables |= paper_tables(labelled) if paper else {}
    except AnalysisError as error:
        typer.echo(f"The paper's method is left out. {error}", err=True)
    _print_scores(tables, as_json=as_json)
