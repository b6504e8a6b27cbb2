from datetime import UTC, date, datetime, time

import pytest
from babel.dates import format_datetime
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbell.errors import FileError
from deskbell.files.dates import parse_date


def column(*values, name="Date"):
    return f"{name};Review\n" + "".join(f"{value};Fine\n" for value in values)


@pytest.mark.parametrize(
    "written",
    [
        "2026-08-04T23:30:00-08:00", "2026-08-04 00:10:00 UTC", "2026/8/4", "20260804", "46238",
        "1785844800", "1785844800000", "04.08.2026", "4-Aug-26", "August 4th, 2026 at 9:05 PM",
        "Tue, 04 Aug 2026 23:59:00 -0500", "mar. 4 août 2026 à 10h30", "4. August 2026",
        "4 de ago. de 2026", "4 agosto 2026", "4 augustus 2026", "Reviewed: 4 August 2026",
        "2026/08/04 11:30:00 PM GMT-5", "04.08.2026 14.30 Uhr", "4-aug-2026 14u30",
        "4 août 2026 14 h 30",
        "4 août 2026 14h", "Aug 4 2026 2 PM", "11:30-04.08.2026", "Tue Aug 4 10:00:00 CEST 2026",
        "Tue Aug 4 10:30:00 HKT 2026", "Tue Aug 4 10:30:00 MSK 2026", "Aug 4 10:30 CHAST 2026",
        "4to de agosto de 2026", "4ème août 2026", "4ième août 2026", "4th day of August 2026",
        "4 Aug 2026 10:30 +01:00.", "4 10:30 Aug 2026", "2026 08.04",
    ],
)  # fmt: skip
def test_spellings_keep_the_day_shown(read, written):
    [review] = read(column(written))
    assert review.date.date() == date(2026, 8, 4)
    assert review.date.tzinfo


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1995, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d-%m-%Y 13:05", "%m/%d/%Y 1:05 PM", "%b %d, %Y"]),
)
def test_any_day_survives_any_spelling(day, spelling):
    assert parse_date(day.strftime(spelling), spelling.startswith("%d")).date() == day


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.integers(0, 23),
    st.sampled_from(["en_US", "en_GB", "fr", "de", "de_AT", "es", "it", "pt", "pt_PT", "nl"]),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_any_moment_survives_each_countrys_own_formats(day, hour, locale, length):
    moment = datetime.combine(day, time(hour, 35), UTC)
    assert parse_date(format_datetime(moment, length, locale=locale), locale != "en_US") == moment


def test_one_late_value_settles_the_whole_column(opened):
    file = opened(column(*["03/04/2026"] * 700, "03/25/2026"))
    assert (file.day_first, next(iter(file)).date.month) == (False, 3)


def test_the_header_can_settle_it(opened):
    assert opened(column("03/04/2026", name="Date (dd/mm/yyyy)")).day_first is True


@pytest.mark.parametrize(
    "written",
    [
        "12 Marhc 2026",
        "31/02/2026",
        "4 March",
        "soon",
        "2026",
        "1O/03/2026",
        "l4/03/2026",
        "2 nights, March 2026",
        "mar. 14 Marhc 2026",
    ],
)
def test_what_is_not_a_date_is_refused_by_line(opened, written):
    with pytest.raises(FileError, match=r"\(line 3\) is not a date"):
        opened(column("2026-03-01", written))


def test_contradictions_are_refused(opened):
    with pytest.raises(FileError, match="all one way"):
        opened(column("25/03/2026", "03/25/2026"))
    with pytest.raises(FileError, match="does not fit --month-first"):
        opened(column("25/03/2026"), day_first=False)


def test_relative_dates_are_left_blank_and_counted(opened):
    file = opened(column("1 year 2 months ago", "il y a 3 jours"))
    assert [review.date for review in file] == [None, None]
    assert file.skipped == {"unusable date left blank": 2}


def test_a_log_may_change_to_iso_dates(read):
    days = ["25/03/2026", "14/04/2026", "20/05/2026", "2026-06-03", "2026-06-04", "2026-06-05"]
    assert [review.date.month for review in read(column(*days))] == [3, 4, 5, 6, 6, 6]
