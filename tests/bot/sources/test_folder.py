import json
import threading
from contextlib import contextmanager

import pytest

from deskbell.sources import folder
from deskbell.store import hotels, listings
from tests.fakes.listings import poll_after
from tests.fakes.world import COLD_SHOWER, review

COMPLAINTS = [review(f"r{n}", 1, f"Awful stay number {n}.") for n in range(3)]
AMBIGUOUS = "Date,Rating,Review\n03/12/2026,1,Awful.\n04/12/2026,1,Dreadful.\n"


@contextmanager
def being_copied(path, start):
    """The file grows, a character at a time, until the block ends."""
    done = threading.Event()

    def copy():
        while not done.wait(0.005):
            with path.open("a") as file:
                file.write("x")

    path.write_text(start)
    thread = threading.Thread(target=copy)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.fixture
def short_patience(monkeypatch):
    monkeypatch.setattr(folder, "REST_SECONDS", 0.1)
    monkeypatch.setattr(folder, "PATIENCE_SECONDS", 0.3)


@pytest.mark.usefixtures("short_patience")
def test_a_file_being_copied_is_not_half_read_and_holds_up_no_other(world):
    path = world.folder / "Elm" / "log.csv"
    with being_copied(path, "date,stars,text\n2026-12-20,1,The shower wa"):
        assert len(world.poll(review("other", 1, "Dirty room."))) == 1
    path.write_text(f'date,stars,text\n2026-12-20,1,"{COLD_SHOWER}"\n')

    assert len(world.poll()) == 1
    assert [stored.review.text for stored in world.stored()] == ["Dirty room.", COLD_SHOWER]


@pytest.mark.usefixtures("short_patience")
def test_a_file_being_copied_during_the_first_poll_is_history(empty_world):
    world = empty_world
    world.add_hotel()
    with being_copied(world.folder / "Elm" / "past.jsonl", json.dumps(COMPLAINTS[0])[:20]):
        assert world.poll() == []

    [summary] = world.poll(*COMPLAINTS, name="past.jsonl")
    assert "3 past reviews" in summary["text"]
    assert len(world.poll(*COMPLAINTS, review("new", 1, COLD_SHOWER), name="past.jsonl")) == 1


def test_so_is_a_download_that_has_not_yet_got_its_name(empty_world):
    world = empty_world
    world.add_hotel()
    (world.folder / "Elm" / "past.jsonl.crdownload").write_text("{")
    world.poll(review("read at once"))

    assert world.poll(*COMPLAINTS, name="past.jsonl") == []
    assert len(world.stored()) == 4


def test_so_is_a_refused_file_once_an_option_settles_it(empty_world):
    world = empty_world
    world.add_hotel()
    path = world.folder / "Elm" / "log.csv"
    path.write_text(AMBIGUOUS)
    [notice] = world.poll()
    assert "--day-first" in notice["text"]
    assert len(world.poll(review("new", 1, COLD_SHOWER))) == 1

    with world.desk.database.write() as db:
        options = {"day_first": True}
        listings.add(
            db, hotels.named(db, "Elm"), "folder", str(path.parent), options, world.clock()
        )
    world.poll()

    assert len(world.stored()) == 3
    assert len(world.slack.cards) == 1


def test_an_empty_file_at_the_first_poll_can_bring_news_later(empty_world):
    world = empty_world
    world.add_hotel()
    world.drop(name="log.jsonl")
    assert world.poll() == []

    world.poll(review("new", 1, COLD_SHOWER), name="log.jsonl")

    assert len(world.slack.cards) == 1


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04 not a workbook", json.dumps(review("r", hotel="x" * 300)).encode()]
)
def test_a_bad_file_is_reported_once_and_stops_nothing(world, content):
    bad = world.folder / "Elm" / "bad.json"
    bad.write_bytes(content)

    notice, _card = world.poll(review("good", 1, COLD_SHOWER))
    bad.touch()
    world.restart()

    assert "bad.json" in notice["text"]
    assert world.poll() == []


def test_status_and_doctor_name_refused_files_until_they_are_mended_or_gone(world, cli):
    mended, gone = (world.folder / "Elm" / name for name in ("a.jsonl", "b\udce9.jsonl"))
    for path in mended, gone:
        path.write_text("{not json\n")
    world.poll()

    assert "It skipped a.jsonl, b?.jsonl;" in cli("status").out
    assert "It skipped a.jsonl" in cli("status", "--json").out
    assert "It skipped a.jsonl" in cli("doctor").out

    world.poll(review("r1"), name=mended.name)
    assert "It skipped b?.jsonl;" in cli("status").out
    gone.unlink()
    world.poll()
    assert "skipped" not in cli("status").out


def test_a_folder_that_goes_missing_is_told_of_once_and_its_return_too(world):
    away = (world.folder / "Elm").rename(world.folder / "away")
    [notice] = world.poll() + world.poll()
    assert "cannot be read" in notice["text"]

    away.rename(world.folder / "Elm")
    [recovery] = world.poll() + world.poll()
    assert "working again" in recovery["text"]


def test_silence_counts_from_when_the_listing_was_added(empty_world):
    world = empty_world
    world.add_hotel()
    world.poll(*(review(f"r{day}", date=f"2025-03-{day}") for day in range(10, 20)))

    assert poll_after(world, days=10) == []
    [notice] = poll_after(world, days=1) + poll_after(world, days=20)
    assert "no new review for 11 days" in notice["text"]
    [recovery] = world.poll(review("new"))
    assert "working again" in recovery["text"]


def test_a_listing_with_a_slow_rhythm_may_be_quiet_for_longer(empty_world):
    world = empty_world
    world.add_hotel()
    world.poll(*(review(f"r{month}", date=f"2026-0{month}-15") for month in range(1, 10)))

    assert poll_after(world, days=90) == []
    assert len(poll_after(world, days=10)) == 1
