"""The parts of a review that cards, lists and digests all show."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from urllib.parse import quote_plus

from deskbell.domain import Hotel, StoredReview
from deskbell.slack.blocks import (
    Block,
    button,
    cut,
    divider,
    folded,
    link,
    paragraph,
    plural,
    quotation,
    rich,
    words,
)
from deskbell_analysis.language import language_name
from deskbell_analysis.noteworthy.wording import by_kind, describe
from deskbell_analysis.types import Reason, Review, Verdict

REVIEW_CHARACTERS = 2200
# A review this short is read at a glance, and quoting from it would only say it twice.
BRIEF_CHARACTERS = 320
MOST_QUOTES = 4
TRANSLATED_URL_CHARACTERS = 1800
_LABELS = {"liked": "Liked: ", "disliked": "Disliked: ", "translation": "Translation: "}


def rating_and_source(review: Review) -> str:
    return f"{review.rating_label} on {review.source}" if review.source else review.rating_label


def reasons_block(review: Review, verdict: Verdict) -> list[Block | None]:
    """Why the review matters, over all of a brief one or the telling sentences of a long one."""
    if _is_brief(review):
        headings = (_heading(alike) for alike in by_kind(verdict))
        return [rich(headings), text_block(review)]
    return [rich(_quoted_reasons(review, verdict))]


def long_text(review: Review) -> list[Block | None]:
    """It goes below the buttons, which on a phone would otherwise be screens away."""
    return [] if _is_brief(review) else [divider(), text_block(review)]


def _heading(alike: Sequence[Reason]) -> Block:
    return paragraph(words(describe(*alike), 200, bold=True))


def _quoted_reasons(review: Review, verdict: Verdict) -> Iterator[Block]:
    said: list[str] = []
    for alike in by_kind(verdict):
        yield _heading(alike)
        quotes = [r.quote for r in alike if r.quote and r.quote not in said]
        quotes = quotes[: MOST_QUOTES - len(said)]
        yield from (quotation(words(quote)) for quote in sorted(quotes, key=review.words.find))
        said += quotes


def text_block(review: Review) -> Block | None:
    """The guest's own words, then the source's translation if it gave one."""
    passages = [*review.passages(), ("translation", review.translation)]
    # Some guests paste one text into every box.
    fields = {text: field for field, text in passages if text.strip()}
    texts = [_LABELS.get(field, "") + text for text, field in fields.items()]
    # Short passages take what they need, and the long ones share the rest.
    limits, left = {}, REVIEW_CHARACTERS
    for index, text in enumerate(sorted(texts, key=len)):
        limits[text] = left // (len(texts) - index)
        left -= min(limits[text], len(text) if text.isascii() else 3 * len(text))
    whole = "\n".join(cut(text, limits[text]) for text in texts)
    if _is_brief(review):
        return rich([quotation(words(whole, REVIEW_CHARACTERS))] if whole else [])
    return folded(whole)


def _is_brief(review: Review) -> bool:
    return len(review.words.strip()) + len(review.translation.strip()) <= BRIEF_CHARACTERS


def byline(stored: StoredReview, *more: str) -> Block:
    review, reading = stored.review, stored.reading
    language = None
    if reading and reading.language and reading.language != "en":
        unread = "" if reading.understood else ", which deskbell cannot read"
        language = f"In {language_name(reading.language)}{unread}"
    parts = review.author and cut(review.author, 60), review.day_label, language, f"#{stored.key}"
    text = "  ·  ".join(filter(None, (*parts, *more)))
    return {"type": "context", "elements": [{"type": "plain_text", "text": text, "emoji": False}]}


def line(stored: StoredReview, *notes: str | None, quote: str | None = None) -> list[Block]:
    """One entry of a list, as parts of a rich text block."""
    label = link(stored.review.url, f"#{stored.key}")
    facts = "  ·  ".join(filter(None, [rating_and_source(stored.review), *notes]))
    head = paragraph(label, words(f"  {facts}", 260))
    return [head, quotation(words(quote, 240))] if quote else [head]


def age(days: int) -> str:
    return f"{plural(days, 'day')} old" if days else "today"


def vote_buttons(key: int, action: str = "vote") -> list[Block]:
    return [
        button("👍 Worth my attention", f"{action}_up", key),
        button("👎 Not worth it", f"{action}_down", key),
    ]


def translate_button(hotel: Hotel, stored: StoredReview) -> Block | None:
    """A link, so the text leaves Slack only if somebody presses it, and from their own browser."""
    (review, reading), wanted = stored.read, hotel.preferences.language
    if reading.language in (None, wanted) or review.translation or not review.words:
        return None
    pieces = [quote_plus(character) for character in review.words[:TRANSLATED_URL_CHARACTERS]]
    fitting = sum(end <= TRANSLATED_URL_CHARACTERS for end in accumulate(map(len, pieces)))
    url = f"https://translate.google.com/?sl=auto&tl={wanted}&text={''.join(pieces[:fitting])}"
    return button("Google Translate", "translate", url=url)
