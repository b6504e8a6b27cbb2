"""The most that deskbell reads. Each limit is well above what a hotel brings."""

from typing import NamedTuple

from deskbell.errors import FileError

MB = 1_000_000


class Limit(NamedTuple):
    most: int
    refusal: str

    def check(self, amount: float, where: str = "") -> None:
        if amount > self.most:
            raise self.error(where)

    def error(self, where: str = "") -> FileError:
        return FileError(self.refusal.format(most=self.most, mb=self.most // MB, where=where))


FILE_BYTES = Limit(1_000 * MB, "it is over the size limit of {mb:,} MB; split it")
# Workbooks and JSON documents are held in memory.
WHOLE_BYTES = Limit(250 * MB, "unpacked, it is over the limit of {mb} MB; split it or use CSV")
VALUES = Limit(25 * MB, "it has over the limit of {most:,} cells or values; split it or use CSV")
# Real text packs about 4 to 1.
PACKING_RATIO = Limit(500, "it unpacks to over the limit of {most} times its size")
LINE_CHARACTERS = Limit(20 * MB, "a line is over the limit of {most:,} characters")
FIELD_CHARACTERS = Limit(100_000, "the review at {where} is over the limit of {most:,} characters")
COLUMNS = Limit(2_000, "it has over the limit of {most:,} columns or keys")
SHEET_ROWS = Limit(1_048_576, "a sheet has over the limit of {most:,} rows")  # Excel's own
NESTING = Limit(20, "it is nested over the limit of {most} levels")
