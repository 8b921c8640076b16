"""Judging a value by how it reads: generated, chosen by a person, or made up for a test."""

from __future__ import annotations

import re

_MADE_UP = tuple(
    """test fake dummy mock sample demo dev local foo bar secret pass token key invalid wrong
    stub fixture default admin""".split()
)


def confidence_of(value: str, *, is_password: bool) -> str:
    """Return "medium" or "low" for a value that a label marks as secret."""
    start = value[:100]
    pieces = re.findall(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[A-Z]|\d++", start)
    if len(start) >= 16 and 3 * len(pieces) > len(start):
        return "medium"
    if any(piece.lower().startswith(_MADE_UP) for piece in pieces):
        return "low"
    if "12345" in start or "abc123" in start.lower():
        return "low"
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and piece.isalpha())
    return "low" if not is_password and 4 * in_words > 3 * len(start) else "medium"
