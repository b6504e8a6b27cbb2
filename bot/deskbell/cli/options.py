"""Arguments that several commands share, and the desk that they work at."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskbell.cli.progress import progress
from deskbell.errors import SettingsError

if TYPE_CHECKING:
    from deskbell.desk import Desk
    from deskbell.files import Hints, ReviewFile
    from deskbell.jobs.analyse.read import Elsewhere

REVIEW_FORMATS = "CSV, Excel, JSON or JSON Lines"

HotelName = Annotated[str, typer.Argument(help="As `deskbell hotel list` shows it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Scale = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="What the ratings are out of, if deskbell asks."),
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read 03/04/2027, if deskbell asks."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="MEANING=NAME", help="Say what a column holds, as in text=Notes."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read the reviews on this Dask cluster.")
]


def open_desk() -> "Desk":
    from deskbell.config import load_settings
    from deskbell.desk import Desk

    return Desk(load_settings())


def open_cluster(desk: "Desk", address: str | None) -> AbstractContextManager["Elsewhere | None"]:
    if address is None:
        return nullcontext()
    from deskbell.jobs.analyse.cluster import cluster_at

    return cluster_at(address, desk.model_version)


def hints(scale: int | None, day_first: bool | None, columns: list[str] | None) -> "Hints":
    from deskbell.files import Hints

    pairs = [column.partition("=") for column in columns or ()]
    if not all(equals for _, equals, _ in pairs):
        raise SettingsError("--column takes MEANING=NAME, as in --column text=Notes.")
    return Hints(scale, day_first, {meaning.strip().lower(): name for meaning, _, name in pairs})


def open_file(path: Path, given: "Hints") -> "ReviewFile":
    from deskbell.files import open_reviews

    with progress(f"Checking {path.name}"):
        return open_reviews(path, given)
