"""The forms in which a manager sets deskbell up. None of them shows a review or a tip."""

from collections.abc import Sequence

from deskbell.domain import Hotel, Listing
from deskbell.setup.preferences import OPTIONS, shown
from deskbell.slack.blocks import Block, context, escape, section
from deskbell.slack.views import fields
from deskbell.slack.views.fields import field, modal
from deskbell.store.hotels import LONGEST_NAME
from deskbell_analysis.labels import TOPICS
from deskbell_analysis.topics import topic_title

# Praise is with the channels.
PREFERENCES = [name for name in OPTIONS if name != "praise"]


def _heading(hotel: Hotel) -> Block:
    return section(f"*{escape(hotel.name)}*")


def _channel(initial: str | None) -> Block:
    hint = "Whoever is in this channel can see the hotel's reviews and tips."
    return field("channel", "Channel for alerts", fields.channel_picker(initial), hint)


def _links() -> list[Block | None]:
    return [
        field(
            "listings",
            "Its listings",
            fields.text_area("https://www.booking.com/hotel/…"),
            "The links to its pages on Google Maps, Tripadvisor or Booking.com, one a line.",
            optional=True,
        ),
        field(
            "rival-listings",
            "Its rivals' listings",
            fields.text_area("Hotel Ash https://www.booking.com/hotel/…"),
            "On each line a rival's name, then its links. These join its chosen rivals, and "
            "take the place of any that deskbell suggested.",
            optional=True,
        ),
        context("Listings are polled through a paid service, up to the monthly cap that is set."),
    ]


def new_hotel() -> Block:
    return modal(
        "hotel",
        "Add a hotel",
        None,
        [
            field("name", "Name", fields.text_box(longest=LONGEST_NAME)),
            _channel(None),
            field(
                "city", "City", fields.text_box(), "It helps in suggesting rivals.", optional=True
            ),
            *_links(),
        ],
    )


def listings_of(hotel: Hotel, polled: Sequence[tuple[Hotel, Listing]]) -> Block:
    options = [
        fields.option(each.id, f"{each.id}. {of.name}: {each.target}") for of, each in polled
    ]
    stop = field(
        "stop", "Stop polling", fields.some_of(options), "Their reviews stay.", optional=True
    )
    return modal(
        "listings", "Listings", hotel, [_heading(hotel), *_links(), stop if options else None]
    )


def rivals_of(hotel: Hotel, chosen: Sequence[Hotel]) -> Block:
    hint = "With none chosen, deskbell suggests five. To add a new one, paste it under Listings."
    picker = field("rivals", "Compare it with", fields.hotels_picker(chosen), hint, optional=True)
    return modal("rivals", "Rivals", hotel, [_heading(hotel), picker])


def channels_of(hotel: Hotel) -> Block:
    praise, routes = hotel.preferences.praise, hotel.preferences.routes
    when = fields.one_of(
        {"default": "As it comes", "digest": "Only in the digest"},
        "digest" if praise == "digest" else "default",
    )
    unrouted = {topic: topic_title(topic) for topic in TOPICS if topic not in routes}
    blocks = [
        _heading(hotel),
        _channel(hotel.channel),
        field("praise", "Post praise", when),
        field(
            "praise-channel",
            "Channel for praise",
            fields.channel_picker(None if praise == "digest" else praise),
            "Leave it empty to have praise with the alerts.",
            optional=True,
        ),
        *(
            field(
                f"route {topic}",
                f"Channel for complaints: {topic_title(topic)}",
                fields.channel_picker(channel),
                optional=True,
            )
            for topic, channel in routes.items()
        ),
    ]
    if unrouted:
        hint = "Urgent alerts always go to the channel for alerts."
        blocks += [
            field("new-topic", "Send complaints about", fields.one_of(unrouted), optional=True),
            field("new-route", "To this channel", fields.channel_picker(), hint, optional=True),
        ]
    return modal("channels", "Channels", hotel, blocks)


def preferences_of(hotel: Hotel) -> Block:
    now = shown(hotel.preferences)
    blocks = [_heading(hotel)]
    for name in PREFERENCES:
        option = OPTIONS[name]
        if name == "escalate-to":
            picker = fields.person_picker(hotel.preferences.escalate_to)
            blocks.append(field(name, option.label, picker, optional=True))
        else:
            choices = {choice: choice for choice in option.choices}
            element = fields.one_of(choices, now[name]) if choices else fields.text_box(now[name])
            hint = f"{option.takes[0].upper()}{option.takes[1:]}."
            blocks.append(field(name, option.label, element, hint))
    return modal("preferences", "Alerts and digests", hotel, blocks)
