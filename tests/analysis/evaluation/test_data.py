import gzip

import pytest

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.data import as_review, read_rows

PACKED = gzip.compress(b'{"text": "Fine."}\n' * 50)


def test_a_file_saved_by_notepad_is_read(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_bytes('{"text": "Café\u2028bar"}\r\n\r\n{"text": "Fine."}'.encode("utf-8-sig"))
    assert [row["text"] for row in read_rows(path)] == ["Café\u2028bar", "Fine."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.jsonl", b'[{"text": "Fine."}]'),
        ("latin.jsonl", '{"text": "Café"}'.encode("latin-1")),
        ("short.jsonl.gz", PACKED[:-12]),
        ("damaged.jsonl.gz", PACKED[:10] + b"\xff" * 20),
    ],
)
def test_an_unreadable_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AnalysisError, match=name):
        list(read_rows(tmp_path / name))


@pytest.mark.parametrize(
    ("row", "fault"),
    [({"stars": "four"}, "stars"), ({"date": "3/4/26"}, "3/4/26"), ({"date": 2026}, "shape")],
)
def test_a_row_in_another_shape_gets_a_sentence(row, fault):
    with pytest.raises(AnalysisError, match=fault):
        as_review(row)
