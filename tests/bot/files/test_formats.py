import gzip
import json
from pathlib import Path

import pytest

from deskbell.errors import FileError
from deskbell.files import is_review_file, limits, open_reviews


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("separator", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")]
)
def test_resavings_read_alike(opened, encoding, separator, end):
    rows = [
        "Reviews",
        "",
        "Rating~Review",
        '4~"Très bon café; vue dégagée, 5 €"',
        "~",
        "Rating~Review",
        "2~Loud",
        "Average~",
    ]
    file = opened(end.join(rows).replace("~", separator).encode(encoding))
    assert [(r.stars, r.text) for r in file] == [
        (4, "Très bon café; vue dégagée, 5 €"),
        (2, "Loud"),
    ]
    assert file.skipped == {"repeated header": 1, "total or footnote": 1}


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_an_accent_may_lie_across_two_blocks(read, offset):
    start = "Review\n" + "A quiet room\n" * 5000
    text = "a" * (2**16 - 1 + offset - len(start)) + "é"
    assert read(f"{start}{text}\n{'Très calme' * 9000}")[-2].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
def test_the_first_accent_may_come_late(read, encoding):
    content = (
        "Rating,Review\n" + "4,A quiet room and a good bed\n" * 9000 + "2,The café wasn’t open\n"
    )
    assert read(content.encode(encoding))[-1].text == "The café wasn’t open"


def test_rows_that_only_resemble_headers_and_totals_are_reviews(read):
    assert [r.text for r in read("text\nGood, clean\nAverage\n")] == ["Good, clean", "Average"]
    assert read("Hotel,Rating\nMedia Hotel,4\n")[0].hotel == "Media Hotel"


@pytest.mark.parametrize(
    "footer",
    ["Note moyenne;3,5", "Total général;7", "Gesamtergebnis;7", "Mittelwert;3,5", "Soma;7"],
)
def test_totals_in_other_languages_are_not_reviews(opened, footer):
    file = opened(f"Hotel;Note\nElm;4\nElm;3\n{footer}\n")
    assert [(review.hotel, review.stars) for review in file] == [("Elm", 4), ("Elm", 3)]
    assert file.skipped == {"total or footnote": 1}


def test_a_total_under_the_reviews_does_not_double_the_scale(read):
    assert [r.stars for r in read("Review,Rating\nAverage,3\nFine,5\nTotal,8\n")] == [3, 5]


def test_a_second_table_may_order_its_columns_anew(read):
    reviews = read("Hotel,Review\nElm,Loud\n\nReview,Hotel\nCalm,Ash\n")
    assert [(r.hotel, r.text) for r in reviews] == [("Elm", "Loud"), ("Ash", "Calm")]


def test_an_id_guarded_from_excel_is_read_bare(read):
    assert read('id,text\n="007",Loud\n')[0].id == "007"


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('"Rating,Review"\n"4,Fine"\n', 1),
        ('Guest,Review;\nAna,Loud; dirty\n"Sam,""Loud, dirty""";\n', 3),
        ('Review,Guest\nFine,Ana\n"""Loud, dirty"",Sam"\n', 3),
        ('Guest,Review\nAna,Fine\n"Sam,""Loud, dirty"""\n', 3),
    ],
)
def test_a_file_saved_as_one_column_is_refused(opened, content, line):
    with pytest.raises(FileError, match=f"line {line} is all in one cell"):
        opened(content)


def test_json_is_held_to_the_limits(read, monkeypatch):
    row = {"text": "Loud"} | {f"k{n}": 1 for n in range(limits.COLUMNS.most - 1)}
    assert len(read([row])) == 1
    for rows in [row | {"more": 1}], [row, {"more": 1}]:
        with pytest.raises(FileError, match="2,000 columns or keys"):
            read(rows)
    monkeypatch.setattr(limits, "VALUES", limits.VALUES._replace(most=100))
    with pytest.raises(FileError, match="100 cells or values"):
        read(json.dumps([{}] * 100), "r.json")


def test_a_deep_list_within_a_text_is_not_followed(read):
    assert read('{"text": ["Loud", ' + "[" * 800 + "]" * 801 + "}", "r.jsonl")[0].text == "Loud"


def test_unquoted_tabs_keep_a_guests_quotes(read):
    assert read('Rating\tReview\n2\t"Quiet" it was not\n')[0].text == '"Quiet" it was not'


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda reviews: [{"name": "Elm", "rating": 4.4, "reviews_data": reviews}],
        lambda reviews: {"result": {"name": "Elm", "rating": 4.4, "reviews": reviews}},
        lambda reviews: {"hotel": "Elm", "data": reviews},
        lambda reviews: {"message": "ok", "data": {"hotel": "Elm", "entries": reviews}},
        lambda reviews: {"hotel": {"name": "Elm"}, "avis": reviews},
    ],
)
def test_reviews_are_found_within_wrappers(read, wrap, indent):
    reviews = [{"rating": 2, "text": "Loud", "replies": [{"text": "Sorry"}]}, {"rating": 5}]
    found = read(json.dumps(wrap(reviews), indent=indent), "r.json")
    assert [(r.hotel, r.stars, r.text, r.reply) for r in found] == [
        ("Elm", 2, "Loud", "Sorry"),
        ("Elm", 5, "", ""),
    ]


BAD = {
    "line 3 has a quotation mark": ("r.csv", 'Rating,Review\n4,Fine\n2,"Loud\n5,Calm\n'),
    "line 2 has more cells": ("r.csv", "Rating,Review\n4,Fine, thanks\n"),
    "line 2 is not valid JSON": ("r.jsonl", '{"text": "a"}\n{"text": "b\n'),
    "line 2 is not a JSON object": ("r.jsonl", '{"text": "a"}\n7\n'),
    "under both 'Elm' and 'Ash'": ("r.json", '{"Elm": [{"text": "a"}], "Ash": [{"text": "b"}]}'),
    "nested over the limit": ("r.json", "[" * 100_000),
    "limit of 20 levels": ("r.jsonl", '{"a":' * 50 + "1" + "}" * 50),
    "limit of 100,000 characters": ("r.csv", "Review\n" + "a" * (limits.FIELD_CHARACTERS.most + 1)),
    "review at line 2 is over": ("r.csv", "Review,Hotel\nLoud," + "a" * 100_001),
    "limit of 2,000 columns": ("r.csv", "Rating,Review\n4,Loud" + "," * 2_000),
    "this is rich text": ("r.csv", "{\\rtf1\\ansi Guest,Review\\\nAna,Loud\\\n}"),
    "this is a web page": ("r.xls", "<html><table><tr><td>Review</td></tr></table>"),
    "gzip file is damaged": ("r.csv.gz", gzip.compress(b"Review\nLoud\n")[:-9]),
    "unpacks to over the limit": ("r.csv.gz", gzip.compress(b"\n" * 21 * limits.MB)),
    "damaged or cut short": ("r.xlsx", b"PK\x03\x04 and no more"),
    "old or password-protected": ("r.xlsx", b"\xd0\xcf\x11\xe0 and more"),
    "not a CSV, Excel or JSON file": ("r.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_on_opening(opened, cause):
    name, content = BAD[cause]
    with pytest.raises(FileError, match=f"^{name}: .*{cause}"):
        opened(content, name)


def test_what_is_not_a_file(tmp_path):
    for path in (tmp_path, tmp_path / "gone.csv"):
        with pytest.raises(FileError, match=path.name):
            open_reviews(path)


def test_which_files_a_folder_offers():
    names = ["a.CSV", "b.jsonl.gz", ".c.csv", "~$d.xlsx", "e.csv.crdownload", "f.csv.part", "g.pdf"]
    assert [name for name in names if is_review_file(Path(name))] == names[:2]


@pytest.mark.parametrize(
    ("content", "stars"),
    [
        ("Rating,Review\n4,Fine\n4.333333,\n", [4, 4.333333]),
        ("id,stars,text\na,4,Fine\n,1.6666666,\n", [4, 1.6666666]),
        ("Title,Rating\nTotal,5\nGood,4\n", [5, 4]),
        ("Review,Rating\nLoud,2\nFine,3\nSoma,5\n", [2, 3, 5]),
        ("Review,Rating\nFine,8\nGood,6\nTotal,10\n", [4, 3, 5]),
        ("Guest,Rating\nAna,4\nSuma,5\n", [4, 5]),
    ],
)
def test_no_review_is_dropped_as_a_total(read, content, stars):
    assert [review.stars for review in read(content)] == stars


def test_semicolons_that_pad_the_lines_are_no_part_of_them(read):
    reviews = read('Review,Hotel;\r\nLoud; dirty,Elm\r\nFine,Elm;\r\n;\r\nCalm,"Elm";')
    assert [(r.text, r.hotel) for r in reviews] == [
        (text, "Elm") for text in ("Loud; dirty", "Fine", "Calm")
    ]


@pytest.mark.parametrize("text", ['"Lovely" is the word', '"Lovely", she said', 'So,"quiet",ha,ha'])
def test_a_short_row_may_hold_quotation_marks(read, text):
    quoted = text.replace('"', '""')
    assert read(f'Review,Rating\nFine,4\n"{quoted}"\n')[1].text == text


def test_a_columns_name_may_list_known_words(read):
    assert read('"Title, text, rating",Review\nA,Loud\n')[0].text == "Loud"


@pytest.mark.parametrize("control", "\x07\x08\x1a\x1b")
def test_a_control_character_does_not_make_a_short_file_binary(read, control):
    [review] = read(f"Rating,Review\n4,Loud{control}\n")
    assert (review.stars, review.text[:4]) == (4, "Loud")


@pytest.mark.parametrize(
    "table",
    [
        {"rating": [5, 1], "text": ["Good.", "Bad."]},
        {"rating": {"0": 5, "1": 1}, "text": {"0": "Good.", "1": "Bad."}},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_table_saved_column_by_column_is_read_row_by_row(read, table, indent):
    reviews = read(json.dumps(table, indent=indent), "r.json")

    assert [(review.stars, review.text) for review in reviews] == [(5, "Good."), (1, "Bad.")]


def test_sheets_on_two_scales_are_not_read_as_one(read, workbook):
    def sheet(*scores):
        return [("Rating", "Review"), *((score, f"I give it {score}.") for score in scores)]

    mixed = workbook(A=sheet(5, 4, 5), B=sheet(9, 8, 10))
    extract = workbook(All=sheet(9, 8, 10, 7, 2, 3, 4), Worst=sheet(2, 3, 4))

    with pytest.raises(FileError, match="'A' may be rated out of 5 and sheet 'B' out of 10"):
        read(mixed, "r.xlsx")
    assert read(mixed, "r.xlsx", scale=10)[0].stars == 2.5
    assert read(extract, "r.xlsx")[0].stars == 4.5
