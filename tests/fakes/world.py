"""One hotel, its folder of reviews, a fake Slack and a clock that tests can move.

Every review in the tests is invented.
"""

import itertools
import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from deskbell.config import load_settings
from deskbell.desk import Desk
from deskbell.jobs.cycle import run_cycle
from deskbell.jobs.deliver.courier import Courier
from deskbell.service.serve import serve
from deskbell.setup.hotel import save_hotel
from deskbell.setup.preferences import set_preference
from deskbell.slack.api import SlackApi
from deskbell.store import hotels, listings, reviews
from tests.fakes.slack import eventually

ROUTINE = "Nice hotel in a good location."
COLD_SHOWER = "The shower was cold both days and nobody came to fix it, although we asked twice."
BED_BUGS = (
    "Lovely staff and a great location. "
    "We found bed bugs in the mattress and were bitten all night."
)
DELIGHT = (
    "When our daughter fell ill, Marta at the front desk drove to a night pharmacy herself and "
    "then sent soup up to our room at no charge. She went far above and beyond for us."
)


def review(id, stars=5, text=ROUTINE, date="2026-12-20", **fields):
    return {"id": id, "stars": stars, "text": text, "date": date, **fields}


class Clock:
    """Stands still until it is moved, or until deskbell waits."""

    def __init__(self):
        self.moment = datetime(2026, 12, 22, 12, tzinfo=UTC)

    def __call__(self):
        return self.moment

    def advance(self, **span):
        self.moment += timedelta(**span)


class _SkipsWaits(threading.Event):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock

    def wait(self, timeout=None):
        self._clock.advance(seconds=timeout)
        return self.is_set()


class World:
    def __init__(self, folder, slack, clock, reader):
        self.folder, self.slack, self.clock, self._reader = folder, slack, clock, reader
        self._files = itertools.count()
        self._desks = []
        self.restart()

    def new_desk(self, **options):
        """What another copy of deskbell would have: the same database, and nothing else."""
        desk = Desk(load_settings(), self.clock, **options)
        desk.reader = self._reader
        self._desks.append(desk)
        return desk

    def restart(self):
        self.desk = self.new_desk(stopping=_SkipsWaits(self.clock))
        self.courier = Courier(self.desk, SlackApi(self.desk.settings))

    def close(self):
        for desk in self._desks:
            if "database" in vars(desk):
                desk.database.close()

    def add_hotel(self, name="Elm", channel="CELM"):
        (self.folder / name).mkdir(exist_ok=True)
        with self.desk.database.write() as db:
            hotel = save_hotel(db, name, self.clock(), channel=channel)
            listings.add(db, hotel, "folder", str(self.folder / name), {}, self.clock())

    def set(self, name, value, hotel="Elm"):
        with self.desk.database.write() as db:
            set_preference(db, hotels.named(db, hotel), name, value)

    def drop(self, *rows, hotel="Elm", name=None):
        path = self.folder / hotel / (name or f"{next(self._files)}.jsonl")
        partial = path.with_suffix(".part")
        partial.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return partial.replace(path)

    def poll(self, *rows, **where):
        """Drop these reviews into the folder, run a cycle, and return what it posted."""
        if rows:
            self.drop(*rows, **where)
        before = len(self.slack.messages)
        run_cycle(self.desk, self.courier)
        return self.slack.messages[before:]

    def stored(self, hotel="Elm"):
        with self.desk.database.read() as db:
            return list(reviews.stream(db, hotels.named(db, hotel)))

    @contextmanager
    def service(self):
        """`deskbell run`, with real Bolt over Socket Mode, until the block ends."""
        desk = self.new_desk()
        thread = threading.Thread(target=serve, args=(desk,), daemon=True)
        thread.start()
        try:
            eventually(lambda: self.slack.sockets)
            yield desk
        finally:
            desk.stopping.set()
            thread.join(30)
