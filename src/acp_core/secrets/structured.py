"""Searching a JSON value for secrets, where a key can be what marks a value as one."""

from __future__ import annotations

from acp_adapters.values import strings_in
from acp_core.secrets.names import possible_labels


def searchable_text(value: object) -> str:
    """Return the strings of a value, and then `"key": "value"` for each key that may be a label."""
    pairs, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            pending += item.values()
            pairs += [(key, text) for key, text in item.items() if isinstance(text, str)]
    labels = possible_labels({key for key, _ in pairs})
    labelled = (f'"{key}": "{text}"' for key, text in pairs if key in labels)
    return "\n".join((*strings_in(value), *labelled))
