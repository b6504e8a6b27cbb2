import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskbell.errors import FileError
from deskbell.files import write_csv

seeded = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@seeded
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=32)) | st.just(" <br>&amp;\r\nNothing "),
        min_size=1,
    )
)
def test_own_text_comes_through_character_for_character(read, texts):
    rows = [{"id": f"r{n}", "text": text} for n, text in enumerate(texts)]
    assert [review.text for review in read(rows)] == texts
    write_csv(stream := io.StringIO(), ["id", "text"], [list(row.values()) for row in rows])
    assert [review.text for review in read(stream.getvalue())] == texts


KEYS = [
    "id",
    "hotel",
    "date",
    "stars",
    "rating",
    "scale",
    "text",
    "url",
    "price",
    "name",
    "reviews",
]
KEYS += ["source", "language", "amenities", "author_reviews", "Score", "title", "liked"]
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.integers(0, 10),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)
    ),
    max_leaves=3,
)


@settings(seeded, max_examples=200)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), values, max_size=4), max_size=3))
def test_any_file_is_refused_on_opening_or_read_to_the_end(opened, rows):
    try:
        file = opened(rows)
    except FileError:
        return
    reviews = list(file)
    assert len(reviews) == file.rows
    assert all(review.stars is None or 0 <= review.stars <= 5 for review in reviews)


def test_every_object_is_a_row(read):
    assert [r.id for r in read([{"id": "007"}, {}, {"id": 7, "text": ""}, {"id": 7}])] == [
        "007",
        None,
        "7",
        "7",
    ]
    assert [r.id for r in read([{"id": "a"}])] == ["a"]


def test_all_of_the_own_shape(read):
    row = {
        "hotel": "Elm", "text": "Bom\n(Translated by Google)\nGood", "disliked": "Nothing",
        "language": "pt-BR", "url": "https://www.tripadvisor.co.uk/r1", "author": "<!here>",
        "author_reviews": "1,204", "price": "€89,50", "amenities": ["pool", "spa"], "city": "York",
    }  # fmt: skip
    [r] = read([row])
    assert (r.text, r.translation, r.disliked, r.language) == ("Bom", "Good", "", "pt")
    assert (r.source, r.author, r.author_reviews) == ("Tripadvisor", "<!here>", 1204)
    assert (r.price, r.amenities, r.city) == (89.5, ("pool", "spa"), "York")


def test_unstorable_characters_keep_their_place(read):
    assert read([{"text": "a\0b\ud83dc"}])[0].text == "a b\ufffdc"


def test_unusable_values_are_counted(opened):
    file = opened("Review ID,Link,Review\n1.34391E+18,javascript:alert(1),Loud\n")
    assert [(review.id, review.url) for review in file] == [(None, None)]
    assert file.skipped == {"unusable id left blank": 1, "unusable url left blank": 1}


def test_names_hotels_looks_only_at_rows_with_a_review(opened):
    assert opened([{"hotel": "Elm", "stars": 2}, {"id": "empty"}]).names_hotels
    assert not opened([{"hotel": "Elm", "stars": 2}, {"stars": 3}]).names_hotels


def test_shape_outlasts_keys_that_come_and_go(opened):
    stars = {"starRating": "ONE", "createTime": "2026-03-01T09:00:00Z"}
    first = opened(json.dumps({"reviews": [stars]}), "a.json")
    later = opened(json.dumps({"reviews": [stars | {"comment": "Loud"}]}), "b.json")
    assert first.shape == later.shape != opened("Date,Score\n2026-03-01,2\n").shape


def test_a_file_changed_after_opening_gives_no_review(opened):
    file = opened([{"text": "Loud"}])
    file.path.write_text('{"text": "Loud"}\n{"te')
    with pytest.raises(FileError, match="changed"):
        next(iter(file))


def test_ids_that_excel_rounded_do_not_merge_reviews_of_the_own_shape(read):
    assert [r.id for r in read("id,text\n1.34E+18,a\n1.34E+18,b\n1E+18,c\n")] == [None] * 3


def test_a_spreadsheets_errors_and_blanks_are_no_hotel_or_review(opened):
    file = opened("Hotel,Rating,Review\n#REF!,2,#NAME?\nN/A,3,#¿NOMBRE?\n\u200eElm,1,#AWFUL!\n")
    assert [(r.hotel, r.text) for r in file] == [(None, ""), (None, ""), ("Elm", "#AWFUL!")]
    assert file.skipped == {"unusable hotel left blank": 1, "unusable text left blank": 2}
    assert not file.names_hotels


def test_a_guest_may_be_called_nat(read):
    assert [r.author for r in read("Guest,Review\nNat,a\nNaT,b\n")] == ["Nat", None]


def test_capitals_may_be_a_name(read):
    [review] = read("Hotel,Guest,Review\nNAT,K.A.,Loud\n")
    assert (review.hotel, review.author) == ("NAT", "K.A.")
