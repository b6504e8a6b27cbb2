"""Commands that run the thesis's user study: a blind sheet out, and the ratings back."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deskbell.cli.evaluate_tips import LARGEST, NEWEST, Largest, Newest, ReviewPaths, read_hotels
from deskbell.cli.help import group
from deskbell.cli.options import AsJson, open_desk
from deskbell.cli.output import print_json, print_table, say
from deskbell.cli.progress import progress
from deskbell.errors import FileError

if TYPE_CHECKING:
    from deskbell_analysis.evaluation.thesis.ratings import MeasureReport
    from deskbell_analysis.evaluation.thesis.study import Ratings

app = typer.Typer()
study_app = group(app, "study", "Have people rate the thesis's tips, blind.")

KEY = Path("study-key.json")

Sheets = Annotated[list[Path], typer.Argument(help="The filled-in sheets, one for each rater.")]
Key = Annotated[Path, typer.Option(help="Says which variant chose each tip. Not for raters.")]

GUIDE = """\
Give each rater a copy. After half an hour with each hotel's page, they score every tip from 1 to 5:
  usefulness  how much it helps in deciding whether to stay
  novelty     how much it adds to the hotel's page and the other tips
  redundancy  how much of it is beside the point (1 is best)"""


@study_app.command()
def export(
    paths: ReviewPaths,
    sheet: Annotated[Path, typer.Option(help="The CSV file to write.")] = Path("study-sheet.csv"),
    key: Key = KEY,
    hotels: Annotated[int, typer.Option(min=1, metavar="N", help="How many hotels to draw.")] = 5,
    tips: Annotated[
        int, typer.Option(min=1, metavar="N", help="At most, for each hotel and variant.")
    ] = 10,
    any_rival: Annotated[
        bool, typer.Option("--any-rival", help="Beating one rival is enough, so more tips.")
    ] = False,
    largest: Largest = LARGEST,
    newest: Newest = NEWEST,
) -> None:
    """Write a sheet of the six variants' tips, shuffled and unlabelled, and its key."""
    from msgspec.json import encode

    from deskbell.files import write_csv
    from deskbell_analysis.evaluation.thesis.study import (
        SHEET_COLUMNS,
        blank_sheet,
        draw_tips,
    )
    from deskbell_analysis.lexicon import require_nltk_data

    if sheet.resolve() == key.resolve():
        raise FileError("The sheet and the key need different files.")
    _check_new(sheet, "--sheet")
    _check_new(key, "--key")
    require_nltk_data()
    read = read_hotels(paths, open_desk().reader, largest=largest, newest=newest)
    with progress("Choosing tips"):
        drawn = draw_tips(read, count=hotels, each=tips, any_rival=any_rival)
    key.write_bytes(encode(drawn))
    # Without the byte order mark, Excel takes the file for the system's own encoding.
    with sheet.open("w", encoding="utf-8-sig", newline="") as stream:
        write_csv(stream, SHEET_COLUMNS, blank_sheet(drawn))
    say(f"Wrote {len(drawn)} tips to {sheet}. Keep {key} from the raters.\n")
    for line in GUIDE.splitlines():
        say(line)


@study_app.command()
def report(sheets: Sheets, key: Key = KEY, as_json: AsJson = False) -> None:
    """Sum up the raters' sheets.

    It gives weighted Fleiss' kappa, each variant's scores, and Kruskal-Wallis and Wilcoxon tests.
    """
    from deskbell_analysis.evaluation.thesis.ratings import report_ratings

    with progress("Working out the statistics"):
        reports = report_ratings(_read_ratings(sheets, key))
    if as_json:
        print_json({"measures": reports})
        return
    for measure in reports:
        _print_report(measure)


@study_app.command()
def fit(
    sheets: Sheets,
    key: Key = KEY,
    out: Annotated[
        Path | None, typer.Option(help="Save for `deskbell tips --classifiers`.")
    ] = None,
    model: Annotated[
        Literal["logistic", "forest", "catboost"], typer.Option(help="Which one to save.")
    ] = "catboost",
    as_json: AsJson = False,
) -> None:
    """Fit the tip classifiers to three quarters of the rated tips, and test them on the rest."""
    from deskbell_analysis.evaluation.thesis.fit import fit_classifiers

    if out:
        _check_new(out, "--out")
    with progress("Fitting the classifiers"):
        fitted, fits = fit_classifiers(_read_ratings(sheets, key))
    if out:
        out.write_bytes(fitted[model].as_json())
    if as_json:
        print_json({"fits": fits})
        return
    print_table(
        ("measure", "model", "accuracy", "balanced", "kept", "mean of all", "of kept"),
        [
            (f.measure, f.model, f.accuracy, f.balanced_accuracy, f"{f.kept}/{f.tested}", *means)
            for f in fits
            for means in [(f.mean_of_all, f.mean_of_kept)]
        ],
        "On the held-out tips",
    )
    for measure in dict.fromkeys(f.measure for f in fits):
        columns = {f.model: f.influence for f in fits if f.measure == measure}
        print_table(
            (measure, *columns),
            [(name, *(c[name] for c in columns.values())) for name in columns["logistic"]],
            "Logistic coefficients; importances in the trees",
        )
    if out:
        say(f"Saved the {model} classifiers in {out}.")


def _check_new(path: Path, option: str) -> None:
    """A rated sheet is hours of work, and worth nothing without its key."""
    if path.exists():
        raise FileError(f"{path} already exists: move it, or name another file with {option}.")
    if not path.parent.is_dir():
        raise FileError(f"There is no folder {path.parent}.")


def _read_ratings(sheets: Sequence[Path], key: Path) -> "Ratings":
    from deskbell_analysis.evaluation.thesis.study import gather_ratings, load_key

    # A sheet given twice would count as two raters who always agree.
    distinct = {sheet.resolve(): sheet for sheet in sheets}.values()
    return gather_ratings(load_key(key), {str(sheet): _read_sheet(sheet) for sheet in distinct})


def _read_sheet(path: Path) -> list[dict[str, str]]:
    from deskbell.files.cells import as_text
    from deskbell.files.formats import naming, open_records
    from deskbell_analysis.evaluation.thesis.study import SHEET_COLUMNS

    with naming(path):
        records = open_records(path, SHEET_COLUMNS)
        # Spreadsheets leave out the empty cells at the end of a row.
        return [
            {name.casefold(): as_text(record.get(name)) for name in records.header or record}
            for _, record in records.read(Counter())
        ]


def _print_report(report: "MeasureReport") -> None:
    name = report.measure.capitalize()
    agreements = [*report.agreement_by_hotel.items(), ("all", report.agreement)]
    print_table(
        ("hotel", "weighted kappa", "s*"),
        [(hotel, each.kappa, each.s_star) for hotel, each in agreements],
        f"{name}: agreement",
    )
    p = "undefined" if report.kruskal_wallis is None else f"{report.kruskal_wallis:.2g}"
    print_table(
        ("variant", "tips", "mean", "1s", "2s", "3s", "4s", "5s"),
        [(variant, s.tips, s.mean, *s.counts) for variant, s in report.variants.items()],
        f"{name}: Kruskal-Wallis p = {p}",
    )
    print_table(
        ("variant", "against", "p", "Holm's p"),
        [(pair.one, pair.other, f"{pair.p:.2g}", f"{pair.holm:.2g}") for pair in report.wilcoxon],
        f"{name}: Wilcoxon",
    )
