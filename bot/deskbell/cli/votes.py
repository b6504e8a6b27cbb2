"""Votes to and from a file."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from deskbell.cli.help import group
from deskbell.cli.options import open_desk
from deskbell.cli.output import say
from deskbell.cli.progress import progress
from deskbell.errors import NotFoundError

app = typer.Typer()
votes_app = group(app, "votes", "Import and export the votes that tune alerts.")

UNNAMED_VOTER = "imported"


@votes_app.command("import")
def import_votes(
    file: Annotated[
        Path,
        typer.Argument(help="With the columns hotel, id (the review's) and vote (up or down)."),
    ],
) -> None:
    """Store votes from a file, and learn from them."""
    from deskbell.files import read_votes
    from deskbell.jobs.retrain import retrain
    from deskbell.store import hotels, reviews, votes

    rows, desk = read_votes(file), open_desk()
    with progress("Storing votes", len(rows)) as advance, desk.database.write() as db:
        owners = {name: hotels.named(db, name) for name in {row.hotel for row in rows}}
        for row in rows:
            found = reviews.called(db, owners[row.hotel], row.id)
            if len(found) != 1:
                fault = "several reviews" if found else "no review"
                raise NotFoundError(
                    f'{row.hotel} has {fault} with the id "{row.id}", so no vote was stored.'
                )
            votes.cast(db, found[0], row.voter or UNNAMED_VOTER, row.up, desk.now())
            advance(1)
    with progress("Learning from votes"):
        retrain(desk)
    say(f"Votes stored: {len(rows):,}.")
    with desk.database.read() as db:
        for hotel in {hotel.id: hotel for hotel in owners.values()}.values():
            if hotel.preferences.by_paper:
                effect = "stay as they are: the paper's classifier learns nothing from votes"
            elif votes.taste(db, hotel):
                effect = "now follow its votes"
            else:
                effect = "stay as they are: its votes show no clear difference"
            say(f"Alerts for {hotel.name} {effect}.")


@votes_app.command("export")
def export_votes(
    file: Annotated[
        Path | None,
        typer.Argument(help="CSV, or JSON Lines if it ends in .jsonl. Leave out to print CSV."),
    ] = None,
) -> None:
    """Write every vote, in the shape that `deskbell votes import` reads."""
    import json

    from deskbell.files import write_csv
    from deskbell.store import hotels, reviews, votes

    header, rows = ("hotel", "id", "vote", "voter"), []
    with progress("Gathering votes"), open_desk().database.read() as db:
        for hotel in hotels.every(db):
            for key, cast in votes.of_hotel(db, hotel).items():
                own_id = reviews.get(db, key).review.id
                name = (
                    own_id if own_id and len(reviews.called(db, hotel, own_id)) == 1 else f"#{key}"
                )
                rows += [(hotel.name, name, "up" if v.up else "down", v.voter) for v in cast]
    with (
        file.open("w", encoding="utf-8", newline="") if file else nullcontext(sys.stdout) as stream
    ):
        if file and file.suffix.lower() in (".jsonl", ".json"):
            stream.writelines(
                json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows
            )
        else:
            write_csv(stream, header, rows)
    if file:
        say(f"Wrote {file}. Votes: {len(rows):,}.")
