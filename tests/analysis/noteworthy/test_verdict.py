import pytest

from deskbell_analysis import Policy, ReadReview, Review, describe, judge
from deskbell_analysis.noteworthy.reasons import praised_staff
from deskbell_analysis.noteworthy.taste import Taste
from deskbell_analysis.noteworthy.wording import gist
from deskbell_analysis.staff import most_praised, staff_names
from deskbell_analysis.types import Mark, Mention, Reading, Sentence

DEAF = Policy(sensitivity=-3, taste=Taste({"bias": -100.0}, 500))


def one_sentence(text, **found):
    sentences = (Sentence("text", 0, len(text)),)
    return Reading(language="en", understood=True, sentences=sentences, **found)


@pytest.fixture
def verdict(reader):
    def of(text, stars=4, policy=None):
        review = Review(text=text, stars=stars)
        return judge(ReadReview(review, next(reader.read([review]))), policy or Policy())

    return of


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        ("pests", "We woke up covered in bites and found bed bugs in the sheets."),
        ("pests", "Leider hatten wir Bettwanzen und waren am Morgen völlig zerstochen."),
        ("theft", "My watch was stolen from the room while we were at dinner."),
        ("security", "Reception gave our key to a stranger, who walked in on us at midnight."),
        ("illness", "We both got food poisoning from the hotel's buffet."),
        ("hazard", "The fire exit on our floor was chained shut."),
        ("fraud", "They charged my card twice without permission and still refuse to refund it."),
    ],
)
def test_an_incident_in_a_happy_review_is_named_and_no_votes_silence_it(verdict, kind, sentence):
    found = verdict(f"Great location. {sentence}", policy=DEAF)

    assert found.alert
    assert found.urgent
    assert not found.noteworthy
    assert (kind, sentence) in [(incident.kind, incident.quote) for incident in found.incidents]


@pytest.mark.parametrize(
    "text",
    [
        "No bed bugs, despite the reviews.",
        "At this price the room was a steal.",
        "Keine Spur von Bettwanzen, alles war sauber.",
    ],
)
def test_a_frightening_word_is_no_incident(verdict, text):
    found = verdict(text)
    assert (found.incidents, found.alert) == ((), False)


def test_no_votes_silence_a_low_rating(verdict):
    found = verdict("It was fine, I suppose.", 2, DEAF)

    assert found.alert
    assert [describe(reason) for reason in found.reasons] == ["A low rating"]


def test_reasons_are_in_a_managers_words_and_quote_the_guest(verdict):
    complaint = "The air conditioning was broken for three nights and nobody came to mend it."
    suggestion = "They should add a second lift."

    found = verdict(f"We came for a wedding. {complaint} {suggestion}", 3)

    assert found.noteworthy
    assert not found.praise
    assert found.reasons[0].quote == complaint
    assert describe(found.reasons[0]).startswith("A complaint about")
    assert describe(found.reasons[-1]).endswith("about the lifts")


def test_each_step_of_sensitivity_lowers_the_threshold():
    thresholds = [Policy(sensitivity=step).threshold for step in range(-3, 4)]
    assert thresholds == sorted(set(thresholds), reverse=True)


def test_a_complaint_inside_a_thank_you_is_not_filed_as_praise():
    text = "Maria was wonderful but our shower never worked."
    reading = one_sentence(
        text,
        marks=(Mark("delight", 0, 0.9), Mark("complaint", 0, 0.6)),
        levels=(0.9, 0.9, 0),
    )

    found = judge(ReadReview(Review(text=text, stars=4), reading))

    assert [reason.kind for reason in found.reasons] == ["complaint"]


@pytest.mark.parametrize(
    ("term", "names"),
    [
        ("Isabella and McKenzie", ["Isabella", "McKenzie"]),
        ("Maria’s team", ["Maria"]),
        ("Bellman Barry", ["Barry"]),
        ("Front Desk Staff", []),
        ("Kellner", []),
        ("Sales Manager", []),
        ("Larkspur team", []),
        ("General Manager Ana Quill", ["Ana Quill"]),
    ],
)
def test_names_are_told_from_jobs(term, names):
    assert staff_names(Mention("staff", "positive", "text", term, 0, 1, 0, 0.9)) == names


@pytest.mark.parametrize(
    ("confidence", "alert", "urgent"), [(0.15, 0, 0), (0.3, 1, 0), (0.7, 1, 1)]
)
def test_an_incident_told_calmly_alerts_even_when_too_doubtful_to_name(confidence, alert, urgent):
    text = "Our door would not lock."
    reading = one_sentence(text, marks=(Mark("security", 0, confidence),))

    found = judge(ReadReview(Review(text=text, stars=5), reading), DEAF)

    assert (found.alert, found.urgent) == (alert, urgent)
    assert [r.quote for r in (*found.incidents, *found.reasons)] == [text] * alert


def complaining(*sentences, marked=True, stars=3):
    """Each sentence is its topics' confidences, and is a surer complaint than the next."""
    reading = Reading(
        language="en",
        understood=True,
        sentences=tuple(Sentence("text", n, n + 1) for n in range(len(sentences))),
        mentions=tuple(
            Mention(topic, "negative", "text", None, None, None, n, confidence)
            for n, topics in enumerate(sentences)
            for topic, confidence in topics.items()
        ),
        marks=tuple(Mark("complaint", n, 0.9 - n / 20) for n in range(len(sentences) * marked)),
        levels=(0.9, 0.9, 0),
    )
    return judge(ReadReview(Review(text="abcdefgh", stars=stars), reading))


@pytest.mark.parametrize(
    ("sentences", "heading"),
    [
        ([{"wifi": 0.99}], "A complaint about the wifi"),
        ([{"size": 0.99, "lift": 0.95, "bar": 0.6}], "Complaints: lifts, room size"),
        ([{"parking": 0.7}], "A complaint, probably about parking"),
        ([{"parking": 0.7}, {"staff": 0.95}], "A complaint about the staff"),
        ([{"staff": 0.7}, {"staff": 0.95}], "A complaint about the staff"),
        (
            [{"bar": 1, "bed": 1, "gym": 1}, {"pool": 1, "wifi": 1, "lift": 1}],
            "Complaints: bar, beds, gym and spa, pool, and 2 more",
        ),
        ([{}], "A complaint"),
    ],
)
def test_a_heading_names_every_sure_topic_and_owns_up_to_a_guess(sentences, heading):
    assert gist(complaining(*sentences)) == heading


def test_every_topic_can_route_an_alert_a_guessed_one_too():
    found = complaining({"breakfast": 0.99, "bar": 0.95}, {"bathroom": 0.7})

    assert found.faulted == ["breakfast", "bathroom", "bar"]


def test_a_low_rating_is_headed_by_its_complaint_if_it_has_one():
    plain = complaining({"overall": 1}, marked=False, stars=1)
    particular = complaining({"overall": 1}, {"noise": 0.95}, marked=False, stars=1)

    assert (gist(plain), gist(particular)) == ("A low rating", "A complaint about noise")


def test_a_middling_rating_that_cannot_be_read_alerts_without_being_called_low(verdict):
    found = verdict("Bardzo miły hotel, czysto i blisko centrum miasta.", 3, DEAF)

    assert (found.alert, found.negative) == (True, False)
    assert gist(found).startswith("A middling rating")


def test_the_hotel_is_not_one_of_its_own_staff():
    text = "Larkspur and Ana were wonderful."
    reading = one_sentence(
        text,
        mentions=(Mention("staff", "positive", "text", text[:16], 0, 16, 0, 0.99),),
        marks=(Mark("delight", 0, 0.9),),
    )

    read = ReadReview(Review(text=text, hotel="The Larkspur Hotel"), reading)

    assert praised_staff(read) == {"Ana": text}


def test_a_first_name_joins_the_only_full_name_that_fits():
    named = ["Ana", "Ana Quill", "Bo", "Bo Fen", "Bo Tarn"]

    counts = {name: len(said) for name, said in most_praised({n: "…"} for n in named).items()}

    assert counts == {"Ana Quill": 2, "Bo": 1, "Bo Fen": 1, "Bo Tarn": 1}
