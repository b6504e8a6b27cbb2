"""Keeps a paid source under its cap: the most that a request can cost is set aside first."""

from deskbell.errors import SourceError
from deskbell.health.spend import spend_on
from deskbell.sources.base import TransientError, Visit
from deskbell.store import spending

# The rest is kept for our own hotels, whose alerts matter more than fresh tips.
RIVALS_SHARE = 0.8


class CapError(SourceError):
    """The request was not made."""


def set_aside(visit: Visit, most: float) -> None:
    desk, kind, key = visit.desk, visit.listing.kind, str(visit.listing.id)
    with desk.database.write() as db:
        ledger = spending.ledger(db, kind, desk.now())
        ledger.spent += ledger.held.pop(key, 0)  # A crash left it, and it may well have been spent.
        spend = spend_on(db, desk.settings, desk.now())[kind]
        allowed = spend.cap * (1 if visit.ours else RIVALS_SHARE)
        if ledger.spent + most > allowed:
            whose = "" if visit.ours else "the rivals' share of "
            raise CapError(
                f"Another poll could pass {whose}the spending cap ({spend.sentence.rstrip('.')}); "
                f"raise {spend.setting}, or wait for next month."
            )
        if ledger.committed + most > allowed:
            raise TransientError("The spending cap has no room until other polls have finished.")
        ledger.held[key] = most
        spending.save(db, kind, ledger)


def settle(visit: Visit, cost: float) -> None:
    """Swap what was set aside for the real cost. Doing so twice counts once."""
    desk, kind = visit.desk, visit.listing.kind
    with desk.database.write() as db:
        ledger = spending.ledger(db, kind, desk.now())
        if ledger.held.pop(str(visit.listing.id), None) is not None:
            ledger.spent += cost
            spending.save(db, kind, ledger)
