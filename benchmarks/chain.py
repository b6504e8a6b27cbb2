"""A chain of 1,000 hotels and 1,000,000 reviews, beside a tenth of it, and one inn's memory.

Run `python -m benchmarks.chain [--postgres] [--hotels N]` on an idle machine. `deskbell run` and
`deskbell import` are real processes; Slack is the tests' fake, on loopback, in this one.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from msgspec import to_builtins
from sqlalchemy import func, select, text

from benchmarks import chain_data
from benchmarks.chain_data import HOTEL_REVIEWS, TOWN_HOTELS, channel, hotel_name
from benchmarks.installation import installation, megabytes
from benchmarks.storing import write_chain_lines
from deskbell.demo.script import sample_script
from deskbell.desk import Desk
from deskbell.insights.digest import gather_digest
from deskbell.jobs.analyse.read import analyse_in_background
from deskbell.jobs.collect.poll import poll_listings
from deskbell.jobs.deliver.digests import queue_digests
from deskbell.jobs.deliver.reminders import queue_reminders
from deskbell.jobs.purge import purge
from deskbell.jobs.retrain import retrain
from deskbell.jobs.tips import update_tips
from deskbell.store import hotels, reviews, tables, votes
from tests.fakes.slack import MANAGER, FakeSlack, eventually
from tests.fakes.slack_rules import buttons
from tests.fakes.world import COLD_SHOWER

ALERTS = 5
AT_ONCE, BURSTS = 20, 25
IMPORTED_ROWS = 50_000
POLLS = 1000


@contextmanager
def deskbell(*arguments: str, program=("-m", "deskbell")) -> Iterator[subprocess.Popen]:
    command = [sys.executable, *program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
            assert process.poll() is None, f"deskbell {arguments[0]} ended too soon"
        finally:
            process.kill()


def best_of(runs: int, job: Callable[[], object]) -> float:
    """In milliseconds."""

    def once() -> float:
        start = time.perf_counter()
        job()
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(runs))


def drop(hotel: str, name: str, row: dict) -> None:
    Path("row").write_text(json.dumps(row | {"id": name, "hotel": hotel, "date": None}) + "\n")
    Path("row").replace(Path(hotel, f"{name}.jsonl"))


def alert_seconds(desk: Desk, slack: FakeSlack, number: int) -> float:
    """From the start of the listing's poll, which waits up to a second for the file to rest."""
    name, cards = f"new{len(slack.cards)}", len(slack.cards)
    drop(hotel_name(number), name, {"stars": 1, "text": f"{COLD_SHOWER} {name}"})
    card = eventually(lambda: slack.cards[cards:], 120)[0]
    arrived = desk.now()
    with desk.database.read() as db:
        polled = reviews.get(db, int(buttons(card)["vote_up"]["value"])).stored_at
    return (arrived - polled).total_seconds()


def bursts(slack: FakeSlack, size: int) -> tuple[list[float], list[float]]:
    """Half ask for tips, each of another hotel, and half vote. Returns both waits, in ms."""
    acknowledged, answered, cards = [], [], slack.cards

    def ask(turn: int) -> None:
        start = time.perf_counter()
        if turn % 2:
            slack.click(cards[turn % len(cards)], "vote_up")
            acknowledged.append(1000 * (time.perf_counter() - start))
            return
        reply = slack.command("tips", channel=channel(37 * (turn // 2) % size))
        acknowledged.append(1000 * (time.perf_counter() - start))
        tips = reply()
        answered.append(1000 * (time.perf_counter() - start))
        assert "tip_up" in buttons(tips), tips["text"]

    with ThreadPoolExecutor(AT_ONCE) as people:
        for burst in range(BURSTS):
            list(people.map(ask, range(burst * AT_ONCE, (burst + 1) * AT_ONCE)))
            time.sleep(0.5)
    return acknowledged, answered


def quiet_figures(desk: Desk, size: int) -> Iterator[tuple[str, str]]:
    towns = size // TOWN_HOTELS
    chain_data.build_town(desk)
    chain_data.copy_town(desk, towns, tables.hotels, tables.comparisons)
    chain_data.put_to_work(desk, Path.cwd())
    bare = best_of(7, lambda: poll_listings(desk))
    chain_data.copy_town(desk, towns, tables.reviews)
    with desk.database.write() as db:
        stored = db.scalar(select(func.count()).select_from(tables.reviews))
        assert stored == size * HOTEL_REVIEWS
        if db.dialect.name == "postgresql":
            db.execute(text("ANALYZE"))  # as the server itself would within a minute
            disk = db.scalar(select(func.pg_database_size(func.current_database())))
        else:
            disk = Path(db.engine.url.database).stat().st_size
    yield "database, MB", f"{disk / 1e6:,.0f}"
    full = best_of(7, lambda: poll_listings(desk))
    yield "empty poll, ms a listing, before all towns but one have reviews", f"{bare / size:.2f}"
    yield "empty poll, ms a listing, with all reviews stored", f"{full / size:.2f}"
    jobs = analyse_in_background, update_tips, retrain, queue_digests, queue_reminders, purge
    yield (
        "all other jobs with nothing to do, ms",
        f"{best_of(3, lambda: [j(desk) for j in jobs]):.0f}",
    )

    def one_review_more() -> None:
        with desk.database.write() as db:
            hotels.touch(db, [size], by_news=True)
        update_tips(desk)

    yield "tips brought up to date after one review, ms", f"{best_of(1, one_review_more):,.0f}"
    with desk.database.read() as db:
        week = hotels.get(db, size), desk.now() - timedelta(7), desk.now()
        yield "one digest, ms", f"{best_of(2, lambda: gather_digest(db, *week)):.0f}"
    status = partial(subprocess.check_output, [sys.executable, "-m", "deskbell", "status"])
    yield "`deskbell status`, the whole process, ms", f"{best_of(3, status):,.0f}"


def busy_figures(desk: Desk, slack: FakeSlack, size: int) -> Iterator[tuple[str, str]]:
    write_chain_lines(Path("past.jsonl"), IMPORTED_ROWS, lambda row: hotel_name(row % size))
    owners = [37 * turn % size for turn in range(2 * ALERTS)]

    def importing() -> int:
        with desk.database.read() as db:
            return reviews.count_awaiting(db, desk.model_version)

    with deskbell("run") as service:
        eventually(lambda: slack.sockets, 120)
        alone = [alert_seconds(desk, slack, number) for number in owners[:ALERTS]]
        with deskbell("import", "past.jsonl"):
            eventually(importing, 120)
            acknowledged, answered = bursts(slack, size)
            beside = [alert_seconds(desk, slack, number) for number in owners[ALERTS:]]
        peak = megabytes(service.pid, "VmHWM")
    yield (
        "acknowledged during an import, 99th percentile, ms",
        f"{np.percentile(acknowledged, 99):.0f}",
    )
    yield (
        "tips delivered during an import, 99th percentile, ms",
        f"{np.percentile(answered, 99):,.0f}",
    )
    yield f"poll to Slack, slowest of {ALERTS}, s", f"{max(alone):.2f}"
    yield "the same during an import, s", f"{max(beside):.2f}"
    yield "the service's peak memory, MB", f"{peak:.0f}"


def memory_figures(desk: Desk, slack: FakeSlack) -> Iterator[tuple[str, float]]:
    """A review of the demo's comes every ten polls; a chart is drawn, and votes are learnt."""
    chain_data.build_town(desk, size=6, ours=1)
    chain_data.put_to_work(desk, Path.cwd())
    with desk.database.write() as db:
        for stored in reviews.newest(db, hotels.get(db, 1), 40):
            votes.cast(db, stored, MANAGER, (stored.review.stars or 0) < 4, desk.now())
    news = cycle(sample_script().news)
    with deskbell("run", program=[str(Path(__file__).with_name("hurried.py"))]) as service:
        eventually(lambda: slack.sockets, 120)
        slack.command("compare", channel=channel(0))
        eventually(lambda: slack.uploads, 120)
        for done in range(10, POLLS + 1, 10):
            drop(hotel_name(0), f"new{done}", to_builtins(next(news)))
            assert len(service.stdout.read(10)) == 10
            if done % (POLLS // 4) == 0:
                yield f"after {done:,} polls", megabytes(service.pid, "VmRSS")
        assert slack.cards
        yield "peak", megabytes(service.pid, "VmHWM")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a throw-away server")
    parser.add_argument("--hotels", type=int, default=1000, help="a multiple of 100")
    options = parser.parse_args()
    sizes, columns = (options.hotels // 10, options.hotels), []
    for size in sizes:
        with installation(options.postgres) as (desk, slack):
            columns.append(dict([*quiet_figures(desk, size), *busy_figures(desk, slack, size)]))
    titles = (f"{size:,} hotels, {size * HOTEL_REVIEWS:,} reviews" for size in sizes)
    print(f"| measure | {' | '.join(titles)} |\n|---|--:|--:|")
    for measure in columns[0]:
        print(f"| {measure} | {' | '.join(column[measure] for column in columns)} |", flush=True)
    with installation(options.postgres) as (desk, slack):
        memory = dict(memory_figures(desk, slack))
    print(f"\n| one hotel, five rivals | {' | '.join(memory)} |\n|---|{'--:|' * len(memory)}")
    print(f"| MB | {' | '.join(f'{each:.0f}' for each in memory.values())} |")


if __name__ == "__main__":
    main()
