"""Work is counted in SQLite's own steps, where a scan cannot hide."""

from datetime import timedelta

import pytest
from sqlalchemy import event

from deskbell.jobs.analyse.read import analyse_news
from deskbell.jobs.collect.poll import poll_listings
from deskbell.store.intake import Intake
from deskbell_analysis import Review
from tests.fakes.world import COLD_SHOWER, review


def test_a_poll_does_no_more_work_in_the_database_as_history_grows(world, monkeypatch):
    monkeypatch.setenv("DESKBELL_RETENTION_DAYS", "9000")
    world.restart()
    desk, steps, costs = world.desk, [], []
    event.listen(
        desk.database.engine,
        "checkout",
        lambda connection, *_: connection.set_progress_handler(lambda: steps.append(1), 1),
    )
    for size in 10, 1000:
        long_ago = world.clock() - timedelta(days=400)
        with desk.database.write() as db:
            past = (Review(id=f"old{n}", date=long_ago, stars=5) for n in range(size))
            Intake("file", world.clock(), "Elm").store(db, past)
        world.poll()
        steps.clear()
        world.poll()
        idle = len(steps)
        world.drop(review(f"new{size}", 1, f"{COLD_SHOWER} {size}"))
        poll_listings(desk)
        analyse_news(desk)
        costs.append((idle, len(steps) - idle))

    assert costs[1] == pytest.approx(costs[0], rel=0.3)
