"""Telling a call that mends a project's broken rule file from one that drops its other rules."""

from __future__ import annotations

import re

from acp_adapters.values import strings_in
from acp_core.rules.reading import RuleFile
from acp_core.toml_file import TomlError, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.policy.call import Call
    from acp_core.rules.rule import Rule

_PATCH_OF_ONE_FILE = (
    r"\*\*\* Begin Patch\n\*\*\* (?P<verb>Add|Update) File: .*\n"
    r"(?P<lines>(?:[-+ @].*\n|\n)++)\*\*\* End Patch"
)


def keeps_rules(call: Call, path: str, rules: Sequence[Rule]) -> bool:
    """Return whether a file surely still has these rules, unchanged, after a call."""
    if not rules:
        return True
    text = _text_after(call, path)
    if text is None:
        return False
    kept = RuleFile(path, content=text.encode(errors="surrogatepass")).rules
    tables = [rule.table for rule in kept]
    return all(rule.table in tables for rule in rules)


def _text_after(call: Call, path: str) -> str | None:
    """Return what a file holds after a `Write` or an `Edit`. None means that it cannot be told."""
    given = dict(call.input)
    if call.tool == "Write":
        return given["content"] if isinstance(given.get("content"), str) else None
    if call.tool != "Edit":
        return None
    for text in strings_in(given):
        if "*** Begin Patch" in text:
            return _patched(path, text)
    listed = given.get("edits")
    edits = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    pairs = [(each.get("old_string"), each.get("new_string")) for each in edits or [given]]
    return _replaced(path, pairs)


def _patched(path: str, text: str) -> str | None:
    """Return what a file holds after a patch that adds or updates it, and does nothing else."""
    patch = re.fullmatch(_PATCH_OF_ONE_FILE, text.strip())
    if patch is None:
        return None
    if patch["verb"] == "Add":
        return _without(patch["lines"], "-")
    hunks = [hunk for hunk in re.split(r"(?m)^@@.*\n", patch["lines"]) if hunk]
    return _replaced(path, [(_without(hunk, "+"), _without(hunk, "-")) for hunk in hunks])


def _replaced(path: str, pairs: Sequence[tuple[object, object]]) -> str | None:
    """Return a file's text with each old text replaced by its new one. Each must occur once."""
    try:
        text = read_bytes(path).decode()
    except (TomlError, UnicodeDecodeError):
        return None
    if not text.endswith("\n"):  # a hunk's last line has a line break
        text += "\n"
    for old, new in pairs:
        if not isinstance(old, str) or not isinstance(new, str) or text.count(old) != 1:
            return None
        text = text.replace(old, new)
    return text


def _without(hunk: str, sign: str) -> str:
    """Return the text of a hunk, less the lines that start with a sign."""
    lines = hunk.split("\n")[:-1]
    return "".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign))
