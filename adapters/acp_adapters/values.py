"""Small operations on JSON values."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def same(left: object, right: object) -> bool:
    """Equality as JSON has it. Python's `==` takes true for 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return left == right and isinstance(left, bool) == isinstance(right, bool)


def copied(value: Any) -> Any:
    """A deep copy that shares the strings, so its cost does not grow with their length."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value


def refuse_constant(name: str) -> None:
    """For `parse_constant`: `json` would otherwise read NaN and Infinity."""
    raise ValueError(f"{name} is not JSON")


def decoded(value: Any) -> Any:
    """The object or list that a string encodes. Any other value is returned as it is."""
    if not isinstance(value, str):
        return value
    try:
        inner = json.loads(value, parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        return value
    return inner if isinstance(inner, dict | list) else value


def encoded(value: object) -> str:
    """JSON in ASCII, which no code page garbles. Lone surrogates go: Rust readers refuse them."""
    text = json.dumps(value, allow_nan=False)
    if "\\ud" not in text:
        return text
    units = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
    return json.dumps(json.loads(units.decode("utf-16", "replace")))
