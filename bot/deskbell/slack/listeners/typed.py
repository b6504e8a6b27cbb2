"""What a person typed, from what Slack sends, and a form of it that forgives their keyboard."""

import re
import unicodedata
from xml.sax.saxutils import unescape

import regex

# A link, channel or person; or words in bold, italics, strikethrough or code, as pasted ones are.
_MARKUP = re.compile(
    r"<(?P<target>[^<>|]+)(?:\|(?P<label>[^<>]*))?>"
    r"|(?<!\w)(?P<mark>[*_~`])(?P<marked>\S.{0,300}?)(?P=mark)(?![^\W_])"
)
_QUOTES = re.compile('["“”„«»]')
# What comes unseen with a paste, and the half of an emoji or a NUL that no database will take.
_UNSEEN = re.compile(r"[\x00\u200b\u200e\u200f\u2060\ud800-\udfff\ufeff]")


def visible(text: str) -> str:
    return _UNSEEN.sub("", text).strip()


def as_typed(sent: str) -> str:
    """A channel stays `<#C123>`, and a person `<@U123>`. Slack escapes only `&`, `<` and `>`."""
    spaced = " ".join(_QUOTES.sub("", visible(sent)).split())
    return unescape(_MARKUP.sub(_unmarked, spaced)).strip()


def _unmarked(found: re.Match[str]) -> str:
    target, label = found["target"], found["label"]
    if target is None:
        return _MARKUP.sub(_unmarked, found["marked"])
    if target.startswith(("#", "@")):
        return f"<{target}>"
    # Slack makes links of its own out of "booking.com", an e-mail address or a run of digits.
    made_up = target == f"http://{label}" or target.startswith(("mailto:", "tel:"))
    return label if label and made_up else target


def loosely(text: str) -> str:
    """The words alone, with no case, accents or punctuation, and a space on each side of each."""
    bare = regex.sub(r"[\u0300-\u036f'‘’]", "", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(["", *regex.findall(r"[^\W_]+", bare), ""])
