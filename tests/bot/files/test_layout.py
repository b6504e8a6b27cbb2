import pytest

from deskbell.errors import FileError


@pytest.mark.parametrize("respell", [str, str.upper, lambda name: name.replace(" ", "_")])
@pytest.mark.parametrize(
    "header",
    [
        "Datum der Bewertung;Name des Gastes;Bewertungstitel;Positive Bewertung;Negative Bewertung;"
        "Bewertungsergebnis;Antwort der Unterkunft",
        "Fecha del comentario;Nombre del cliente;Título del comentario;Comentario positivo;"
        "Comentario negativo;Puntuación del comentario;Respuesta del alojamiento",
        "Data della recensione;Nome dell'ospite;Titolo;Recensione positiva;Recensione negativa;"
        "Punteggio recensione;Risposta della struttura",
        "Beoordelingsdatum;Naam gast;Titel;Pluspunten;Minpunten;Cijfer;Reactie accommodatie",
        "Data da avaliação;Hóspede;Título;Pontos positivos;Pontos negativos;Nota;Resposta",
        "Publié le;Auteur;Titre;Points positifs;Points négatifs;Note /10;Notre réponse",
        "Submitted;Name;Headline;What did you like?;What didn't you like?;Overall score;Response",
    ],
)
def test_headers_in_seven_languages(read, header, respell):
    [review] = read(f"{respell(header)}\n2026-03-01;Ana;Fine;View;Noise;8;Thanks\n")
    assert (review.author, review.title, review.liked, review.disliked) == (
        "Ana",
        "Fine",
        "View",
        "Noise",
    )
    assert (review.date.month, review.stars, review.reply, review.text) == (3, 4, "Thanks", "")


def test_values_tell_a_rating_from_a_text_of_the_same_name(read):
    assert read("Bewertung,Kommentar\n4,Ruhig\n")[0].stars == 4
    assert read("Bewertung,Sterne\nRuhig,4\n")[0].text == "Ruhig"


@pytest.mark.parametrize(
    "names", ["Rating,Score", "Stars,Rating", "Hotel rating,Score", "Value rating,Rating"]
)
def test_the_hotels_own_figure_is_not_the_guests_rating(read, names):
    fixed = 4 if "Stars" in names else 4.3
    rows = "".join(f"Elm,{fixed},{stars},Fine\n" for stars in (1, 5, 3))
    assert [review.stars for review in read(f"Hotel,{names},Review\n{rows}")] == [1, 5, 3]


def test_a_column_named_for_the_hotel_is_the_rating_only_if_it_varies(read):
    assert [r.stars for r in read("Hotel rating,Review\n2,a\n5,b\n4,c\n")] == [2, 5, 4]
    assert [r.stars for r in read("Hotel rating,Review\n4,a\n4,b\n4,c\n")] == [None] * 3


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("Rating,Review\n4.3,a\n4.3,b\n4.3,c\n", "--column rating="),
        ("Rating,Rating,Review\n4,2,a\n1,5,b\n", "--column rating="),
        ("Review,Review\nLoud,Sorry\n", "--column text="),
        ("Rating,Tell us more\n2,The bed was far too soft\n", "--column text="),
        ("Logged,Review\n2026-03-01,Loud\n", "--column date="),
        ("sku,qty\nA,1\n", "--column text="),
    ],
)
def test_doubt_names_the_option_that_settles_it(opened, content, option):
    with pytest.raises(FileError, match=option):
        opened(content)


def test_given_columns_win(opened):
    content = "Survey\nQ1,Q2,Rating\nLoud,2,5\n"
    assert [(r.text, r.stars) for r in opened(content, columns={"text": "q1", "rating": "Q2"})] == [
        ("Loud", 2)
    ]
    assert opened(content, columns={"text": "Q1", "rating": ""}).columns == {"text": "Q1"}
    with pytest.raises(FileError, match="no column is called 'Q9'"):
        opened("Review\nLoud\n", columns={"text": "Q9"})
    with pytest.raises(FileError, match="not 'txet'"):
        opened(content, columns={"txet": "Q1"})


def test_staff_notes_and_guests_addresses_are_not_read(opened):
    file = opened("Pros,Cons,Notes,Guest address\nView,Noise,Rang back,1 Elm Row\n")
    assert file.columns == {"liked": "Pros", "disliked": "Cons"}


def test_an_id_shared_by_different_reviews_is_not_theirs(read):
    assert {r.id for r in read("id,reviews.text\nh1,a\nh1,b\nh1,c\n")} == {None}


def test_an_exact_date_is_preferred(read):
    assert (
        read([{"date": "a week ago", "iso_date": "2026-03-01", "snippet": "Loud"}])[0].date.day == 1
    )
    [review] = read("review_datetime_utc,review_timestamp,review_text\n10/08/2026,1791467980,a\n")
    assert review.date.month == 10


def test_an_original_filled_only_where_translated_loses_no_text(read):
    reviews = read("Text,Original text\nGood,Bom\nLoud,\n")
    assert [(r.text, r.translation) for r in reviews] == [("Bom", "Good"), ("Loud", "")]


def test_a_key_first_seen_late_is_read(read):
    reviews = read([{"stars": 5}] * 1200 + [{"text": "Loud", "rating": 3, "scale": 10}])
    assert (reviews[-1].text, reviews[-1].stars) == ("Loud", 1.5)


@pytest.mark.parametrize(
    "name",
    [
        "Horodateur", "Zeitstempel", "Marca temporal", "Informazioni cronologiche", "Tijdstempel",
        "Carimbo de data/hora",
    ],
)  # fmt: skip
def test_a_forms_timestamp_is_the_date(read, name):
    assert read(f"{name},Review\n14/03/2026 10:00:00,Loud\n")[0].date.day == 14
