"""Slow work shows on a terminal, and nowhere else."""

import json
import logging
import sys
from io import StringIO

import pytest

from deskbell.cli.output import say
from deskbell.cli.progress import progress
from deskbell.demo.script import SAMPLES

RUB_OUT = "\x1b[2K"


class Terminal(StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch):
    """A function, as pytest puts its own streams back when the test starts."""
    monkeypatch.setenv("TERM", "xterm")

    def attach(*streams):
        made = Terminal()
        for stream in streams:
            monkeypatch.setattr(sys, stream, made)
        return made

    return attach


def test_each_slow_command_says_what_it_is_doing(cli, slack, terminal, monkeypatch, tmp_path):
    def shown(*arguments):
        screen = terminal("stderr")
        cli(*arguments)
        return screen.getvalue()

    importing = shown("import", SAMPLES / "new.jsonl")
    for step in "Checking new.jsonl", "Storing new.jsonl", "12 of 12", "Updating tips":
        assert step in importing
    assert "Polling the listings" in shown("poll")
    assert "Comparing" in shown("tips", "The Larkspur")
    assert "Drawing the report" in shown("report", "The Larkspur")
    assert "Backing up" in shown("backup", "copy.gz")
    assert "Erasing" in shown("forget", "The Larkspur", "--yes")
    monkeypatch.setenv("DESKBELL_DATABASE_URL", f"sqlite:///{tmp_path}/new.db")
    assert "Restoring" in shown("restore", "copy.gz")


def test_piped_json_stays_json_while_the_terminal_shows_progress(cli, terminal):
    screen = terminal("stderr")

    piped = cli("analyse", SAMPLES / "new.jsonl", "--json").out

    assert len([json.loads(line) for line in piped.splitlines()]) == 12
    assert "12 of 12" in screen.getvalue()


def test_without_a_terminal_nothing_is_shown(cli):
    assert cli("import", SAMPLES / "new.jsonl").err == ""


def test_what_is_said_or_logged_meanwhile_gets_a_line_of_its_own(terminal, monkeypatch):
    screen = terminal("stdout", "stderr")
    handler = logging.StreamHandler(screen)
    monkeypatch.setattr(logging.root, "handlers", [handler])

    with progress("[bold]Storing\x1b[2J", 3):
        say("[red]A guest's words")
        logging.warning("A warning")

    for line in "[red]A guest's words", "A warning":
        assert f"{RUB_OUT}{line}\n" in screen.getvalue()
    assert "[bold]Storing" in screen.getvalue()
    assert "\x1b[2J" not in screen.getvalue()
    assert handler.stream is screen
