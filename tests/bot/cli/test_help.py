"""What someone who is new to the commands reads."""

from importlib.metadata import version

import pytest
import typer.main

from deskbell.cli import app
from deskbell.cli.help import HEADINGS

ROOT = typer.main.get_command(app)


def every_command(command=ROOT, path=()):
    yield pytest.param(path, command, id=" ".join(path))
    for name, child in getattr(command, "commands", {}).items():
        yield from every_command(child, (*path, name))


@pytest.mark.parametrize(("path", "command"), list(every_command()))
def test_every_command_argument_and_option_is_explained_in_full(cli, path, command):
    said = cli(*path, "--help").out

    assert command.help
    assert [each.name for each in command.params if not each.help] == []
    assert not any(line.endswith("...") for line in said.splitlines()[1:])


def test_every_command_has_one_heading():
    assert sorted(name for names in HEADINGS.values() for name in names) == sorted(ROOT.commands)


def test_the_version(cli):
    assert cli("--version").out == f"deskbell {version('deskbell')}\n"


def test_a_piped_table_keeps_each_row_whole_on_one_line(cli):
    name = "The " + "Very" * 25 + " Grand Hotel and Spa"
    assert "no hotel yet" in cli("hotel", "list").out

    cli("hotel", "add", name, "--city", "York")

    assert any(name in row and "York" in row for row in cli("hotel", "list").out.splitlines())
