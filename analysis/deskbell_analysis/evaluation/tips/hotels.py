"""Hotels whose true differences are known, made by dealing out and editing real reviews."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, get_args

from msgspec.structs import replace

from deskbell_analysis.labels import Field
from deskbell_analysis.tips.types import HotelReviews, Kind
from deskbell_analysis.types import Mention, ReadReview

DEALT_HOTELS, DEALT_REVIEWS = 6, 150
PLANTED_SHARE = 0.12


class Plant(NamedTuple):
    """A difference to plant, in invented sentences, and the tip that it should give."""

    kind: Kind
    topic: str
    sentences: tuple[str, ...]


PLANTS = (
    Plant("weakness", "shower", (
        "The shower ran cold after a minute.",
        "There was hardly any water pressure in the shower.",
        "Our shower would not drain at all.",
    )),
    Plant("weakness", "noise", (
        "The noise from the street kept us awake all night.",
        "The walls are so thin that we heard every word next door.",
        "It was far too noisy to sleep.",
    )),
    Plant("strength", "extras", (
        "We loved the free wine hour every evening.",
        "The complimentary wine hour was a lovely touch.",
        "The free wine reception was a real treat.",
    )),
    Plant("strength", "toiletries", (
        "The toiletries were of lovely quality.",
        "We liked the big fluffy towels.",
        "The bathrobes and slippers were a nice touch.",
    )),
    Plant("opportunity", "gym", (
        "The gym was large and very well equipped.",
        "I loved the excellent fitness centre.",
        "The gym is one of the best I have used.",
    )),
    Plant("edge", "wifi", (
        "The wifi kept dropping out.",
        "The internet was painfully slow.",
        "We could never get the wifi to work.",
    )),
    Plant("edge", "lift", (
        "The elevators were terribly slow.",
        "We waited ages for the lift every morning.",
        "One of the elevators was always out of order.",
    )),
)  # fmt: skip

# So many guests praise breakfast anyway that 12% more is within chance for 150 reviews.
HARD_PLANT = Plant("strength", "breakfast", (
    "The breakfast was fresh and delicious.",
    "Breakfast was excellent, with plenty of choice.",
    "We really enjoyed the breakfast buffet.",
))  # fmt: skip


def deal(pool: Sequence[ReadReview], chance: Random) -> list[HotelReviews]:
    """Six hotels that differ by chance alone."""
    drawn = chance.sample(pool, DEALT_HOTELS * DEALT_REVIEWS)
    return [HotelReviews(f"Dealt {n + 1}", drawn[n::DEALT_HOTELS]) for n in range(DEALT_HOTELS)]


def shorten(hotel: HotelReviews, chance: Random | None) -> HotelReviews:
    """Cut each review to half its sentences: any half, or without `chance` the first."""
    shortened = []
    for read in hotel.reviews:
        count = len(read.reading.sentences)
        half = (count + 1) // 2
        kept = sorted(chance.sample(range(count), half)) if chance else range(half)
        shortened.append(_rewrite(read, [(read, sentence) for sentence in kept]))
    return replace(hotel, reviews=shortened)


def plant(hotel: HotelReviews, sentences: Sequence[ReadReview], chance: Random) -> HotelReviews:
    """Add one of these read sentences to 12% of a hotel's reviews."""
    reviews = list(hotel.reviews)
    for place in chance.sample(range(len(reviews)), round(PLANTED_SHARE * len(reviews))):
        read = reviews[place]
        own = [(read, sentence) for sentence in range(len(read.reading.sentences))]
        reviews[place] = _rewrite(read, [*own, (chance.choice(sentences), 0)])
    return replace(hotel, reviews=reviews)


def _rewrite(read: ReadReview, parts: Sequence[tuple[ReadReview, int]]) -> ReadReview:
    """A review made of these sentences. The tagger reads each alone, so its mentions still hold."""
    fields: dict[Field, str] = dict.fromkeys(get_args(Field), "")
    sentences = []
    mentions: list[Mention] = []
    for place, (source, index) in enumerate(parts):
        sentence = source.reading.sentences[index]
        shift = len(fields[sentence.field]) - sentence.start
        fields[sentence.field] += f"{source.quote(index)}\n"
        sentences.append(replace(sentence, start=sentence.start + shift, end=sentence.end + shift))
        mentions += [
            _moved(mention, place, shift)
            for mention in source.reading.mentions
            if mention.sentence == index
        ]
    reading = replace(read.reading, sentences=tuple(sentences), mentions=tuple(mentions), marks=())
    return ReadReview(replace(read.review, **fields), reading)


def _moved(mention: Mention, sentence: int, shift: int) -> Mention:
    if mention.start is None or mention.end is None:
        return replace(mention, sentence=sentence)
    return replace(mention, sentence=sentence, start=mention.start + shift, end=mention.end + shift)
