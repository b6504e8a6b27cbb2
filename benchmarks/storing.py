"""How fast files are read and stored, apart from analysis, and whether memory stays flat.

Run `python -m benchmarks.storing [--postgres] [--rows N]`. Each file is invented here, and imported
into an empty database by a process of its own, so that its peak memory is its own.
"""

import argparse
import csv
import json
import multiprocessing
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from benchmarks.installation import empty_database, megabytes
from deskbell.config import Settings
from deskbell.desk import Desk
from deskbell.files import open_reviews
from deskbell.jobs.collect.importing import import_file

SENTENCES = (
    "The room was quiet and the bed was firm.",
    'We asked for a "sea view", and got the car park.',
    "Breakfast at the café was worth getting up for.",
    "Nobody came to look at the radiator, though we rang twice.",
)


def invented(rows: int) -> Iterator[tuple[int, datetime, int, str, str]]:
    chance = random.Random(0)
    for number in range(rows):
        moment = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=5 * number)
        first, second = (" ".join(chance.choices(SENTENCES, k=4)) for _ in range(2))
        yield number, moment, chance.randint(1, 5), first, second


def write_booking_csv(path: Path, rows: int) -> None:
    header = "Review date,Guest name,Review title,Positive review,Negative review,Review score"
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow([*header.split(","), "Staff", "Comfort", "Property reply"])
        for number, moment, stars, first, second in invented(rows):
            words = [f"Guest {number}", "A short stay", first, second]
            writer.writerow([f"{moment:%Y-%m-%d %H:%M:%S}", *words, 2 * stars, 7.5, 10, ""])


def desk_at(url: str) -> Desk:
    return Desk(Settings.model_construct(database_url=SecretStr(url)))


def write_chain_lines(
    path: Path, rows: int, hotel: Callable[[int], str] = lambda row: f"Hotel {row % 1000}"
) -> None:
    """The hardest order: each row is another hotel's."""
    with path.open("w", encoding="utf-8") as stream:
        for number, moment, stars, first, second in invented(rows):
            name, date = hotel(number), moment.isoformat()
            row = {"id": f"r{number}", "hotel": name, "date": date, "stars": stars}
            print(json.dumps(row | {"text": f"{first} {second}"}), file=stream)


def measure(url: str, path: Path, rows: int, outcome: str) -> tuple[float, float, float]:
    """Rows a second by the clock and by this process's CPU time, and its peak memory."""
    desk = desk_at(url)
    write = desk.database.write
    clock, cpu = time.perf_counter(), time.process_time()
    intake = import_file(desk, write, open_reviews(path), "Elm")
    rates = rows / (time.perf_counter() - clock), rows / (time.process_time() - cpu)
    assert intake.counts[outcome] == rows, intake.counts
    desk.database.close()
    return *rates, megabytes("self", "VmHWM")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a throw-away server")
    parser.add_argument("--rows", type=int, default=500_000, help="in the larger files")
    options = parser.parse_args()
    shapes = (
        ("Booking.com's CSV, one hotel", "booking.csv", write_booking_csv),
        ("JSON Lines, 1,000 hotels mixed", "chain.jsonl", write_chain_lines),
    )
    print("| file | rows | rows a second | a CPU second | again, a second | peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for title, name, write in shapes:
        for rows in options.rows // 10, options.rows:
            with TemporaryDirectory() as folder, empty_database(options.postgres) as url:
                write(path := Path(folder, name), rows)
                spawn = multiprocessing.get_context("spawn")
                with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as process:
                    rate, cpu, peak = process.submit(measure, url, path, rows, "added").result()
                    again, *_ = process.submit(measure, url, path, rows, "unchanged").result()
            figures = " | ".join(f"{round(each, -2):,.0f}" for each in (rate, cpu, again))
            print(f"| {title} | {rows:,} | {figures} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
