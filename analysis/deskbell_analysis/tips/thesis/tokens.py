"""Stage 2, first half: a hotel's information tokens (sections 4.2.2 and 4.3.1)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from deskbell_analysis.labels import Polarity
from deskbell_analysis.lexicon import tag_words
from deskbell_analysis.tips.thesis.english import english_reviews, singular, split_words
from deskbell_analysis.tips.types import HotelReviews, Quote
from deskbell_analysis.types import ReadReview

Tokens = Literal["baseline", "absa"]


class Token(NamedTuple):
    term: str
    polarity: Polarity | None = None  # None in the baseline


class Occurrence(NamedTuple):
    review: int  # index into TokenIndex.reviews
    sentence: int
    topic: str | None


@dataclass(frozen=True)
class TokenIndex:
    """Where each token occurs at one hotel: the thesis's X, and by their number its N."""

    hotel: str
    reviews: Sequence[ReadReview]
    occurrences: dict[Token, list[Occurrence]]

    @property
    def total(self) -> int:
        return sum(map(len, self.occurrences.values()))

    def frequency(self, token: Token) -> int:
        return len(self.occurrences.get(token, ()))

    def reviews_with(self, token: Token) -> int:
        return len({occurrence.review for occurrence in self.occurrences.get(token, ())})

    def quote(self, review: int, sentence: int) -> Quote:
        read = self.reviews[review]
        return Quote(read.review.id, self.hotel, read.quote(sentence), read.review.url)


def index_tokens(hotel: HotelReviews, tokens: Tokens) -> TokenIndex:
    find = _aspects if tokens == "absa" else _noun_phrases
    reviews = english_reviews(hotel)
    occurrences = defaultdict(list)
    for place, read in enumerate(reviews):
        for token, sentence, topic in find(read):
            occurrences[token].append(Occurrence(place, sentence, topic))
    return TokenIndex(hotel.name, reviews, dict(occurrences))


# Tagging is the baseline's whole cost, and an evaluation meets each sentence many times.
@lru_cache(maxsize=2**17)
def baseline_terms(sentence: str) -> tuple[str, ...]:
    """Named entities, compounds, nouns that stand alone, and adjective-noun pairs."""
    terms = []
    adjective = None
    for part, run in groupby(tag_words(split_words(sentence)), key=_part_of_speech):
        words = [word.lower() for word, _ in run]
        if part == "name":
            terms.append(" ".join(words))
        elif part == "noun":
            terms.append(_lemma(words))
            if adjective:
                terms.append(_lemma([adjective, words[-1]]))
        adjective = words[-1] if part == "adjective" else None
    return tuple(terms)


def _part_of_speech(tagged: tuple[str, str]) -> str | None:
    word, tag = tagged
    # The tagger takes stray symbols and letters for nouns.
    if len(word) < 2 or not word[0].isalpha():
        return None
    if tag.startswith("NN"):
        return "name" if tag.startswith("NNP") else "noun"
    return "adjective" if tag.startswith("JJ") else None


def _lemma(words: Sequence[str]) -> str:
    return " ".join([*words[:-1], singular(words[-1])])


def _noun_phrases(read: ReadReview) -> Iterator[tuple[Token, int, str | None]]:
    for sentence in range(len(read.reading.sentences)):
        for term in baseline_terms(read.quote(sentence)):
            yield Token(term), sentence, None


def _aspects(read: ReadReview) -> Iterator[tuple[Token, int, str | None]]:
    """The terms that have a sentiment, each once even if the tagger gave it two topics."""
    seen = set()
    for mention in read.reading.mentions:
        span = (mention.field, mention.start, mention.end, mention.polarity)
        words = (mention.term or "").lower().split()
        if words and mention.polarity != "neutral" and span not in seen:
            seen.add(span)
            yield Token(_lemma(words), mention.polarity), mention.sentence, mention.topic
