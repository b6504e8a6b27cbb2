import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.config import load_settings
from deskbell.sources import Offer, kinds_for
from deskbell.sources.addresses import read_address
from tests.fakes.listings import BOOKING, GOOGLE_MAPS, TRIPADVISOR

PLACE = "https://www.google.co.uk/maps/place/Elm/@51.5,-0.1,17z/data=!4m9!3m8!1s0x1a:0x2b!5m2"
FEATURE = "https://www.google.com/maps/place/Elm?entry=gps&ftid=0x1a:0x2b"


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        (f" {TRIPADVISOR}?m=1#REVIEWS ", ("Tripadvisor", TRIPADVISOR, "42")),
        ("https://booking.com/hotel/gb/elm.en-gb.html?sid=1", ("Booking.com", BOOKING, None)),
        (f"{PLACE}?entry=ttu&g_ep=x", ("Google", PLACE, "0x1a:0x2b")),
        (
            "https://www.google.com/maps/search/?api=1&query=Elm&query_place_id=ChIJinventedElm",
            ("Google", GOOGLE_MAPS, "ChIJinventedElm"),
        ),
        ("https://maps.app.goo.gl/Ab1?g_st=x", ("Google", "https://maps.app.goo.gl/Ab1", None)),
        ("https://www.google.com/maps/search/hotels+in+York", None),
        ("https://www.booking.com/searchresults.html?ss=York", None),
        ("https://booking.com.example.org/hotel/gb/elm.html", None),
        ("Hotel Elm", None),
        (f"\u200e{TRIPADVISOR}\u200b\0\ud83d", ("Tripadvisor", TRIPADVISOR, "42")),
        (FEATURE, ("Google", FEATURE, "0x1a:0x2b")),
        (f"{BOOKING}?label={'x' * 3000}", ("Booking.com", BOOKING, None)),
        (TRIPADVISOR + "é" * 1000, None),
    ],
)
def test_pasted_addresses(pasted, expected):
    assert read_address(pasted) == expected
    assert expected is None or read_address(expected[1]) == expected


@given(
    st.sampled_from([PLACE, FEATURE, TRIPADVISOR, BOOKING, GOOGLE_MAPS]),
    st.integers(0, 100),
    st.text(st.characters(), max_size=5) | st.sampled_from(["?entry=", "&cid=7", "%00", "\udc80"]),
)
def test_an_address_that_is_taken_can_be_stored_and_polled(url, at, typed):
    if address := read_address(url[:at] + typed + url[at:]):
        assert address.url.isprintable()
        assert read_address(address.url) == address


def test_only_sources_that_are_set_up_and_can_read_the_site_are_offered(monkeypatch, tmp_path):
    assert kinds_for(TRIPADVISOR, load_settings()) == []
    monkeypatch.setenv("DESKBELL_APIFY_TOKEN", "invented")
    monkeypatch.setenv("DESKBELL_SERPAPI_KEY", "invented")
    settings = load_settings()

    assert [offer.kind for offer in kinds_for(TRIPADVISOR, settings)] == ["apify", "serpapi"]
    assert kinds_for(f"{BOOKING}?aid=1", settings) == [Offer("apify", BOOKING, paid=True)]
    assert kinds_for(str(tmp_path), settings) == []
