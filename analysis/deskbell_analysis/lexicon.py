"""NLTK's data, which pip cannot install, and the parts of it that both papers' methods use."""

import io
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from deskbell_analysis.errors import AnalysisError, needs_extra

with needs_extra("papers"):
    import nltk
    from nltk.corpus import stopwords
    from nltk.tag import PerceptronTagger

# The closing slash lets NLTK find a package that is still zipped.
PACKAGES = {
    "wordnet": "corpora/wordnet/",
    "sentiwordnet": "corpora/sentiwordnet/",
    "stopwords": "corpora/stopwords/",
    "averaged_perceptron_tagger_eng": "taggers/averaged_perceptron_tagger_eng/",
}


def missing_nltk_data() -> list[str]:
    """The packages that are nowhere on NLTK's search path. Uses no network."""
    return [package for package, resource in PACKAGES.items() if not _is_installed(resource)]


def require_nltk_data() -> None:
    """Fetch whatever is missing. Call it before the first use of a corpus or the tagger."""
    if not (missing := missing_nltk_data()):
        return
    # NLTK prints its failures even when quiet, and an unwritable folder raises instead.
    with suppress(OSError):
        nltk.download(missing, quiet=True, print_error_to=io.StringIO())
    if missing := missing_nltk_data():
        raise AnalysisError(
            f"Cannot fetch NLTK's data: run `python -m nltk.downloader {' '.join(missing)}` "
            "on a machine with internet access, and point NLTK_DATA at the folder that it fills."
        )


@cache
def stop_words() -> frozenset[str]:
    require_nltk_data()
    return frozenset(stopwords.words("english"))


def tag_words(words: Sequence[str]) -> list[tuple[str, str]]:
    """Each word of an English sentence with its Penn Treebank tag."""
    return list(_tagger().tag(words))


@cache
def _tagger() -> PerceptronTagger:
    require_nltk_data()
    return PerceptronTagger()


def _is_installed(resource: str) -> bool:
    try:
        nltk.data.find(resource)
    except LookupError:
        return False
    return True
