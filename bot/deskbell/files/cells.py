"""The small values of a row: labels, numbers, addresses, languages and lists."""

import re
import unicodedata
from functools import lru_cache

from deskbell.files.cleaning import fold, is_formula_error, is_missing, storable

_LANGUAGES = {
    "en": "english eng anglais englisch ingles inglese engels xu",  # Booking.com's xu is American
    "fr": "french fra fre francais franzosisch frances francese frans",
    "de": "german deu ger allemand deutsch aleman tedesco duits alemao",
    "es": "spanish spa espagnol spanisch espanol spagnolo spaans espanhol xa",
    "it": "italian ita italien italienisch italiano italiaans",
    "nl": "dutch nld dut neerlandais niederlandisch neerlandes olandese nederlands holandes",
    "pt": "portuguese por portugais portugiesisch portugues portoghese portugees xb",
    "zh": "chinese zho chi zhcn zhtw xt",
    "ja": "japanese jpn",
    "ko": "korean kor",
    "ru": "russian rus",
    "ar": "arabic ara",
    "pl": "polish pol",
    "id": "indonesian ind in",
    "he": "hebrew heb iw",
}
_LANGUAGE = {name: code for code, names in _LANGUAGES.items() for name in names.split()}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\xad]")
_URL = re.compile(r"https?://[^\s<>|]+", re.I)
_AMOUNT = re.compile(
    r"[^\d-]{0,4}(\d{1,3}(?:[ ,.'\xa0\u202f]\d{3})+|\d{1,9})(?:[.,](\d+))?\D{0,10}"
)


def as_text(value: object) -> str:
    """A cell, or a JSON value of any type, as the text that it stands for."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return "\n".join(as_text(item) for item in value if not isinstance(item, list | dict))
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None or value != value else str(value)


def label(text: str) -> str | None:
    return storable(text).strip() or None


def plain_name(text: str) -> str:
    """Spelt one way, so that a stray space or a Mac's accents do not make a second hotel."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", storable(text)).split()))


@lru_cache(maxsize=1024)
def hotel_name(text: str) -> str | None:
    name = plain_name(text)
    return None if is_missing(name) or is_formula_error(name) else name


def web_address(text: str) -> str | None:
    text = text.strip()
    return storable(text) if _URL.fullmatch(text) else None


@lru_cache(maxsize=256)
def language_code(text: str) -> str | None:
    name = re.split(r"[-_ (.]", fold(text).strip())[0]
    if name in _LANGUAGE:
        return _LANGUAGE[name]
    return name if re.fullmatch("[a-z]{2}", name) and not is_missing(name) else None


@lru_cache(maxsize=4096)
def amount(text: str) -> float | None:
    """A price or a count: "120", "€ 89,50", "1,204 reviews"."""
    match = _AMOUNT.fullmatch(text.strip())
    return float(f"{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}") if match else None


def count(text: str) -> int | None:
    number = amount(text)
    return int(number) if number is not None and number < 2**31 else None


@lru_cache(maxsize=256)
def items(text: str) -> tuple[str, ...]:
    """A JSON list, or one written into a cell in any of the usual ways."""
    parts = re.split("\n" if "\n" in text else "[,;|]", storable(text).strip("[] "))
    return tuple(item for part in parts if (item := part.strip(" '\"")))
