"""Makes this release's database and backup, which every later release must open.

Run `python -m tests.bot.store.releases.make` just before a release, and never again for that
version. The reviews are the demo's, which are invented.
"""

import gzip
import os
import shutil
from contextlib import chdir, closing
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from deskbell.demo.script import SAMPLES
from deskbell.jobs.deliver.digests import queue_digests
from deskbell.jobs.forget import choose, erase_chosen
from deskbell.setup.hotel import save_hotel
from deskbell.store import alerts, hotels, listings, tips, votes
from deskbell.store.backup import back_up
from deskbell.store.intake import Intake
from deskbell_analysis import Reader
from tests.fakes.slack import MANAGER, FakeSlack
from tests.fakes.world import Clock, World

HOTEL = "The Larkspur"
HERE = Path(__file__).absolute().parent


def live_a_week(world):
    """Leaves something in every table."""
    Path("inbox").mkdir()
    with world.desk.database.write() as db:
        hotel = save_hotel(db, HOTEL, world.clock(), channel="CLARK")
        listings.add(db, hotel, "folder", "inbox", {}, world.clock())
    world.set("timezone", "Europe/London", HOTEL)
    for name in "history.jsonl", "new.jsonl":
        shutil.copy(SAMPLES / name, "inbox")
        world.poll()
    stored, now = world.stored(HOTEL), world.clock()
    with world.desk.database.write() as db:
        hotels.choose_rivals(db, hotel, [each for each in hotels.every(db) if not each.channel])
        for each in stored[:60]:
            votes.cast(db, each, MANAGER, "noise" in {m.topic for m in each.reading.mentions}, now)
        alerts.take(db, alerts.still_open(db, hotel)[0].review_key, MANAGER, now)
        tips.vote(db, hotel, "weakness:noise:", MANAGER, True)
        tips.record_fix(db, hotel, "noise", date(2026, 10, 1))
        Intake("file:other", now, HOTEL).store(db, [replace(stored[0].review, id="other-id")])
    erase_chosen(world.desk, choose(world.desk, HOTEL, stored[-1].review.id, None))
    world.clock.advance(days=7)
    queue_digests(world.desk)
    world.poll()


def main():
    clock = Clock()
    slack = FakeSlack(lambda: clock().timestamp())
    with TemporaryDirectory() as folder, chdir(folder), closing(slack):
        for name in [name for name in os.environ if name.startswith("DESKBELL_")]:
            del os.environ[name]
        os.environ |= slack.environment | {"DESKBELL_DATABASE_URL": "sqlite:///deskbell.db"}
        with closing(World(Path(folder), slack, clock, Reader())) as world:
            live_a_week(world)
            rows = back_up(world.desk.database, HERE / f"{version('deskbell')}.backup.gz", clock())
        assert all(rows.values()), rows
        packed = gzip.compress(Path("deskbell.db").read_bytes(), mtime=0)
        (HERE / f"{version('deskbell')}.sqlite.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
