"""The manual's links lead somewhere, and the commands that it shows exist."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from deskbell.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
DESKBELL = get_command(app)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def shown(page):
    """Each line of a shell example, and each span of code in the prose."""
    scripts = [code for kind, code in FENCED.findall(page.read_text("utf-8")) if kind == "sh"]
    return [*"".join(scripts).splitlines(), *re.findall(r"`([^`]+)`", prose(page))]


def options(command):
    named = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return named | {"--help"}


def options_under(command):
    return options(command).union(*map(options_under, getattr(command, "commands", {}).values()))


def exists(line):
    command, words = DESKBELL, shlex.split(line, comments=True)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        command = command.commands.get(words.pop(0))
    return command is not None and {w for w in words if w.startswith("--")} <= options(command)


@each_page
def test_links_and_anchors_resolve(page):
    links = re.findall(r"\]\((?!https?://)([^)]+)\)", prose(page))

    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_page
def test_commands_and_options_exist(page):
    lines = shown(page)
    commands = [m[1] for line in lines if (m := re.match(r"(?:\w+=\S+ )?deskbell (.+)", line))]
    # A lone option may be a benchmark's, but only where the benchmarks are described.
    lone = {line.split()[0] for line in lines if line.startswith("--")}
    known = options_under(DESKBELL)
    if page.name == "results.md":
        scripts = "".join(path.read_text("utf-8") for path in (ROOT / "benchmarks").rglob("*.py"))
        known |= set(re.findall(r'"(--[\w-]+)"', scripts))

    assert [command for command in commands if not exists(command)] == []
    assert lone - known == set()


def test_a_slip_would_be_seen():
    readme = ROOT / "README.md"

    assert not any(map(exists, ["tip Elm", "hotel drop Elm", "tips Elm --scale 10"]))
    assert not any(leads_somewhere(readme, link) for link in ["docs/x.md", "docs/setup.md#x"])
    assert {"make test", "deskbell doctor"} <= set(shown(readme))
