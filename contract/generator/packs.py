"""The rules in contract/packs, indexed so that a hook parses only those that a call can match.

They are read with the code that reads a user's rules. tests/rules judges their examples.
"""

import json
import re
from pathlib import Path
from typing import Any

from acp_core.rules.index import indexed
from acp_core.rules.keys import ACTIONS
from acp_core.rules.reading import RuleFile
from acp_core.rules.rule import Rule
from contract.generator.documents import InvalidContractError

OUTPUT = "src/acp_core/rules/packs.jsonl"
_NOTICE = "Generated from contract/packs by `nox -s gen -- --write`. Do not edit."
_PACK_KEYS = {"title": str, "description": str, "default": bool}
_ACTION_LABELS = {"powershell": "PowerShell:", "mcp": "MCP"}
_KEYS_FOR_A_HOOK = ("id", "decision", "message", "if_unknown", "through_folders", "remember")


def load(folder: Path) -> dict[str, RuleFile]:
    """Return each pack by its name."""
    packs = {file.stem: RuleFile(str(file), is_pack=True) for file in sorted(folder.glob("*.toml"))}
    seen: set[str] = set()
    for name, pack in packs.items():
        if pack.mistakes:
            raise InvalidContractError("\n".join(pack.mistakes))
        if {key: type(value) for key, value in pack.pack.items()} != _PACK_KEYS:
            raise InvalidContractError(f"packs/{name}.toml: [pack] needs {', '.join(_PACK_KEYS)}")
        for rule in pack.rules:
            if rule.id in seen:
                raise InvalidContractError(f"packs/{name}.toml: the id {rule.id} is used twice")
            key = "approves" if rule.approves else "stops"
            if not rule.table[key] or not rule.table["passes"]:
                raise InvalidContractError(f"packs/{name}.toml: {rule.id} needs {key} and passes")
            if rule.approves and (pack.pack["default"] or not all(r.approves for r in pack.rules)):
                raise InvalidContractError(
                    f"packs/{name}.toml: a pack that approves is off by default, and stops nothing"
                )
            seen.add(rule.id)
    return packs


def pack_lines(folder: Path) -> str:
    """Return a line `[NAME, VALUE]` for each heading of the index, and three for all the packs."""
    packs = load(folder)
    pack_of = {rule: name for name, pack in packs.items() for rule in pack.rules}
    lines: dict[str, Any] = {
        "packs": {name: pack.pack["default"] for name, pack in packs.items()},
        "ids": [[rule.id, name, rule.decision] for rule, name in pack_of.items()],
        "approving": {
            name: [{**_for_a_hook(rule), "clauses": rule.clauses} for rule in pack.rules]
            for name, pack in packs.items()
            if any(rule.approves for rule in pack.rules)
        },
    }
    for heading, entries in sorted(indexed(pack_of).items()):
        lines[heading] = [
            [{**_for_a_hook(rule), "clauses": [clause]}, pack_of[rule], clues]
            for rule, clause, clues in entries
        ]
    rows = [_NOTICE, *lines.items()]
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)


def example_in_words(example: dict[str, Any]) -> str:
    """Return a rule's example as one line of Markdown, such as "write `a.txt`"."""
    action = next(key for key in ACTIONS if key in example)
    text = _code_span(example[action])
    if action != "shell":
        text = f"{_ACTION_LABELS.get(action, action)} {text}"
    details = [
        f"{key} {_code_span(value if isinstance(value, str) else json.dumps(value))}"
        for key, value in example.items()
        if key != action
    ]
    return f"{text} with {', '.join(details)}" if details else text


def prose(text: str) -> str:
    """Return plain text as one line of Markdown. Only its code spans keep their meaning."""
    pieces = re.split(r"(`[^`]+`)", " ".join(text.split()))
    pieces[::2] = [re.sub(r"[\\`*_<\[~$]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _code_span(text: str) -> str:
    """Return text as code, between more backticks than it holds in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    line = text.strip().replace("\n", " ↵ ")
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _for_a_hook(rule: Rule) -> dict[str, Any]:
    return {key: rule.table[key] for key in _KEYS_FOR_A_HOOK if key in rule.table}
