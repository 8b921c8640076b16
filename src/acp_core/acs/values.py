"""From the caller's objects to the JSON that a policy reads, and back."""

import dataclasses
import math
import os
import sys
from collections.abc import Mapping
from enum import Enum
from typing import Any

from acp_adapters.values import same
from acp_core.acs.canonical import canonical
from acp_core.acs.results import Json

_MAX_DEPTH = 200
_UNITS = ("utf-16-le", "surrogatepass")
_AS_TEXT = ("datetime", "decimal", "uuid")
_SUBCLASSES: Any = ((Mapping, dict), (list | tuple, list), (int, int), (float, float))


class TooLargeError(ValueError):
    """A value is past the limit on its size or its depth."""


def as_json(value: object, max_bytes: int = sys.maxsize, max_depth: int = _MAX_DEPTH) -> Json:
    """A copy that holds only JSON. It gives up as soon as a limit is sure to be passed."""
    left, max_depth = max_bytes, min(max_depth, _MAX_DEPTH)
    too_large = TooLargeError(f"is larger than {max_bytes} bytes")

    def copy(item: object, depth: int) -> Json:
        nonlocal left
        item = _plain(item)
        left -= len(item) + 1 if isinstance(item, str) else 1
        if left < 0:
            raise too_large
        if not isinstance(item, dict | list):
            return _checked(item)
        if depth >= max_depth:
            raise TooLargeError(f"is nested more than {max_depth} levels deep")
        if isinstance(item, list):
            return [copy(each, depth + 1) for each in item]
        if odd := [key for key in item if not isinstance(key, str)]:
            raise ValueError(f"has a key of type {type(odd[0]).__name__}, not a string")
        members = {copy(key, depth): copy(each, depth + 1) for key, each in item.items()}
        if len(members) != len(item):  # an emoji, say, and the same as two escaped halves
            raise ValueError("repeats a key, in two spellings")
        return members

    data = copy(value, 0)
    # No character or number takes more than 32 times what was counted for it.
    if (max_bytes - left) * 32 > max_bytes and len(canonical(data).encode()) > max_bytes:
        raise too_large
    return data


def _plain(item: Any) -> object:
    """Return the top level of a container, a model or a dataclass as plain JSON types."""
    if item is None or type(item) in (str, int, float, bool, dict, list):
        return item
    if isinstance(item, Enum):
        return _plain(item.value)
    if _is_model(item):
        return item.model_dump(mode="json", by_alias=True, exclude_none=True, serialize_as_any=True)
    if dataclasses.is_dataclass(item) and not isinstance(item, type):
        return _fields(item)
    if isinstance(item, os.PathLike):
        return os.fspath(item)
    if type(item).__module__ in _AS_TEXT:
        return str(item)
    if isinstance(item, str):
        return str.__str__(item)
    for kinds, plain in _SUBCLASSES:
        if isinstance(item, kinds):
            return plain(item)
    raise ValueError(f"holds a value of type {type(item).__name__}, which is not JSON")


def _checked(item: Any) -> Json:
    """Return a scalar as JSON can hold it, or raise `ValueError`."""
    if isinstance(item, str):
        try:
            # YAML reads JSON's escape for an emoji as its two halves.
            return item if item.isascii() else item.encode(*_UNITS).decode("utf-16-le")
        except UnicodeDecodeError:
            raise ValueError("holds a lone surrogate, which is not text") from None
    if item is not None and not isinstance(item, int | float):
        raise ValueError(f"holds a value of type {type(item).__name__}, which is not JSON")
    if item and (abs(item) > sys.float_info.max or math.isnan(item)):
        raise ValueError("holds NaN or a number that is too large")
    return item


def _is_model(item: object) -> bool:
    return hasattr(type(item), "model_dump")


def restored(original: Any, value: Json) -> Any:
    """Return `value` in the types of `original`. What did not change is the original object."""
    before = as_json(original)
    if same(before, value):
        return original
    if isinstance(original, list | tuple) and isinstance(value, list):
        items = list(map(restored, original, value)) if len(value) == len(original) else value
        return tuple(items) if isinstance(original, tuple) else items
    if not isinstance(before, dict) or not isinstance(value, dict):
        return value
    if _is_model(original):
        declared = type(original).model_fields
        old = {getattr(declared.get(name), "alias", None) or name: item for name, item in original}
    else:
        old = dict(original) if isinstance(original, Mapping) else _fields(original)
    new = {key: restored(old[key], item) if key in old else item for key, item in value.items()}
    if _is_model(original):
        unseen = {key: item for key, item in old.items() if key not in before}
        return type(original).model_validate({**unseen, **new})
    return new if isinstance(original, Mapping) else type(original)(**new)


def _fields(item: Any) -> dict[str, Any]:
    return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
