"""JSON and JSON Lines: find the reviews within their wrappers, and flatten nested keys."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from deskbell.errors import FileError
from deskbell.files import limits
from deskbell.files.records import Record, Records, shown
from deskbell.files.vocabulary import meanings, squash

# Not msgspec: scrapers write NaN and half an emoji, which only the standard parser takes.
_decode = json.JSONDecoder(strict=False).decode
_NESTED = frozenset({dict, list})
_REVIEW_LISTS = {
    *("reviews", "review", "reviewsdata", "reviewlist", "userreviews", "guestreviews", "avis"),
    *("bewertungen", "resenas", "opiniones", "recensioni", "beoordelingen", "avaliacoes"),
}
_WRAPPERS = {"data", "items", "results", "result", "records", "rows", "votes"}


def is_json_object(line: str) -> bool:
    try:
        return isinstance(_parse(line, 1), dict)
    except FileError:
        return False


def read_json_lines(lines: Callable[[], Iterator[str]]) -> Records:
    def read(_: Counter[str]) -> Iterator[tuple[int, Record]]:
        for number, line in enumerate(lines(), 1):
            if line.isspace():
                continue
            item = _parse(line.lstrip("\ufeff"), number)
            if not isinstance(item, dict):
                raise FileError(f"line {number} is not a JSON object")
            if _NESTED.isdisjoint(map(type, item.values())):
                yield number, item
            else:
                for record in _records(item, {}, 0):
                    yield number, record

    return Records(read, "line")


def read_json(text: str) -> Records:
    limits.VALUES.check(sum(map(text.count, ",[{")))
    document = _parse(text, 1)
    return Records(lambda _: enumerate(_records(document, {}, 0), 1), "item")


def _parse(text: str, line: int) -> Any:
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        raise FileError(f"line {line} is not valid JSON, or the file is cut short") from None
    except RecursionError:
        raise limits.NESTING.error() from None
    except ValueError:
        raise FileError(f"line {line} holds a number too long to read") from None


def _records(item: Any, place: Record, depth: int) -> Iterator[Record]:
    """The reviews in an item. `place` is what the wrappers around it say of their hotel."""
    limits.NESTING.check(depth)
    if isinstance(item, list):
        for element in item:
            yield from _records(element, place, depth + 1)
    elif not isinstance(item, dict):
        raise FileError("it holds a list of plain values where objects were expected")
    elif depth == 0 and (rows := _transposed(item)):
        yield from _records(rows, place, depth + 1)
    elif keys := _wrapped(item, depth):
        rest = {key: value for key, value in item.items() if key not in keys}
        # "Name" beside a list of reviews is the hotel's, and so is any rating there.
        place = place | {f"place/{key}": value for key, value in _flatten(rest, depth).items()}
        for key in keys:
            yield from _records(item[key], place, depth + 1)
    else:
        yield _flatten(item, depth) | place


def _transposed(item: Record) -> list[Record]:
    """The rows of a table that is saved column by column, as pandas does by default."""
    columns = {}
    for name, cells in item.items():
        if isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            cells = list(cells.values())
        if not isinstance(cells, list) or not _NESTED.isdisjoint(map(type, cells)):
            return []
        columns[name] = cells
    if len(set(map(len, columns.values()))) != 1:
        return []
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _wrapped(item: Record, depth: int) -> list[str]:
    """The keys under which an object holds reviews; none if it is a review itself."""
    limits.COLUMNS.check(len(item))
    nested = {key: value for key, value in item.items() if type(value) in _NESTED}
    lists = [key for key, value in nested.items() if _is_list_of_objects(value)]
    named = [key for key in lists if squash(key) in _REVIEW_LISTS]
    if named and ("text" not in item or any(item[key] for key in named)):
        return named
    plain = {meaning for key in item.keys() - nested for meaning in meanings(key)}
    if plain & {"rating", "text", "liked", "disliked"} and _WRAPPERS.isdisjoint(
        map(squash, nested)
    ):
        return []
    deeper = [
        key
        for key, value in nested.items()
        if isinstance(value, dict) and depth < limits.NESTING.most and _wrapped(value, depth + 1)
    ]
    found = deeper + [key for key in lists if squash(key) in _WRAPPERS or _holds_reviews(item, key)]
    if len(filled := [key for key in found if item[key]]) > 1:
        # The keys may be hotels or sites, and reading on would lose which is which.
        raise FileError(
            f"it has reviews under both {shown(filled[0])} and {shown(filled[1])}; save each list "
            "as a file of its own"
        )
    return found


def _holds_reviews(item: Record, key: str) -> bool:
    """For a list under an unknown key, going by its first object."""
    inner = {meaning for first in item[key][:1] for name in first for meaning in meanings(name)}
    return "reply" not in meanings(key) and bool({"text", "liked"} & inner)


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(element, dict) for element in value[:1])


def _flatten(item: Record, depth: int) -> Record:
    """Nested keys as Apify's CSV spells them: `user/name`, `replies/0/text`."""
    limits.NESTING.check(depth)
    flat = {}
    for key, value in item.items():
        if isinstance(value, list) and value and type(value[0]) in _NESTED:
            value = {"0": value[0]}
        if isinstance(value, dict):
            for inner, leaf in _flatten(value, depth + 1).items():
                flat[f"{key}/{inner}"] = leaf
        else:
            flat[key] = value
    limits.COLUMNS.check(len(flat))
    return flat
