"""Commands that compare a hotel with its rivals."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deskbell.cli.options import AsJson, HotelName, open_desk
from deskbell.cli.output import print_json, print_table, say
from deskbell.cli.progress import analyse_with_progress, compare_with_progress, progress
from deskbell.errors import SettingsError

if TYPE_CHECKING:
    from deskbell.desk import Desk
    from deskbell_analysis.tips.types import Comparison

app = typer.Typer()


def up_to_date_desk(*names: str) -> "Desk":
    """A desk whose stored tips cover every stored review. That can take minutes, so a slip in one
    of these hotels' names is told first."""
    from deskbell.store import hotels

    desk = open_desk()
    with desk.database.read() as db:
        for name in names:
            hotels.named(db, name)
    analyse_with_progress(desk)
    compare_with_progress(desk)
    return desk


@app.command()
def rivals(
    hotel: HotelName,
    chosen: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME", help="Replace the rivals; repeat for each new one."),
    ] = None,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Go back to suggested rivals.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show or set a hotel's rivals. Until some are set, five are suggested."""
    from deskbell.insights.comparing import rivals_of
    from deskbell.store import hotels

    if chosen and suggest:
        raise SettingsError("Give --set or --suggest, not both.")
    desk = up_to_date_desk(hotel, *chosen or ())
    if chosen or suggest:
        with desk.database.write() as db:
            named = [hotels.named(db, name) for name in chosen or ()]
            hotels.choose_rivals(db, hotels.named(db, hotel), named)
    with desk.database.read() as db:
        ours = hotels.named(db, hotel)
        found = [{"name": rival.name, "why": why} for rival, why in rivals_of(db, ours)]
    if as_json:
        print_json({"hotel": ours.name, "rivals": found})
    elif found:
        print_table(("rival", "why"), [list(rival.values()) for rival in found])
    else:
        say("No other hotel's reviews are stored yet.")


@app.command()
def tips(
    hotel: HotelName,
    rival: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Compare with this hotel, just this once; repeat for each."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every tip, not only the top five.")
    ] = False,
    as_json: AsJson = False,
    method: Annotated[
        Literal["default", "absa", "baseline"],
        typer.Option(help="For research: absa is Schuurman's method, and baseline TipSelector."),
    ] = "default",
    cover: Annotated[
        Literal["standard", "hybrid", "short"] | None,
        typer.Option(help="With absa or baseline: how sentences are chosen."),
    ] = None,
    any_rival: Annotated[
        bool,
        typer.Option("--any-rival", help="With absa or baseline: beating one rival is enough."),
    ] = False,
    keep: Annotated[
        bool,
        typer.Option("--filter", help="With absa or baseline: keep what the tip classifiers pass."),
    ] = False,
    classifiers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --filter: those that `deskbell study fit` saved."),
    ] = None,
) -> None:
    """Show where a hotel beats or trails its rivals."""
    from msgspec.structs import replace

    from deskbell.health.listings import partial_coverage
    from deskbell.insights.comparing import TOP_TIPS, current_tips, thesis_candidates, with_reviews
    from deskbell.store import hotels

    if method == "default" and (cover or any_rival or keep or classifiers):
        raise SettingsError("--cover, --any-rival and --filter need --method absa or baseline.")
    desk = up_to_date_desk(hotel, *rival or ())
    with progress("Comparing"), desk.database.read() as db:
        ours = hotels.named(db, hotel)
        named = list(
            {found.id: found for found in (hotels.named(db, n) for n in rival or ())}.values()
        )
        if ours in named:
            raise SettingsError(f"{ours.name} cannot be its own rival.")
        if method == "default":
            result = current_tips(db, ours, named)
        else:
            from deskbell_analysis.tips.thesis import TABLE_6, load_classifiers, thesis_tips

            named = named or hotels.chosen_rivals(db, ours)
            result = thesis_tips(
                with_reviews(db, ours),
                [with_reviews(db, other) for other in named or thesis_candidates(db, ours)],
                choose_rivals=not named,
                tokens=method,
                cover=cover or "standard",
                any_rival=any_rival,
                keep=load_classifiers(classifiers) if classifiers else TABLE_6 if keep else None,
            )
        coverage = partial_coverage(db, ours, result.rivals)
    hidden = 0 if everything else max(0, len(result.tips) - TOP_TIPS)
    result = replace(result, tips=result.tips[: len(result.tips) - hidden])
    if as_json:
        print_json(result)
    else:
        _print_tips(result, hidden, coverage)


def _print_tips(result: "Comparison", hidden: int, coverage: str | None) -> None:
    from deskbell_analysis.tips import wording
    from deskbell_analysis.topics import topic_title

    say(result.hotel + (f" against {', '.join(result.rivals)}" if result.rivals else ""))
    for caveat in filter(None, [wording.caveat_sentence(result), coverage]):
        say(caveat)
    for number, tip in enumerate(result.tips, 1):
        say(f"\n{number}. {wording.tip_heading(tip)}")
        for sentence in [wording.tip_sentence(tip, result), *wording.tip_notes(tip, result)]:
            say(f"   {sentence}")
        for quote in tip.quotes:
            say(
                f"   “{quote.text}”"
                + ("" if quote.hotel == result.hotel else f" (at {quote.hotel})")
            )
    if hidden:
        say(f"\n--all shows {hidden} more.")
    if not result.tips:
        if result.enough:
            say("No difference is clear enough to act on.")
        rows = [
            (topic_title(c.topic), *(f"{share.count} of {share.of}" for share in shares))
            for c in result.counts
            for shares in [(c.our_praise, c.their_praise, c.our_complaints, c.their_complaints)]
            if any(share.count for share in shares)
        ]
        print_table(("topic", "praise here", "at rivals", "complaints here", "at rivals"), rows)
