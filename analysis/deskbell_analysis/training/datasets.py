"""Finds the rows that a recipe names, in the data folder or among deskbell's own labels."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.evaluation.data import Row, read_rows
from deskbell_analysis.labels import FIELDS
from deskbell_analysis.training.augment import AUGMENTATIONS
from deskbell_analysis.training.recipe import Dataset

BUNDLED_LABELS = Path(__file__).with_name("labels")
PHRASE_WORDS = 10


class DataFolder:
    """A folder with `topics`, `noteworthy`, `aspects` and `reviews` subfolders."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, dataset: Dataset) -> list[Row]:
        folder = BUNDLED_LABELS if dataset.bundled else self.path
        rows = (row for name in dataset.files for row in read_rows(folder / name))
        wanted = (r for r in rows if not dataset.languages or r["language"] in dataset.languages)
        found = [self._with_text(row) for row in islice(wanted, dataset.limit)]
        return list(AUGMENTATIONS[dataset.augment](found)) if dataset.augment else found

    def unlabelled_reviews(self) -> Iterator[Row]:
        """Every review with no sentence in a dev or test file."""
        held_out = [
            row
            for kind in ("topics", "noteworthy", "aspects")
            for split in ("dev", "test")
            for path in self.path.glob(f"{kind}/*{split}.jsonl.gz")
            for row in read_rows(path)
        ]
        ids = {re.split("[:@]", str(row.get("id")))[0] for row in held_out}
        # The public sets draw on the same sites, and know their reviews by other ids.
        phrases = {phrase for row in held_out for phrase in _phrases(row)}
        return (
            review
            for key, review in self._reviews.items()
            if key not in ids and phrases.isdisjoint(_phrases(review))
        )

    @cached_property
    def _reviews(self) -> dict[str, Row]:
        files = sorted(self.path.glob("reviews/*.jsonl*"))
        return {row["id"]: row for path in files for row in read_rows(path)}

    def _with_text(self, row: Row) -> Row:
        """Bundled labels point into a review by id and offset, as its text is not ours to ship."""
        if "review" not in row:
            return row
        review = self._reviews.get(row["review"])
        if review is None:
            raise AnalysisError(f"{self.path / 'reviews'} lacks labelled review {row['review']}.")

        def filled(place: Row) -> Row:
            return {**place, "text": review[place["field"]][place["start"] : place["end"]]}

        if "sentences" in row:
            return {**review, **row, "sentences": [filled(place) for place in row["sentences"]]}
        return filled(row)


def _phrases(row: Row) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", " ".join(row.get(field) or "" for field in FIELDS).lower())
    return zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False)
