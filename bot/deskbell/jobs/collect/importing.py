"""Stores a file's reviews as history, which never alerts."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice

from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.errors import FileError
from deskbell.files import ReviewFile
from deskbell.store import tombstones
from deskbell.store.identity import FILE
from deskbell.store.intake import BATCH_ROWS, Intake

Transactions = Callable[[], AbstractContextManager[Connection]]


def require_hotel(file: ReviewFile, hotel_name: str | None) -> None:
    if not file.rows:
        raise FileError(f"{file.path.name} holds no reviews.")
    if not (file.names_hotels or hotel_name):
        raise FileError(f"{file.path.name} does not say which hotel it is about; add --hotel NAME.")


@contextmanager
def transactions(desk: Desk, *, dry_run: bool) -> Iterator[Transactions]:
    """One for each batch, so that votes and polls get their turn; or one that is undone."""
    if not dry_run:
        yield desk.database.write
        return
    with desk.database.write() as db:
        yield lambda: nullcontext(db)
        db.rollback()


def import_file(
    desk: Desk,
    transaction: Transactions,
    file: ReviewFile,
    hotel_name: str | None,
    source: str | None = None,
    advance: Callable[[int], object] = lambda _: None,
) -> Intake:
    intake = Intake(f"{FILE}{file.shape}", desk.now(), hotel_name)
    if hotel_name:
        with transaction() as db:
            tombstones.revive_hotel(db, hotel_name)
    rows = (
        (replace(review, source=review.source or source) for review in file)
        if source
        else iter(file)
    )
    while batch := list(islice(rows, BATCH_ROWS)):
        with transaction() as db:
            intake.store(db, batch)
        advance(len(batch))
    return intake
