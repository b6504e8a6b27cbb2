"""What each modal shows, and what submitting it does.

A submission is checked without writing, because Slack waits three seconds for its field errors and
an import may hold the database for longer. The check returns the step that saves it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection

from deskbell.domain import Hotel, Listing, name_key
from deskbell.errors import DeskbellError, SettingsError
from deskbell.health.spend import spend_on
from deskbell.setup.hotel import save_hotel
from deskbell.setup.preferences import set_preference, with_preference
from deskbell.slack.blocks import Block, cut
from deskbell.slack.listeners.call import Call
from deskbell.slack.listeners.typed import visible
from deskbell.slack.views import modals
from deskbell.store import hotels, listings

# The sources that can poll a link, best first: the kind, the target to store, and if it is paid.
Recognise = Callable[[str], Sequence[tuple[str, str, bool]]]
Save = Callable[[Connection], Hotel]

_LINK = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)


@dataclass
class Submission:
    call: Call
    answers: dict[str, list[str]]
    recognise: Recognise
    errors: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # for the Home tab, once it is saved

    def text(self, name: str) -> str:
        return visible("".join(self.answers.get(name, ())))

    @contextmanager
    def checking(self, name: str) -> Iterator[str]:
        """Yields the field's text. A refusal in the block is shown under that field."""
        try:
            yield self.text(name)
        except DeskbellError as error:
            self.errors[name] = str(error)

    def hotel(self, db: Connection) -> Hotel:
        return hotels.get(db, int(self.call.text))


class Pasted(NamedTuple):
    hotel: str
    kind: str
    target: str


def _check_channel(form: Submission, name: str, in_use: set[str]) -> None:
    with form.checking(name) as channel:
        form.remarks += form.call.check_channels({channel} - in_use - {""})


def _source_of(form: Submission, link: str) -> tuple[str, str]:
    for kind, target, _ in form.recognise(link):
        return kind, target
    raise SettingsError(
        f"No source that is set up can poll {cut(link, 80)}. It must be a hotel's own page on "
        "Google Maps, Tripadvisor or Booking.com, and deskbell's .env needs a key such as "
        "DESKBELL_APIFY_TOKEN."
    )


def _check_links(form: Submission, db: Connection, name: str) -> list[Pasted]:
    pasted: list[Pasted] = []
    names = {hotel.id: hotel.name for hotel in hotels.every(db)}
    owners = {each.target: names[each.hotel_id] for each in listings.every(db)}

    def take(owner: str, link: str) -> None:
        kind, target = _source_of(form, link)
        if name_key(owners.setdefault(target, owner)) != name_key(owner):
            raise SettingsError(f"{cut(link, 80)} is already a listing of {owners[target]}.")
        pasted.append(Pasted(owner, kind, target))

    with form.checking("listings") as typed:
        for word in typed.split():
            if not _LINK.fullmatch(word):
                raise SettingsError(f'"{cut(word, 80)}" is not a link that starts with https://.')
            take(name, word)
    with form.checking("rival-listings") as typed:
        for line in filter(str.strip, typed.splitlines()):
            rival, links = _LINK.sub("", line).strip(" \t,;:-–|"), _LINK.findall(line)
            if not (links and rival):
                raise SettingsError("Each line needs a rival's name, then its https:// link.")
            if len(rival) > hotels.LONGEST_NAME:
                raise SettingsError(f"A name may have {hotels.LONGEST_NAME} characters at most.")
            if name_key(rival) == name_key(name):
                raise SettingsError(f"{name} cannot be its own rival.")
            for link in links:
                take(rival, link)
    paid = spend_on(db, form.call.desk.settings, form.call.desk.now())
    form.remarks += [
        f"Polling is paid for. Spent on {paid[p.kind].sentence}" for p in pasted if p.kind in paid
    ]
    return pasted


def _save_links(form: Submission, db: Connection, hotel: Hotel, pasted: list[Pasted]) -> None:
    now, rivals = form.call.desk.now(), []
    for name, kind, target in pasted:
        owner = save_hotel(db, name, now)
        if all(each.target != target for each in listings.of_hotel(db, owner)):
            listings.add(db, owner, kind, target, {}, now)
        if owner.id != hotel.id:
            rivals.append(owner)
    if rivals:
        hotels.choose_rivals(db, hotel, hotels.chosen_rivals(db, hotel) + rivals)


def add_hotel(form: Submission, db: Connection) -> Save:
    with form.checking("name") as name:
        if not name:
            raise SettingsError("Give the hotel a name.")
        if (existing := hotels.find(db, name)) and existing.channel:
            raise SettingsError(f"{existing.name} is set up already; change it on the Home tab.")
    _check_channel(form, "channel", set())
    pasted = _check_links(form, db, name)

    def save(db: Connection) -> Hotel:
        channel, city = form.text("channel"), form.text("city")
        hotel = save_hotel(db, name, form.call.desk.now(), channel=channel, city=city)
        _save_links(form, db, hotel, pasted)
        return hotel

    return save


def _polled(db: Connection, hotel: Hotel) -> list[tuple[Hotel, Listing]]:
    owners = hotel, *hotels.chosen_rivals(db, hotel)
    return [(owner, listing) for owner in owners for listing in listings.of_hotel(db, owner)]


def change_listings(form: Submission, db: Connection) -> Save:
    pasted = _check_links(form, db, form.hotel(db).name)

    def save(db: Connection) -> Hotel:
        hotel = form.hotel(db)
        for _, listing in _polled(db, hotel):
            if str(listing.id) in form.answers.get("stop", ()):
                listings.remove(db, listing)
        _save_links(form, db, hotel, pasted)
        return hotel

    return save


def change_rivals(form: Submission, db: Connection) -> Save:
    hotel = form.hotel(db)
    with form.checking("rivals"):
        chosen = [hotels.get(db, int(number)) for number in form.answers["rivals"]]

    def save(db: Connection) -> Hotel:
        hotels.choose_rivals(db, hotel, chosen)
        return hotel

    return save


def change_channels(form: Submission, db: Connection) -> Save:
    routes = {
        name.removeprefix("route "): name for name in form.answers if name.startswith("route ")
    }
    if topic := form.text("new-topic"):
        routes[topic] = "new-route"
    if bool(topic) != bool(form.text("new-route")):
        form.errors["new-route" if topic else "new-topic"] = "Choose both a topic and a channel."
    in_digest = form.text("praise") == "digest"
    if in_digest and form.text("praise-channel"):
        form.errors["praise-channel"] = "Leave this empty to have praise only in the digest."
    in_use = form.hotel(db).channels
    for name in "channel", "praise-channel", *routes.values():
        _check_channel(form, name, in_use)

    def save(db: Connection) -> Hotel:
        hotel = save_hotel(
            db, form.hotel(db).name, form.call.desk.now(), channel=form.text("channel")
        )
        hotel = set_preference(
            db, hotel, "praise", form.text("praise-channel") or form.text("praise")
        )
        for topic, name in routes.items():
            hotel = set_preference(db, hotel, "route", f"{topic} {form.text(name) or 'off'}")
        return hotel

    return save


def change_preferences(form: Submission, db: Connection) -> Save:
    typed = {name: form.text(name) or "off" for name in modals.PREFERENCES}
    preferences = form.hotel(db).preferences
    for name, value in typed.items():
        with form.checking(name):
            with_preference(preferences, name, value)

    def save(db: Connection) -> Hotel:
        hotel = form.hotel(db)
        for name, value in typed.items():
            hotel = set_preference(db, hotel, name, value)
        return hotel

    return save


class Form(NamedTuple):
    draw: Callable[[Connection, str], Block]  # from the value of the button that opens it
    check: Callable[[Submission, Connection], Save]


def _of_hotel(draw: Callable[[Connection, Hotel], Block]) -> Callable[[Connection, str], Block]:
    return lambda db, number: draw(db, hotels.get(db, int(number)))


FORMS = {
    "hotel": Form(lambda *_: modals.new_hotel(), add_hotel),
    "listings": Form(
        _of_hotel(lambda db, h: modals.listings_of(h, _polled(db, h))), change_listings
    ),
    "rivals": Form(
        _of_hotel(lambda db, h: modals.rivals_of(h, hotels.chosen_rivals(db, h))), change_rivals
    ),
    "channels": Form(_of_hotel(lambda _, h: modals.channels_of(h)), change_channels),
    "preferences": Form(_of_hotel(lambda _, h: modals.preferences_of(h)), change_preferences),
}
