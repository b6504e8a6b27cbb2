"""A review as stems, as WordNet senses, and as sentiment (the paper's Figures 2 and 3)."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskbell_analysis.errors import needs_extra
from deskbell_analysis.lexicon import stop_words, tag_words
from deskbell_analysis.noteworthy.hwang.disambiguation import disambiguate
from deskbell_analysis.noteworthy.hwang.negation import Tagged, negated
from deskbell_analysis.noteworthy.hwang.wordnet import Sense, Term, wordnet
from deskbell_analysis.sentences import sentence_spans
from deskbell_analysis.types import Review

with needs_extra("papers"):
    from nltk.stem import PorterStemmer

# "Not good" is milder than "bad".
NEGATION_WEIGHT = 0.9

# Contractions are cut as in the Penn Treebank, which the tagger learned from: "was", "n't".
_TOKEN = re.compile(r"[^\W_]+?(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|[^\W_]+|\S", re.IGNORECASE)
_PART_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_stem = lru_cache(maxsize=50_000)(PorterStemmer().stem)


class Parse(NamedTuple):
    words: int
    senses: NDArray[np.int32]
    sentiment: NDArray[np.float64]  # a row for each sentence: positivity, negativity


def stems(review: Review) -> list[str]:
    """The review without stop words, numbers or punctuation."""
    tokens = _tokens(_english(review).lower())
    return [_stem(token) for token in tokens if token.isalpha() and token not in _stop_words()]


def senses(review: Review) -> list[Sense]:
    return list(map(int, parse(review).senses))


def extended_senses(review: Review) -> list[Sense]:
    own = senses(review)
    return own + wordnet().related(own)


def parse(review: Review) -> Parse:
    return _parse(_english(review))


# Tagging is the slow step, and four transformers ask for the same reviews, fold after fold.
@lru_cache(maxsize=16_384)
def _parse(text: str) -> Parse:
    sentences = [_tag(text[start:end]) for start, end in sentence_spans(text)]
    terms = [
        (index, term, is_negated)
        for index, sentence in enumerate(sentences)
        for tagged, is_negated in zip(sentence, negated(sentence), strict=True)
        if (term := _content_word(tagged))
    ]
    sense_of = disambiguate(term for _, term, _ in terms)
    sentiment = np.zeros((len(sentences), 2))
    for index, term, is_negated in terms:
        scores = wordnet().sentiment[sense_of[term]]
        sentiment[index] += NEGATION_WEIGHT * scores[::-1] if is_negated else scores
    words = sum(token.isalnum() for sentence in sentences for token, _ in sentence)
    return Parse(words, np.array([sense_of[term] for _, term, _ in terms], np.int32), sentiment)


def _english(review: Review) -> str:
    return review.words if review.language == "en" else review.translation or review.words


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def _tag(sentence: str) -> list[Tagged]:
    # The tagger takes every word of a shouted sentence for a name.
    tokens = _tokens(sentence.lower() if sentence.isupper() else sentence)
    return [(token.lower(), tag) for token, tag in tag_words(tokens)]


def _content_word(tagged: Tagged) -> Term | None:
    token, tag = tagged
    if tag[:2] not in _PART_OF_SPEECH or token in _stop_words():
        return None
    # The tagger learned from newspapers, and calls "rude" a verb; WordNet can overrule it.
    terms = ((token, part) for part in (_PART_OF_SPEECH[tag[:2]], *"anvr"))
    return next(filter(wordnet().senses, terms), None)


@cache
def _stop_words() -> frozenset[str]:
    # The rest of "can't" and "won't", once "n't" is cut off.
    return stop_words() | {"ca", "wo"}
