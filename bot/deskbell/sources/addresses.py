"""Which site a pasted address belongs to, and which hotel there."""

import re
from typing import NamedTuple
from urllib.parse import unquote

LONGEST_BYTES = 2000  # PostgreSQL cannot index much more.

_ENDING = r"\.(?:com?\.)?[a-z]{2,3}"
_GOOGLE = re.compile(rf"https?://(?:www\.|maps\.)?google{_ENDING}/\S*", re.I)
_GOOGLE_SHORT = re.compile(r"https://(?:maps\.app\.goo\.gl|goo\.gl/maps)/\w+", re.A)
_PLACE_ID = re.compile(r"place_id[:=]([\w-]{10,})", re.A)
_DATA_ID = re.compile(r"(?:!1s|ftid=)(0x[0-9a-f]+:0x[0-9a-f]+)")
_CID = re.compile(r"[?&]cid=([0-9]+)")
_TRIPADVISOR = re.compile(
    rf"https?://(?:[\w-]+\.)?tripadvisor{_ENDING}/Hotel_Review-(?:g\d+-)?d([0-9]+)[^\s?#]*", re.I
)
_BOOKING = re.compile(r"https?://(?:[\w-]+\.)?booking\.com/hotel/([a-z]{2}/[\w-]+)", re.I)


class Address(NamedTuple):
    site: str
    url: str  # without the dates and tracking that a browser adds
    place: str | None = None  # the site's id for the hotel, where the address shows it


def read_address(pasted: str) -> Address | None:
    """What it gives is read the same way again at each poll."""
    # Mail and chat programs add invisible marks of direction and width.
    address = _recognise("".join(c for c in pasted if c.isprintable() or c.isspace()).strip())
    return address if address and len(address.url.encode()) <= LONGEST_BYTES else None


def _recognise(pasted: str) -> Address | None:
    if found := _TRIPADVISOR.match(pasted):
        return Address("Tripadvisor", found[0], found[1])
    if found := _BOOKING.match(pasted):
        return Address("Booking.com", f"https://www.booking.com/hotel/{found[1]}.html")
    if found := _GOOGLE_SHORT.match(pasted):
        return Address("Google", found[0])
    if not _GOOGLE.fullmatch(pasted):
        return None
    if found := _PLACE_ID.search(unquote(pasted)):
        url = f"https://www.google.com/maps/place/?q=place_id:{found[1]}"
        return Address("Google", url, found[1])
    # An address that was reached from another place names that one first.
    if ids := _DATA_ID.findall(unquote(pasted)):
        url = re.sub(r"\?entry=.*", "", pasted)
        return Address("Google", url if ids == _DATA_ID.findall(unquote(url)) else pasted, ids[-1])
    if found := _CID.search(pasted):
        return Address("Google", f"https://maps.google.com/?cid={found[1]}")
    return None
