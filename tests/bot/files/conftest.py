import io
import json

import openpyxl
import pytest

from deskbell.files import Hints, open_reviews


@pytest.fixture
def opened(tmp_path):
    """Open text or bytes as a CSV file, or a list of objects as JSON Lines."""

    def open_file(content, name=None, **hints):
        if isinstance(content, list):
            content, name = "".join(f"{json.dumps(row)}\n" for row in content), name or "r.jsonl"
        path = tmp_path / (name or "r.csv")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_reviews(path, Hints(**hints))

    return open_file


@pytest.fixture
def read(opened):
    return lambda *args, **hints: list(opened(*args, **hints))


@pytest.fixture
def workbook():
    """The bytes of a workbook with these sheets. `then` may change each sheet before saving."""

    def save(then=lambda sheet: None, **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            then(sheet)
        book.save(stream := io.BytesIO())
        return stream.getvalue()

    return save
