"""Commands on reviews: analyse, import, reviews and forget."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskbell.cli.options import (
    REVIEW_FORMATS,
    AsJson,
    Columns,
    DayFirst,
    Scale,
    Scheduler,
    hints,
    open_cluster,
    open_desk,
    open_file,
)
from deskbell.cli.output import print_json, say
from deskbell.cli.progress import analyse_with_progress, compare_with_progress, progress

if TYPE_CHECKING:
    from deskbell.files import ReviewFile
    from deskbell.store.intake import Intake
    from deskbell_analysis.types import ReadReview, Review, Verdict

app = typer.Typer()

JUDGED_AT_ONCE = 64
LISTED_CHARACTERS = 80


@app.command()
def analyse(
    file: Annotated[Path, typer.Argument(help=f"Reviews, as {REVIEW_FORMATS}.")],
    hotel: Annotated[
        str | None, typer.Option(metavar="NAME", help="Judge as this hotel's votes have taught.")
    ] = None,
    as_json: AsJson = False,
    scale: Scale = None,
    day_first: DayFirst = None,
    columns: Columns = None,
) -> None:
    """Show which of a file's reviews would alert, and store nothing."""
    opened = open_file(file, hints(scale, day_first, columns))
    alerts = 0
    scrolling = as_json and sys.stdout.isatty()  # A line for every review is progress enough.
    with progress("Reading reviews", opened.rows, shown=not scrolling) as advance:
        for read, verdict in _judged(opened, hotel):
            advance(1)
            alerts += verdict.alert
            if as_json:
                print_json(_analysis(read, verdict))
            elif verdict.alert:
                _print_alert(read.review, verdict)
    if not as_json:
        say(f"{alerts:,} of {opened.rows:,} reviews would alert.")


def _judged(opened: "ReviewFile", hotel: str | None) -> Iterator[tuple["ReadReview", "Verdict"]]:
    from deskbell.config import load_settings
    from deskbell_analysis.noteworthy.classifiers import Judge
    from deskbell_analysis.reader import Reader

    judge = Judge()
    if hotel:
        from deskbell.insights.judging import judge_of
        from deskbell.store import hotels

        with open_desk().database.read() as db:
            judge = judge_of(db, hotels.named(db, hotel))
    reads = Reader(load_settings().model).pair(opened)
    while batch := list(islice(reads, JUDGED_AT_ONCE)):
        yield from zip(batch, judge.verdicts(batch), strict=True)


def _analysis(read: "ReadReview", verdict: "Verdict") -> dict[str, Any]:
    shown = "topic", "polarity", "field", "term", "start", "end"
    return {
        "id": read.review.id,
        "language": read.reading.language,
        "understood": read.reading.understood,
        "alert": verdict.alert,
        "noteworthy": verdict.noteworthy,
        "negative": verdict.negative,
        "urgent": verdict.urgent,
        "score": verdict.score,
        "reasons": verdict.reasons or verdict.incidents,
        "incidents": verdict.incidents,
        "mentions": [{name: getattr(m, name) for name in shown} for m in read.reading.mentions],
    }


def _summary(review: "Review") -> str:
    return "  ".join(filter(None, [review.id, review.day_label, review.rating_label, review.hotel]))


def _print_alert(review: "Review", verdict: "Verdict") -> None:
    from deskbell_analysis.noteworthy.wording import describe

    say(f"{'URGENT  ' if verdict.urgent else ''}{_summary(review)}")
    for reason in verdict.every_reason:
        say(f"  {describe(reason)}" + (f": “{reason.quote}”" if reason.quote else ""))
    say()


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help=f"Reviews, as {REVIEW_FORMATS}.")],
    hotel: Annotated[
        str | None, typer.Option(metavar="NAME", help="The hotel, for rows that name none.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="SITE", help="The review site, for rows that name none.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be stored, and store nothing.")
    ] = False,
    scheduler: Scheduler = None,
    scale: Scale = None,
    day_first: DayFirst = None,
    columns: Columns = None,
) -> None:
    """Store past reviews from files, without alerting."""
    from deskbell.jobs.analyse.read import history_in_hand
    from deskbell.jobs.collect.importing import import_file, require_hotel, transactions

    # Every file is checked before any is stored, so that a bad one changes nothing.
    opened = [open_file(path, hints(scale, day_first, columns)) for path in files]
    for file in opened:
        require_hotel(file, hotel)
    desk = open_desk()
    with open_cluster(desk, scheduler) as cluster, history_in_hand(desk):
        with transactions(desk, dry_run=dry_run) as transaction:
            for file in opened:
                with progress(f"Storing {file.path.name}", file.rows) as advance:
                    intake = import_file(desk, transaction, file, hotel, source, advance)
                _print_import(file, intake)
        if dry_run:
            say("This was a dry run: nothing was stored.")
            return
        analyse_with_progress(desk, cluster)
    compare_with_progress(desk)


def _print_import(file: "ReviewFile", intake: "Intake") -> None:
    counts = intake.counts.copy()
    added, updated, unchanged = (counts.pop(name, 0) for name in ("added", "updated", "unchanged"))
    names = list(intake.hotels.values())
    order = {True: "day first", False: "month first", None: None}[file.day_first]
    facts = {
        "hotels": ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else ""),
        "columns": ", ".join(
            m if m == name else f"{m} = {name}" for m, name in file.columns.items()
        ),
        "scale": file.scale and f"out of {file.scale}",
        "dates": order,
        "skipped": ", ".join(f"{n:,} ({why})" for why, n in (counts + file.skipped).items()),
    }
    say(f"{file.path.name}: {added:,} added, {updated:,} updated, {unchanged:,} already stored")
    for name, value in facts.items():
        if value:
            say(f"  {name}: {value}")


@app.command("reviews")
def list_reviews(
    hotel: Annotated[str | None, typer.Argument(help="Only this hotel's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the stored reviews."""
    from msgspec.structs import asdict

    from deskbell.store import hotels, reviews

    # A pipe's reader, such as less, may be writing to the same terminal.
    to_file = sys.stdout.seekable() and not sys.stdout.isatty()
    with open_desk().database.read() as db, progress("Listing reviews", shown=to_file):
        stored = None
        for stored in reviews.stream(db, hotels.named(db, hotel) if hotel else None):
            review = stored.review
            if as_json:
                language = review.language or stored.read.reading.language
                print_json(asdict(review) | {"language": language, "number": stored.key})
            else:
                words = " ".join(review.words.split())
                more = "…" if len(words) > LISTED_CHARACTERS else ""
                say(f"#{stored.key}  {_summary(review)}  {words[:LISTED_CHARACTERS]}{more}")
    if not (stored or as_json):
        typer.echo("No review is stored yet; `deskbell import` stores past ones.", err=True)


@app.command()
def forget(
    hotel: Annotated[
        str | None, typer.Argument(help="Where to look. With no option, the whole hotel is erased.")
    ] = None,
    review: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Its id at its source, or its number, as in '#12'."),
    ] = None,
    guest: Annotated[
        str | None, typer.Option(metavar="NAME", help="Every review signed with this name.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before erasing.")] = False,
) -> None:
    """Erase a review, a guest or a hotel for good. Its quotes and Slack messages go too."""
    from deskbell.jobs.forget import choose, erase_chosen

    desk = open_desk()
    with progress("Searching"):
        chosen = choose(desk, hotel, review, guest)
    if not yes:
        typer.confirm(f"Erase {chosen} for good?", abort=True)
    with progress("Erasing"):
        pending = erase_chosen(desk, chosen)
    say(f"Erased {chosen}." + (" Its Slack messages go at the next poll." if pending else ""))
