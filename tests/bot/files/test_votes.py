import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskbell.errors import FileError
from deskbell.files import VoteRow, read_votes, write_csv

names = st.text("-=+@'\",;é a1", min_size=1).map(lambda name: " ".join(name.split())).filter(bool)


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.builds(VoteRow, names, names, st.booleans(), st.none() | names)))
def test_written_votes_cannot_run_and_read_back_the_same(tmp_path, votes):
    path = tmp_path / "votes.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        rows = [(v.hotel, v.id, "up" if v.up else "down", v.voter) for v in votes]
        write_csv(stream, ["hotel", "id", "vote", "voter"], rows)

    cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
    assert not any(cell.startswith(("-", "=", "+", "@")) for cell in cells)
    assert read_votes(path) == votes


def test_spellings_that_people_type(tmp_path):
    path = tmp_path / "votes.csv"
    typed = ["UP", " Thumbs-up", "👍🏽", "+1", "Yes", "Down.", "not useful", ":-1:", "-1", "no"]
    path.write_text("Hotel;Review ID;Vote\n" + "".join(f"Elm;r1;{v}\n" for v in typed), "utf-8")
    assert [vote.up for vote in read_votes(path)] == [True] * 5 + [False] * 5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"hotel": "Elm", "id": 1, "vote": "maybe"}', "neither up nor down"),
        ('{"hotel": "Elm", "vote": "up"}', "line 1 has no id"),
        ("Elm,r1,up", "no column is called hotel"),
        ("hotel,id,vote,vote\nElm,r1,up,down", "could be the vote"),
        ("hotel,id,vote\nElm,r1,up\nElm,r2,-", r"line 3\) could be down or no vote"),
        ("hotel,id,vote\nElm,r1,0\nElm,r2,-1", r"line 2\) could be down or no vote"),
    ],
)
def test_a_bad_vote_is_refused(tmp_path, line, cause):
    (path := tmp_path / "votes").write_text(line)
    with pytest.raises(FileError, match=cause):
        read_votes(path)


@pytest.mark.parametrize(
    ("up", "down"), [("VRAI", "FAUX"), ("WAHR", "FALSCH"), ("1,0", "0,0"), ("+", "-"), ("1", "−1")]
)
def test_votes_as_a_spreadsheet_saves_them(tmp_path, up, down):
    rows = f"hotel;id;vote\nHo\u0302tel\xa0Elm;r1;{up}\nHôtel Elm;r2;{down}\n"
    (path := tmp_path / "votes.csv").write_text(rows, "utf-8")
    assert read_votes(path) == [VoteRow("Hôtel Elm", "r1", True), VoteRow("Hôtel Elm", "r2", False)]


def test_a_sheet_without_voters_is_read_too(tmp_path, workbook):
    header = ["hotel", "id", "vote"]
    book = workbook(A=[header, ["Elm", 1, True]], B=[[*header, "voter"], ["Elm", 2, False, "Ana"]])
    (path := tmp_path / "votes.xlsx").write_bytes(book)
    assert read_votes(path) == [VoteRow("Elm", "1", True), VoteRow("Elm", "2", False, "Ana")]
