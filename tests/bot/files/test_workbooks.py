from datetime import date

import pytest

from deskbell.errors import FileError
from deskbell.files import limits


def test_sheets_with_the_same_columns_are_all_read(opened, workbook):
    file = opened(
        workbook(
            Summary=[["Hotel", "Rating"], ["Elm", 4.2]],
            March=[["Hotel", "Rating", "Review"], ["Elm", 4, "Calm", "ring back"]],
            April=[["REVIEW", "HOTEL", "RATING"], ["Loud", "Elm", 2]],
        ),
        "r.xlsx",
    )
    assert [(r.stars, r.text) for r in file] == [(4, "Calm"), (2, "Loud")]
    assert file.skipped == {"on sheet 'Summary', which has other columns": 2}


def test_a_sheet_may_lack_a_minor_column(read, workbook):
    book = workbook(A=[["Review"], ["Loud"]], B=[["Review", "Guest"], ["Calm", "Ana"]])
    assert [(r.text, r.author) for r in read(book)] == [("Loud", None), ("Calm", "Ana")]


def test_sheets_named_after_sites_keep_their_scales(read, workbook):
    header = ["Rating", "Review"]
    book = workbook(**{"Google": [header, [4, "a"]], "Booking 2026": [header, [4, "b"], [9, "c"]]})
    assert [(r.source, r.stars) for r in read(book)] == [
        ("Google", 4),
        ("Booking.com", 2),
        ("Booking.com", 4.5),
    ]


def test_a_merged_cell_stands_in_each_of_its_rows(read, workbook):
    rows = [["Review", "Hotel"], ["a", "Elm"], ["b"], ["c"], ["d", "Ash"]]
    book = workbook(lambda sheet: sheet.merge_cells("B2:B3"), Log=rows)
    assert [review.hotel for review in read(book)] == ["Elm", "Elm", None, "Ash"]


def test_a_header_of_two_rows(read, workbook):
    def merge(sheet):
        for cells in "A1:A2", "B1:C1":
            sheet.merge_cells(cells)

    rows = [["Rating", "Review"], [None, "Positive", "Negative"], [4, "View", "Noise"]]
    [review] = read(workbook(merge, Log=rows))
    assert (review.stars, review.liked, review.disliked) == (4, "View", "Noise")


def test_a_cell_shown_as_a_percentage_is_one(read, workbook):
    def as_percentages(sheet):
        for cell in sheet["A"]:
            cell.number_format = "0%"

    book = workbook(as_percentages, Log=[["Rating"], [0.8], [1]])
    assert [review.stars for review in read(book)] == [4, 5]


def test_dates_that_a_spreadsheet_half_converted_are_refused(read, workbook):
    def log(*days):
        return workbook(Log=[["Date", "Review"], *([day, "Fine"] for day in days)])

    with pytest.raises(FileError, match="swapped day and month"):
        read(log(*(date(2026, day, 4) for day in (2, 7, 9)), "25/04/2026"))
    reviews = read(log(*(date(2026, 4, day) for day in (2, 7, 9)), "25/04/2026"))
    assert [review.date.day for review in reviews] == [2, 7, 9, 25]


def test_a_workbook_is_held_to_the_limits(read, workbook, monkeypatch):
    def log(width):
        return workbook(Log=[["Review"], ["Loud", *[None] * (width - 2), "x"]])

    assert len(read(log(limits.COLUMNS.most))) == 1
    with pytest.raises(FileError, match="2,000 columns"):
        read(log(limits.COLUMNS.most + 1))
    monkeypatch.setattr(limits, "VALUES", limits.VALUES._replace(most=1_000))
    with pytest.raises(FileError, match="1,000 cells"):
        read(log(1_000))
