import re
from pathlib import Path

import pytest

from deskbell.config import Settings, load_settings
from deskbell.errors import SettingsError

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
SHOWN = dict(re.findall(r"^# ([A-Z_]+)=(.*)$", EXAMPLE, re.MULTILINE))


def test_the_example_shows_every_setting_with_its_default(monkeypatch):
    for name in SHOWN:
        monkeypatch.delenv(name, raising=False)
    defaults = load_settings()

    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in SHOWN.items()))

    assert load_settings() == defaults
    assert {name.removeprefix("DESKBELL_").lower() for name in SHOWN} == set(Settings.model_fields)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffSLACK_BOT_TOKEN=xoxb-1\r\n",
        "# Café\rSLACK_BOT_TOKEN=xoxb-1\r",
        'export slack_bot_token = "xoxb-1 "  # ours\n',
        "SLACK_BOT_TOKEN=“xoxb-1”",
        "SLACK_BOT_TOKEN=„xoxb-1“",
        "SLACK_BOT_TOKEN\xa0= «\xa0xoxb-1\xa0»",
        "SLACK_BOT_TOKEN=\u200bxoxb-1\u200b",
        "SLACK_BOT_TOKEN=\nSLACK_BOT_TOKEN=xoxb-1\nSLACK_BOT_TOKEN='xoxb-1'",
        "OURS=1\nSLACK_BOT_TOKEN=xoxb-${OURS}",
        "DESKBELL_SLACK_BOT_TOKEN=\nSLACK_BOT_TOKEN_OLD=xoxb-0\nSLACK_BOT_TOKEN=xoxb-1",
        "for other programs\nDESKBELL_REVIEWS_FOLDER=/srv\nDESKBELL_YELP_TOKEN=${a}\nA=1\nA=2\n"
        "SLACK_USER_TOKEN=a\nDATABASE_URL=a\nSLACK_BOT_TOKEN=xoxb-1",
    ],
)
def test_env_files_as_people_save_them(content):
    Path(".env").write_bytes(content.encode())
    assert load_settings().secret("slack_bot_token") == "xoxb-1"


@pytest.mark.parametrize("secret", ["pa$$word", "$ecret", "a#b", "#ab", "a=b", "it's", r"a\n"])
def test_a_secret_keeps_its_signs(secret):
    Path(".env").write_text(f"DESKBELL_APIFY_TOKEN={secret}\n")
    assert load_settings().secret("apify_token") == secret


def test_quotes_that_docker_passes_on_are_taken_off(monkeypatch):
    monkeypatch.setenv("DESKBELL_APIFY_TOKEN", '"a"')
    monkeypatch.setenv("DESKBELL_SERPAPI_KEY", '""')
    monkeypatch.setenv("DESKBELL_MANAGERS", "'U1; u2,U3'")
    monkeypatch.setenv("DESKBELL_MODEL", "~/model")
    settings = load_settings()
    assert (settings.secret("apify_token"), settings.serpapi_key) == ("a", None)
    assert (settings.manager_ids, settings.model) == ({"U1", "U2", "U3"}, Path.home() / "model")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("SLACK_BOT_TOKEN=sesame".encode("utf-16"), "save it as UTF-8"),
        ("SLACK_BOT_TOKEN=sesame".encode("utf-16-le"), "save the file as UTF-8"),
        ("# Café\nSLACK_BOT_TOKEN=sesame".encode("cp1252"), "save it as UTF-8"),
        (b'A=1\r\n\r\nSLACK_BOT_TOKEN="sesame', "Line 3 .* quotation mark"),
        (b"SLACK_BOT_TOKEN: sesame", "not NAME=value"),
        (b"SLACK_BOT_TOKEN:sesame", "not NAME=value"),
        (b"set SLACK_BOT_TOKEN=sesame", "not NAME=value"),
        (b"DESKBEL_APIFY_TOKEN=sesame", "nearest is DESKBELL_APIFY_TOKEN"),
        (b"deskbell-retention-days=30", "nearest is DESKBELL_RETENTION_DAYS"),
        (b"DESKBELL_DATABASE_URL=sesame\nDESKBELL_DATABASE_URL=", "Line 2 .* blanks"),
        (b"DESKBELL_DATABASE_URL=postgresql://a:b${sesame}@c/d", "names no variable"),
        (rb'DESKBELL_MODEL="C:\sesame\new"', "backslash"),
        (b"DESKBELL_RETENTION_DAYS=1.000", "RETENTION_DAYS: write it in digits alone"),
        (b"DESKBELL_RETENTION_DAYS=9999999", "RETENTION_DAYS: .* less than"),
        (b"DESKBELL_APIFY_MONTHLY_USD=inf", "MONTHLY_USD: .* finite"),
        (b"DESKBELL_APIFY_MONTHLY_USD=7,5", "MONTHLY_USD: .* number"),
        (b"SLACK_API_URL=sesame/api", "SLACK_API_URL: .* starts with https://"),
    ],
)
def test_a_slip_in_env_is_named_and_not_repeated(monkeypatch, content, cause):
    monkeypatch.delenv("DESKBELL_DATABASE_URL")
    monkeypatch.delenv("SLACK_API_URL")
    Path(".env").write_bytes(content)

    with pytest.raises(SettingsError, match=cause) as raised:
        load_settings()

    assert "sesame" not in str(raised.value)


def test_a_later_value_wins_and_other_programs_names_are_left_alone(monkeypatch):
    monkeypatch.delenv("DESKBELL_DATABASE_URL")
    others = "PMS_TOKEN", "YELP_API_KEY", "IMAP_HOST", "DATABASE_USER", "HOTEL", "REVIEWS_FOLDER"
    lines = [*(f"DESKBELL_{name}=x" for name in others), "SLACK_API_TOKEN=x"]
    lines += ["DESKBELL_APIFY_TOKEN=old", "DESKBELL_APIFY_TOKEN=new"]
    Path(".env").write_text("\n".join(lines))

    assert load_settings().secret("apify_token") == "new"


def test_notepads_suffix_is_pointed_out():
    Path(".env.txt").write_text("SLACK_BOT_TOKEN=xoxb-1")
    with pytest.raises(SettingsError, match=r"rename it to \.env"):
        load_settings()


def test_a_wrong_value_is_named_and_not_repeated(monkeypatch):
    monkeypatch.setenv("DESKBELL_RETENTION_DAYS", "xoxb-pasted-here")

    with pytest.raises(SettingsError, match="DESKBELL_RETENTION_DAYS") as raised:
        load_settings()

    assert "xoxb" not in str(raised.value)
