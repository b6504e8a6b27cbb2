import io
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from deskbell.cli import setup
from deskbell.config import load_settings
from deskbell_analysis.tagger.folder import SHIPPED_FOLDER
from tests.fakes.slack import APP_TOKEN, BOT_TOKEN, MANIFEST

ENV = Path(".env")


@pytest.fixture
def init(slack, cli, monkeypatch):
    monkeypatch.delenv("SLACK_BOT_TOKEN")
    monkeypatch.delenv("SLACK_APP_TOKEN")

    def run(*lines, fails=False):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        finished = cli("init", fails=fails)
        assert not any(line and line in finished.out + finished.err for line in lines)
        return finished

    return run


@pytest.fixture
def faults(cli):
    def run():
        out = cli("doctor", fails=True).out
        assert "invented-token" not in out
        return [line for line in out.splitlines() if line.startswith("FAULT")]

    return run


def test_init_links_to_the_manifest_and_keeps_the_rest_of_env(init):
    ENV.write_text("# Ours.\nSLACK_BOT_TOKEN=xoxb-old\nDESKBELL_MANAGERS='U1 U2'")
    ENV.chmod(0o644)

    out = init(f" {BOT_TOKEN}\r", APP_TOKEN).out

    [link] = [line for line in out.splitlines() if line.startswith("https://api.slack.com/apps?")]
    assert yaml.safe_load(parse_qs(urlsplit(link).query)["manifest_yaml"][0]) == MANIFEST
    assert ENV.read_text().splitlines() == [
        "# Ours.",
        f"SLACK_BOT_TOKEN={BOT_TOKEN}",
        "DESKBELL_MANAGERS='U1 U2'",
        f"SLACK_APP_TOKEN={APP_TOKEN}",
    ]
    assert ENV.stat().st_mode & 0o777 == 0o600

    written = ENV.read_text()
    init("", "")
    assert ENV.read_text() == written


def test_init_replaces_a_token_however_it_was_saved(init):
    ENV.write_bytes("\ufeffslack_bot_token = “xoxb-old”\r\n".encode())
    init(BOT_TOKEN, APP_TOKEN)
    assert load_settings().secret("slack_bot_token") == BOT_TOKEN


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ((), "SLACK_BOT_TOKEN must be"),
        ((APP_TOKEN, BOT_TOKEN), "starts with xoxb-"),
        (("xoxb-pasted…twice", APP_TOKEN), "must be one word"),
        (("xoxb-revoked", APP_TOKEN), "rejects SLACK_BOT_TOKEN"),
        ((BOT_TOKEN, "xapp-revoked"), "rejects SLACK_APP_TOKEN"),
    ],
)
def test_init_saves_nothing_unless_both_tokens_work(init, lines, reason):
    assert reason in init(*lines, fails=True).err
    assert not ENV.exists()


def test_at_a_terminal_a_wrong_token_is_asked_for_again(slack, cli, monkeypatch):
    typed = iter(["xoxb-slip", BOT_TOKEN, APP_TOKEN])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(setup, "getpass", lambda _: next(typed))
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-stale")

    out = cli("init").out

    assert "rejects SLACK_BOT_TOKEN" in out
    assert "SLACK_APP_TOKEN is also set in your shell" in out
    assert BOT_TOKEN in ENV.read_text()


def test_the_manifest_to_deploy_is_the_packaged_one():
    deployed = Path(__file__).parents[3] / "deploy" / "slack-manifest.yaml"
    assert yaml.safe_load(deployed.read_text()) == MANIFEST


def test_doctor_passes_a_sound_set_up_then_names_each_fault_and_its_remedy(world, cli, faults):
    slack = world.slack
    world.add_hotel("Ash", "CASH")
    assert "every scope" in cli("doctor").out

    slack.scopes.remove("files:write")
    slack.script["apps.connections.open"].append("invalid_auth")
    slack.uninvited.add("CELM")
    slack.shared.add("CASH")
    (world.folder / "Ash").rmdir()

    scope, token, shared, uninvited, folder = faults()
    assert "lacks files:write; add that" in scope
    assert "rejects SLACK_APP_TOKEN; generate one" in token
    assert "Ash: Channel CASH is shared with another organisation" in shared
    assert "not in channel CELM; type `/invite @deskbell`" in uninvited
    assert "There is no folder" in folder
    assert slack.messages == []


def test_doctor_finds_a_missing_key_a_spent_cap_and_a_failing_slack(
    world, cli, faults, monkeypatch
):
    cli("source", "add", "Elm", "apify", "https://www.booking.com/hotel/pt/invented.html")
    monkeypatch.setenv("DESKBELL_APIFY_MONTHLY_USD", "0")
    world.slack.script["auth.test"].append(503)

    slack, key, cap = faults()
    assert "Check this machine's network" in slack
    assert "DESKBELL_APIFY_TOKEN is not set" in key
    assert "Raise DESKBELL_APIFY_MONTHLY_USD" in cap


def test_doctor_checks_a_chain_without_asking_about_each_channel(empty_world, faults):
    slack = empty_world.slack
    for number in range(20):
        empty_world.add_hotel(f"Inn {number}", f"C{number}")
        slack.members[f"C{number}"] = []
    slack.uninvited.add("C7")
    slack.shared.add("C8")

    assert [fault.split(":")[0][-5:] for fault in faults()] == ["Inn 7", "Inn 8"]
    assert "conversations.info" not in slack.calls


def test_doctor_goes_on_past_a_broken_database_model_and_token(
    slack, faults, monkeypatch, tmp_path
):
    (tmp_path / "deskbell.db").write_text("This is not a database. " * 50)
    damaged = tmp_path / "model" / "one"
    damaged.mkdir(parents=True)
    shutil.copy(next(SHIPPED_FOLDER.glob("*/config.json")), damaged)
    (damaged / "model.onnx").write_text("cut short")
    monkeypatch.setenv("DESKBELL_MODEL", str(damaged.parent))
    monkeypatch.setenv("DESKBELL_MANAGERS", "@ana")
    monkeypatch.setenv("SLACK_BOT_TOKEN", f"{BOT_TOKEN}\nand more")

    managers, database, model, token = faults()
    assert "Copy member ID" in managers
    assert "Check DESKBELL_DATABASE_URL" in database
    assert "is damaged. Mend or unset DESKBELL_MODEL" in model
    assert "must be one word" in token
