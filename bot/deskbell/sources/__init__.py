"""Where reviews come from. Sources are found through the `deskbell.sources` entry point."""

from contextlib import suppress
from importlib.metadata import entry_points
from typing import NamedTuple

from deskbell.config import Settings
from deskbell.errors import SourceError
from deskbell.sources.base import Page, Source, TransientError, Visit

__all__ = ["Offer", "Page", "Source", "TransientError", "Visit", "kinds", "kinds_for", "source_for"]

_GROUP = "deskbell.sources"


class Offer(NamedTuple):
    kind: str
    target: str  # as it is to be stored
    paid: bool


def kinds() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def source_for(kind: str, settings: Settings) -> Source:
    known = entry_points(group=_GROUP)
    if kind not in known.names:
        raise SourceError(f'There is no source "{kind}"; there are {", ".join(kinds())}.')
    try:
        source: Source = known[kind].load()(settings)
    except Exception as error:
        raise SourceError(
            f'The source "{kind}" does not load ({type(error).__name__}); install it again.'
        ) from None
    return source


def kinds_for(url: str, settings: Settings) -> list[Offer]:
    """The sources that are set up and can poll a pasted address, free ones first."""
    offers = []
    for kind in kinds():
        with suppress(SourceError):
            source = source_for(kind, settings)
            if source.takes_urls():
                offers.append(Offer(kind, source.check_target(url), source.paid))
    return sorted(offers, key=lambda offer: offer.paid)
