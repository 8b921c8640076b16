"""The words of SQL. Dialects disagree on where a string or a comment ends."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

STRING = "'"
"""The word that stands for any string literal."""


def _quoted(mark: str, *, backslashes: bool = False) -> str:
    """Return the pattern of quoted text. With no closing mark it takes all the rest."""
    if backslashes:
        return rf"{mark}(?:[^{mark}\\]++|\\.|{mark}{mark})*+{mark}?"
    return rf"{mark}(?:[^{mark}]++|{mark}{mark})*+{mark}?"


_SINGLE, _DOUBLE, _BACKTICKS = _quoted("'"), _quoted('"'), _quoted("`")
_ESCAPED_SINGLE, _ESCAPED_DOUBLE = _quoted("'", backslashes=True), _quoted('"', backslashes=True)
_TRIPLE = r"""'''(?:\\.|.)*?(?:'''|\Z)|\"\"\"(?:\\.|.)*?(?:\"\"\"|\Z)"""
_TAG = r"\$(?:[^\W\d]\w*+)?\$"
_DOLLARS = rf"(?P<tag>{_TAG}).*?(?:(?P=tag)|\Z)"
_DASHES, _BLOCK = r"--[^\n\r]*+", r"/\*.*?(?:\*/|\Z)"
_LINE_START = r"(?<![^\n])[ \t]*+"
_POSTGRES = {
    "comment": _DASHES,
    "nested": r"/\*",
    "client": r"\\(?:;|[^\n\\]*+(?:\\\\)?)",
    "string": f"[eE]{_ESCAPED_SINGLE}|{_SINGLE}|{_DOLLARS}",
    "name": _DOUBLE,
}
_MYSQL = {
    # What stands in `/*! */` runs, so only the marks are left out.
    "comment": rf"/\*M?!\d*+|\*/(?!\*)|--(?=\s|\Z)[^\n]*+|#[^\n]*+|{_BLOCK}",
    "client": rf"\\[ur.!][^\n;]*+|\\[^N]|{_LINE_START}(?i:use) ++[\w`-]++[ \t\r]*+(?=\n)",
    "string": f"{_ESCAPED_SINGLE}|{_ESCAPED_DOUBLE}",
    "name": _BACKTICKS,
}
# For each dialect, the patterns of its tokens under each setting that a server may have.
_DIALECTS: dict[str, list[dict[str, str]]] = {
    "postgres": [_POSTGRES, {**_POSTGRES, "string": f"[eE]?{_ESCAPED_SINGLE}|{_DOLLARS}"}],
    "mysql": [
        _MYSQL,
        {**_MYSQL, "string": f"{_SINGLE}|{_DOUBLE}"},
        {**_MYSQL, "string": f"{_ESCAPED_SINGLE}|{_DOUBLE}"},
    ],
    "sqlite": [
        {
            "comment": rf"--[^\n]*+|{_BLOCK}|(?<![^\n])#[^\n]*+",
            "client": rf"(?<![^\n])\.[a-z][^\n]*+|{_LINE_START}(?i:go|/)[ \t\r]*+(?![^\n])",
            "string": _SINGLE,
            "name": rf"{_DOUBLE}|{_BACKTICKS}|\[[^\]]*+\]?",
        }
    ],
    "tsql": [
        {
            "comment": _DASHES,
            "nested": r"/\*",
            "client": rf"{_LINE_START}(?i:go\b[ \t\d]*+(?=--|[\r\n;]|\Z)|(?::[a-z]|!!)[^\n]*+)",
            "string": f"[nN]?{_SINGLE}",
            "name": rf"{_DOUBLE}|\[(?:[^\]]++|\]\])*+\]?",
        }
    ],
    "bigquery": [
        {
            "comment": rf"{_DASHES}|#[^\n]*+|{_BLOCK}",
            "string": f"{_TRIPLE}|{_ESCAPED_SINGLE}|{_ESCAPED_DOUBLE}",
            "name": _quoted("`", backslashes=True),
        }
    ],
    # Cassandra's CQL, Neo4j's Cypher and Snowflake have comments that start with two slashes.
    "cql": [
        {
            "comment": rf"{dashes}//[^\n]*+|{_BLOCK}",
            "client": rf"{_LINE_START}[:!][a-z][^\n;]*+",
            "string": f"{string}|{_DOLLARS}",
            "name": f"{name}|{_BACKTICKS}",
        }
        for dashes, string, name in (
            (f"{_DASHES}|", _SINGLE, _DOUBLE),
            (f"{_DASHES}|", _ESCAPED_SINGLE, _DOUBLE),
            (r"--(?![>(\[])[^\n]*+|", _ESCAPED_SINGLE, _ESCAPED_DOUBLE),  # Cypher's `(a)-->(b)`
        )
    ],
}
_ANY_DIALECT = ("postgres", "mysql", "sqlite", "tsql")
_WORD = r"\$\{\w++\}|[\w@$][\w$]*+|\S"
_DELIMITER = rf"(?i){_LINE_START}(?:delimiter|\\d)[ \t]++(\S++)"


class Token:
    """One word of a statement, and where it stands in the text."""

    __slots__ = ("end", "start", "value", "word")

    def __init__(self, word: str, value: str, start: int, end: int) -> None:
        self.word, self.start, self.end = word, start, end
        self.value = value
        """What a string holds. For any other token, its text."""


def readings(sql: str, dialect: str) -> Iterator[tuple[str, str, list[Token]]]:
    """Yield each way to read some SQL: the dialect, the text that was read, and its tokens.

    The dialect `sql` stands for one that cannot be told, so it is read as each of the common ones.
    """
    for name in _ANY_DIALECT if dialect == "sql" else (dialect,):
        # The settings of a dialect differ only in what these marks mean.
        count = len(_DIALECTS[name]) if "\\" in sql or name == "cql" else 1
        for text in _texts(sql, name):
            for setting in range(count):
                yield name, text, list(_tokens(text, _pattern(name, setting)))


def _texts(sql: str, dialect: str) -> list[str]:
    """Return the SQL as the server gets it from a client that has commands of its own."""
    if dialect in ("postgres", "cql"):
        # `\.` ends the rows of a COPY, whatever quotes they hold.
        return [sql, *sql.split("\n\\.")[1:], *_without_lone_tags(sql)]
    if dialect != "mysql":
        return [sql]
    first, *rest = re.split(_DELIMITER, sql)
    delimiters, sections = rest[::2], rest[1::2]
    replaced = [text.replace(mark, ";") for mark, text in zip(delimiters, sections, strict=True)]
    text = ";".join([first, *replaced])
    # An odd delimiter may be text in a string, and replacing it might then hide a statement.
    return (
        [text] if all(each in (";", ";;", "$$", "//", "|") for each in delimiters) else [text, sql]
    )


def _without_lone_tags(sql: str) -> list[str]:
    """Return the SQL with `$a$b` as one name, if there is such a pair of the shell's variables."""
    lone = {tag for tag, count in Counter(re.findall(_TAG, sql)).items() if count == 1}
    if not lone:
        return []
    return [re.sub(_TAG, lambda found: found[0][:-1] if found[0] in lone else found[0], sql)]


@cache
def _pattern(dialect: str, setting: int) -> re.Pattern[str]:
    kinds = {**_DIALECTS[dialect][setting], "word": _WORD}
    return re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items()), re.DOTALL)


def _tokens(sql: str, pattern: re.Pattern[str]) -> Iterator[Token]:
    position = 0
    while found := pattern.search(sql, position):
        kind, text, (start, position) = found.lastgroup, found[0], found.span()
        if kind == "word":
            yield Token(text.upper(), text, start, position)
        elif kind == "string":
            yield Token(STRING, _content(text), start, position)
        elif kind == "name":
            yield Token(f'"{text[1:-1]}"', text, start, position)
        elif kind == "nested":
            position = _end_of_comment(sql, position)
        elif kind == "client":
            if text.startswith("\\gexec"):  # psql runs what the query returns
                yield Token("\\GEXEC", text, start, position)
            yield Token(";", text, start, position)


def _content(literal: str) -> str:
    if literal.startswith("$"):
        tag = literal[: literal.index("$", 1) + 1]
        return literal[len(tag) :].removesuffix(tag)
    literal = literal.lstrip("eEnN")
    mark = literal[0]
    if literal.startswith(mark * 3) and literal.endswith(mark * 3):
        return literal[3:-3]
    return literal[1:].removesuffix(mark).replace(mark * 2, mark).replace(f"\\{mark}", mark)


def _end_of_comment(sql: str, position: int) -> int:
    depth = 1
    for found in re.compile(r"/\*|\*/").finditer(sql, position):
        depth += 1 if found[0] == "/*" else -1
        if depth == 0:
            return found.end()
    return len(sql)
