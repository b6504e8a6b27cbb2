import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell_analysis.sentences import LONGEST_SENTENCE, sentence_spans
from deskbell_analysis.topics import find_topic


@pytest.mark.parametrize(
    "sentences",
    [
        ["Lovely room.", "The bed was soft!", "we slept well"],
        ["We booked on booking.com for 3.5 nights with Mr. Lee."],
        ["Fine.", "I liked it."],
    ],
)
@pytest.mark.parametrize("gap", ["", "\n", " \r\n\r\n "])
def test_sentences_end_with_or_without_a_space(sentences, gap):
    text = gap.join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("1. Small bed 2. Dirty windows 3.No soap", ["Small bed", "Dirty windows", "No soap"]),
        ("Sadly: 1) thin walls 2) no lift", ["Sadly:", "thin walls", "no lift"]),
        ("We were on floor 2. It was loud.", ["We were on floor 2.", "It was loud."]),
    ],
)
def test_a_numbered_list_on_one_line_is_read_item_by_item(text, sentences):
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(
    st.lists(st.text(max_size=20) | st.sampled_from(["word " * 90, "x" * 500, ". ", "\n"])).map(
        "".join
    )
)
def test_no_letter_is_lost_or_read_twice(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]

    assert [*filter(str.isalnum, "".join(pieces))] == [*filter(str.isalnum, text)]
    assert all(0 < len(piece) <= LONGEST_SENTENCE for piece in pieces)


@pytest.mark.parametrize(
    ("typed", "topic"),
    [("air con", "climate"), ("A/C", "climate"), ("Wi-Fi", "wifi"), ("elevators", "lift"),
     ("breakfst", "breakfast"), ("check in", "checkin"), ("Elm", None), ("", None),
     ("Oak breakfast", None)],
)  # fmt: skip
def test_topics_are_found_by_the_names_that_people_use(typed, topic):
    assert find_topic(typed) == topic
