"""`/health` and `/metrics`. Neither names a hotel or shows a guest's words."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import CollectorRegistry, ProcessCollector, make_wsgi_app
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from deskbell.desk import Desk
from deskbell.errors import StoreError
from deskbell.health.listings import fault_of
from deskbell.health.status import SERVICE_SILENCE, outbox_status
from deskbell.store import listings, reviews


@dataclass
class Pulse:
    """What the service's main loop last found."""

    role: Literal["starting", "working", "standing by"] = "starting"
    connected: bool = False
    database: bool = True
    taken: float = field(default_factory=time.monotonic)

    @property
    def faults(self) -> list[str]:
        found = {
            "stalled": time.monotonic() - self.taken > SERVICE_SILENCE.total_seconds(),
            "database": not self.database,
            "slack": self.role != "standing by" and not self.connected,
        }
        return [name for name, faulty in found.items() if faulty]


class Health(Collector):
    def __init__(self, desk: Desk, pulse: Pulse, registry: CollectorRegistry) -> None:
        self._desk = desk
        self._pulse = pulse
        self._metrics = make_wsgi_app(registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            body: Iterable[bytes] = self._metrics(environ, start_response)
            return body
        if environ["PATH_INFO"] != "/health":
            start_response("404 Not Found", [("Content-Type", "text/plain")])
            return [b"Try /health or /metrics.\n"]
        faults = self._pulse.faults
        status = "503 Service Unavailable" if faults else "200 OK"
        start_response(status, [("Content-Type", "application/json")])
        return [json.dumps({"role": self._pulse.role, "faults": faults}).encode()]

    def collect(self) -> Iterator[Metric]:
        pulse, stored = self._pulse, self._stored()
        gauges = [
            ("working", "1 for the copy at work, 0 for one standing by", pulse.role == "working"),
            ("slack_connected", "Whether commands and clicks can arrive", pulse.connected),
            ("database_up", "Whether the database is usable", pulse.database and bool(stored)),
            *stored,
        ]
        for name, meaning, value in gauges:
            yield GaugeMetricFamily(f"deskbell_{name}", meaning, value)

    def _stored(self) -> list[tuple[str, str, float]]:
        desk, now = self._desk, self._desk.now()
        try:
            with desk.database.read() as db:
                queue = outbox_status(db, None)
                waiting = reviews.count_awaiting(db, desk.model_version)
                set_aside = len(reviews.set_aside(db))
                faulty = sum(bool(fault_of(listing, now)) for listing in listings.every(db))
        except StoreError:
            return []
        age = (now - (queue.oldest or now)).total_seconds()
        return [
            ("outbox_messages", "Messages not yet in Slack", queue.pending),
            ("outbox_oldest_seconds", "How long the oldest of them has waited", age),
            ("outbox_held_up", "Queues on which Slack gave an error", len(queue.held_up)),
            ("reviews_waiting", "Reviews not yet read by the current model", waiting),
            ("reviews_set_aside", "Reviews that broke the analysis", set_aside),
            ("listings_unhealthy", "Listings that are failing or silent", faulty),
        ]
