"""Stage 1: the five most similar hotels in the same city and price band (section 4.2.1)."""

import math
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deskbell_analysis.errors import AnalysisError, needs_extra
from deskbell_analysis.tips.rivals import city_key
from deskbell_analysis.tips.thesis.english import content_words, english_reviews, is_english
from deskbell_analysis.tips.types import HotelReviews, Rival

RIVALS = 5
LDA_TOPICS = 40
LDA_SAMPLE = 5000  # reviews; bounds the wait in a large city
LDA_BATCH = 500
LDA_UPDATES = 30  # so a small city is passed over more often than a large one


def nearest_rivals(hotel: HotelReviews, others: Sequence[HotelReviews]) -> list[Rival]:
    if not (peers := peers_of(hotel, others)):
        raise AnalysisError(
            f"No hotel with reviews in English shares the city and price band of {hotel.name}, "
            "so name its rivals yourself."
        )
    return Stratum([hotel, *peers]).nearest(hotel.name)


def peers_of(hotel: HotelReviews, others: Sequence[HotelReviews]) -> list[HotelReviews]:
    """The hotels in the same city and price band. What is not known rules nobody out."""

    def agree(ours: object, theirs: object) -> bool:
        return ours is None or theirs is None or ours == theirs

    return [
        other
        for other in others
        if other.name != hotel.name
        and agree(city_key(hotel.city), city_key(other.city))
        and agree(price_band(hotel.price), price_band(other.price))
        and any(map(is_english, other.reviews))
    ]


def price_band(price: float | None) -> int | None:
    """Bands double (50 to 100, 100 to 200, ...), so that they serve in any currency."""
    return math.floor(math.log2(price / 100)) if price and 0 < price < math.inf else None


class Stratum:
    """Hotels of one city and price band, as points of LDA topics joined with one-hot amenities."""

    def __init__(self, hotels: Sequence[HotelReviews]) -> None:
        # LDA learns in order, and the order in which hotels are given should not matter.
        hotels = sorted(hotels, key=lambda hotel: hotel.name)
        self._names = [hotel.name for hotel in hotels]
        self._points = np.hstack([_topic_shares(hotels), _amenity_flags(hotels)])

    def nearest(self, name: str) -> list[Rival]:
        distances = np.linalg.norm(self._points - self._points[self._names.index(name)], axis=1)
        return [
            Rival(other, f"{distance:.2f} away in review topics and amenities")
            for distance, other in sorted(zip(distances, self._names, strict=True))
            if other != name
        ][:RIVALS]


def _amenity_flags(hotels: Sequence[HotelReviews]) -> NDArray[np.float64]:
    offered = [{amenity.casefold() for amenity in hotel.amenities} for hotel in hotels]
    amenities = sorted(set().union(*offered))
    return np.array([[amenity in own for amenity in amenities] for own in offered], dtype=float)


def _topic_shares(hotels: Sequence[HotelReviews]) -> NDArray[np.float64]:
    """Topics are learned from single reviews, then inferred for each hotel's reviews as one."""
    # Importing gensim takes a second, which tips against named rivals need not spend.
    with needs_extra("papers"):
        from gensim.corpora import Dictionary
        from gensim.models import LdaModel

    documents = []
    totals = [Counter[str]() for _ in hotels]
    for hotel, total in zip(hotels, totals, strict=True):
        for read in english_reviews(hotel):
            words = content_words(" ".join(map(read.quote, range(len(read.reading.sentences)))))
            documents.append(words)
            total.update(words)

    sample = random.Random(0).sample(documents, min(len(documents), LDA_SAMPLE))
    vocabulary = Dictionary(sample)
    vocabulary.filter_extremes(no_below=2, no_above=0.5)
    if not vocabulary:
        return np.zeros((len(hotels), LDA_TOPICS))
    model = LdaModel(
        [vocabulary.doc2bow(words) for words in sample],
        num_topics=LDA_TOPICS,
        id2word=vocabulary,
        chunksize=LDA_BATCH,
        passes=math.ceil(LDA_UPDATES / math.ceil(len(sample) / LDA_BATCH)),
        eval_every=None,
        random_state=0,
    )
    weights, _ = model.inference([vocabulary.doc2bow(total.elements()) for total in totals])
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=float)
