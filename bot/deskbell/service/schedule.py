"""When each job runs inside the service."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger
from prometheus_client import CollectorRegistry, Counter, Gauge

from deskbell.desk import Desk
from deskbell.errors import DeskbellError
from deskbell.jobs.analyse.crashes import require_working
from deskbell.jobs.analyse.read import analyse_in_background, analyse_news
from deskbell.jobs.collect.poll import poll_listings
from deskbell.jobs.deliver.courier import Courier
from deskbell.jobs.deliver.digests import queue_digests
from deskbell.jobs.deliver.reminders import queue_reminders
from deskbell.jobs.purge import purge
from deskbell.jobs.retrain import retrain
from deskbell.jobs.tips import update_tips

log = logging.getLogger(__name__)

DELIVER_EVERY = timedelta(seconds=5)


class Every(BaseTrigger):  # type: ignore[misc]
    """Counts from now. APScheduler's own interval lists each run that was missed before it merges
    them, and a copy that stands by for months misses millions."""

    def __init__(self, seconds: float) -> None:
        self._gap = max(timedelta(seconds=seconds), timedelta.resolution)

    def get_next_fire_time(self, _previous: datetime | None, now: datetime) -> datetime:
        return now + self._gap


class Schedule:
    """Jobs keep no state here: what is overdue is worked out from the database each time."""

    def __init__(self, desk: Desk, courier: Courier, registry: CollectorRegistry) -> None:
        self._desk = desk
        self._courier = courier
        self._faults: dict[str, str] = {}
        self._failures = Counter(
            "deskbell_job_failures", "Runs that failed", ["task"], registry=registry
        )
        self._success = Gauge(
            "deskbell_job_success_time_seconds", "The last good run", ["task"], registry=registry
        )
        self._posted = Counter("deskbell_messages_posted", "Posts to Slack", registry=registry)
        self._threads = ThreadPoolExecutor()
        self._scheduler = BackgroundScheduler(timezone=UTC, executors={"default": self._threads})
        jobs: dict[str, tuple[Callable[[], object], float]] = {
            "poll": (partial(poll_listings, desk, self._on_news), desk.settings.poll_seconds),
            "analyse": (self._catch_up, 10),
            "tips": (partial(update_tips, desk), 10),
            "deliver": (self._deliver, DELIVER_EVERY.total_seconds()),
            "retrain": (partial(retrain, desk), 20),
            "digests": (partial(queue_digests, desk), 60),
            "reminders": (partial(queue_reminders, desk), 30),
            "purge": (partial(purge, desk), 3600),
        }
        self._clock_read = datetime.now(UTC)
        at_once = {"next_run_time": self._clock_read, "misfire_grace_time": None}
        for name, (job, seconds) in jobs.items():
            self._failures.labels(name)
            self._scheduler.add_job(
                self._run,
                Every(seconds),
                args=(name, job),
                id=name,
                # A second run waits for the lock, so a wake-up during the first is not lost.
                max_instances=2 if name in ("deliver", "tips") else 1,
                **at_once,
            )
        self._scheduler.add_job(self._run, args=("load", self._load_model), **at_once)
        self._scheduler.start(paused=True)

    def resume(self) -> None:
        self._scheduler.resume()

    def pause(self) -> None:
        self._scheduler.pause()

    def follow_clock(self) -> None:
        """APScheduler waits for a time of day, so a clock put back an hour would stop every job
        for that hour."""
        before, self._clock_read = self._clock_read, datetime.now(UTC)
        if self._clock_read < before:
            for job in self._scheduler.get_jobs():
                self.wake(job.id)

    def close(self) -> None:
        """Returns once the jobs that are running have finished."""
        # The scheduler would wait for them holding the lock that `wake` needs.
        self._scheduler.shutdown(wait=False)
        self._threads.shutdown(wait=True)

    def wake(self, name: str = "deliver", after: timedelta = timedelta()) -> None:
        with suppress(JobLookupError):  # The scheduler has stopped.
            self._scheduler.modify_job(name, next_run_time=datetime.now(UTC) + after)

    def _run(self, name: str, job: Callable[[], object]) -> None:
        """A fault is logged when it begins or changes, not every few seconds while it lasts."""
        try:
            job()
        except Exception as error:
            self._failures.labels(name).inc()
            if self._faults.get(name) != repr(error):
                unforeseen = not isinstance(error, DeskbellError)
                log.error("The %s job failed. %s", name, error, exc_info=unforeseen)
            self._faults[name] = repr(error)
        else:
            self._success.labels(name).set_to_current_time()
            if self._faults.pop(name, None):
                log.info("The %s job works again.", name)

    def _load_model(self) -> None:
        """So that the first review does not wait for it."""
        require_working(self._desk.reader)

    def _on_news(self) -> None:
        self._run("news", partial(analyse_news, self._desk))  # The poll goes on if this fails.
        self.wake("deliver")
        self.wake("analyse")
        self.wake("tips")

    def _catch_up(self) -> None:
        analyse_in_background(self._desk)
        self.wake("tips")

    def _deliver(self) -> None:
        result = self._courier.deliver()
        self._posted.inc(result.posted)
        if result.retry_at and (wait := result.retry_at - self._desk.now()) < DELIVER_EVERY:
            self.wake("deliver", wait)
        if result.outage:
            raise result.outage
