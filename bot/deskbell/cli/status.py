"""The command that says how deskbell is doing."""

import typer

from deskbell.cli.hotels import NO_HOTEL
from deskbell.cli.options import AsJson, open_desk
from deskbell.cli.output import print_json, say

app = typer.Typer()


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether reviews are coming in and alerts going out. Calls no outside service."""
    from deskbell.health.status import gather_status

    found = gather_status(open_desk())
    if as_json:
        print_json(found)
        return
    lines = []
    for hotel in found.hotels:
        lines.append(hotel.name + (f", alerts in channel {hotel.channel}" if hotel.channel else ""))
        lines += [f"  {sentence}" for sentence in hotel.sentences]
        for listing in hotel.listings:
            lines += [f"  {listing.health}", f"    {listing.target}"]
    # The whole comes last, where it is still on the screen after a chain's hotels.
    lines.append("" if found.hotels else NO_HOTEL)
    healthy = [listing.healthy for hotel in found.hotels for listing in hotel.listings]
    lines.append(f"Listings: {sum(healthy):,} healthy, {healthy.count(False):,} in trouble.")
    lines += [spend.sentence for spend in found.spend]
    lines += [found.reviews.sentence, found.model.sentence, found.outbox.sentence]
    lines += [holdup.sentence for holdup in found.outbox.held_up]
    say("\n".join([*lines, found.service.sentence]))
