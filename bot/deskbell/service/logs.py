"""Logs that no secret can reach: each finished line is cleaned, whichever library wrote it."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from urllib.parse import unquote

from deskbell.config import Settings
from deskbell.errors import DeskbellError
from deskbell.printable import printable

log = logging.getLogger(__name__)

HIDDEN = "[hidden]"
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")
# Hiding every "a" would leave nothing to read. Within a URL, a short one is hidden by its place.
_SHORTEST_PASSWORD = 4
# Secrets that are in no setting, known by their shape. The first group is what stays.
_SHAPES = [
    re.compile(shape)
    for shape in (
        r"(://[^\s:/@]*:)\S*(?=@)",  # a URL's password
        r"([?&][\w.-]+=)[^\s&\"']+",  # any value in a URL's query
        r"(://hooks\.slack\.com/)[^\s\"']+",  # a response URL, with which anyone may post
        r"(\bBearer )[^\s\"']+",
        r"()\b(?:xox[a-z][-.]|xapp-|ya29\.|1//|apify_api_)[\w.-]+",
    )
]


class SafeFormatter(logging.Formatter):
    def __init__(self, settings: Settings, *, structured: bool) -> None:
        super().__init__()
        self._settings = settings
        self._structured = structured
        found = _PASSWORD.finditer(settings.secret("database_url"))
        written = [os.environ.get("PGPASSWORD", ""), *(match[1] or match[2] for match in found)]
        self._passwords = [
            form
            for password in written
            # What follows an unescaped @ is taken for the host, and named when that is not found.
            for form in (password, unquote(password), password.partition("@")[2])
            if len(form) >= _SHORTEST_PASSWORD
        ]

    def format(self, record: logging.LogRecord) -> str:
        try:
            message = record.getMessage()
        except Exception:  # The logging module would print the arguments as they are.
            message = str(record.msg)
        parts = {"message": self.clean(message)}
        if record.exc_info:
            parts["traceback"] = self.clean(self.formatException(record.exc_info))
        if not self._structured:
            return printable("\n".join(parts.values()))
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        about = {"time": time, "level": record.levelname.lower(), "logger": record.name}
        return json.dumps(about | parts)

    def clean(self, text: str) -> str:
        text = self._settings.redact(text)
        for password in self._passwords:
            text = text.replace(password, HIDDEN)
        for shape in _SHAPES:
            text = shape.sub(rf"\1{HIDDEN}", text)
        return text


@contextmanager
def safe_logs(settings: Settings, *, service: bool) -> Iterator[None]:
    """The service says more than a command does, and says it as JSON unless a person is reading."""
    formatter = SafeFormatter(settings, structured=service and not sys.stderr.isatty())
    with ExitStack() as undo:
        for handler in logging.root.handlers:
            undo.callback(handler.setFormatter, handler.formatter)
            handler.setFormatter(formatter)
        # APScheduler warns each time that a job outlasts its interval, which is by design.
        levels = {"deskbell": logging.INFO, "apscheduler": logging.ERROR} if service else {}
        for name, level in levels.items():
            logger = logging.getLogger(name)
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(level)
        undo.callback(setattr, threading, "excepthook", threading.excepthook)
        threading.excepthook = lambda ended: log.error("A thread failed.", exc_info=ended.exc_value)
        undo.callback(logging.captureWarnings, False)
        logging.captureWarnings(True)
        try:
            yield
        except DeskbellError as error:
            raise DeskbellError(formatter.clean(str(error))) from None
        except Exception:
            log.exception("deskbell failed.")
            sys.exit(1)
