"""Turning a pattern of `files`, written as in `.gitignore`, into the plain globs that we match."""

from __future__ import annotations

import re

from acp_core.rules.budget import spend
from acp_core.rules.globs import PatternError, alternatives

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_STAND_INS = {"{": "\ud800", "}": "\ud801", ",": "\ud802"}  # no TOML file can hold these
_ESCAPE_OR_SET = r"\\(.)|\[[!^]?+\]?+(?:\[:\w++:\]|\\.|[^\]/]){0,200}+\]"


def path_patterns(texts: list[str]) -> list[str]:
    """Return the globs for a list of `files`. One that re-includes keeps its `!` in front."""
    if all(text.startswith("!") for text in texts):
        raise PatternError("every pattern starts with !, so no path would match")
    return [_without_escapes(each) for text in texts for each in _expanded(_checked(text))]


def _expanded(text: str) -> list[str]:
    """Return the alternatives of a pattern's braces. An escaped brace or comma is plain text."""
    hidden = re.sub(r"\\(.)", lambda found: _STAND_INS.get(found[1], found[0]), text)
    signs = {ord(stand_in): sign for sign, stand_in in _STAND_INS.items()}
    return [each.translate(signs) for each in alternatives(hidden)]


def _checked(text: str) -> str:
    """Return a pattern without its trailing spaces. Refuse one that cannot mean what it seems."""
    body = text.removeprefix("!")
    if not body.strip():
        raise PatternError("a pattern must follow the !")
    if re.search(r"\\(?:[A-Za-z0-9./]|$)", body.replace("\\\\", "")):
        raise PatternError(
            f"{text[:80]!r} has a backslash. Separate folders with /, on Windows too"
        )
    if ".." in body.split("/"):
        raise PatternError(f"{text[:80]!r} has .. in it. Start at ~/ or / to leave the project")
    if re.match(r"(?:\$[\w:]+|\$\{\w+\}|%\w+%)/", body):
        raise PatternError(f"{text[:80]!r} starts with a variable. The home folder is ~/")
    stripped = text.rstrip(" ")
    has_escaped_space = stripped.replace("\\\\", "").endswith("\\")
    return f"{stripped} " if has_escaped_space else stripped


def _without_escapes(text: str) -> str:
    """Return a pattern in which a set such as `[*]` stands for each escaped sign."""

    def plain(found: re.Match[str]) -> str:
        if found[1] is None:
            return re.sub(r"\[:(\w+):\]|\\(.)", _member_of_set, found[0])
        if found[1] == "!":
            return "[\0!]"  # `[!]` would be a negation, and no name has a NUL
        return f"[{found[1]}]" if found[1] in "*?[~" else found[1]

    spend(3 + len(text) // 10 + 10 * (text.count("[") + text.count("\\")))
    text = re.sub(_ESCAPE_OR_SET, plain, text)
    return re.sub(r"\*{3,}", "**", text)


def _member_of_set(found: re.Match[str]) -> str:
    if found[1] is None:
        return found[2]
    if found[1] not in _CLASSES:
        raise PatternError(f"{found[0]} is not one of the classes {', '.join(_CLASSES)}")
    return _CLASSES[found[1]]
