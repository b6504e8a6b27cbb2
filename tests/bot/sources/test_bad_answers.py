"""One bad item loses no other, and a bad answer gets one sentence that holds no secret."""

import gzip
import json
from datetime import UTC

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.jobs.collect.poll import poll_listings
from deskbell.sources.apify_actors import ACTORS
from deskbell.sources.google import _SHAPE
from deskbell.sources.serpapi import _GOOGLE, _TRIPADVISOR
from deskbell.sources.web import MOST_BYTES
from tests.fakes.apify import TOKEN, error
from tests.fakes.google import ACCESS_TOKEN, LOCATION
from tests.fakes.listings import BOOKING, GOOGLE_MAPS, follow, health, post_history, spent

SHAPES = [_SHAPE, _GOOGLE, _TRIPADVISOR, *(a.shape for a in ACTORS.values())]
ODD = ["\0", "\ud83d", "-1", "11", "1/0", "2026-02-30", "2026-12-01T00:00:00+05:30:15.5", 10**90]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(ODD),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


def item_with(shape, values):
    item = {}
    for meaning, value in values.items():
        *parents, name = shape.paths[meaning].partition("|")[0].split("/")
        place = item
        for parent in parents:
            place = place.setdefault(parent, {})
        place[name] = value
    return item


@given(st.sampled_from(SHAPES), st.data())
def test_any_item_is_skipped_or_can_be_stored(shape, data):
    values = data.draw(st.dictionaries(st.sampled_from(sorted(shape.paths)), VALUES))
    items = [data.draw(VALUES), item_with(shape, {"id": "odd"} | values)]

    rows = shape.read([*items, item_with(shape, {"id": "good", "rating": 2, "date": "2026-12-01"})])

    assert (rows[-1].review.id, rows[-1].review.rating) == ("good", 2)
    for review, changed in rows:
        stored = msgspec.json.decode(msgspec.json.encode(review), type=type(review))
        assert "\0" not in stored.words + stored.id
        assert stored.stars is None or 0 < stored.stars <= 5
        assert changed is None or changed.tzinfo is UTC


@pytest.mark.parametrize(
    "value",
    [b"NaN", b"1e999", b"9" * 5000, b"[" * 600 + b"]" * 600, b'{"a": 1}', b"true"],
    ids=["nan", "infinite", "huge", "deep", "object", "boolean"],
)
def test_a_field_of_the_wrong_type_is_left_blank(world, serpapi, value):
    rows = b'{"review_id": "odd", "rating": 4, "snippet": %s}, {"review_id": %s, "rating": 4}'
    broken_text = b'{"review_id": "good", "snippet": "Caf\xe9 \\ud83d\\u0000!"}'
    serpapi.script.append((200, b'{"reviews": [%s, %s]}' % (rows % (value, value), broken_text)))
    follow(world, "serpapi", GOOGLE_MAPS)

    poll_listings(world.desk)

    stored = {each.review.id: each.review.text for each in world.stored()}
    assert stored == {"odd": "", "good": "Caf\ufffd \ufffd !"}


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((200, []), "cannot read"),
        ((200, {"reviews": 7}), "cannot read"),
        ((200, {"reviews": [{}] * 1001}), "cannot read"),
        ((200, {"nextPageToken": "\ud83d"}), "cannot read"),
        ((200, {"nextPageToken": {"page": 2}}), "cannot read"),
        ((200, "[" * 100_000), "cannot read"),
        ((200, gzip.compress(b" " * (MOST_BYTES + 1)), {"Content-Encoding": "gzip"}), "over 5 MB"),
        ((403, {"error": {"details": 7, "message": f"No\n{ACCESS_TOKEN}"}}), "(No [hidden])"),
    ],
    ids=range(8),
)
def test_a_bad_answer_gets_one_sentence_and_the_next_poll_recovers(world, google, answer, said):
    post_history(google, 2)
    listing = follow(world, "google", LOCATION)
    google.script.extend([None] + [answer] * 3)

    poll_listings(world.desk)
    assert said in health(world, listing).sentence

    google.script.clear()
    poll_listings(world.desk)
    assert len(world.stored()) == 2


def run_with(**fields):
    return lambda answer: json.dumps({"data": answer["data"] | fields})


@pytest.mark.parametrize(
    "faults",
    [
        [run_with(id=None)],
        [lambda _: {"data": []}],
        [None] + [run_with(status=["SUCCEEDED"])] * 3,
        [None, None] + [run_with(usageTotalUsd=float("nan"))] * 3,
        [None, None] + [run_with(defaultDatasetId="../users/me")] * 3,
        [None] * 3 + [(200, {"items": []})] * 3,
    ],
)
def test_a_run_that_is_badly_described_is_still_read_and_paid_for_once(world, apify, faults):
    post_history(apify, 2)
    listing = follow(world, "apify", BOOKING)
    apify.script.extend(faults)

    poll_listings(world.desk)
    assert "cannot read" in health(world, listing).sentence
    poll_listings(world.desk)

    assert (len(apify.runs), len(world.stored()), spent(world, "apify")) == (1, 2, 0.004)


def test_cutting_a_long_refusal_leaves_no_part_of_the_token(world, apify):
    listing = follow(world, "apify", BOOKING)
    apify.script.append(error(402, "invented", f"{TOKEN}." * 100))

    poll_listings(world.desk)

    assert "[hidden]" in health(world, listing).sentence
    assert TOKEN[:3] not in health(world, listing).sentence.partition("refused")[2]
