import gzip
import json

from deskbell_analysis.training.datasets import DataFolder


def test_no_held_out_review_is_taught_even_under_another_id(tmp_path):
    quote = "we waited an hour for a room that was not clean"
    held = {"aspects": {"text": quote}, "topics": {"id": "known@0", "text": "Fine."}}
    for kind, row in held.items():
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "test.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    reviews = {"known": "Fine.", "quoted": f"Sadly,{quote.upper()}!", "free": "We waited an hour."}
    lines = (json.dumps({"id": key, "text": text}) for key, text in reviews.items())
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews" / "more.jsonl").write_text("\n".join(lines))

    assert [review["id"] for review in DataFolder(tmp_path).unlabelled_reviews()] == ["free"]
