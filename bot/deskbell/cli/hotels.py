"""Commands that set up hotels, their listings and their rivals."""

from typing import Annotated

import typer

from deskbell.cli.help import group
from deskbell.cli.options import AsJson, Columns, DayFirst, HotelName, Scale, hints, open_desk
from deskbell.cli.output import print_json, print_table, say

app = typer.Typer()
hotel_app = group(app, "hotel", "Add and list hotels, and change their settings.")
source_app = group(app, "source", "Add and remove the listings that reviews are polled from.")

NO_HOTEL = "There is no hotel yet; `deskbell hotel add` adds one."


@hotel_app.command("add")
def add_hotel(
    name: Annotated[str, typer.Argument(help="In quotation marks, if it has spaces.")],
    channel: Annotated[
        str | None, typer.Option(metavar="ID", help="The ID or link of its Slack channel.")
    ] = None,
    city: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rivals are suggested from the same city.")
    ] = None,
    price: Annotated[
        float | None,
        typer.Option(min=0, metavar="AMOUNT", help="Of a usual night, for suggesting rivals."),
    ] = None,
    amenities: Annotated[
        list[str] | None,
        typer.Option("--amenity", metavar="NAME", help="Such as pool; repeat for each."),
    ] = None,
) -> None:
    """Add or update a hotel. One with a channel is yours, and gets alerts."""
    from deskbell.setup.hotel import save_hotel

    desk = open_desk()
    with desk.database.write() as db:
        hotel = save_hotel(
            db, name, desk.now(), channel=channel, city=city, price=price, amenities=amenities
        )
    role = (
        f"alerts in channel {hotel.channel}"
        if hotel.channel
        else "has no channel, so it can be a rival"
    )
    say(f"{hotel.name} {role}.")


@hotel_app.command("list")
def list_hotels(as_json: AsJson = False) -> None:
    """List the hotels, yours and their rivals."""
    from deskbell.store import counts, hotels

    with open_desk().database.read() as db:
        stored = counts.stored_reviews(db, None)
        rows = [(h.name, h.channel, h.city, stored[h.id]) for h in hotels.every(db)]
    header = "name", "channel", "city", "reviews"
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    elif rows:
        print_table(header, rows)
    else:
        say(NO_HOTEL)


@hotel_app.command("set", context_settings={"ignore_unknown_options": True})
def set_hotel(
    hotel: HotelName,
    setting: Annotated[str | None, typer.Argument(help="Leave out to see them all.")] = None,
    value: Annotated[list[str] | None, typer.Argument(help="Its new value.")] = None,
) -> None:
    """See or change a hotel's thresholds, quiet hours, digest and routes.

    For example: deskbell hotel set "The Larkspur" quiet 22:00-07:00
    """
    from deskbell.setup.preferences import OPTIONS, ROUTE_TAKES, set_preference, shown
    from deskbell.store import hotels

    database = open_desk().database
    with database.write() if setting else database.read() as db:
        ours = hotels.named(db, hotel)
        if setting:
            ours = set_preference(db, ours, setting, " ".join(value or ()))
    rows = [
        (n, now, OPTIONS[n].takes if n in OPTIONS else "")
        for n, now in shown(ours.preferences).items()
    ]
    print_table(("setting", "now", "takes"), [*rows, ("route", None, ROUTE_TAKES)])


@source_app.command("add")
def add_source(
    hotel: HotelName,
    kind: Annotated[str, typer.Argument(help="folder, apify, serpapi or google.")],
    target: Annotated[str, typer.Argument(help="The folder, or the listing's URL.")],
    scale: Scale = None,
    day_first: DayFirst = None,
    columns: Columns = None,
) -> None:
    """Add a listing to poll. Its first poll reads history, and does not alert."""
    import msgspec

    from deskbell.sources import source_for
    from deskbell.store import hotels, listings

    desk = open_desk()
    target = source_for(kind.lower(), desk.settings).check_target(target)
    options = msgspec.to_builtins(hints(scale, day_first, columns))
    with desk.database.write() as db:
        owner = hotels.named(db, hotel)
        listing = listings.add(db, owner, kind.lower(), target, options, desk.now())
    say(f"Listing {listing.id} of {owner.name}: {listing.kind} {listing.target}")


@source_app.command("remove")
def remove_source(
    number: Annotated[int, typer.Argument(help="The listing's, as `deskbell status` shows it.")],
) -> None:
    """Stop polling a listing. Its reviews stay."""
    from deskbell.store import listings

    with open_desk().database.write() as db:
        listing = listings.get(db, number)
        listings.remove(db, listing)
    say(f"No longer polling {listing.kind} {listing.target}.")
