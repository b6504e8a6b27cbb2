"""A hotel against its rivals, from the stored readings."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta

from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.domain import Hotel
from deskbell.errors import NotFoundError
from deskbell.store import hotels, reviews, tips
from deskbell_analysis.tips.ranking import rerank
from deskbell_analysis.tips.rivals import city_key, profile, suggest_rivals
from deskbell_analysis.tips.types import Comparison, HotelReviews, Profile

TOP_TIPS = 5
_MARGIN = timedelta(days=1)


def with_reviews(db: Connection, hotel: Hotel, since: date | None = None) -> HotelReviews:
    """From a little before `since`, because a review's own calendar day may be ahead of UTC's."""
    start = None
    if since and since > date.min + _MARGIN:
        start = datetime.combine(since - _MARGIN, time.min, UTC)
    reads = reviews.for_tips(db, hotel.id, start)
    return HotelReviews(hotel.name, reads, hotel.city, hotel.price, hotel.amenities)


def rivals_of(
    db: Connection, hotel: Hotel, profiles: Mapping[int, Profile] | None = None
) -> list[tuple[Hotel, str]]:
    """The rivals that were chosen by hand, else five suggested ones, each with why."""
    if chosen := hotels.chosen_rivals(db, hotel):
        return [(rival, "Chosen by hand.") for rival in chosen]
    profiles = profiles or tips.profiles(db)
    own = profiles.get(hotel.id) or Profile(name=hotel.name, city=hotel.city, price=hotel.price)
    suggested = suggest_rivals(own, [other for other in profiles.values() if other.reviews])
    return [(hotels.named(db, rival.name), rival.why) for rival in suggested]


def compare(
    db: Connection, hotel: Hotel, ours: HotelReviews, rivals: Sequence[Hotel]
) -> Comparison:
    # NumPy and SciPy are slow to import, and most commands only show stored tips.
    from deskbell_analysis.tips.default import compare_hotels

    since = profile(ours).since
    theirs = [with_reviews(db, rival, since) for rival in rivals]
    return compare_hotels(ours, theirs, language=hotel.preferences.language)


def current_tips(db: Connection, hotel: Hotel, rivals: Sequence[Hotel] = ()) -> Comparison:
    """The stored comparison if it will do, in the order that the hotel's votes have taught."""
    result = tips.comparison(db, hotel) if hotel.channel and not rivals else None
    if result is None:
        rivals = rivals or [rival for rival, _ in rivals_of(db, hotel)]
        if len(reviews.models(db, [each.id for each in (hotel, *rivals)])) > 1:
            raise NotFoundError("These reviews are being read again with a new model; try later.")
        result = compare(db, hotel, with_reviews(db, hotel), rivals)
    return replace(result, tips=tuple(rerank(result.tips, tips.net_votes(db, hotel))))


def thesis_candidates(db: Connection, hotel: Hotel) -> list[Hotel]:
    """The thesis seeks rivals in the hotel's own city, so no other city's reviews are loaded."""
    others = [other for other in hotels.every(db) if other.id != hotel.id]
    city = city_key(hotel.city)
    return [other for other in others if city and city_key(other.city) == city] or others
