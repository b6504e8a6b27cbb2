"""The page for the staff meeting."""

import re
from pathlib import Path
from typing import Annotated

import typer

from deskbell.cli.options import HotelName
from deskbell.cli.output import say
from deskbell.cli.progress import progress
from deskbell.cli.tips import up_to_date_desk

app = typer.Typer()


@app.command()
def report(
    hotel: HotelName,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where to write it. By default it is named after the hotel and the day.",
        ),
    ] = None,
) -> None:
    """Write one self-contained HTML page for the staff meeting."""
    from deskbell.store import hotels

    desk = up_to_date_desk(hotel)
    now = desk.now()
    with progress("Drawing the report"), desk.database.read() as db:
        from deskbell.insights.report import report_page

        ours = hotels.named(db, hotel)
        page = report_page(db, ours, now)
    # A hotel's name can come from an imported file, so it must not be able to name a folder.
    name = re.sub(r"\W+", "-", ours.name.lower())[:50].strip("-") or "hotel"
    path = output or Path(f"{name}-{ours.preferences.local(now).date()}.html")
    path.write_text(page, encoding="utf-8")
    say(f"Wrote {path}.")
