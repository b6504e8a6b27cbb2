"""What a column's name means, in English, French, German, Spanish, Italian, Dutch and Portuguese.

A name is split into known words, whatever its case, accents and separators, and each word stands
for a concept. A name with an unknown word means nothing, which is what keeps "Staff score" and
"Reviewer nationality" from being taken for the rating and the guest.
"""

import re
from functools import lru_cache

from deskbell.files.cleaning import fold

_WORDS = {
    "review": "review avis rezension resena opinion opinione recensione recensie opiniao critica",
    "reviews": "reviews rezensionen resenas opiniones recensioni recensies contributions",
    "comment": "comment comments feedback commentaire commentaires kommentar kommentare comentario"
    " comentarios commento commenti commentaar opmerking opmerkingen",
    "remark": "notes remark remarks remarque remarques bemerkung bemerkungen anmerkung anmerkungen"
    " observaciones observacoes osservazioni description summary details verbatim",
    # These name a rating in one file and a text in the next; the values tell which.
    "appraisal": "bewertung bewertungen valoracion evaluacion evaluation appreciation valutazione"
    " giudizio beoordeling avaliacao note",
    "text": "text texte texto testo tekst body content contenu inhalt contenido contenuto inhoud"
    " conteudo message snippet",
    "title": "title headline heading subject titre titel uberschrift ueberschrift titulo titolo",
    "liked": "liked like likes pros pro positive positives good positif positifs positiv positiver"
    " gefallen positivo positivos positiva positivi positief positieve pluspunten gusto gostou"
    " piaciuto aime",
    "disliked": "disliked dislike dislikes cons con negative negatives bad negatif negatifs"
    " negativ negativer negativo negativos negativa negativi negatief negatieve minpunten contras"
    " contro contra",
    "not": "not didnt nicht no nao non pas niet",
    "rating": "rating ratings ratingvalue rated score ergebnis grade mark notation"
    " punktzahl punkte wertung puntuacion calificacion nota puntaje punteggio voto cijfer"
    " waardering pontuacao classificacao bubble bubbles gesamtnote totaalscore",
    "stars": "stars star etoiles sterne estrellas stelle sterren estrelas",
    "overall": "overall general generale global globale gesamt complessivo complessiva geral"
    " algemeen algemene",
    "total": "total",
    "scale": "scale max maximum best outof echelle skala escala scala schaal",
    "date": "date datetime day datum fecha data jour",
    "time": "time timestamp heure zeit hora ora tijd horodateur zeitstempel tijdstempel"
    " marcatemporal informazionicronologiche carimbo",
    "published": "published publish publication posted created create creation submitted"
    " submission written reviewed received publie erstellt veroffentlicht publicado publicacion"
    " pubblicazione geplaatst publicatie publicacao",
    "updated": "updated update modified edited",
    "stay": "stay stayed visit visited travel checkout departure sejour aufenthalt aufenthalts"
    " estancia soggiorno verblijf estadia",
    "guest": "guest reviewer author user customer client traveller traveler auteur utilisateur"
    " voyageur gast gastes gaste gasten kunde kunden autor verfasser huesped cliente usuario"
    " ospite autore utente klant hospede by consumer",
    "name": "name nom nombre nome naam",
    "handle": "username nickname pseudo",
    "hotel": "hotel hotels property listing business accommodation establishment etablissement"
    " hebergement unterkunft betrieb alojamiento establecimiento struttura albergo accommodatie"
    " alojamento propriedade acomodacao estabelecimento",
    "place": "place location",
    "reply": "reply replies response responses answer reponse antwort respuesta risposta reactie"
    " antwoord resposta",
    "owner": "owner management manager host our notre unsere nuestra nostra onze nossa direction"
    " proprietaire inhaber inhabers propietario proprietario eigenaar",
    "id": "id uuid identifier identifiant",
    "url": "url link permalink lien enlace",
    "source": "source platform site channel portal origin provider ota brand brandtype plateforme"
    " quelle plattform kanal fuente plataforma canal fonte piattaforma canale bron kanaal",
    "language": "language languagecode lang locale langue sprache idioma lingua taal",
    "translation": "translation translated traduction ubersetzung traduccion traduzione vertaling"
    " traducao",
    "original": "original",
    "count": "count number num",
    "helpful": "helpful",
    "vote": "vote votes",
    "voter": "voter",
    "city": "city ville stadt ciudad citta stad cidade",
    "price": "price prix preis precio prezzo prijs preco",
    "amenities": "amenities",
    "": "of the at on from has given s de du des la le l d del dell della di der van het da do dos"
    " am op el em il info display full iso utc attribution extracted public points punti puntos"
    " pontos aspectos aspetti what was que lo cosa ha hat addressobj did you au a al alla zur zum"
    " any your",
}
_CONCEPTS = {word: concept for concept, words in _WORDS.items() for word in words.split()}
_LONGEST_NAME = 80
# Asides such as "(out of 10)" and "/5" say how the values are written, not what they are.
_ASIDE = re.compile(
    r"/0/|\(.*?\)|\[.*?\]"
    r"|(?:/|\b(?:out of|sur|von|su|de|van|sobre|[01] ?(?:-|to|a|bis|tot)))\s*\d+$"
)

# For each meaning, the concepts that name it, best first. Their order within a name is free.
_NAMES = {
    "id": "review id, reviews id, id",
    "hotel": "hotel name, hotel, place name, hotel title, place title, place hotel,"
    " place hotel name",
    "date": "review published date, review date, published date, review published, published,"
    " published time, review published time, reviews date, date, date time, review date time,"
    " review time, time, updated time, updated date, updated, stay date",
    "rating": "review rating, review stars, guest rating, guest stars, review overall rating,"
    " review guest rating, guest overall rating, reviews rating, review stars rating, stars,"
    " stars rating, count stars, overall rating, overall appraisal, rating, guest appraisal,"
    " appraisal, overall, total rating, hotel rating, review",
    "scale": "scale, rating scale, review rating scale",
    "title": "review title, reviews title, title",
    "text": "original text, review original text, review original, review text, reviews text,"
    " guest review text, text, guest review, guest comment, review, guest text, comment,"
    " hotel review, overall comment, reviews, guest appraisal, appraisal, review remark,"
    " guest remark, remark",
    "liked": "review liked, liked text, review liked text, liked, guest liked, liked remark",
    "disliked": "review disliked, disliked text, review disliked text, disliked, guest disliked,"
    " disliked remark, not liked",
    "language": "original language, review original language, review language, reviews language,"
    " text language, language",
    "translation": "translation text, review translation text, review translation, translation",
    "source": "review source, source, source name, reviews source, place source",
    "url": "review url, reviews url, url",
    "author": "guest name, review guest name, guest title, guest, review guest, reviews guest,"
    " published guest, handle, guest handle, reviews handle",
    "author_reviews": "guest reviews, guest count reviews, guest review count,"
    " guest total count reviews, guest total reviews",
    "author_helpful_votes": "guest helpful vote, guest reviews helpful vote",
    "reply": "owner reply text, owner reply, hotel reply, hotel reply text, review reply,"
    " review reply text, owner review reply, reply text, reply, owner comment, hotel comment",
    "city": "hotel city, place city, city",
    "price": "price",
    "amenities": "amenities, hotel amenities",
    # A bare "name" is the guest's or the hotel's, as the other columns decide.
    "name": "name",
    "vote": "vote",
    "voter": "voter, voter name, voter id",
}
_RANKS = {
    meaning: {frozenset(name.split()): rank for rank, name in enumerate(names.split(","))}
    for meaning, names in _NAMES.items()
}


def squash(name: str) -> str:
    """A name without what re-saving and retyping change."""
    return re.sub(r"[\W_]", "", fold(name))


@lru_cache(maxsize=4096)
def concepts(name: str) -> frozenset[str]:
    """What the words of a column's name stand for; nothing, if one of them is unknown."""
    bare = _ASIDE.sub("", fold(name[:_LONGEST_NAME]).replace("_", " "))
    found = {_CONCEPTS[word] for word in _split(squash(bare))} - {""}
    if "appraisal" in found and found & {"comment", "review"}:  # "Note des commentaires"
        return frozenset({"review", "rating"} | found - {"appraisal", "comment"})
    if found - {"guest", "owner", "hotel", "overall", "comment", "appraisal"}:
        # In "Date du commentaire" and "Bewertungstitel", the word stands for the whole review.
        return frozenset("review" if c in ("comment", "appraisal") else c for c in found)
    return frozenset(found)


def _split(letters: str) -> tuple[str, ...]:
    """The fewest known words that spell the letters: German and lower-cased keys have no gaps."""
    best: dict[int, tuple[str, ...]] = {0: ()}
    for end in range(1, len(letters) + 1):
        ways = [
            (*words, letters[at:end]) for at, words in best.items() if letters[at:end] in _CONCEPTS
        ]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(letters), ())


def rank(name: str, meaning: str) -> int | None:
    """How well a column's name fits a meaning: 0 is best, and None is not at all."""
    return _RANKS[meaning].get(concepts(name))


def meanings(name: str) -> list[str]:
    return [meaning for meaning in _RANKS if rank(name, meaning) is not None]


def has_word(name: str, *wanted: str) -> bool:
    """Whether any word of a name, understood as a whole or not, stands for a wanted concept."""
    words = re.findall(r"[a-z]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    return any(_CONCEPTS.get(word) in wanted for word in words)
