"""Guessing which statements opaque code sends to a database."""

from __future__ import annotations

import re

from acp_core.effects.code_tokens import NAME, joined_literal, tokens_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.effects.code_tokens import Token

_SENDS = r"(?i)exec|query|sql|(?<![a-z])(?:run|raw|do|prepare|unsafe|statement|unprepared)\b"
# `truncate -s 0 log` is a shell's command.
_LOOKS_LIKE_SQL = (
    r"(?i)\s*+(?:--|/\*|(?:alter|begin|call|create|delete|do|drop|exec|explain|grant|insert|match"
    r"|merge|pragma|replace|revoke|select|set|truncate|update|use|with)\b(?!\s++-\w))"
)
_DIALECTS = {
    "postgres": r"psycopg|asyncpg|\bPG\b|postgres|['\"]pg['\"]",
    "mysql": r"(?i:mysql)",
    "sqlite": r"(?i:sqlite)",
}
_BETWEEN = ("(", "text", "SQL", "await")


def guess_statements(code: str) -> Iterator[tuple[str, str]]:
    """Yield the dialect and the text of each string that goes to a function such as `execute`."""
    if not re.search(f"{_SENDS}|flush|mongo", code):
        return
    tokens = tokens_of(code)
    named = [dialect for dialect, hint in _DIALECTS.items() if re.search(hint, code)]
    dialect = named[0] if len(named) == 1 else "sql"
    sent = {
        token.text
        for index, token in enumerate(tokens)
        if token.kind == NAME and _is_sent(tokens, index)
    }
    index = 0
    while index < len(tokens):
        token, start = tokens[index], index
        index += 1
        if token.is_literal:
            text, index = joined_literal(tokens, start)
            is_assigned = start > 1 and tokens[start - 1].word == "="
            if _is_sent(tokens, start) or (is_assigned and tokens[start - 2].text in sent):
                if re.match(_LOOKS_LIKE_SQL, text):
                    yield dialect, text
                elif re.match(r"(?i)flush(?:all|db)\b", text):
                    yield "redis", text
        elif token.word.lower() in ("flushall", "flushdb") and tokens[start - 1].word in (".", ">"):
            yield "redis", token.text
    if re.search(r"MongoClient|mongoose\.connect", code) and any(
        token.word in ("MongoClient", "mongoose") for token in tokens
    ):
        yield "javascript", code


def _is_sent(tokens: list[Token], index: int) -> bool:
    """Return whether a token is an argument of a function that sends statements."""
    if index > 3 and tokens[index - 1].word == "," and tokens[index - 3].word == "(":
        index -= 2  # it follows the connection, as in R and PHP
    for token in reversed(tokens[max(0, index - 4) : index]):
        if token.word not in _BETWEEN:
            return token.kind == NAME and re.search(_SENDS, token.text) is not None
    return False
