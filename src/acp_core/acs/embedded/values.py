"""Rego's values: those of JSON, and sets."""

import json
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal

from acp_core.acs.embedded import UnsupportedError
from acp_core.acs.results import Json

LARGEST_EXACT = 2**53
"""Up to here, a float holds every whole number."""


class RegoSet:
    """A set, in sorted order. Python's own cannot hold a list, and takes `True` for `1`."""

    def __init__(self, members: Iterable[Json]) -> None:
        by_key = {order(member): member for member in members}
        self._members = {key: by_key[key] for key in sorted(by_key)}

    def __iter__(self) -> Iterator[Json]:
        return iter(self._members.values())

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, value: Json) -> bool:
        return order(value) in self._members


_TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
    RegoSet: "set",
}
TYPES = tuple(dict.fromkeys(_TYPE_NAMES.values()))
"""The names of the types, in the order in which Rego sorts them."""


def type_name(value: Json) -> str:
    """Return Rego's name for the type of a value."""
    return _TYPE_NAMES[type(value)]


def order(value: Json) -> tuple[int, Json]:
    """Return a key that sorts, compares and hashes a value as OPA does."""
    rank = TYPES.index(type_name(value))
    if isinstance(value, dict):
        return rank, tuple((key, order(value[key])) for key in sorted(value))
    if isinstance(value, list | RegoSet):
        return rank, tuple(map(order, value))
    if isinstance(value, float):
        return rank, Decimal(repr(value))
    return rank, value


def without_sets(value: Json) -> Json:
    """Return a value as JSON, in which a set is a sorted array."""
    if isinstance(value, dict):
        return {key: without_sets(member) for key, member in value.items()}
    if isinstance(value, list | RegoSet):
        return [without_sets(member) for member in value]
    return value


def from_json(text: str) -> Json:
    """Parse JSON as OPA does. Raise `ValueError` if it is not JSON."""
    value = json.loads(text, parse_float=_float, parse_int=_integer, parse_constant=_not_json)
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise UnsupportedError("a string with half a surrogate pair") from None
    return value


def _float(text: str) -> int | float:
    value = float(text)
    if not math.isfinite(value) or Decimal(repr(value)) != Decimal(text):
        raise UnsupportedError("a number with more digits than a float holds")
    return int(value) if value.is_integer() and abs(value) < LARGEST_EXACT else value


def _integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise UnsupportedError("a number with thousands of digits") from None


def _not_json(text: str) -> None:
    raise ValueError(f"{text} is not JSON")
