import subprocess
import sys
from datetime import date

import pytest
from msgspec.structs import replace

from deskbell_analysis.tips.types import Comparison, Share, Tip, TopicCounts
from deskbell_analysis.tips.wording import summary_sentence, tip_heading, tip_notes, tip_sentence

TIP = Tip(
    kind="weakness",
    topic="noise",
    term=None,
    ours=Share(74, 412),
    theirs=Share(4, 1903),
    q=0.001,
    quotes=(),
)
COMPARISON = Comparison(
    hotel="Elm", reviews=412, rivals=("Ash", "Oak"), since=date(2024, 7, 1), until=date(2025, 7, 1)
)


def test_a_tip_gives_both_shares_their_counts_and_the_dates():
    assert tip_sentence(TIP, COMPARISON) == (
        "18% of your reviews (74 of 412) complain about noise, against 0.2% (4 of 1,903) "
        "at your rivals, from Jul 2024 to Jul 2025."
    )


def test_undated_reviews_are_owned_up_to():
    assert tip_sentence(TIP, replace(COMPARISON, undated=9)).endswith("and 9 with no date.")
    assert tip_sentence(TIP, replace(COMPARISON, since=None)).endswith("at your rivals.")


@pytest.mark.parametrize(
    ("changes", "heading"),
    [
        ({}, "Fix: noise"),
        ({"kind": "strength"}, "Advertise: quiet"),
        ({"topic": "size"}, "Set expectations: room size"),
        ({"kind": "strength", "topic": "bar", "term": "gin"}, "Advertise: “gin” (bar)"),
        ({"kind": "strength", "topic": "staff", "term": "Ana"}, "Celebrate: “Ana” (staff)"),
        ({"kind": None, "topic": None, "term": "pool"}, "Talked about: “pool”"),
    ],
)
def test_headings(changes, heading):
    assert tip_heading(replace(TIP, **changes)) == heading


def test_stars_are_an_association_and_unsaid_when_negligible():
    def notes(**changes):
        return tip_notes(replace(TIP, **changes), COMPARISON)

    assert notes(stars=0.118) == ["That goes with an average rating about 0.12 stars lower."]
    assert notes(kind="edge", stars=0.1)[0].endswith("higher.")
    assert notes() == notes(stars=0.01) == []


@pytest.mark.parametrize(("complaints", "said"), [(80, True), (20, False)])
def test_advice_to_advertise_owns_up_to_many_complaints(complaints, said):
    counts = TopicCounts(
        "noise", Share(200, 400), Share(complaints, 400), Share(9, 90), Share(9, 90)
    )

    notes = tip_notes(replace(TIP, kind="strength"), replace(COMPARISON, counts=(counts,)))

    assert notes == ["But 20% (80 of 400) complain about noise."] * said


def test_the_summary_names_the_first_fix_however_low_it_ranks():
    strengths = [replace(TIP, kind="strength", topic=topic) for topic in ("bar", "pool")]

    ana = replace(TIP, kind="strength", topic="staff", term="Ana")

    summary = summary_sentence(replace(COMPARISON, tips=(ana, *strengths, TIP)))

    assert summary == "Fix: noise. Advertise: bar."
    assert summary_sentence(COMPARISON) is None


def test_showing_stored_tips_loads_no_numerical_library():
    modules = "import sys, deskbell_analysis.tips.wording, deskbell_analysis.tips.ranking"
    check = f"{modules}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
