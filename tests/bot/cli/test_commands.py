"""The commands that users script against."""

import json
from pathlib import Path

import pytest

from deskbell.demo.script import SAMPLES
from tests.fakes.slack_rules import shown
from tests.fakes.world import BED_BUGS, COLD_SHOWER, ROUTINE, review

GRIPES = [
    f"Lovely stay in a great location, though the {thing}."
    for thing in (
        "wifi was a little slow",
        "carpet is a bit worn",
        "coffee could be better",
        "TV remote was fiddly",
    )
]


def write(name, *rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def lines(finished):
    return [json.loads(line) for line in finished.out.splitlines()]


def test_analyse_prints_an_object_for_every_row_and_stores_nothing(cli, tmp_path):
    text = f"\u2028{COLD_SHOWER} We found bed bugs."
    file = write("r.jsonl", review("r1", 4, text), {"id": "empty"}, review("r1", 4, text))

    first, empty, repeated = lines(cli("analyse", file, "--json"))

    assert first == repeated
    assert (first["id"], first["language"], first["understood"], first["alert"]) == (
        "r1",
        "en",
        True,
        True,
    )
    assert (
        first["incidents"][0] | {"kind": "pests", "quote": "We found bed bugs."}
        == first["incidents"][0]
    )
    shower = {
        "topic": "shower",
        "polarity": "negative",
        "field": "text",
        "term": "shower",
        "start": 5,
        "end": 11,
    }
    assert shower in first["mentions"]
    assert (empty["alert"], empty["score"], empty["mentions"]) == (False, 0, [])
    assert not (tmp_path / "deskbell.db").exists()


def test_import_says_what_it_understood_and_adds_nothing_twice(cli):
    Path("log.csv").write_text("Date;Score;Comment\n25/03/2026;8,5;Nice\n26/03/2026;;\n")
    assert "1 added" in cli("import", "log.csv", "--hotel", "Elm", "--dry-run").out
    assert cli("reviews").out == ""

    said = cli("import", "log.csv", "--hotel", "Elm", "--source", "Booking.com").out

    for fact in "1 added", "text = Comment", "out of 10", "day first", "1 (no text or rating)":
        assert fact in said
    assert "0 added, 0 updated, 1 already stored" in cli("import", "log.csv", "--hotel", "ELM").out
    [row] = lines(cli("reviews", "elm", "--json"))
    assert (row["hotel"], row["date"][:10], row["stars"], row["source"]) == (
        "Elm",
        "2026-03-25",
        4.25,
        "Booking.com",
    )


def test_what_reviews_prints_can_be_imported_again(cli):
    cli("import", SAMPLES / "new.jsonl")
    Path("out.jsonl").write_text(cli("reviews", "--json").out, encoding="utf-8")

    assert "0 added" in cli("import", "out.jsonl").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["poll"], "SLACK_BOT_TOKEN"),
        (["run"], "SLACK_BOT_TOKEN"),
        (["tips", "Elmm"], 'did you mean "Elm"'),
        (["rivals", "Elm", "--set", "Elm", "--suggest"], "not both"),
        (["reviews", "Birch"], "no hotel called"),
        (["source", "add", "Birch", "folder", "."], "no hotel called"),
        (["source", "add", "Elm", "folder", "nowhere"], "no folder"),
        (["source", "add", "Elm", "pigeon", "."], "no source"),
        (["import", "more.jsonl", "missing.csv", "--hotel", "Elm"], "missing.csv"),
        (["import", "more.jsonl"], "--hotel"),
        (["analyse", "missing.csv"], "missing.csv"),
        (["votes", "import", "votes.jsonl"], "no vote was stored"),
        (["hotel", "add", "Oak", "--channel", "#reviews"], "not a channel ID"),
        (["hotel", "set", "Elm", "quiet", "late"], "22:00-07:00"),
        (["forget", "Elm", "--review", "r9", "--yes"], "No stored review"),
    ],
)
def test_a_mistake_gets_one_sentence_and_changes_nothing(cli, arguments, cause):
    cli("import", write("r.jsonl", review("r1")), "--hotel", "Elm")
    write("more.jsonl", review("r2"))
    write("votes.jsonl", *({"hotel": "Elm", "id": id, "vote": "up"} for id in ("r1", "r9")))

    def state():
        return [
            cli(*command).out for command in (["reviews"], ["hotel", "list"], ["votes", "export"])
        ]

    before = state()
    failed = cli(*arguments, fails=True)

    assert cause in failed.err
    assert failed.err.count("\n") == 1
    assert state() == before


def test_votes_teach_one_hotel_and_survive_export(cli):
    rows = [
        review(f"r{n}", 4, ROUTINE if n % 2 else GRIPES[n // 2 % 4], hotel="Elm") for n in range(40)
    ]
    cli("import", write("r.jsonl", *rows))
    cli("hotel", "add", "Oak")
    votes = [
        {"hotel": "elm", "id": row["id"], "vote": "down" if row["text"] == ROUTINE else "up"}
        for row in rows
    ]
    new = write(
        "new.jsonl",
        review("n1", 4, "Lovely stay, though the towels were a little thin."),
        review("n2"),
    )

    assert "now follow its votes" in cli("votes", "import", write("v.jsonl", *votes)).out

    assert [row["alert"] for row in lines(cli("analyse", new, "--hotel", "Elm", "--json"))] == [
        True,
        False,
    ]
    assert [row["alert"] for row in lines(cli("analyse", new, "--hotel", "Oak", "--json"))] == [
        False,
        False,
    ]
    cli("votes", "export", "out.csv")
    cli("votes", "import", "out.csv")
    assert cli("votes", "export").out.count("imported") == 40


def test_tips_and_rivals_on_the_samples(cli):
    cli("import", SAMPLES / "history.jsonl")

    [rivals] = lines(cli("rivals", "the larkspur", "--json"))
    [result] = lines(cli("tips", "The Larkspur", "--json"))

    assert set(result["rivals"]) == {rival["name"] for rival in rivals["rivals"] if rival["why"]}
    assert len(result["rivals"]) == len(result["tips"]) == 5
    [noise] = [
        tip for tip in result["tips"] if (tip["kind"], tip["topic"]) == ("weakness", "noise")
    ]
    assert noise["ours"]["of"] == result["reviews"]
    assert {quote["hotel"] for quote in noise["quotes"]} == {"The Larkspur"}
    assert len(lines(cli("tips", "The Larkspur", "--all", "--json"))[0]["tips"]) > 5

    one = result["rivals"][0]
    assert lines(cli("tips", "The Larkspur", "--rival", one, "--json"))[0]["rivals"] == [one]
    cli("rivals", "The Larkspur", "--set", one)
    assert f"against {one}\n" in cli("tips", "The Larkspur").out


@pytest.mark.parametrize("method", ["baseline", "absa"])
def test_tips_by_the_thesis(cli, nltk_data, method):
    cli("import", SAMPLES / "history.jsonl")

    [result] = lines(
        cli("tips", "The Larkspur", "--method", method, "--cover", "hybrid", "--all", "--json")
    )

    assert any("terrace" in tip["term"] for tip in result["tips"])
    assert {tip["kind"] is None for tip in result["tips"]} == {method == "baseline"}


def test_a_hotel_can_alert_by_the_papers_classifier(cli, nltk_data):
    file = write("r.jsonl", review("r1", 3, COLD_SHOWER), review("r2", 4, BED_BUGS))
    cli("hotel", "add", "Elm")
    default = lines(cli("analyse", file, "--hotel", "Elm", "--json"))

    cli("hotel", "set", "Elm", "classifier", "paper")

    by_paper = lines(cli("analyse", file, "--hotel", "Elm", "--json"))
    assert by_paper[0]["score"] != default[0]["score"]
    assert by_paper[1]["incidents"] == default[1]["incidents"] != []


def test_evaluate_noteworthy_sets_the_default_beside_the_star_rules(cli):
    bugs = review("a", 4, BED_BUGS, level=3, sentences=[{"marks": ["pests"]}])
    file = write("l.jsonl", bugs, review("b", 2, COLD_SHOWER, level=2), review("c", level=0))

    [tables] = lines(cli("evaluate", "noteworthy", file, "--json"))

    assert tables["noteworthy, English"]["2 stars or fewer"]["recall"] == 0.5
    assert tables["noteworthy, English"]["deskbell"]["f1"] == 1
    assert tables["incidents"]["the right kind is named"]["f1"] == 1


def test_poll_does_the_whole_job_from_the_command_line(cli, slack, tmp_path):
    (tmp_path / "inbox").mkdir()
    cli("hotel", "add", "Elm", "--channel", "https://example.slack.com/archives/CELM")
    cli("source", "add", "Elm", "folder", "inbox")
    cli("poll")
    write("inbox/new.jsonl", review("r1", 1, COLD_SHOWER))

    assert "Messages posted: 1." in cli("poll").out
    assert "Messages posted: 0." in cli("poll").out
    assert COLD_SHOWER in shown(slack.messages[0])


def test_the_demo_needs_no_account_and_leaves_the_real_database_alone(cli, tmp_path):
    said = cli("demo").out

    for expected in "invented", "Urgent", "Pests", "Worth my attention", "Fix: noise":
        assert expected in said
    assert list(tmp_path.iterdir()) == []


def test_the_demo_plays_a_users_file(cli):
    file = write("r.jsonl", review("r1"), review("r2", 1, f"\x1b[2J{COLD_SHOWER}"))

    said = cli("demo", file, "--hotel", "Elm").out

    assert "1 review alerted" in said
    assert "\x1b" not in said


def test_quotes_are_listed_blind_and_scored_against_their_claims(cli):
    command = "evaluate", "quotes", SAMPLES / "history.jsonl"
    count = len(cli(*command).out.splitlines())
    shares = []
    for label in "positive", "negative":
        Path("labels.txt").write_text(f"{label}\n" * count)
        shares.append(float(cli(*command, "--labels", "labels.txt").out.partition("%")[0]))

    assert min(shares) > 0
    assert sum(shares) == pytest.approx(100, abs=0.11)
