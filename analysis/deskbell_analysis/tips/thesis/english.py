"""English reviews, their words and those words' lemmas. NLTK's data knows no other language."""

import re
from functools import cache, lru_cache
from typing import Any

from deskbell_analysis.errors import needs_extra
from deskbell_analysis.lexicon import require_nltk_data, stop_words
from deskbell_analysis.tips.types import HotelReviews
from deskbell_analysis.types import ReadReview

with needs_extra("papers"):
    from nltk import corpus
    from nltk.stem import WordNetLemmatizer

# Clitics stand apart ("did", "n't"), as in the treebank on which the tagger was trained.
_WORD = re.compile(r"\w+(?=n't\b)|n't\b|'(?:s|d|m|ll|re|ve)\b|\w+(?:-\w+)*|[^\w\s]")


def english_reviews(hotel: HotelReviews) -> list[ReadReview]:
    """The reviews that were read in English, as written or as translated."""
    return [read for read in hotel.reviews if is_english(read)]


def is_english(read: ReadReview) -> bool:
    sentences, language = read.reading.sentences, read.reading.language
    return bool(sentences) and (language in ("en", None) or sentences[0].field == "translation")


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def content_words(text: str) -> list[str]:
    """Lower-case words, less the commonest."""
    commonest = stop_words()
    return [word for word in split_words(text.lower()) if word.isalpha() and word not in commonest]


@lru_cache(maxsize=2**16)
def singular(noun: str) -> str:
    # The lemmatiser takes the shortest form that WordNet lists: "pas" for "pass", "u" for "us".
    if noun.endswith("ss") or len(noun) <= 3:
        return noun
    return str(_lemmatiser().lemmatize(noun))


@cache
def wordnet() -> Any:
    require_nltk_data()
    return corpus.wordnet


@cache
def _lemmatiser() -> Any:
    require_nltk_data()
    return WordNetLemmatizer()
