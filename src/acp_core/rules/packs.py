"""Our own rules, which `nox -s gen` makes of contract/packs.

The file has one line of JSON for each heading of the index, so a call parses only what it needs.
"""

from __future__ import annotations

import json
import os
from functools import cache

from acp_core.rules.rule import Rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_core.rules.index import Entry

_FILE = os.path.join(os.path.dirname(__file__), "packs.jsonl")


@cache
def _lines() -> bytes:
    with open(_FILE, "rb") as stream:
        return stream.read()


def _line(name: str) -> Any:
    """Return the value of the line `[NAME, VALUE]`, or None if there is none."""
    lines = _lines()
    start = lines.find(f"\n[{json.dumps(name)},".encode())
    return json.loads(lines[start : lines.index(b"\n", start + 1)])[1] if start >= 0 else None


@cache
def defaults() -> dict[str, bool]:
    """Return whether each pack is on by default."""
    return dict(_line("packs"))


@cache
def decisions() -> dict[str, tuple[str, str]]:
    """Return the pack and the decision of each rule, by its id."""
    return {name: (pack, decision) for name, pack, decision in _line("ids")}


@cache
def approving() -> dict[str, list[Rule]]:
    """Return the rules of each pack that approves calls. Such a pack has no other rules."""
    return {
        pack: [Rule(table, f"pack {pack}") for table in tables]
        for pack, tables in _line("approving").items()
    }


@cache
def entries(heading: str) -> list[Entry]:
    """Return the clauses that stand under a heading of the index."""
    found = []
    for table, pack, clues in _line(heading) or ():
        rule = Rule(table, f"pack {pack}")
        found.append((rule, rule.clauses[0], clues))
    return found
