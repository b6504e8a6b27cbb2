"""Tells the names of staff from the words for their jobs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from deskbell_analysis.types import Mention

TOPICS_OF_PEOPLE = frozenset({"staff", "checkin", "concierge", "management", "housekeeping"})
# Under these a name may as well be a dish's or a restaurant's.
_STAFF_TOPICS = TOPICS_OF_PEOPLE | {"bar", "restaurant", "breakfast"}
# Capitalised at the start of a sentence, in a title, or in German, and still nobody's name.
_JOB_WORD = re.compile(
    r"staff|servi[cçz]|team|desk|front|r[eéi]c[eé]p|rezep|check|concierge|door|bell(?:m|boy|hop)"
    r"|portie?r|valet|manage|director|supervisor|agent|department|crew\b|owner"
    r"|house|room|hotel|bar(?:t|m[ae]n|ista)|wait|server|restaur|food"
    r"|breakfast|dinner|lunch|lobby|guest|customer|every|people|employee|driver|person[an]|pessoal"
    r"|mitarbeiter|kellner|besitzer|gastgeber|inhaber|angestellt|bedien|frühstück|empfang|accueil"
    r"|[eé]quip|atenci|atendi|funcion|desayuno|café|colazione|ontbijt"
    r"|(?:bar|bell|chef|hosts?|hostess|maids?|all|mr|mrs|ms|miss|lady|dame|damen|herr|frau|the|and"
    r"|he|she|they|her|his|i)$",
    re.IGNORECASE,
)
# The first word of "Sales Manager" or "Larkspur team" says which, and not who.
_QUALIFIER = re.compile(
    r"(?<![\w'’])\w+ (?=(?:manager|director|supervisor|agent|team|staff|department|crew)s?\b)",
    re.IGNORECASE,
)


def names_in(mentions: Iterable[Mention], hotel: str | None) -> tuple[str, ...]:
    """Guests thank the hotel by name as they would a person."""
    names = dict.fromkeys(name for mention in mentions for name in staff_names(mention))
    return tuple(name for name in names if f" {name} ".lower() not in f" {hotel} ".lower())


def most_praised(reviews: Iterable[Mapping[str, str]]) -> dict[str, list[str]]:
    """From each review's `praised_staff`, each person's sentences, the most often named first.

    A first name alone is taken for the one full name that begins with it, if there is just one."""
    reviews = list(reviews)
    full_names = defaultdict(set)
    for name in (name for named in reviews for name in named if " " in name):
        full_names[name.split()[0]].add(name)
    meant = {first: name for first, (name, *others) in full_names.items() if not others}
    sentences = defaultdict(list)
    for named in reviews:
        for person, sentence in {meant.get(n, n): quote for n, quote in named.items()}.items():
            sentences[person].append(sentence)
    return dict(sorted(sentences.items(), key=lambda entry: -len(entry[1])))


def staff_names(mention: Mention) -> list[str]:
    """Those whom the mention praises by name."""
    praises = mention.polarity == "positive" and mention.topic in _STAFF_TOPICS
    return people_named(mention.term or "") if praises else []


def people_named(term: str) -> list[str]:
    names = []
    for part in re.split(r",|&|/|\b(?:and|et|und|y|e|en)\b", _QUALIFIER.sub("", term)):
        words = (re.sub(r"['’]s$|\.", "", word) for word in part.split())
        names.append(" ".join(filter(_may_be_name, words)))
    return [name for name in names if name]


def _may_be_name(word: str) -> bool:
    return word[:1].isupper() and not word.isupper() and not _JOB_WORD.match(word)
