"""Splitting what is sent to Redis or to MongoDB's shell into statements."""

from __future__ import annotations

import re

from acp_core.effects.code_tokens import BACKTICKS, NAME, STRING, Token, tokens_of
from acp_core.word import Word, joined, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Found = Iterator[tuple[tuple[str, ...], str]]
    """The words and the text of each statement."""

_REDIS_WORD = r""""((?:[^"\\]++|\\.)*+)"|'((?:[^'\\]++|\\.)*+)'|(\S++)"""
_LUA_CALL = r"""\b(?:redis|server)\.p?call\s*+\(([^()]*+)"""


def as_redis_line(words: list[Word]) -> Word:
    """Return the arguments of redis-cli as the line that one would type at its prompt."""
    quoted = []
    for word in words:
        if word.known and not re.fullmatch(r"""[^\s"']+""", word):
            escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("\n", " ")
            word = Word(f'"{escaped}"')
        quoted.append(like(word, word.replace("\n", " ")))
    return joined(quoted)


def redis_commands(text: str) -> Found:
    """Yield the command of each line, and those that a Lua script in it calls."""
    for line in text.split("\n"):
        words = [found[found.lastindex or 0] for found in re.finditer(_REDIS_WORD, line)]
        if len(words) > 1 and words[0].isdigit():  # how often to repeat it
            del words[0]
        if not words:
            continue
        yield (words[0].upper(), *words[1:]), line.strip()
        if words[0].upper() == "EVAL" and len(words) > 1:
            for call in re.finditer(_LUA_CALL, words[1]):
                name, *rest = (each.strip(" \\'\"") for each in call[1].split(","))
                yield (name.upper(), *rest), f"{call[0]})"


def javascript(code: str) -> Found:
    """Yield the statements of JavaScript, and the code in its templates' `${...}`."""
    tokens = tokens_of(code)
    yield from _statements(code, tokens)
    for token in tokens:
        if token.kind == BACKTICKS:
            for part in token.text.split("${")[1:]:
                inner = part.rpartition("}")[0] or part
                yield from _statements(inner, tokens_of(inner))


def _statements(code: str, tokens: list[Token]) -> Found:
    start = depth = 0
    for index, token in enumerate(tokens):
        if token.word == ";":
            yield from _statement(code, tokens[start:index])
            start = index + 1
        elif index > start and depth <= 0 and _starts_a_line(code, tokens[index - 1], token):
            yield from _statement(code, tokens[start:index])
            start = index
        if token.word in ("(", "["):
            depth += 1
        elif token.word in (")", "]"):
            depth -= 1
    yield from _statement(code, tokens[start:])


def _starts_a_line(code: str, before: Token, token: Token) -> bool:
    is_complete = before.kind == NAME or before.word in ("'", ")", "]", "}")
    return is_complete and token.kind == NAME and "\n" in code[before.end : token.start]


def _statement(code: str, tokens: list[Token]) -> Found:
    """Yield one statement, if there are tokens. `db["users"]` gets the words of `db.users`."""
    words: list[str] = []
    for index, token in enumerate(tokens):
        is_key = token.word == "]" and words[-2:] == ["[", "'"] and len(words) > 2
        if is_key and tokens[index - 1].kind == STRING and re.match(r"[\w$)\]]", words[-3]):
            words[-2:] = [".", tokens[index - 1].text]
        else:
            words.append(token.word)
    if words:
        yield tuple(words), code[tokens[0].start : tokens[-1].end]
