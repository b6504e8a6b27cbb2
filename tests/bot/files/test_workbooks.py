from datetime import date

import pytest

from deskbell.errors import FileError
from deskbell.files import limits


def merging(*ranges):
    return lambda sheet: [sheet.merge_cells(cells) for cells in ranges]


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
    book = workbook(merging("B2:B3"), Log=rows)
    assert [review.hotel for review in read(book)] == ["Elm", "Elm", None, "Ash"]


def test_a_header_of_two_rows(read, workbook):
    rows = [["Rating", "Review"], [None, "Positive", "Negative"], [4, "View", "Noise"]]
    [review] = read(workbook(merging("A1:A2", "B1:C1"), Log=rows))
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


def test_a_headers_lower_row_is_no_review(read, workbook):
    rows = [
        ["Date", "Rating", "Review", "Scores"],
        [None, None, None, "Staff", "Room"],
        ["2026-03-14", 4, "Calm", 5, 3],
    ]
    [review] = read(workbook(merging("A1:A2", "B1:B2", "C1:C2", "D1:E1"), Log=rows))
    assert (review.date.day, review.stars, review.text) == (14, 4, "Calm")


def test_a_review_merged_over_two_rows_counts_once(read, workbook):
    rows = [["Rating", "Review", "Team"], [1, "Dirty", "Rooms"], [None, None, "Kitchen"]]
    reviews = read(workbook(merging("A2:A3", "B2:B3"), Log=rows))
    assert [(r.stars, r.text) for r in reviews if r.stars or r.text] == [(1, "Dirty")]


def test_an_average_beside_a_merged_hotel_is_no_review(read, workbook):
    rows = [["Hotel", "Date", "Rating"], ["Elm", "2026-03-14", 4], [None, "Average", 4]]
    assert len(read(workbook(merging("A2:A3"), Log=rows))) == 1


def test_a_sheet_that_only_shows_reviews_again_adds_none(read, workbook):
    book = workbook(
        All=[["Rating", "Review", "Guest"], [4, "Calm", "Ana"], [1, "Dirty", "Sam"]],
        Worst=[["Rating", "Review"], [1, "Dirty"]],
    )
    assert [review.author for review in read(book)] == ["Ana", "Sam"]


def test_a_summary_is_not_taken_for_a_log_of_ratings(read, workbook):
    log = [["Hotel", "Rating", "Guest"], ["Elm", 4, "Ana"], ["Elm", 5, "Sam"]]
    book = workbook(Log=log, Summary=[["Hotel", "Rating"], ["Elm", 4.5]])
    assert [review.stars for review in read(book)] == [4, 5]
