"""One whole cycle, for `deskbell poll` and the demo: fetch, analyse, update tips, deliver."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial
from typing import TypeVar

from deskbell.desk import Desk
from deskbell.jobs.analyse.read import analyse_in_background, analyse_news
from deskbell.jobs.collect.poll import poll_listings
from deskbell.jobs.deliver.courier import Courier, Round
from deskbell.jobs.deliver.send import DOUBT_IN_FLIGHT
from deskbell.jobs.purge import purge
from deskbell.jobs.retrain import retrain
from deskbell.jobs.tips import update_tips

MOST_FRUITLESS_ROUNDS = 6

T = TypeVar("T")


def run_cycle(
    desk: Desk,
    courier: Courier,
    analyse: Callable[[Desk], None] = analyse_in_background,
    *,
    showing: Callable[[str], AbstractContextManager[object]] = nullcontext,
    everything: bool = False,
) -> tuple[int, Round]:
    """Return how many reviews were added or updated, and how delivery went.

    A step that fails keeps no alert from going out: its error is raised at the end. `showing` is
    told what goes on during each step, but for `analyse`, which shows its own progress.
    """
    _ = desk.database
    failures: list[Exception] = []

    def attempt(step: Callable[[Desk], T]) -> T | None:
        try:
            return step(desk)
        except Exception as error:
            failures.append(error)
            return None

    with showing("Learning from votes"):
        attempt(retrain)
    with showing("Polling the listings"):
        changed = attempt(partial(poll_listings, everything=everything)) or 0
    with showing("Reading new reviews"):
        attempt(analyse_news)
    with showing("Posting to Slack"):
        early = courier.deliver()  # Alerts do not wait for history to be read.
    with showing("Erasing what has expired"):
        attempt(purge)
    attempt(analyse)
    with showing("Updating tips"):
        attempt(update_tips)
    with showing("Posting to Slack"):
        delivery = _see_through(desk, courier, early)
    if failures:
        raise failures[0]
    return changed, delivery


def _see_through(desk: Desk, courier: Courier, result: Round) -> Round:
    """Wait out short pauses, as there may be no next cycle for a long while."""
    posted, fruitless = result.posted, 0
    while fruitless < MOST_FRUITLESS_ROUNDS:
        wait = (result.retry_at or desk.now()) - desk.now()
        if wait > DOUBT_IN_FLIGHT:
            break
        desk.stopping.wait(max(wait, timedelta()).total_seconds())
        result = courier.deliver()
        posted += result.posted
        fruitless += not result.posted
        if result.retry_at is None:
            break
    result.posted = posted
    return result
