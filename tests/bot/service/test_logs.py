import json
import logging
import threading
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.config import Settings
from deskbell.errors import DeskbellError, StoreError
from deskbell.service.logs import SafeFormatter, safe_logs

SETTINGS = {
    "database_url": "postgresql://desk:p%40ss-invented@127.0.0.1:9/desk",
    "slack_signing_secret": "invented-signing-secret",
    "serpapi_key": "invented-key",
}


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("signed with invented-signing-secret", "invented-signing-secret"),
        ("password p@ss-invented was refused", "ss-invented"),
        ("postgresql+psycopg://other:a%2Fb@127.0.0.1/desk", "a%2Fb"),
        ('HTTP Request: GET http://127.0.0.1/search?q=1&api_key=other "200 OK"', "other"),
        ("Invalid header value b'Bearer sesame'", "sesame"),
        ("{'token': 'xoxb-1-invented'}", "1-invented"),
        ("access ya29.a0-invented", "a0-invented"),
        ("https://hooks.slack.com/commands/T1/22/sesame", "sesame"),
    ],
)
def test_no_secret_reaches_a_message_or_a_traceback(caplog, said, secret):
    with safe_logs(Settings(**SETTINGS), service=True):
        logging.getLogger("some.library").warning("It said: %s", said, exc_info=ValueError(said))

    line = json.loads(caplog.text)
    assert (line["level"], line["logger"]) == ("warning", "some.library")
    assert "[hidden]" in line["message"]
    assert "[hidden]" in line["traceback"]
    assert secret not in caplog.text


@given(st.text(st.characters(min_codepoint=33, max_codepoint=0x24F), min_size=1))
def test_any_database_password_is_hidden_as_written_and_as_meant(tail):
    password = f"Zq9{tail}"
    url = f"postgresql://desk:{quote(password, safe='')}@127.0.0.1:9/desk"
    formatter = SafeFormatter(Settings(database_url=url), structured=True)

    line = formatter.format(logging.makeLogRecord({"msg": f"{url}\n{password}"}))

    assert "Zq9" not in line
    assert "\n" not in line


def test_errors_that_nothing_catches_are_cleaned_too(caplog, capfd):
    def fail():
        raise ValueError(SETTINGS["serpapi_key"])

    def fail_on_both_threads():
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()
        fail()

    with pytest.raises(SystemExit), safe_logs(Settings(**SETTINGS), service=False):
        fail_on_both_threads()

    assert caplog.text.count("ValueError: [hidden]") == 2
    assert "invented-key" not in caplog.text + capfd.readouterr().err


def test_the_sentence_that_ends_a_command_is_cleaned():
    settings = Settings(database_url="postgresql://desk:open@sesame@127.0.0.1:9/desk")

    with (
        pytest.raises(DeskbellError, match=r"^No host \[hidden\]@127"),
        safe_logs(settings, service=False),
    ):
        raise StoreError("No host sesame@127.0.0.1.")
