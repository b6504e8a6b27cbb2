from datetime import date
from html.parser import HTMLParser

from msgspec.json import decode
from msgspec.structs import replace
from sqlalchemy import update

from deskbell.demo.script import SAMPLES
from deskbell.insights.report import report_page
from deskbell.store import hotels, tables, tips
from deskbell.store.codec import to_json
from tests.fakes.world import BED_BUGS, DELIGHT, review

MARKUP = '"><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7*7 }}'


class Page(HTMLParser):
    """The page as a browser would take it apart."""

    def __init__(self, world, hotel="Elm"):
        super().__init__()
        self.tags, self._pieces = [], []
        with world.desk.database.read() as db:
            self.feed(report_page(db, hotels.named(db, hotel), world.clock()))
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_endtag(self, tag):
        self._pieces.append("" if tag == "bdi" else " ")

    def handle_data(self, data):
        self._pieces.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]

    def between(self, start, end):
        return self.text.rpartition(start)[2].partition(end)[0]


def test_the_sample_hotel_gets_every_section(empty_world):
    world, name = empty_world, "The Larkspur"
    world.add_hotel(name)
    for file in "history.jsonl", "new.jsonl":
        world.poll(*map(decode, (SAMPLES / file).read_bytes().splitlines()), hotel=name)
    with world.desk.database.write() as db:
        tips.record_fix(db, hotels.named(db, name), "noise", date(2026, 12, 1))

    page = Page(world, name)

    assert "The Larkspur 4.08 119" in page.text
    behind = page.between("What to work on", "What goes well")
    assert all(tip in behind for tip in ("Fix: noise", "Fix: lifts", "rivals: breakfast"))
    ahead = page.between("What goes well", "Topic by topic")
    assert "roof terrace" in ahead
    assert "Ahead of rivals: fees" in ahead
    assert "Complaints about the lifts are rising" in page.text
    assert "too early to tell whether complaints about noise fell" in page.text
    assert page.between("Praised by name", "Still open").startswith(" Marisol in ")
    assert page.between("Still open", "#").strip() == "Urgent Pests"
    assert [source[:22] for source in page.values("src")] == ["data:image/png;base64,"] * 3
    assert all(url.startswith("https://example.com/") for url in page.values("href"))


def test_guests_text_and_hotels_names_stay_text(empty_world):
    world = empty_world
    world.add_hotel()
    world.poll(review("old"), review("rival", hotel=f"Ash {MARKUP}"))
    world.poll(review("new", 1, f"Filthy room {MARKUP}", source=MARKUP[:30]))
    # A file's addresses are checked on the way in, but a plug-in source's need not be.
    stored = world.stored()[-1]
    body = to_json(replace(stored.review, url="javascript:alert(1)"))
    with world.desk.database.write() as db:
        db.execute(update(tables.reviews).filter_by(id=stored.key).values(body=body))
        db.execute(update(tables.hotels).filter_by(name="Elm").values(name=f"</title>{MARKUP}"))

    page = Page(world)

    assert f"</title>{MARKUP}" in page.text
    assert f"Ash {MARKUP}" in page.text
    assert "Filthy room" in page.between("Still open", "Made by")
    assert "script" not in dict(page.tags)
    assert not page.values("onerror")
    assert not page.values("href")


def test_the_rating_covers_the_year_to_the_newest_review(world):
    world.poll(
        review("old", 1, date="2020-01-05"),
        review("a", 3, date="2021-06-01"),
        review("b", 4, date="2022-01-05"),
        review("slip", 1, date="2029-01-01"),
    )
    assert "Elm 3.50 2 Out of 5, in the year to 5 Jan 2022." in Page(world).text


def test_a_hotel_with_no_rivals_dates_or_ratings_still_gets_a_page(world):
    world.poll({"id": "a", "text": DELIGHT})
    page = Page(world)
    assert "There are no rivals to compare with yet." in page.text
    assert "has a rating" in page.text
    assert "Marta in 1 review" in page.text
    assert not page.values("src")


def test_text_that_its_source_lets_us_keep_only_for_a_while_is_not_written_down(world):
    world.poll(review("bugs", 4, BED_BUGS))
    assert "bed bugs" in Page(world).text
    with world.desk.database.write() as db:
        db.execute(update(tables.reviews).values(expires_at=world.clock()))
    text = Page(world).text
    assert "Urgent Pests" in text
    assert "bed bugs" not in text
