"""The paper's features, as scikit-learn transformers of reviews."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.noteworthy.hwang.lda import Matrix, fit_topics, perplexities, topic_shares
from deskbell_analysis.noteworthy.hwang.parsing import parse, stems
from deskbell_analysis.types import Review

Bag = Callable[[Review], Sequence[str] | Sequence[int]]

VOCABULARY_SIZE = 4000


class _Transformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer of reviews. No feature looks at the labels."""


class TfIdf(_Transformer):
    """T0: the weight of each stem, in rows of unit length."""

    def fit(self, reviews: Sequence[Review], labels: object = None) -> Self:
        self.vocabulary_, counts = _count_best_terms(reviews, stems)
        self.idf_ = _idf(counts)
        return self

    def transform(self, reviews: Sequence[Review]) -> sparse.csr_array:
        return normalize(_tf_idf(_count(reviews, stems, self.vocabulary_), self.idf_))


class TopicShares(_Transformer):
    """T1 on `stems`, T2 on `extended_senses` and T2′ on `senses`.

    Without a `topic_count`, the one of lowest perplexity is used.
    """

    def __init__(self, bag: Bag = stems, topic_count: int | None = None) -> None:
        self.bag = bag
        self.topic_count = topic_count

    @classmethod
    def fitted(cls, vocabulary: list[str], topics: Matrix) -> Self:
        """T1 as it was saved."""
        transformer = cls(stems, len(topics))
        transformer.vocabulary_, transformer.topics_ = vocabulary, topics
        return transformer

    def fit(self, reviews: Sequence[Review], labels: object = None) -> Self:
        self.vocabulary_, counts = _count_best_terms(reviews, self.bag)
        topic_count = self.topic_count
        if topic_count is None:
            perplexity = perplexities(counts)
            topic_count = min(perplexity, key=perplexity.__getitem__)
        self.topics_ = fit_topics(counts, topic_count)
        return self

    def transform(self, reviews: Sequence[Review]) -> Matrix:
        return topic_shares(_count(reviews, self.bag, self.vocabulary_), self.topics_)


class _Measurements(_Transformer):
    """Features that are read off one review, so that there is nothing to learn."""

    NAMES: tuple[str, ...]

    def fit(self, reviews: Sequence[Review], labels: object = None) -> Self:
        return self

    def transform(self, reviews: Sequence[Review]) -> Matrix:
        rows = [self._measure(review) for review in reviews]
        return np.array(rows, dtype=np.float64).reshape(len(rows), len(self.NAMES))

    def _measure(self, review: Review) -> Sequence[float | None]:
        raise NotImplementedError


class Sentiment(_Measurements):
    """S: the sum of the SentiWordNet scores of the review's senses."""

    NAMES = ("positivity", "negativity")

    def _measure(self, review: Review) -> Sequence[float | None]:
        return list(parse(review).sentiment.sum(axis=0))


class Quality(_Measurements):
    """Q: the writing and the writer. What the source does not say is NaN.

    No source lists the votes on each of a writer's reviews, so their total takes the place of the
    paper's standard deviation.
    """

    NAMES = (
        "sentences", "sentence_length", "emotional_sentences", "words",
        "author_reviews", "author_mean_helpful_votes", "author_helpful_votes",
    )  # fmt: skip

    def _measure(self, review: Review) -> Sequence[float | None]:
        words, _, sentiment = parse(review)
        written, votes = review.author_reviews, review.author_helpful_votes
        return (
            len(sentiment),
            words / max(len(sentiment), 1),
            int(np.count_nonzero(sentiment.sum(axis=1))),
            words,
            written,
            votes / written if written and votes is not None else None,
            votes,
        )


def _count_best_terms(reviews: Sequence[Review], bag: Bag) -> tuple[list[str], sparse.csr_array]:
    """The terms of highest mean TF-IDF, and their counts."""
    # A term that only one review uses can tell nothing about another.
    counter = CountVectorizer(analyzer=bag, min_df=2)
    try:
        counts = sparse.csr_array(counter.fit_transform(reviews))
    except ValueError as error:
        raise AnalysisError("These reviews share too few English words to learn from.") from error
    weights = _tf_idf(counts, _idf(counts)).mean(axis=0)
    best = np.sort(np.argsort(-weights, kind="stable")[:VOCABULARY_SIZE])
    return counter.get_feature_names_out()[best].tolist(), counts[:, best]


def _count(reviews: Sequence[Review], bag: Bag, vocabulary: list[str]) -> sparse.csr_array:
    return sparse.csr_array(CountVectorizer(analyzer=bag, vocabulary=vocabulary).transform(reviews))


def _idf(counts: sparse.csr_array) -> Matrix:
    return np.asarray(np.log(counts.shape[0] / counts.sign().sum(axis=0)))


def _tf_idf(counts: sparse.csr_array, idf: Matrix) -> sparse.csr_array:
    return sparse.csr_array(normalize(counts, norm="l1").multiply(idf))
