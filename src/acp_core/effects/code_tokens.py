"""The words and string literals of code in any language, as well as they can be guessed."""

from __future__ import annotations

import re
from functools import cache

NAME, STRING, BACKTICKS, LIST, SIGN = "name", "string", "backticks", "list", "sign"

_BRACKETED = r"\((?:[^()]++|\([^()]*+\))*+\)?|\{(?:[^{}]++|\{[^{}]*+\})*+\}?|\[[^\]]*+\]?"
_TOKEN = "|".join(
    (
        r"(?P<comment>(?<!\S)(?:#(?![{\w])|//)[^\n]*+|(?<![^\s;(,)])/\*.*?(?:\*/|\Z))",
        r"""(?P<triple>[rRbBfF]{0,2}(?:'''.*?(?:'''|\Z)|\"\"\".*?(?:\"\"\"|\Z)))""",
        r"""(?P<string>[rRbBfFuU]{0,2}(?:'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?))""",
        r"(?P<backticks>`(?:[^`\\]++|\\.)*+`?)",
        # The quoting operators of Ruby and Perl, and Lua's long strings.
        rf"(?P<operator>(?:%[xwWqQ]|(?<![\w$@.])q[xwq]?)(?:{_BRACKETED}|/[^/]*+/?|![^!]*+!?))",
        r"""(?P<long>\[\[(?=[a-z]++ )[^\]]*+\]{0,2})""",
        # A regular expression may hold a lone quote.
        r"(?P<regex>(?:(?<=[(=,~:;!&])|(?<=[(=,~:;!&] ))/(?:[^/\\\n]|\\.){1,200}+/)",
        r"(?P<name>[\w$]++)",
        r"(?P<sign>\S)",
    )
)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"', "`": "`"}


class Token:
    """A name, a sign or a literal. The `text` of a literal is what it holds."""

    __slots__ = ("end", "kind", "start", "text")

    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.kind, self.text, self.start, self.end = kind, text, start, end

    @property
    def is_literal(self) -> bool:
        return self.kind in (STRING, BACKTICKS)

    @property
    def word(self) -> str:
        """The text of a name or a sign, and `'` for any literal."""
        return self.text if self.kind in (NAME, SIGN) else "'"


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN, re.DOTALL)


def tokens_of(code: str) -> list[Token]:
    """Return the tokens of some code, less its comments."""
    tokens = []
    for found in _pattern().finditer(code):
        kind, text = found.lastgroup or SIGN, found[0]
        if kind == "comment":
            continue
        if kind in ("triple", STRING, BACKTICKS):
            text = text.lstrip("rRbBfFuU")
            mark = text[: 3 if kind == "triple" else 1]
            text = _unescaped(text[len(mark) :].removesuffix(mark))
            kind = BACKTICKS if kind == BACKTICKS else STRING
        elif kind == "operator":
            kind = {"x": BACKTICKS, "w": LIST, "W": LIST}.get(text[1], STRING)
            text = text[3 if text[1].isalpha() else 2 : -1]
        elif kind == "long":
            kind, text = STRING, text.strip("[]")
        elif kind == "regex":
            kind, text = STRING, ""
        tokens.append(Token(kind, text, *found.span()))
    return tokens


def without_quoted_code(code: str) -> str:
    """Return some code less its comments, and less each string that holds a call.

    Such a string is code that is printed or written to a file. It stays if the code can evaluate
    it, or if it may have code filled into it.
    """
    if re.search(r"\b(?:eval|exec|Function|runIn\w+|\w+_eval|subprocess|child_process)\b", code):
        return code

    def kept(found: re.Match[str]) -> str:
        text = found[0]
        if found.lastgroup == "comment":
            return text if text.startswith("//") and ";" in text else ""  # Python's `a // b`
        is_filled_in = "#{" in text or "${" in text or (text[0] in "fF" and "{" in text)
        is_string = found.lastgroup in ("triple", STRING, BACKTICKS)
        return "''" if is_string and "(" in text and not is_filled_in else text

    return _pattern().sub(kept, code)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def joined_literal(tokens: list[Token], start: int) -> tuple[str, int]:
    """Return the text of `"a" + name + "b"`, which starts at a literal, and the index after it.

    A part that is no literal becomes `${UNKNOWN}`.
    """
    parts, index = [tokens[start].text], start + 1
    while index < len(tokens):
        if tokens[index].kind == STRING and tokens[index - 1].kind == STRING:
            parts.append(tokens[index].text)
            index += 1
            continue
        after = index
        while after < min(index + 2, len(tokens)) and tokens[after].word in ("+", ".", "&"):
            after += 1
        if after == index or after == len(tokens):
            break
        operand = tokens[after]
        is_method = tokens[index].word == "." and after == index + 1 and operand.text[:1] != "$"
        if operand.kind == STRING:
            parts.append(operand.text)
        elif operand.kind == NAME and not is_method:
            parts.append("${UNKNOWN}")
            while after + 2 < len(tokens) and _is_attribute(tokens[after + 1], tokens[after + 2]):
                after += 2
        else:
            break
        index = after + 1
    return "".join(parts), index


def _is_attribute(dot: Token, name: Token) -> bool:
    return dot.word == "." and name.kind == NAME and dot.end == name.start
