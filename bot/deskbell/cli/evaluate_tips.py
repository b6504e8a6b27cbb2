"""The command that measures the tip methods on real hotels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskbell.cli.options import AsJson, open_desk
from deskbell.cli.output import print_json, print_table, say
from deskbell.cli.progress import progress
from deskbell.errors import FileError

if TYPE_CHECKING:
    from deskbell_analysis.evaluation.thesis.figures import ThesisFigures
    from deskbell_analysis.evaluation.tips.checks import Row
    from deskbell_analysis.reader import Reader
    from deskbell_analysis.tips.method import Method
    from deskbell_analysis.tips.types import HotelReviews
    from deskbell_analysis.types import Review

app = typer.Typer()

LARGEST, NEWEST = 150, 400

ReviewPaths = Annotated[list[Path], typer.Argument(help="Review files, or folders of them.")]
Largest = Annotated[
    int, typer.Option(min=1, metavar="N", help="Read this many hotels, the most reviewed.")
]
Newest = Annotated[
    int, typer.Option(min=1, metavar="N", help="Read this many reviews of each, the newest.")
]


@app.command("tips")
def evaluate_tips(
    paths: ReviewPaths,
    largest: Largest = LARGEST,
    newest: Newest = NEWEST,
    rounds: Annotated[
        int, typer.Option(min=1, metavar="N", help="How often to repeat each test.")
    ] = 10,
    as_json: AsJson = False,
) -> None:
    """Test whether each method's tips are true. It also redraws the thesis's figures."""
    from deskbell_analysis.evaluation.thesis.figures import thesis_figures
    from deskbell_analysis.evaluation.tips.checks import must_show
    from deskbell_analysis.lexicon import require_nltk_data
    from deskbell_analysis.tips.default import DEFAULT
    from deskbell_analysis.tips.thesis import thesis_method

    require_nltk_data()  # before the minutes of reading, not after
    reader = open_desk().reader
    hotels = read_hotels(paths, reader, largest=largest, newest=newest)
    with progress("Redrawing the thesis's figures"):
        figures = thesis_figures(hotels)
    methods: dict[str, Method[Any]] = {
        "default": DEFAULT,
        "absa": thesis_method("absa", "hybrid"),
        "absa, any rival": thesis_method("absa", "hybrid", any_rival=True),
        "baseline": thesis_method("baseline", "hybrid"),
    }
    tests = {}
    with progress("Testing the methods", len(methods)) as advance:
        for name, method in methods.items():
            tests[name] = must_show(hotels, method, reader.read, rounds=rounds)
            advance(1)
    if as_json:
        named = {name: [row._asdict() for row in rows] for name, rows in tests.items()}
        print_json({"thesis": figures, "tests": named})
    else:
        _print_figures(figures)
        _print_tests(tests)


@app.command("quotes")
def evaluate_quotes(
    paths: ReviewPaths,
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="positive, negative or neutral for each quote, in order."
        ),
    ] = None,
    largest: Largest = LARGEST,
    newest: Newest = NEWEST,
) -> None:
    """List 200 quotes of tips without their claims; with --labels, say how many show the claim."""
    from deskbell_analysis.evaluation.tips.quotes import draw_quotes, score_quotes
    from deskbell_analysis.labels import POLARITIES
    from deskbell_analysis.tips.default import DEFAULT

    hotels = read_hotels(paths, open_desk().reader, largest=largest, newest=newest)
    with progress("Comparing hotels"):
        sample = draw_quotes(DEFAULT.among(hotel, hotels) for hotel in hotels)
    if labels is None or not sample:
        for quote in sample:
            say(f"[{quote.subject}] {quote.text}")
        return
    typed = labels.read_text(encoding="utf-8-sig", errors="replace").lower().split()
    given = [polarity for word in typed for polarity in POLARITIES if polarity == word]
    if not len(typed) == len(given) == len(sample):
        raise FileError(f"{labels} needs positive, negative or neutral {len(sample)} times.")
    say(f"{score_quotes(sample, dict(enumerate(given))).value:.1%} of quotes show the claim.")


def read_hotels(
    paths: Sequence[Path], reader: "Reader", *, largest: int, newest: int
) -> "list[HotelReviews]":
    """The hotels in these files, by name, with their reviews read. Nothing is stored."""
    from deskbell_analysis.tips.types import HotelReviews

    everyone = sorted(_by_hotel(paths).items(), key=lambda hotel: -len(hotel[1]))
    chosen = {name: reviews[-newest:] for name, reviews in everyone[:largest]}
    hotels = []
    with progress("Reading reviews", sum(map(len, chosen.values()))) as advance:
        for name, reviews in sorted(chosen.items()):
            facts: dict[str, Any] = {
                fact: value
                for review in reviews
                for fact in ("city", "price", "amenities")
                if (value := getattr(review, fact))
            }
            hotels.append(HotelReviews(name, list(reader.pair(reviews)), **facts))
            advance(len(reviews))
    return hotels


def _by_hotel(paths: Sequence[Path]) -> "dict[str, list[Review]]":
    """Oldest first. A file that names no hotel is taken as one, and named after itself."""
    from deskbell.files import open_reviews

    hotels = defaultdict(list)
    files = dict.fromkeys(file.resolve() for file in _review_files(paths))
    with progress("Opening files", len(files)) as advance:
        for path in files:
            for review in open_reviews(path):
                hotels[review.hotel or path.stem].append(review)
            advance(1)
    for reviews in hotels.values():
        reviews.sort(key=lambda review: review.date.timestamp() if review.date else 0)
    return hotels


def _review_files(paths: Sequence[Path]) -> Iterator[Path]:
    from deskbell.files import is_review_file

    for path in paths:
        files = sorted(filter(is_review_file, path.iterdir())) if path.is_dir() else [path]
        if not files:
            raise FileError(f"{path} holds no review files.")
        yield from files


def _print_figures(figures: "ThesisFigures") -> None:
    say(f"The thesis's methods on {figures.hotels} hotels with {figures.reviews:,} reviews.\n")
    print_table(
        ("tokens", "mean", "SD", "least", "Q1", "median", "Q3", "most"),
        [
            (row.tokens, *(f"{n:,.0f}" for n in (row.mean, row.deviation, *row.quartiles)))
            for row in figures.tokens
        ],
        "Information tokens a hotel (section 5.1)",
    )
    for any_rival, against in ((False, "all five rivals"), (True, "any rival")):
        print_table(
            ("variant", "tips a hotel", "words", "absolute polarity", "subjectivity"),
            [
                (r.variant, r.tips_per_hotel, r.words, r.absolute_polarity, r.subjectivity)
                for r in figures.variants
                if r.any_rival == any_rival
            ],
            f"Tips that beat {against} (sections 5.2 to 5.4)",
        )


def _print_tests(tests: "dict[str, list[Row]]") -> None:
    def cell(row: "Row") -> str:
        return "n/a" if row.value is None else f"{row.value:.2f}{'' if row.met else '*'}"

    print_table(
        ("test", "target", *tests),
        [(r[0].test, r[0].target, *map(cell, r)) for r in zip(*tests.values(), strict=True)],
        "Whether the tips are true (the thesis's methods with the Hybrid cover)",
    )
    say("* misses the target. n/a: the hotels have too few reviews for this test.")
