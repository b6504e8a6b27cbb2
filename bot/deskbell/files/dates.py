"""Dates as providers, spreadsheets and people write them, and which way round they are."""

import re
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache

from deskbell.errors import FileError
from deskbell.files.cleaning import fold, is_missing
from deskbell.files.records import shown

_MONTHS = (
    "january janvier januar janner enero gennaio januari janeiro",
    "february fevrier februar febrero febbraio februari fevereiro",
    "march mars marz maerz mrz marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre setiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_MONTH = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, 5, None)
    if name[:length] != "jui"  # juin or juillet
}
_TIME = re.compile(
    r"(?<![\d:])t?(\d{1,2})"
    r"(?:(?:[:hu]| h (?=\d\d$))(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|h\b|(?= ?[ap]\.? ?m\b))"
    r"\s*(?:([ap])\.? ?m\b\.?)?\s*(?:z\b|utc|gmt)?\s*(?:([-+])(\d\d?):?(\d\d)?(?![\d/-]|\.\d))?"
)
_DOTTED_TIME = re.compile(r"(?<=.\d{4}),? \d\d?(?:\.\d\d){1,2}(?: uhr| uur)?$")
# As `date` prints it: "Mar 16 10:30:00 HKT 2026".
_ZONE_BEFORE_YEAR = re.compile(r"([a-z] +\d\d? \d\d?:[\d:]+) [a-z]{3,5}(?= \d{4}$)")
# What may stand beside a month's name: an ordinal's ending, "of", "de". "Nights" may not.
_JOINING = re.compile(r"[a-z]{1,3}|ieme")
_NUMERIC = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\b")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_RELATIVE = re.compile(
    r"\b(?:[a-z]{3,} ago$|yesterday|today|il y a|hier|vor|gestern|hace|ayer|fa|ieri|geleden"
    r"|gisteren|atras|ha|ontem)\b"
)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_YEARS = range(1980, 2100)
_LONGEST = 80


@lru_cache(maxsize=16384)
def parse_date(text: str, day_first: bool) -> datetime | None:
    """The moment, on the calendar day that the text shows; None if it is not a date."""
    try:
        moment = _parse(text.strip(), day_first) if len(text) <= _LONGEST else None
    except (ValueError, OverflowError):
        return None
    return moment if moment and moment.year in _YEARS else None


def is_date(text: str) -> bool:
    return bool(parse_date(text, True) or parse_date(text, False))


def is_relative(text: str) -> bool:
    """Whether it is like "3 months ago", which does not say from when."""
    return len(text) <= _LONGEST and bool(_RELATIVE.search(fold(text)))


def _parse(text: str, day_first: bool) -> datetime | None:
    if text[4:5] == "-":
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if _NUMBER.fullmatch(text) and not re.fullmatch(r"\d\d?\.\d{4}", text):
        return _from_number(float(text.replace(",", ".")))
    text = _ZONE_BEFORE_YEAR.sub(r"\1", fold(text.replace("º", "")))
    text = _DOTTED_TIME.sub(lambda time: time[0].replace(".", ":"), text)
    clock = _TIME.search(text)
    day = _day(_TIME.sub(" ", text) if clock else text, day_first)
    if day is None or clock is None:
        return day
    hour, minute, second, half, sign, hours, minutes = clock.groups()
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    return day.replace(
        hour=int(hour) % 12 + 12 * (half == "p") if half else int(hour),
        minute=int(minute or 0),
        second=int(second or 0),
        tzinfo=timezone(-offset if sign == "-" else offset),
    )


def _from_number(number: float) -> datetime:
    if number < 100_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 100_000_000:
        return datetime.strptime(f"{number:.0f}", "%Y%m%d").replace(tzinfo=UTC)
    while number > 10_000_000_000:  # milliseconds, or finer
        number /= 1_000
    return datetime.fromtimestamp(number, UTC)


def _day(text: str, day_first: bool) -> datetime | None:
    numbers = re.findall(r"\d+", text)
    # The last, because "mar." for a Tuesday comes before the month.
    months = [_MONTH[word] for word in re.findall(r"[a-z]+", text) if word in _MONTH]
    # "2 nights, March 2026" is not the 2nd, and "1O/03/2026", with a letter O, is not the 1st.
    within = re.findall(r"[a-z]+", "".join(re.findall(r"(?:\b[il])?\d.*\d", text, re.S)))
    if not all(w in _MONTH or w == "de" or (months and _JOINING.fullmatch(w)) for w in within):
        return None
    if numbers and len(numbers[0]) == 4:
        year, *rest = map(int, numbers)
    elif len(numbers) > 1 or (numbers and "-" in text and text[0].isalpha()):  # Excel's "Mar-26"
        *rest, year = map(int, numbers)
        if len(rest) == 1 and not months and len(numbers[-1]) != 4:
            return None
        if len(rest) == 2 and day_first:
            rest.reverse()
    else:
        return None
    if months and len(rest) < 2:
        rest.insert(0, months[-1])
    # Beside a month and a year, an unknown word may be a misspelt month: "12 Marhc 2026".
    doubtful = len(rest) == 1 and not months and re.search("[a-z]", text)
    if len(rest) not in (1, 2) or doubtful or is_relative(text):
        return None
    if year < 100:
        year += 2000 if year < 80 else 1900
    return datetime(year, rest[0], rest[1] if rest[1:] else 1, tzinfo=UTC)


class DateOrder:
    """Gathers what a column's values say about day-first and month-first."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._only: dict[bool, str] = {}  # day first? -> the first value that reads no other way
        self._either: str | None = None
        self._dotted = True
        # Year, month and day of the date cells, and year and month of the dates left as text.
        self._cells: set[tuple[int, int, int]] | None = set()
        self._typed: set[tuple[int, int]] = set()

    def add(self, text: str, unit: str, number: int) -> None:
        day_first = parse_date(text, True)
        if day_first and text[4:5] == "-":
            if day_first.day > 12:
                self._cells = None  # so none has been turned round
            elif self._cells is not None:
                self._cells.add((day_first.year, day_first.month, day_first.day))
            return
        month_first = parse_date(text, False)
        if day_first and month_first:
            if day_first != month_first:
                self._either = self._either or f"{shown(text)} ({unit} {number})"
                parts = _NUMERIC.search(text)
                self._dotted &= bool(parts and parts[2] == ".")
        elif moment := day_first or month_first:
            self._typed.add((moment.year, moment.month))
            if bool(day_first) not in self._only:
                self._only[bool(day_first)] = f"{shown(text)} ({unit} {number})"
        elif not (is_missing(text) or is_relative(text)):
            raise FileError(
                f"{shown(text)} ({unit} {number}) is not a date; mend it, or name another column "
                "with --column date=NAME"
            )

    def decide(self, given: bool | None) -> bool | None:
        """Whether days come first; None if no date depends on it."""
        if len(self._only) == 2:
            raise FileError(
                f"the date {self._only[True]} has the day first but {self._only[False]} the month; "
                "write them all one way"
            )
        for day_first, example in self._only.items():
            if self._half_converted():
                raise FileError(
                    f"dates such as {example} are text, and a spreadsheet seems to have swapped "
                    "day and month in the others; use the file as it was downloaded"
                )
            if given not in (None, day_first):
                option = "--day-first" if given else "--month-first"
                raise FileError(f"the date {example} does not fit {option}")
            return day_first
        if self._either is None or given is not None:
            return given
        if stated := re.search(r"\b(?:(dd|jj|tt|gg)\W?mm|mm\W?dd)", self._column.lower()):
            return bool(stated[1])
        if self._dotted:  # nobody who puts the month first writes 03.04.2026
            return True
        raise FileError(
            f"dates such as {self._either} can be read in two ways; add --day-first or "
            "--month-first"
        )

    def _half_converted(self) -> bool:
        """An American Excel takes 03/04/2026 for March, and leaves only 25/04/2026 as it was."""
        cells = [(year, month, day) for year, month, day in self._cells or () if month != day]
        as_they_are = sum((year, month) in self._typed for year, month, _ in cells)
        swapped = [month for year, month, day in cells if (year, day) in self._typed]
        # Swapped days scatter over the months. The 3rd, 4th and 5th of one month show nothing.
        return self._either is None and len(swapped) >= as_they_are and len(set(swapped)) >= 3
