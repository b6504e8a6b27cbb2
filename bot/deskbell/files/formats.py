"""Open a file as what it is, whatever it is called: CSV, JSON or a workbook, plain or gzipped."""

import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.delimited import read_delimited
from deskbell.files.documents import is_json_object, read_json, read_json_lines
from deskbell.files.records import Records

_PLAIN_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")
REVIEW_SUFFIXES = (*_PLAIN_SUFFIXES, *(f"{suffix}.gz" for suffix in _PLAIN_SUFFIXES))

# What spreadsheets and review sites write. Left to choose among DOS and mainframe code pages too,
# chardet misreads a file with only one or two accents.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("latin-1", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5"),
)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook",
    b"{\\rt": "rich text",  # what TextEdit saves unless told not to
    b"%PDF": "a PDF",
}
_BLOCK = 1 << 16
_HEAD = 1 << 20
_MARKUP_START = re.compile(r"\s*<(?:!doctype|html|table|\?xml)\b", re.I)
_JSON_START = re.compile(r'\s*(?:\[\s*[\[{\]]|\{\s*["}])')


def is_review_file(path: Path) -> bool:
    """Hidden files and Office's lock files are not; a part-download has another suffix."""
    return path.name.lower().endswith(REVIEW_SUFFIXES) and not path.name.startswith((".", "~"))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in reading into one sentence that names the file."""
    try:
        yield
    except FileError as error:
        raise FileError(f"{path.name}: {error}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise FileError(f"{path.name}: the gzip file is damaged or cut short.") from None
    except UnicodeError:
        raise FileError(
            f"{path.name}: the text is cut short or mixes encodings; save it as UTF-8."
        ) from None
    except MemoryError:
        raise FileError(f"{path.name}: there is not enough memory to read it; split it.") from None
    except OSError as error:
        raise FileError(f"{path}: {(error.strerror or str(error)).lower()}.") from None


def open_records(path: Path, named: Collection[str] = ()) -> Records:
    """`named` are columns that the user gave, which help to find the header."""
    size, sample = _measure(path)
    with _open(path) as stream:
        magic = stream.read(4)
    if magic in _OTHER_FORMATS:
        raise FileError(f"this is {_OTHER_FORMATS[magic]}; save it as .xlsx or CSV")
    if magic == b"PK\x03\x04":
        from deskbell.files.workbooks import read_workbook

        limits.WHOLE_BYTES.check(size)
        with _open(path) as stream:
            return read_workbook(io.BytesIO(stream.read()), named)

    encoding = _encoding(sample)
    lines = partial(_lines, path, encoding)
    with _text(path, encoding) as text:
        head = text.read(_HEAD)
    start = head.lstrip()
    if not start and len(head) < _HEAD:
        return Records(lambda _: iter(()), "line")
    if _MARKUP_START.match(head):
        raise FileError("this is a web page or XML; open it in Excel, and save it as .xlsx or CSV")
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    called_lines = bool(suffixes & {".jsonl", ".ndjson"})
    if not (_JSON_START.match(head) or called_lines or ".json" in suffixes):
        return read_delimited(head, lines, named)
    if start[:1] == "{" and (called_lines or is_json_object(re.split("[\r\n]", start)[0])):
        return read_json_lines(lines)
    limits.WHOLE_BYTES.check(size)
    with _text(path, encoding) as text:
        return read_json(text.read())


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as stream:
        packed = stream.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")


def _text(path: Path, encoding: str) -> IO[str]:
    return io.TextIOWrapper(_open(path), encoding, newline="")


def _lines(path: Path, encoding: str) -> Iterator[str]:
    longest = limits.LINE_CHARACTERS.most
    with _text(path, encoding) as text:
        while line := text.readline(longest + 1):
            if len(line) > longest:
                raise limits.LINE_CHARACTERS.error()
            yield line


def _measure(path: Path) -> tuple[int, bytes]:
    """The unpacked size, and the bytes to show chardet: from where plain ASCII first ends."""
    packed = path.stat().st_size
    if not path.is_file():
        raise FileError("this is not a file")
    limits.FILE_BYTES.check(packed)
    size, sample = 0, b""
    with _open(path) as stream:
        while block := stream.read(_BLOCK):
            if sample[:-_BLOCK].isascii():
                sample = sample[-_BLOCK:] + block
            size += len(block)
            limits.FILE_BYTES.check(size)
            if size > limits.LINE_CHARACTERS.most:
                limits.PACKING_RATIO.check(size / packed)
    # Control characters would make a short ASCII text look binary. A leading NUL is UTF-16.
    return size, b"" if sample.isascii() and b"\0" not in sample[:2] else sample


def _encoding(sample: bytes) -> str:
    import chardet

    found = chardet.detect(sample, prefer_superset=True, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise FileError("this is not a CSV, Excel or JSON file")
    return found["encoding"]
