"""The text inside a tool's result."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    IsText = Callable[[dict[str, Any], str], bool]

_BLOCK_TYPES = ("text", "image", "audio", "resource", "resource_link")
_CONTAINERS = (dict, list)


def is_block_text(parent: dict[str, Any], key: str) -> bool:
    """Return whether `parent[key]` is text, not a tag or the base64 data of an MCP block."""
    if key == "type":
        return parent[key] not in _BLOCK_TYPES
    if key == "data":
        media = ("image/", "audio/", "video/", "application/pdf")
        return not str(parent.get("mimeType")).startswith(media)
    return key != "mimeType" and (key != "blob" or "uri" not in parent)


def map_text(value: Any, change: Callable[[str], str], is_text: IsText) -> Any:
    """Return a copy of `value` with `change` applied to its text. Keys stay as they are."""
    if isinstance(value, dict):
        copy = dict(value)
        for key, item in value.items():
            if isinstance(item, _CONTAINERS):
                copy[key] = map_text(item, change, is_text)
            elif isinstance(item, str) and is_text(value, key):
                copy[key] = change(item)
        return copy
    if isinstance(value, list):
        return [map_text(item, change, is_text) for item in value]
    return change(value) if isinstance(value, str) else value


def texts(value: Any, is_text: IsText = is_block_text) -> list[str]:
    """Return each text in a result, in order."""
    found: list[str] = []

    def keep(text: str) -> str:
        found.append(text)
        return text

    map_text(value, keep, is_text)
    return found


def as_text(value: Any) -> str:
    """Return a string as it is, null as the empty string, and any other value as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def blocks_text(value: Any, is_media: Callable[[dict[str, Any]], bool]) -> str:
    """Return a string, a content block or a list of blocks as one text."""
    parts = []
    for block in value if isinstance(value, list) else [value]:
        if isinstance(block, dict) and is_media(block):
            parts.append("[media left out by a guardrail]")
        elif isinstance(block, dict) and isinstance(block.get("text"), str):
            parts.append(block["text"])
        else:
            parts.append(as_text(block))
    return "\n".join(parts)


def model_text(result: Any, text_keys: Sequence[str], media_key: str | None) -> str:
    """Return what the model reads of a result. The arguments come from the host's `results`."""
    if isinstance(result, dict):
        key = next((key for key in text_keys if key in result), None)
        result = as_text(result) if key is None else result[key]
    if media_key is None:
        return never_blank(as_text(result))
    return never_blank(blocks_text(result, lambda part: media_key in part))


def never_blank(text: str) -> str:
    """Return `text`, or a notice in the place of a blank one.

    Some hosts take redacted text as the reason of a block, and a blank reason voids the block.
    """
    return text if text.strip() else "[output removed by a guardrail]"


def bytes_as_text(value: Any, byte_keys: Sequence[str]) -> Any:
    """Return a copy of `value` with text in the place of each list of byte values under a key."""
    if isinstance(value, list):
        return [bytes_as_text(item, byte_keys) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {}
    for key, item in value.items():
        if key in byte_keys and _is_byte_list(item):
            copy[key] = bytes(item).decode(errors="replace")
        else:
            copy[key] = bytes_as_text(item, byte_keys)
    return copy


def bytes_in_json_as_text(text: str, byte_keys: Sequence[str]) -> str:
    """Do what `bytes_as_text` does, in JSON text that may be cut off anywhere."""

    def as_string(found: re.Match[str]) -> str:
        numbers = found["numbers"].split(",")
        if not found["end"]:
            numbers.pop()  # it may have lost digits
        values = [int(each) for each in numbers if 0 < len(each) <= 3 and int(each) <= 255]
        return f'{found["key"]}"{bytes(values).decode(errors="replace")}"'

    keys = "|".join(map(re.escape, byte_keys))
    return re.sub(
        rf'(?P<key>"(?:{keys})":)\[(?P<numbers>[0-9][0-9,]*)(?P<end>\]?)', as_string, text
    )


def text_as_bytes(value: Any, original: Any) -> Any:
    """Undo `bytes_as_text`: return `value` with byte values wherever `original` has them."""
    if isinstance(value, str) and _is_byte_list(original):
        return list(value.encode(errors="replace"))
    if isinstance(value, dict) and isinstance(original, dict):
        return {key: text_as_bytes(item, original.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(original, list) and len(value) == len(original):
        return list(map(text_as_bytes, value, original))
    return value


def _is_byte_list(value: Any) -> bool:
    return isinstance(value, list) and all(type(n) is int and 0 <= n <= 255 for n in value)
