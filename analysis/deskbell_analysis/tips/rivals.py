"""Which hotels to suggest as rivals, from small profiles that spare loading any reviews."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import dist, log, sqrt
from statistics import fmean, median

from deskbell_analysis.labels import TOPICS
from deskbell_analysis.tips.countable import countable
from deskbell_analysis.tips.terms import plain_words
from deskbell_analysis.tips.types import HotelReviews, Profile, Rival
from deskbell_analysis.tips.window import choose_window, review_days
from deskbell_analysis.topics import topic_name

RIVALS = 5
FEWEST_FOR_A_RIVAL = 20  # reviews

# Each of these differences adds 1 to the distance between two hotels, as does not knowing it.
_PRICE_RATIO = 1.3
_STARS = 0.6
_AMENITIES_NOT_SHARED = 0.5
_TALK = 0.2


def profile(hotel: HotelReviews) -> Profile:
    """Sum a hotel up. What it does not say of itself is taken from its reviews."""
    given = [review for review, _ in hotel.reviews]
    cities = Counter(review.city for review in given if review.city)
    prices = [review.price for review in given if review.price]
    stars = [review.stars for review in given if review.stars is not None]
    reviews = countable(hotel.reviews)
    days, window = review_days(reviews), choose_window(reviews)
    talk = Counter(
        topic for _, reading in reviews for topic in {m.topic for m in reading.mentions} if topic
    )
    return Profile(
        name=hotel.name,
        city=hotel.city or max(cities, key=cities.__getitem__, default=None),
        price=hotel.price or (median(prices) if prices else None),
        amenities=hotel.amenities or next((r.amenities for r in given if r.amenities), ()),
        stars=round(fmean(stars), 2) if stars else None,
        reviews=len(reviews),
        first=days[0] if days else None,
        since=window.since if window else None,
        last=window.until if window else None,
        talk={topic: round(talk[topic] / talk.total(), 4) for topic in TOPICS if topic in talk},
    )


def has_local_rival(ours: Profile, others: Iterable[Profile]) -> bool:
    """Whether one of them is in our city, with reviews enough to be compared."""
    return any(_same_city(ours, other) and _can_be_compared(ours, other) for other in others)


def suggest_rivals(ours: Profile, others: Sequence[Profile]) -> list[Rival]:
    """The five hotels most like ours, in its city if any are, each with the reason."""
    others = [other for other in others if other.name != ours.name]
    if has_local_rival(ours, others):
        others = [other for other in others if _same_city(ours, other) is not False]
    our_talk = _talk_vector(ours)

    def unlikeness(other: Profile) -> tuple[bool, int, float, str]:
        talk = dist(our_talk, _talk_vector(other)) if ours.talk and other.talk else None
        nearness = (True, None, False).index(_same_city(ours, other))
        return not _can_be_compared(ours, other), nearness, _distance(ours, other, talk), other.name

    return [Rival(other.name, _why(ours, other)) for other in nsmallest(RIVALS, others, unlikeness)]


def city_key(city: str | None) -> str | None:
    """The same for every spelling of one city."""
    return " ".join(plain_words(city)) if city else None


def _same_city(ours: Profile, other: Profile) -> bool | None:
    return city_key(ours.city) == city_key(other.city) if ours.city and other.city else None


def _can_be_compared(ours: Profile, other: Profile) -> bool:
    if other.reviews < FEWEST_FOR_A_RIVAL:
        return False
    if ours.since and ours.last and other.first and other.last:
        return other.first <= ours.last and other.last >= ours.since
    return True


def _talk_vector(hotel: Profile) -> list[float]:
    """Square roots (Hellinger's distance) let a pool or a car park count beside the staff."""
    return [sqrt(hotel.talk.get(topic, 0.0)) for topic in TOPICS]


def _price_ratio(ours: Profile, other: Profile) -> float | None:
    if ours.price and other.price and min(ours.price, other.price) > 0:
        return other.price / ours.price
    return None


def _folded(amenities: Iterable[str]) -> set[str]:
    return {amenity.casefold() for amenity in amenities}


def _distance(ours: Profile, other: Profile, talk: float | None) -> float:
    ratio = _price_ratio(ours, other)
    have, has = _folded(ours.amenities), _folded(other.amenities)
    differences = (
        abs(log(ratio, _PRICE_RATIO)) if ratio else 1,
        abs(ours.stars - other.stars) / _STARS if ours.stars and other.stars else 1,
        len(have ^ has) / len(have | has) / _AMENITIES_NOT_SHARED if have and has else 1,
        1 if talk is None else talk / _TALK,
    )
    # Other things being equal, the rival with more reviews gives surer tips.
    return sum(differences) + 5 / sqrt(other.reviews + 1)


def _why(ours: Profile, other: Profile) -> str:
    reasons = []
    if other.city:
        where = {True: "also in", None: "in", False: "in another city,"}[_same_city(ours, other)]
        reasons.append(f"{where} {other.city}")
    if _price_ratio(ours, other):
        reasons.append(f"{other.price:,.0f} a night to your {ours.price:,.0f}")
    if ours.stars and other.stars:
        reasons.append(f"rated {other.stars:.1f} to your {ours.stars:.1f} over all")
    if shared := _folded(ours.amenities) & _folded(other.amenities):
        reasons.append(f"has {len(shared)} of your {len(_folded(ours.amenities))} amenities")
    if topic := _shared_topic(ours, other):
        reasons.append(f"its guests also talk about {topic_name(topic)}")
    reasons.append(f"{other.reviews:,} {'review' if other.reviews == 1 else 'reviews'} to compare")
    why = "; ".join(reasons)
    return f"{why[0].upper()}{why[1:]}."


def _shared_topic(ours: Profile, other: Profile) -> str | None:
    """The facility that the guests of both hotels mention most, if they do so often."""
    facilities = ("view", "breakfast", "restaurant", "bar", "pool", "gym", "parking", "family")
    both = {topic: min(ours.talk.get(topic, 0), other.talk.get(topic, 0)) for topic in facilities}
    topic = max(both, key=both.__getitem__)
    return topic if both[topic] >= 0.02 else None
