"""Times every command, slash command, button and library call, cold and warm, at three sizes.

Run from the repository's root, on Linux: python -m benchmarks.interfaces

It refuses to start while deskbell has an interface that it does not time. Slack and Google are the
tests' fakes, on loopback. train, study, and evaluate tagger and tips are timed at --help only.
"""

import argparse
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.console import Console

from benchmarks import chain_data
from benchmarks.installation import installation
from benchmarks.interfaces import commands, inputs, library, slack
from benchmarks.interfaces.inputs import SIZES, Pool, Size
from benchmarks.interfaces.stopwatch import Cost, Timing
from tests.fakes.slack import MANAGER

# Below this, a ratio would be of noise.
SHORTEST_COMPARED_SECONDS = 0.03


def untimed() -> list[str]:
    return [*commands.untimed(), *slack.untimed(), *library.untimed()]


def measure(
    pool: Pool, size: Size, wanted: Callable[[str], object], *, fixed_too: bool
) -> Iterator[tuple[str, Timing]]:
    with installation() as (desk, fake_slack):
        inputs.build(desk, pool, size)
        fake_slack.members |= {channel: [MANAGER] for channel in inputs.CHANNELS}
        for case in commands.CASES:
            if wanted(case.name) and (case.grows or fixed_too):
                yield case.name, commands.time_case(case, desk, size)
        for call in library.CALLS:
            if wanted(name := f"`deskbell_analysis.{call}`"):
                yield name, library.time_call(call, desk, pool, size)
        if any(map(wanted, [slack.START, *slack.STEPS])):
            yield from (step for step in slack.time_steps(fake_slack) if wanted(step[0]))


def table(
    timings: dict[str, dict[str, Timing]], sizes: list[str], seconds: Callable[[Cost], float]
) -> Iterator[str]:
    titles = [f"{size}: cold, warm" for size in sizes]
    yield f"| interface | {' | '.join(titles)} | tenfold / usual | peak MB at each size |"
    yield f"|---|{'--:|' * (len(sizes) + 2)}"
    for name, by_size in timings.items():
        cells = [
            ", ".join(_shown(seconds(cost)) for cost in by_size.get(size, ()) if cost)
            for size in sizes
        ]
        peaks = ", ".join(f"{timing.cold.megabytes:.0f}" for timing in by_size.values())
        yield f"| {name} | {' | '.join(cells)} | {_growth(by_size, seconds)} | {peaks} |"


def _shown(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds >= 0.005 else "<0.01"


def _growth(by_size: dict[str, Timing], seconds: Callable[[Cost], float]) -> str:
    """Of the warm times, as the cost of starting would hide it."""
    if not {"usual", "tenfold"} <= by_size.keys():
        return ""
    usual, tenfold = (seconds(by_size[s].warm or by_size[s].cold) for s in ("usual", "tenfold"))
    return f"{tenfold / usual:.1f}" if usual >= SHORTEST_COMPARED_SECONDS else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, prog="benchmarks.interfaces")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--only", default="", metavar="PATTERN", help="the rows to time")
    parser.add_argument("--reviews", type=Path, metavar="FOLDER", help="real ones, not the demo's")
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    options = parser.parse_args()
    if missing := untimed():
        raise SystemExit(f"These are not timed: {', '.join(missing)}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed deskbell is compiled.
    pool = inputs.real_pool(options.reviews) if options.reviews else chain_data.samples()
    wanted, timings = re.compile(options.only).search, defaultdict(dict)
    # The usual size goes first, as it has every row and so sets their order.
    turns = sorted(options.sizes, key=lambda size: size != "usual")
    with Console(stderr=True).status("Starting", refresh_per_second=1) as status:
        for size in turns:
            for name, timing in measure(pool, SIZES[size], wanted, fixed_too=size == turns[0]):
                timings[name][size] = timing
                status.update(f"Timed {name} ({size})")
    sizes = [size for size in SIZES if size in turns]
    rows = {name: {s: row[s] for s in sizes if s in row} for name, row in timings.items()}
    for line in table(rows, sizes, lambda c: c.cpu_seconds if options.cpu else c.seconds):
        print(line)
    print()
    for name in sizes:
        size = SIZES[name]
        print(
            f"- {name}: six hotels of {size.stored:,} stored reviews, {size.rows:,} in a file or a "
            f"call, {size.news} new in a poll, and {size.votes} votes."
        )
    if unseen := [name for name in slack.STEPS if wanted(name) and name not in timings]:
        raise SystemExit(f"At these sizes deskbell never offered: {', '.join(unseen)}.")


if __name__ == "__main__":
    main()
