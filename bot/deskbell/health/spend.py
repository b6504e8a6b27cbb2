"""What the paid sources have cost this month."""

import re
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection

from deskbell.config import Settings
from deskbell.store import listings, spending

# A setting named so is a source's cap. Going by the name lets `status` load no source.
_CAP = re.compile(r"(?P<kind>\w+)_monthly_(?P<unit>[a-z]+)")


class Spend(Struct, frozen=True):
    kind: str
    spent: float
    cap: float
    unit: str  # "USD", or what is counted, such as "searches"
    setting: str  # the variable that sets the cap

    @property
    def sentence(self) -> str:
        if self.unit == "USD":
            return f"{self.kind}: ${self.spent:,.2f} of ${self.cap:,.2f} this month."
        return f"{self.kind}: {self.spent:,.0f} of {self.cap:,.0f} {self.unit} this month."


def spend_on(db: Connection, settings: Settings, now: datetime) -> dict[str, Spend]:
    """By kind, for every paid source. A request in flight counts at the most that it can cost."""
    return {
        cap["kind"]: Spend(
            cap["kind"],
            round(spending.ledger(db, cap["kind"], now).committed, 4),
            amount,
            "USD" if cap["unit"] == "usd" else cap["unit"],
            f"DESKBELL_{name.upper()}",
        )
        for name, amount in settings
        if (cap := _CAP.fullmatch(name))
    }


def monthly_spend(db: Connection, settings: Settings, now: datetime) -> list[Spend]:
    """For the paid sources that are in use."""
    used = {listing.kind for listing in listings.every(db)}
    return [s for kind, s in spend_on(db, settings, now).items() if kind in used or s.spent]
