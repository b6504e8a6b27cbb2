"""Topics in a manager's words: how deskbell names each, and what a manager may type for it."""

import re
from difflib import get_close_matches

# The first name fits after "complaints about"; the rest are other things that people call it.
_NAMES = {
    "overall": ("the stay overall", "stay", "hotel"),
    "location": ("the location", "area", "neighbourhood", "neighborhood"),
    "view": ("the view", "balcony"),
    "value": ("value for money", "price", "rates", "cost"),
    "fees": ("fees and billing", "resort fee", "charges", "billing", "bill", "deposit"),
    "booking": ("bookings and what was promised", "reservation", "upgrade"),
    "checkin": ("check-in and the front desk", "check-out", "front desk", "reception"),
    "staff": ("the staff", "service", "team", "employees"),
    "concierge": ("the concierge and porters", "doorman", "porter", "bellman"),
    "management": ("management", "manager", "owner"),
    "housekeeping": ("housekeeping", "maid", "laundry"),
    "cleanliness": ("cleanliness", "clean", "cleaning", "dirt", "dirty", "mould", "mold"),
    "room": ("the rooms",),
    "size": ("room size", "space", "small rooms"),
    "decor": ("the decor", "décor", "design", "style", "furniture"),
    "upkeep": ("maintenance", "repairs", "broken"),
    "bed": ("the beds", "mattress", "pillow", "bedding"),
    "bathroom": ("the bathrooms", "toilet", "bath"),
    "shower": ("the showers", "hot water", "water pressure"),
    "toiletries": ("toiletries and towels", "towel", "shampoo"),
    "noise": ("noise", "noisy", "quiet", "loud", "soundproofing"),
    "climate": ("air conditioning and heating", "air conditioning", "air con", "AC", "heating",
                "temperature", "HVAC"),
    "smell": ("smells", "odour", "odor", "smoke"),
    "wifi": ("the wifi", "internet"),
    "equipment": ("room equipment", "TV", "fridge", "minibar", "kettle", "coffee maker"),
    "breakfast": ("breakfast", "buffet"),
    "restaurant": ("the restaurant", "food", "dinner", "room service", "F&B"),
    "bar": ("the bar", "drinks", "lounge"),
    "extras": ("complimentary extras", "freebies", "perks", "wine hour"),
    "pool": ("the pool", "swimming pool", "beach"),
    "gym": ("the gym and spa", "spa", "fitness", "sauna"),
    "parking": ("parking", "valet", "garage", "car park"),
    "shuttle": ("the shuttle", "transfer"),
    "lift": ("the lifts", "elevator", "stairs", "accessibility"),
    "lobby": ("the lobby and shared spaces", "corridors", "terrace", "garden"),
    "safety": ("safety", "security", "locks"),
    "pests": ("pests", "bed bugs", "bugs", "cockroaches", "mice"),
    "family": ("children and pets", "kids", "children", "pets", "dogs"),
}  # fmt: skip

# What a manager cannot change without moving or rebuilding the hotel.
FIXED_TOPICS = frozenset({"location", "size", "view"})


def topic_name(topic: str) -> str:
    """The topic as it reads after "complaints about" or "praise for"."""
    return _NAMES[topic][0]


def topic_label(topic: str) -> str:
    """The topic as an entry in a list."""
    return topic_name(topic).removeprefix("the ")


def topic_title(topic: str) -> str:
    """The topic as a heading or a chart label."""
    return topic_label(topic).capitalize()


def _squeeze(words: str) -> str:
    return re.sub(r"^the\s+|[\W_]+", "", words.strip().casefold()).removesuffix("s")


_TOPIC_OF_NAME = {
    _squeeze(name): topic for topic, names in _NAMES.items() for name in (topic, *names)
}


def find_topic(typed: str) -> str | None:
    """The topic that a manager means by "air con", "A/C" or "breakfst"."""
    wanted = _squeeze(typed)
    # A slip of the finger is a letter or two. "Oak breakfast" is somebody else's breakfast.
    names = [name for name in _TOPIC_OF_NAME if abs(len(name) - len(wanted)) <= 2]
    closest = get_close_matches(wanted, names, n=1, cutoff=0.85)
    return _TOPIC_OF_NAME[closest[0]] if closest else None
