"""Matching a path against a pattern. Nothing here touches the file system."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase


def has_wildcard(text: str) -> bool:
    """Return whether a text has a character that a glob gives a meaning to."""
    return "*" in text or "?" in text or "[" in text


def escaped(text: str) -> str:
    """Return a pattern that matches only `text`."""
    return "".join(f"[{char}]" if char in "*?[" else char for char in text)


def without_extended_globs(text: str) -> list[str]:
    """Return plain patterns that match at least what bash's `@(a|b)` or `!(a)` does."""
    if "(" not in text:
        return [text]
    text = re.sub(r"[!*+?]\([^()/]*\)", "*", text)
    choice = re.search(r"@\(([^()/]*)\)", text)
    if choice is None:
        return [text]
    rest = re.sub(r"@\([^()/]*\)", "*", text[choice.end() :])
    return [text[: choice.start()] + each + rest for each in choice[1].split("|")]


def inside(path: str, folder: str) -> bool:
    """Return whether a path lies below a folder."""
    return path.startswith(folder.rstrip("/") + "/")


def matches(path: str, pattern: str, *, as_shell: bool = False) -> bool:
    """Return whether a path, or a single name, matches a pattern.

    `*`, `?` and `[a-z]` stay within a name, and `**` does not. With `as_shell`, no wildcard stands
    for a leading dot.
    """
    if path == pattern or not has_wildcard(pattern):
        return path == pattern
    names = path.split("/")
    matched = {0}  # how many of the names the parts so far can stand for
    if "[:" in pattern:  # fnmatch has no `[[:alpha:]]`, so that stands for any character
        pattern = re.sub(r"\[[^[\]/]*(?:\[:\w+:\][^[\]/]*)+\]", "?", pattern)
    parts = pattern.replace("[^", "[!").split("/")
    for index, part in enumerate(parts):
        if part == "**" and index < len(parts) - 1:  # any number of folders, or none
            matched = set(range(min(matched), len(names) + 1))
        else:
            matched = _after_part(names, matched, part, as_shell)
        if not matched:
            return False
    return len(names) in matched


def _after_part(names: list[str], starts: set[int], part: str, as_shell: bool) -> set[int]:
    """Return where in `names` one part of a pattern can end, if it begins at any of `starts`."""
    ends = set()
    for start in starts - {len(names)}:
        if as_shell and names[start].startswith(".") and not part.startswith("."):
            continue
        last = len(names) if "**" in part else start + 1
        for end in range(start + 1, last + 1):
            text = "/".join(names[start:end])
            if text == part or fnmatchcase(text, part):
                ends.add(end)
    return ends
