"""Where a guest's sentences begin and end."""

import re
from collections.abc import Iterator
from heapq import merge

from sentencex import get_sentence_boundaries

LONGEST_SENTENCE = 360
LONGEST_PIECE = 200

# Guests end sentences with a line break, and leave out the space after a full stop.
_UNSPACED_BREAK = re.compile(
    r"[\r\n\u2028\u2029]+|(?<=[^\W\d_]{3}[.!?])(?=[^\W\d_]{2}|I\b)(?!(?:com|net|org|co|html?)\b)"
)

# The numbers of a list typed on one line: "1. Small bed 2. Dirty windows".
_ITEM_NUMBER = re.compile(r"(?<!\S)(\d\d?)[.)](?:\s+|(?=[^\W\d]))")

# Places to cut a run-on sentence, best first. Cutting before a word that opens a clause keeps
# "the bathroom" with "was dirty".
_CUTS = (
    re.compile(r"[.!?;]+\s*(?=[^\W\d])|\s[-–—]\s+"),
    re.compile(r",\s+"),
    re.compile(
        r"\s+(?=(?:but|however|the|our|we|i|mais|le|la|les|nous|aber|der|die|das|wir|pero|el|los"
        r"|ma|il|mas|maar|het)\s)",
        re.IGNORECASE,
    ),
    re.compile(r"\s+"),
)


def sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """Yield each sentence's start and end in characters, without the space around it."""
    for line_start, line_end in _lines(text):
        for boundary in get_sentence_boundaries(language, text[line_start:line_end]):
            whole = line_start + boundary["start_index"], line_start + boundary["end_index"]
            for start, end in _pieces(text, *whole):
                piece = text[start:end].rstrip()
                if any(map(str.isalnum, piece)):
                    yield start + len(piece) - len(piece.lstrip()), start + len(piece)


def _lines(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in merge(_UNSPACED_BREAK.finditer(text), _item_numbers(text), key=re.Match.start):
        yield start, max(start, gap.start())
        start = max(start, gap.end())
    yield start, len(text)


def _item_numbers(text: str) -> list[re.Match[str]]:
    """Only those that count up from one, as a sentence may end in a number too."""
    found: list[re.Match[str]] = []
    for number in _ITEM_NUMBER.finditer(text):
        if int(number[1]) == len(found) + 1:
            found.append(number)
    return found if len(found) > 1 else []


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A run-on sentence in pieces that a model can read and a card can quote."""
    if end - start > LONGEST_SENTENCE:
        while end - start > LONGEST_PIECE:
            earliest, latest = start + LONGEST_PIECE // 3, min(start + LONGEST_PIECE, end - 60)
            found = ([gap.end() for gap in cut.finditer(text, earliest, latest)] for cut in _CUTS)
            cut = next(filter(None, found), [latest])[-1]
            yield start, cut
            start = cut
    yield start, end
