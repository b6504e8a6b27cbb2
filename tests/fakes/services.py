"""What the fake review services share: a loopback server, scripted faults, and invented reviews."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.fakes.world import ROUTINE


@dataclass
class Posted:
    """A review as it stands on a site."""

    id: str
    at: datetime
    stars: int = 5
    text: str = ROUTINE
    edited: datetime | None = None
    reply: str | None = None
    reply_state: str = "APPROVED"  # Google checks a reply before it shows it
    site: str = "Google"

    @property
    def changed(self):
        return self.edited or self.at


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: dict
    bearer: str


class FakeService:
    """`script` queues what the next requests meet: None, a status, (status, body[, headers]),
    "hang", "drip" (a byte at a time, for ever), "lose" (act, then hang up), or a function that
    spoils the body of the true answer."""

    def __init__(self, now):
        self.now = now
        self.reviews = []
        self.requests = []
        self.script = deque()
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def post(self, id, stars=5, text=ROUTINE, at=None, **fields):
        self.reviews.append(Posted(id, at or self.now(), stars, text, **fields))
        return self.reviews[-1]

    def newest_first(self):
        return sorted(self.reviews, key=lambda review: review.changed, reverse=True)

    def answer(self, request):
        """A status and a body, and perhaps headers."""
        raise NotImplementedError


def stamp(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z"


def _handler_for(service):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def serve(self):
            url = urlsplit(self.path)
            data = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            is_json = "json" in self.headers.get("Content-Type", "")
            request = Request(
                self.command,
                url.path,
                dict(parse_qsl(url.query)),
                json.loads(data) if is_json else dict(parse_qsl(data)),
                self.headers.get("Authorization", "").removeprefix("Bearer "),
            )
            service.requests.append(request)
            match service.script.popleft() if service.script else None:
                case None:
                    self.reply(*service.answer(request))
                case "lose":
                    service.answer(request)
                case "hang":
                    service.closing.wait()
                case "drip":
                    self.drip()
                case int(status):
                    self.reply(status, "<html>Trouble</html>")
                case spoil if callable(spoil):
                    status, body, *headers = service.answer(request)
                    self.reply(status, spoil(body), *headers)
                case fault:
                    self.reply(*fault)

        do_GET = do_POST = serve  # noqa: N815

        def drip(self):
            self.send_response(200)
            self.end_headers()
            try:
                while not service.closing.wait(0.02):
                    self.wfile.write(b" ")
            except OSError:
                pass

        def reply(self, status, body, headers=None):
            data = body if isinstance(body, str | bytes) else json.dumps(body)
            data = data.encode() if isinstance(data, str) else data
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **(headers or {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            with suppress(OSError):  # The client hangs up on an answer that is too large.
                self.wfile.write(data)

    return Handler
