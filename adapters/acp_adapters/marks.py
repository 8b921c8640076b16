"""Telling from a payload's marks who sent it. contract/host.schema.json explains the marks."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Table = Mapping[str, Any]


def bears_marks(payload: Table, rows: Sequence[Table], environ: Mapping[str, str]) -> bool:
    """Return whether a payload fits at least one row of marks."""
    return any(_fits(payload, row, environ) for row in rows)


def _fits(payload: Table, row: Table, environ: Mapping[str, str]) -> bool:
    if not all(key in payload for key in row.get("has", ())):
        return False
    if any(key in payload for key in row.get("lacks", ())):
        return False
    if "variable" in row and not environ.get(row["variable"]):
        return False
    if not all(payload.get(key) in values for key, values in row.get("one_of", {}).items()):
        return False
    # Last, since each regular expression that is compiled slows the hook.
    return all(
        isinstance(payload.get(key), str) and re.search(pattern, payload[key])
        for key, pattern in row.get("matches", {}).items()
    )
