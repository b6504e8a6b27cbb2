"""Checks the whole set-up. It posts nothing, and makes no call that costs money."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from deskbell.desk import Desk
from deskbell.domain import Listing
from deskbell.errors import DeskbellError, SettingsError, StoreError
from deskbell.health.listings import listing_health, listing_title, refusal_of
from deskbell.health.spend import monthly_spend
from deskbell.health.status import model_status, outbox_status, service_status
from deskbell.jobs.collect.visit import explained
from deskbell.slack import installation
from deskbell.slack.api import SlackApi, SlackError, TokenError
from deskbell.sources import kinds, source_for
from deskbell.store import hotels, listings, notes
from deskbell_analysis.errors import AnalysisError
from deskbell_analysis.tagger.folder import GRAPH_FILE, models_in_use
from deskbell_analysis.types import Review

Level = Literal["ok", "note", "FAULT"]
Result = tuple[Level, str]
Results = Iterator[Result]


class Finding(NamedTuple):
    level: Level
    subject: str
    text: str


def examine(desk: Desk) -> Iterator[Finding]:
    """A check that cannot run to its end is a fault, and those that rest on it are left out."""
    stopped: set[str] = set()
    for subject, check, rests_on in _CHECKS:
        if blockers := [other for other in rests_on if other in stopped]:
            yield Finding("note", subject, f"Not checked, as it rests on the {blockers[0]}.")
            continue
        try:
            for level, text in check(desk):
                yield Finding(level, subject, text)
        except DeskbellError as error:
            stopped.add(subject)
            yield Finding("FAULT", subject, desk.settings.redact(str(error)))


def _settings(desk: Desk) -> Results:
    env = Path(".env")
    if env.is_file() and env.stat().st_mode & 0o077:
        yield "note", "Others on this machine can read .env; run `chmod 600 .env`."
    if not all(re.fullmatch(r"[UW][A-Z0-9_]+", each) for each in desk.settings.manager_ids):
        yield (
            "FAULT",
            (
                "DESKBELL_MANAGERS takes member IDs such as U012AB3CD; in Slack, open the person's "
                "profile and choose Copy member ID."
            ),
        )


def _database(desk: Desk) -> Results:
    try:
        with desk.database.write() as db, db.begin_nested() as trial:
            notes.put(db, "doctor", True)
            trial.rollback()
    except StoreError as error:
        raise StoreError(
            f"{error} Check DESKBELL_DATABASE_URL, and that you may write to the database it names."
        ) from error
    url = desk.database.engine.url
    # Not the whole URL, whose query may hold a password too.
    yield "ok", f"{url.database} ({url.get_backend_name()}) is up to date and can be written."


def _model(desk: Desk) -> Results:
    mend = "Mend or unset DESKBELL_MODEL." if desk.settings.model else "Install deskbell again."
    try:
        for folder, config in models_in_use(desk.settings.model).items():
            if (
                hashlib.sha256((folder / GRAPH_FILE).read_bytes()).hexdigest()
                != config.graph_sha256
            ):
                raise AnalysisError(f"{folder / GRAPH_FILE} is damaged.")
        samples = [Review(text="Hotel.", language=code) for code in desk.reader.languages]
        list(desk.reader.read(samples))
    except (AnalysisError, OSError) as error:
        raise AnalysisError(f"{str(error).rstrip('.')}. {mend}") from error
    yield "ok", model_status(desk).sentence


def _bot_token(desk: Desk) -> Results:
    if desk.settings.slack_bot_token is None:
        raise SettingsError("SLACK_BOT_TOKEN is not set; run `deskbell init` in this folder.")
    try:
        installed = installation.check_bot_token(desk.settings)
    except TokenError:
        raise
    except SlackError as error:
        raise SlackError(
            f"{error} Check this machine's network and any SLACK_API_URL, then try again."
        ) from error
    yield "ok", f"Slack accepts it, for {installed.workspace}."
    if installed.scope_fault:
        yield "FAULT", installed.scope_fault
    elif installed.missing_scopes is None:
        yield "note", "Slack did not name the token's scopes, so they were not checked."
    else:
        yield "ok", "It has every scope that deskbell needs."


def _app_token(desk: Desk) -> Results:
    if desk.settings.slack_app_token:
        installation.check_app_token(desk.settings)
        yield "ok", "Slack accepts it."
    elif desk.settings.slack_signing_secret:
        yield (
            "note",
            "None is set, so HTTP mode is used; only a request from Slack can test its secret.",
        )
    else:
        yield "note", "None is set. `poll` needs none; for `run`, add one with `deskbell init`."


def _channels(desk: Desk) -> Results:
    with desk.database.read() as db:
        owners = {channel: hotel.name for hotel in hotels.ours(db) for channel in hotel.channels}
    faults = installation.channel_faults(SlackApi(desk.settings), owners)
    for channel, fault in faults.items():
        yield "FAULT", f"{owners[channel]}: {fault}"
    if not owners:
        yield "note", "No hotel has a channel yet; add yours on deskbell's Home tab in Slack."
    elif not faults:
        yield "ok", "deskbell is in every hotel's channels, and none is shared outside."


def _sources(desk: Desk) -> Results:
    by_kind: defaultdict[str, list[Listing]] = defaultdict(list, {kind: [] for kind in kinds()})
    with desk.database.read() as db:
        for listing in listings.every(db):
            by_kind[listing.kind].append(listing)
    sound = 0
    for kind, polled in by_kind.items():
        try:
            sound += yield from _source(desk, kind, polled)
        except Exception as error:  # It may be anybody's code.
            yield "FAULT", _source_fault(kind, polled, desk.settings.redact(str(explained(error))))
    if sound:
        yield "ok", f"Listings with no known fault: {sound:,}."
    yield from _supply(desk)


def _source_fault(kind: str, polled: list[Listing], fault: str) -> str:
    if not polled:
        return f"{kind}: {fault}"
    if len(polled) > 1:
        return f"{len(polled):,} listings ({kind}): {fault}"
    return f"Listing {polled[0].id} ({kind}): {fault} {_or_remove(polled[0])}"


def _or_remove(listing: Listing) -> str:
    return f"Mend that, or stop polling it with `deskbell source remove {listing.id}`."


def _source(desk: Desk, kind: str, polled: list[Listing]) -> Generator[Result, None, int]:
    """Returns how many of the listings are sound."""
    source, targets, sound = source_for(kind, desk.settings), [], 0
    with desk.database.read() as db:
        for listing in polled:
            try:
                targets.append(source.check_target(listing.target))
            except DeskbellError as error:
                yield "FAULT", f"{listing_title(db, listing)}: {error} {_or_remove(listing)}"
                continue
            health = listing_health(db, listing, desk.now())
            sound += health.healthy
            if not health.healthy or refusal_of(listing):
                yield "note" if health.healthy else "FAULT", health.sentence
    if (targets or source.takes_urls()) and (said := source.check_access(desk, targets)):
        yield "ok", said
    return sound


def _supply(desk: Desk) -> Results:
    """What else would keep reviews from coming."""
    with desk.database.read() as db:
        followed = {listing.hotel_id for listing in listings.every(db)}
        for hotel in (hotel for hotel in hotels.ours(db) if hotel.id not in followed):
            yield "note", f"{hotel.name} has no listing; paste one under Listings on the Home tab."
        for spend in monthly_spend(db, desk.settings, desk.now()):
            if spend.spent >= spend.cap:
                yield "FAULT", f"{spend.sentence} Raise {spend.setting}, or wait for next month."
            else:
                yield "ok", spend.sentence


def _service(desk: Desk) -> Results:
    with desk.database.read() as db:
        service, outbox = service_status(db, desk.now()), outbox_status(db, None)
    yield "ok" if service.connected else "note", service.sentence
    if outbox.pending:
        yield "note", f"{outbox.sentence} `deskbell status` says why."


_CHECKS: list[tuple[str, Callable[[Desk], Results], tuple[str, ...]]] = [
    ("settings", _settings, ()),
    ("database", _database, ()),
    ("model", _model, ()),
    ("bot token", _bot_token, ()),
    ("app token", _app_token, ("bot token",)),
    ("channels", _channels, ("database", "bot token")),
    ("sources", _sources, ("database",)),
    ("service", _service, ("database",)),
]
