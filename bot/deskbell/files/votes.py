"""A file of votes on alerts."""

import re
from collections import Counter
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from deskbell.errors import FileError
from deskbell.files.cells import as_text, label, plain_name
from deskbell.files.cleaning import fold
from deskbell.files.formats import naming, open_records
from deskbell.files.records import Record, shown
from deskbell.files.vocabulary import rank

# A spreadsheet writes TRUE and FALSE in its own language.
_UP = (
    "up upvote thumbsup +1 1 + yes y useful 👍 oui ja si sim "
    "true vrai wahr verdadero vero waar verdadeiro"
)
_DOWN = (
    "down downvote thumbsdown -1 0 - no n notuseful useless 👎 non nein nee nao "
    "false faux falsch falso onwaar"
)
_VOTES = dict.fromkeys(_UP.split(), True) | dict.fromkeys(_DOWN.split(), False)
_DECORATION = re.compile(r"[\s_:\ufe0f🏻-🏿]|(?<=[a-z])[-.!]|(?<=\d)[.,]0+$")
_NEEDED = ("hotel", "id", "vote")
_SHAPE = "a vote needs the columns hotel, id and vote"


class VoteRow(Struct, frozen=True):
    hotel: str
    id: str
    up: bool
    voter: str | None = None


def read_votes(path: Path) -> list[VoteRow]:
    """Every vote in the file, or a FileError for the first row that is not one."""
    path = Path(path)
    with naming(path):
        records = open_records(path)
        for meaning in _NEEDED:
            if records.header and not _column(records.header, meaning):
                raise FileError(f"no column is called {meaning}; {_SHAPE}")
        spellings: dict[str, str] = {}
        votes = [
            _vote(row, f"{records.unit} {number}", spellings)
            for number, row in records.read(Counter())
        ]
        _refuse_abstentions(spellings)
        return votes


def _vote(record: Record, where: str, spellings: dict[str, str]) -> VoteRow:
    """Notes in `spellings` where each way of writing a vote was first met."""
    hotel, review, vote, voter = (
        as_text(record.get(_column(tuple(record), meaning))) for meaning in (*_NEEDED, "voter")
    )
    hotel, review, vote = needed = plain_name(hotel), label(review) or "", vote.strip()
    if not all(needed):
        raise FileError(f"{where} has no {_NEEDED[needed.index('')]}; {_SHAPE}")
    spelling = re.sub("[−–]", "-", _DECORATION.sub("", fold(vote)))
    if spelling not in _VOTES:
        raise FileError(f"the vote {shown(vote)} ({where}) is neither up nor down")
    spellings.setdefault(spelling, where)
    return VoteRow(hotel, review, _VOTES[spelling], plain_name(voter) or None)


def _refuse_abstentions(spellings: dict[str, str]) -> None:
    """A dash or a 0 is down only in a file that has no other way to say so."""
    downs = [spelling for spelling in spellings if not _VOTES[spelling]]
    for sign in downs:
        if (sign == "0" and len(downs) > 1) or (sign == "-" and "+" not in spellings):
            raise FileError(
                f"the vote {shown(sign)} ({spellings[sign]}) could be down or no vote; write down, "
                "or remove the row"
            )


@lru_cache(maxsize=64)
def _column(names: tuple[str, ...], meaning: str) -> str:
    ranks = {name: fit for name in names if (fit := rank(name, meaning)) is not None}
    best = [name for name, fit in ranks.items() if fit == min(ranks.values())]
    if len(best) > 1:
        raise FileError(
            f"both {shown(best[0])} and {shown(best[1])} could be the {meaning}; remove one"
        )
    return best[0] if best else ""
