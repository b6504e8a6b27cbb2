"""No command waits for a library that it does not use."""

import shlex
import subprocess
import sys

import pytest

from deskbell.demo.script import SAMPLES

DATABASE = {"pydantic", "sqlalchemy"}
MODEL = {"numpy", "onnxruntime"}
SLOW = DATABASE | MODEL | {"scipy", "sklearn", "matplotlib", "nltk", "torch", "distributed"}
SLOW |= {"alembic", "filelock", "openpyxl", "rich"}
SLOW |= {"slack_sdk", "slack_bolt", "httpx"}

MAY_LOAD = {
    "--help": set(),
    "status": DATABASE,
    "reviews": DATABASE,
    "hotel add Ash": DATABASE,
    "source add Elm folder .": DATABASE,
    "votes export": DATABASE,
    "backup copy.gz": DATABASE,
    "reanalyse": DATABASE | {"filelock"},
    "tips Elm --json": DATABASE,
    "poll": DATABASE | {"filelock", "slack_sdk"},
    f"analyse '{SAMPLES}/new.jsonl'": MODEL | {"pydantic"},
}


@pytest.mark.parametrize("line", MAY_LOAD, ids=lambda line: line.partition(" '")[0])
def test_a_command_loads_only_what_it_uses(world, line):
    command = [sys.executable, "-X", "importtime", "-m", "deskbell", *shlex.split(line)]

    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    loaded = {row.rpartition("|")[2].strip() for row in imports.splitlines()}
    assert "typer" in loaded
    assert loaded & SLOW <= MAY_LOAD[line]
