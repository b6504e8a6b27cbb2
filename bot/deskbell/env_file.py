"""Find the slips in `.env` that python-dotenv would pass over, leaving a default in force.

No message repeats a line, a name as typed or a value: any of them may hold a secret.
"""

import os
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from deskbell.errors import SettingsError

ENV_FILE = Path(".env")
ENCODING = "utf-8-sig"

_SUBSTITUTION = re.compile(r"\$\{([^}:]*)\}")
_NEAR = 0.94  # a letter out, and not another program's SLACK_API_TOKEN or DESKBELL_DATABASE_USER


class Line(NamedTuple):
    number: int
    name: str
    value: str | None  # None if the line is not NAME=value
    text: str


def lines() -> Iterator[Line]:
    # A password manager's pipe can be read only once, and that is left to the settings.
    if not ENV_FILE.is_file():
        return
    with ENV_FILE.open(encoding=ENCODING) as stream:
        for name, value, (text, number), faulty in parse_stream(stream):
            if name or faulty:
                blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
                yield Line(number + blank_lines, name or "", value, text)


def check(variables: Collection[str]) -> None:
    """Lines that have nothing to do with these variables are left to whatever else reads them."""
    if not ENV_FILE.exists() and Path(f"{ENV_FILE}.txt").is_file():
        raise SettingsError(f"The settings were saved as {ENV_FILE}.txt; rename it to {ENV_FILE}.")
    found = list(lines())
    unset = {*variables} - {line.name.upper() for line in found if line.value} - os.environ.keys()
    for position, line in enumerate(found):
        if "\0" in line.text:
            fault: str | None = "is not UTF-8 text; save the file as UTF-8"
        elif line.value is None:
            fault = _unparsed(line, variables)
        elif line.name.upper() in variables:
            fault = _misread(line.name.upper(), line.value, found[:position])
        else:
            fault = _misspelt(line, variables, unset)
        if fault:
            raise SettingsError(f"Line {line.number} of {ENV_FILE} {fault}.")


def _unparsed(line: Line, variables: Collection[str]) -> str | None:
    if any(variable in line.text.upper() for variable in variables):
        return "is not NAME=value, or has a quotation mark out of place"
    return None


def _misread(variable: str, value: str, earlier: list[Line]) -> str | None:
    # A later value wins, as in a shell. A later blank, left from the example, is not meant to.
    for other in earlier:
        if other.name.upper() == variable and other.value and not value:
            return f"blanks {variable}, which line {other.number} sets; keep one of the two"
    if re.search(r"[\0-\x1f]", value.strip()):  # "C:\new" holds a line break
        return f"has a backslash or a line break in {variable}; write it on one line, unquoted"
    defined = {other.name for other in earlier} | os.environ.keys()
    if not defined.issuperset(_SUBSTITUTION.findall(value)):
        return (
            f"has ${{…}} in {variable}, which names no variable; define that above it or, if it is "
            f"part of a secret, set {variable} in the environment"
        )
    return None


def _misspelt(line: Line, variables: Collection[str], unset: Collection[str]) -> str | None:
    meant = get_close_matches(line.name.upper().replace("-", "_"), variables, 1, _NEAR)
    if line.value and meant and meant[0] in unset:
        return f"names no setting; the nearest is {meant[0]}, so mend it or put # before it"
    return None
