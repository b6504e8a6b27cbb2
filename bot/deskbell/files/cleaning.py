"""Take out of a review what the guest did not write: markup, placeholders, translation labels."""

import html
import re
import unicodedata

_SURROGATE = re.compile("[\ud800-\udfff]")
_ACCENT = re.compile("[\u0300-\u036f]")

# Tags are named one by one, because `<!channel>` and `a < b` are a guest's own words.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BREAK = re.compile(rf"\n?</?(?:br|p|div|li|ul|ol|hr|h[1-6]){_ATTRIBUTES}\n?", re.I)
_INLINE = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|small|sup|img){_ATTRIBUTES}", re.I)
# The semicolon is required: html.unescape alone would turn "bed&notepad" into "bed¬epad".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_CARRIAGE_RETURN = re.compile(r"(?:\r|_x000D_)+\n?")

_TRANSLATED = re.compile(
    r"\((?:Translated by Google|Traduit par Google|Von Google übersetzt|Übersetzt von Google"
    r"|Traducido por Google|Traducción de Google|Tradotto da Google|Traduzione di Google"
    r"|Vertaald door Google|Traduzido pelo Google|Tradução do Google)\)",
    re.I,
)
_ORIGINAL = re.compile(r"\((?:Original|Originale|Origineel|Avis d'origine|Texto original)\)", re.I)

# What a program writes where there is no value.
_MISSING = frozenset(
    {"", "-", "--", "—", "–", "?", "n/a", "n.a.", "na", "nan", "nat", "null", "none", "\\n"}
    | {"#n/a", "#nv", "#n/d", "#n/b", "k.a.", "k. a.", "n.v.t.", "nvt", "n/d", "s/o"}
)
_NAMES = ("Na", "Nan", "Nat", "NAT", "K.A.", "K. A.")  # of a guest or a hotel, when so written
# What is left of a review that began with "-" or "=", once a spreadsheet has run it.
_FORMULA_ERROR = re.compile(
    r"#[¿¡]?(?:NAME|NOM|NOMBRE|NOME|NAAM|VALUE|VALEUR|WERT|VALORE?|WAARDE|REF|BEZUG|RIF|VERW|ERROR"
    r"|DIV/0)[?!]|Err:5\d\d"
)
_NO_REVIEW = re.compile(
    r"no (?:positive|negative|comments?|review|text)|n a|na|nan|null"
    r"|nothing|none|rien|nichts|nada|niente|nulla|niets|niks"
    r"|(?:this|the) (?:guest|user) (?:didn t|did not) (?:leave a comment|write a review.*)"
    r"|there are no comments available for this review"
    r"|(?:pas de|sans|aucun) commentaires?|kein kommentar|sin comentarios?|nessun commento"
    r"|geen commentaar|sem comentarios?"
)
# An answer to "What did you (not) like?" that says nothing.
_NOTHING = re.compile(
    r"(?:absolutely |really )?nothing(?: at all| really| much| in particular"
    r"| to (?:add|say|report|mention|dislike|complain about))?|nil|no|nope"
    r"|rien(?: du tout| a (?:dire|redire|signaler)| de particulier)?|ras|r a s|neant|aucune?"
    r"|(?:gar |eigentlich )?(?:nichts|nix)|keine|k a"
    r"|nada(?: en particular| que (?:decir|objetar|destacar)| a (?:apontar|declarar))?"
    r"|ningun[oa]|nenhuma?|niente|nulla|nessun[oa]|(?:helemaal )?(?:niets|niks)|geen|nvt|n v t"
)
_LONGEST_PLACEHOLDER = 80


def fold(text: str) -> str:
    """Lower-case and without accents, for comparing what people type."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


def storable(text: str) -> str:
    """Replace NULs and lone surrogates, which databases refuse, one character for one."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", " ")


def clean_text(text: str) -> str:
    """Plain text from a provider's field: no HTML, no padding, one kind of line end."""
    if "\r" in text or "_x000D_" in text:
        text = _CARRIAGE_RETURN.sub("\n", text)
    if "<" in text:
        text = _INLINE.sub("", _BREAK.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    return unicodedata.normalize("NFC", storable(text)).strip()


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character if len(character) == 1 else entity[0]


def is_missing(text: str) -> bool:
    return len(text) < 8 and text.strip().lower() in _MISSING and text not in _NAMES


def is_formula_error(text: str) -> bool:
    return bool(_FORMULA_ERROR.fullmatch(text))


def is_placeholder(text: str, *, answer: bool = False) -> bool:
    """Whether the text only stands in for one. `answer` is for the liked and disliked fields."""
    if len(text) > _LONGEST_PLACEHOLDER:
        return False
    words = " ".join(re.findall(r"[^\W_]+", fold(text)))
    if not words:
        return not text.strip(" \t\n.-–—_/?")  # an emoji alone is still an opinion
    return bool(_NO_REVIEW.fullmatch(words) or (answer and _NOTHING.fullmatch(words)))


def split_translation(text: str) -> tuple[str, str]:
    """The guest's own words and Google's translation. Unlabelled text comes back untouched."""
    label = _TRANSLATED.search(text) if "(" in text else None
    if label is None:
        return text, ""
    before, after = text[: label.start()], text[label.end() :]
    translation, *rest = _ORIGINAL.split(after, maxsplit=1)
    original = (_ORIGINAL.sub("", before, count=1) + "".join(rest)).strip()
    # With the original cut off, the translation is all that there is to read.
    return (original, translation.strip()) if original else (translation.strip(), "")
