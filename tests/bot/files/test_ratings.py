import pytest

from deskbell.errors import FileError


def column(*values, name="Rating"):
    return f"{name};Review\n" + "".join(f"{value};Fine\n" for value in values)


@pytest.mark.parametrize(
    ("written", "stars", "scale"),
    [
        ("8,5", 4.25, 10), ("4/5", 4, 5), ("3 / 10", 1.5, 10), ("4.0 of 5 bubbles", 4, 5),
        ("4 stars out of 5", 4, 5), ("8 sur 10", 4, 10), ("3 Sterne", 3, 5), ("★★★★☆", 4, 5),
        ("Four", 4, 5), ("80%", 4, 100), ("0/10", 0, 10), ("N/A", None, None), ("", None, None),
        ("★★★★☆☆☆☆☆☆", 2, 10), ("4 van de 5", 4, 5), ("8 puntos", 4, 10), ("#NV", None, None),
        ("k.A.", None, None),
    ],
)  # fmt: skip
def test_spellings(read, written, stars, scale):
    [review] = read(column(written))
    assert (review.stars, review.scale) == (stars, scale)


@pytest.mark.parametrize(
    ("content", "scale"),
    [
        (column(2, 4, 5), 5),
        (column(2, 4, 9), 10),
        (column(40, 90), 100),
        (column(10, 40, name="bubble_rating"), 50),
        (column(2, 4, name="Score (out of 10)"), 10),
        (column(2, 4, name="Rating 1-10"), 10),
        (column(2, 7, name="Rating (1-7)"), 7),
        (column(2, 4, name="Note /4"), 4),
        (column(2, 4, name="Nota 1 a 10"), 10),
        (column(5, 40, name="Score (%)"), 100),
        (column(5, 40, name="Score %"), 100),
        (column(2, 4, name="Rating (out of 7)"), 7),
        (column(2, 4, name="Rating [scale 1-7]"), 7),
        (column(2, 4, name="rating_out_of_7"), 7),
        (column(2, 3.5, name="Rating (average of 4 scores)"), 5),
        (column(2, 4, name="Rating (question 3 of 8)"), 5),
        (column(2, 4, name="Rating (% likely)"), 5),
        (column(2, 4, name="Rating (Q1-4)"), 5),
        (column(2, 5, name="Rating (1 - 3 = poor)"), 5),
        (column(2, 8.5, name="Score (mean of 6 categories)"), 10),
        ("Reservation number,Positive review,Review score\n1,View,3\n", 10),
    ],
)
def test_scale_comes_from_values_header_or_provider(opened, content, scale):
    assert opened(content).scale == scale


@pytest.mark.parametrize(
    "content",
    [
        column(0.8, 1),
        column(0.8, 1, name="Score (%)"),
        column(1, 6, name="Note (1-6)"),
        column(4, 15),
        column(*[4, 5] * 20, 6),
        "Source,Rating\nBooking.com,4\nGoogle,5\n",
    ],
)
def test_an_open_scale_is_refused_until_given(opened, content):
    with pytest.raises(FileError, match="--scale"):
        opened(content)
    assert opened(content, scale=20).scale == 20


def test_each_site_in_a_mixed_log_keeps_its_scale(read):
    reviews = read("Site,Score\nbooking,8\nBooking.com,4\nGOOGLE,4\n")
    assert [(r.source, r.stars) for r in reviews] == [
        ("Booking.com", 4),
        ("Booking.com", 2),
        ("Google", 4),
    ]


def test_own_shape_has_a_scale_for_each_row(read):
    rows = [{"stars": 1}, {"rating": 3, "scale": 10}, {"rating": "4/5"}, {"text": "Cold."}]
    assert [(r.stars, r.rating, r.scale) for r in read(rows)] == [
        (1, 1, 5), (1.5, 3, 10), (4, 4, 5), (None, None, None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "row", [{"stars": 8}, {"rating": 7, "scale": 5}, {"stars": -1}, {"rating": "good"}]
)
def test_an_impossible_rating_is_refused_by_line(opened, row):
    with pytest.raises(FileError, match="line 2"):
        opened([{"text": "Fine"}, row])


def test_a_nested_rating_brings_its_scale(read):
    [review] = read([{"reviewBody": "Loud", "reviewRating": {"ratingValue": 4, "bestRating": 10}}])
    assert review.stars == 2


def test_zero_is_no_rating_and_is_counted(opened):
    file = opened(column(0, 4))
    assert [r.stars for r in file] == [r.stars for r in file] == [None, 4]
    assert file.skipped == {"rating of 0 left blank": 1}


@pytest.mark.parametrize(
    "content", [column("04-May"), column("08. Mai", "07. Mai", 9, name="Bewertung"), column(46150)]
)
def test_a_rating_that_became_a_date_is_refused_as_such(opened, content):
    with pytest.raises(FileError, match="turned it into a date"):
        opened(content)
