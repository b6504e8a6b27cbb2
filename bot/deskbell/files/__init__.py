"""Read the review and vote files that hotels have, and write CSV that is safe to open.

A file becomes reviews in four steps:

1. `formats` gives numbered `records`, from CSV (`delimited`), JSON (`documents`) or Excel
   (`workbooks`). `tables` finds the header and the totals.
2. `layout` decides what each column means, from its name (`vocabulary`) and some of its values
   (`sampling`).
3. `survey` reads every row, to settle the scale of the `ratings` and the order of the `dates`.
4. `rows` reads them again, and makes each a Review with `cells`, `cleaning` and `providers`.
"""

from deskbell.files.formats import REVIEW_SUFFIXES, is_review_file
from deskbell.files.reviews import ReviewFile, open_reviews
from deskbell.files.survey import Hints
from deskbell.files.votes import VoteRow, read_votes
from deskbell.files.writing import write_csv

__all__ = [
    "REVIEW_SUFFIXES",
    "Hints",
    "ReviewFile",
    "VoteRow",
    "is_review_file",
    "open_reviews",
    "read_votes",
    "write_csv",
]
