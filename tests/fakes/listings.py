"""Adding and inspecting a world's listings."""

from datetime import timedelta

from deskbell.health.listings import listing_health
from deskbell.health.spend import spend_on
from deskbell.setup.hotel import save_hotel
from deskbell.sources import source_for
from deskbell.store import listings

GOOGLE_MAPS = "https://www.google.com/maps/place/?q=place_id:ChIJinventedElm"
TRIPADVISOR = "https://www.tripadvisor.co.uk/Hotel_Review-g1-d42-Reviews-Elm.html"
BOOKING = "https://www.booking.com/hotel/gb/elm.html"


def follow(world, kind, target, hotel="Elm"):
    """Elm is ours, and any other hotel a rival. Settings made so far take effect."""
    world.restart()
    target = source_for(kind, world.desk.settings).check_target(str(target))
    with world.desk.database.write() as db:
        owner = save_hotel(db, hotel, world.clock(), channel="CELM" if hotel == "Elm" else None)
        return listings.add(db, owner, kind, target, {}, world.clock())


def post_history(service, count, hours_apart=24):
    """Bare ratings, the newest of them that many hours old."""
    for number in range(count, 0, -1):
        at = service.now() - timedelta(hours=number * hours_apart)
        service.post(f"past{number}", text="", at=at)


def poll_after(world, **span):
    world.clock.advance(**span)
    return world.poll()


def health(world, listing):
    with world.desk.database.read() as db:
        return listing_health(db, listings.get(db, listing.id), world.clock())


def spent(world, kind):
    with world.desk.database.read() as db:
        return spend_on(db, world.desk.settings, world.clock())[kind].spent
