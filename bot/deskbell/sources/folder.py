"""A directory whose files, in any importable shape, are read as they appear or change."""

import os
import time
from collections.abc import Generator, Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

import msgspec

from deskbell.domain import Listing
from deskbell.errors import FileError, SourceError
from deskbell.files import Hints, is_review_file, open_reviews
from deskbell.sources.base import Page, Source, Visit
from deskbell.store.hotels import LONGEST_NAME

PAGE_ROWS = 2000
# A file must rest this long before it is read, and a poll waits no longer than the second for that.
REST_SECONDS = 1.0
PATIENCE_SECONDS = 5.0
RESTS_IF_CUT_SHORT = 4
# How text, JSON, UTF-16, gzip and workbooks end when they are whole.
_LAST_BYTES = b"\n\r]}\0"
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp")


class _Version(NamedTuple):
    size: int
    modified: int
    changed: int  # moves with permissions too, and a copy cannot set it back


class _Memo(msgspec.Struct):
    hints: Hints = Hints()
    files: dict[str, _Version] = {}  # read or refused
    refused: set[str] = set()
    # Stems of the files that the first poll found but could not read. They are history still.
    owed: set[str] = set()


class FolderSource(Source):
    live = False

    def check_target(self, target: str) -> str:
        folder = Path(target).expanduser().resolve()
        if not folder.is_dir():
            raise SourceError(f"There is no folder {folder}.")
        return str(folder)

    def interval(self, ours: bool) -> timedelta:
        return timedelta()

    def deadline_seconds(self) -> float:
        return 3600  # enough for the largest file that may be imported

    def is_idle(self, listing: Listing) -> bool:
        folder, memo = Path(listing.target), _recall(listing)
        return not _unread(folder, memo) and all(_version(folder / name) for name in memo.refused)

    def fetch(self, visit: Visit) -> Iterator[Page]:
        folder, memo = Path(visit.listing.target), _recall(visit.listing)
        present = _versions(folder)
        memo.files = {name: version for name, version in memo.files.items() if name in present}
        if memo.refused - present.keys():
            memo.refused &= present.keys()
            yield Page(memo=msgspec.to_builtins(memo))
        for name, version in _rested(folder, memo).items():
            path, problem = folder / name, None
            if version.size:
                problem = yield from _read(path, memo.hints, history=path.stem in memo.owed)
            if _version(path) != version:
                continue
            memo.files[name] = version
            if problem:
                memo.refused.add(name)
            elif version.size:
                memo.refused.discard(name)
                memo.owed.discard(path.stem)
            yield Page(memo=msgspec.to_builtins(memo), problem=problem)
        if not visit.listing.history_read:
            unread = [*_unread(folder, memo), *memo.refused, *_downloads(folder)]
            read = {name for name, v in memo.files.items() if v.size} - set(unread)
            memo.owed = {Path(name).stem for name in unread} - {Path(name).stem for name in read}
            yield Page(memo=msgspec.to_builtins(memo))


def _recall(listing: Listing) -> _Memo:
    memo, hints = msgspec.convert(listing.memo, _Memo), msgspec.convert(listing.options, Hints)
    # New options may settle a file that was refused, so everything is read again.
    return memo if memo.hints == hints else _Memo(hints, owed=memo.owed)


def _read(path: Path, hints: Hints, *, history: bool) -> Generator[Page, None, str | None]:
    """Returns why the file was refused, if it was."""
    try:
        reviews = iter(open_reviews(path, hints))
        yield Page(opens_document=True, history=history)
        while rows := list(islice(reviews, PAGE_ROWS)):
            if any(len(row.hotel or "") > LONGEST_NAME for row in rows):
                return f"{path.name}: a hotel's name is over {LONGEST_NAME} characters long."
            yield Page(rows, history=history)
    except FileError as error:
        return str(error)
    except Exception as error:  # Even a fault of our own must not hold up the other files.
        return f"{path.name}: deskbell could not read it ({type(error).__name__})."
    return None


def _names(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError as error:
        raise SourceError(
            f"The folder {folder} cannot be read ({error.strerror}); put it back, or let deskbell "
            "read it."
        ) from error


def _downloads(folder: Path) -> list[str]:
    """What files such as `reviews.csv.part` will be called once they have arrived."""
    others = (Path(name) for name in _names(folder) if name.lower().endswith(_UNFINISHED))
    return [path.stem for path in others if is_review_file(Path(path.stem))]


def _version(path: Path) -> _Version | None:
    try:
        status = path.stat()
    except OSError:
        return None
    version = _Version(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return version if S_ISREG(status.st_mode) else None


def _versions(folder: Path) -> dict[str, _Version]:
    paths = filter(is_review_file, (folder / name for name in _names(folder)))
    return {path.name: version for path in paths if (version := _version(path))}


def _unread(folder: Path, memo: _Memo) -> dict[str, _Version]:
    return {name: v for name, v in _versions(folder).items() if memo.files.get(name) != v}


def _rested(folder: Path, memo: _Memo) -> dict[str, _Version]:
    """The new and changed files, oldest first, once they have stopped changing."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    first_seen: dict[tuple[str, _Version], float] = {}
    while True:
        unread, rested = _unread(folder, memo), {}
        for name, version in sorted(unread.items(), key=lambda file: (file[1].modified, file[0])):
            # A file server's clock may be ahead of ours, so our own watching counts too.
            seen = first_seen.setdefault((name, version), time.time())
            still_since = min(seen, max(version.modified, version.changed) / 1e9)
            rests = RESTS_IF_CUT_SHORT if _looks_cut_short(folder / name) else 1
            if time.time() - still_since >= rests * REST_SECONDS:
                rested[name] = version
        if len(rested) == len(unread) or time.monotonic() >= deadline:
            return rested
        time.sleep(REST_SECONDS / 5)


def _looks_cut_short(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read(1) not in _LAST_BYTES
    except OSError:  # Empty, gone or forbidden; reading it will tell.
        return False
