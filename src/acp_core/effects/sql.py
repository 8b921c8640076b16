"""Splitting SQL into the statements that would run, each as a list of words."""

from __future__ import annotations

from acp_core.effects.sql_tokens import STRING, Token, readings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

MAX_DEPTH = 8

_CHANGES = frozenset("DELETE INSERT MERGE UPDATE".split())
STARTS = _CHANGES | frozenset(
    """ALTER CALL COPY CREATE DO DROP EXEC EXECUTE EXPLAIN GRANT PERFORM REPLACE REVOKE SELECT SET
    TRUNCATE WITH""".split()
)
"""The usual first words of a statement."""
_CONTROL = frozenset(
    "BEGIN CASE DECLARE ELSE ELSEIF ELSIF EXCEPTION FOR FOREACH IF LOOP REPEAT WHEN WHILE <".split()
)
_BEFORE_BODY = frozenset("ATOMIC BATCH BEGIN DO ELSE LOOP REPEAT THEN".split())
_ROUTINES = frozenset("EVENT FUNCTION PROC PROCEDURE TRIGGER".split())
_OTHER_OBJECTS = frozenset("( AS DATABASE INDEX ROLE SCHEMA TABLE TYPE USER VIEW".split())
_FIRST_IN_BLOCK = STARTS | _CONTROL | {"ATOMIC", "RETURN"}
_AFTER_INNER_END = frozenset("FOR IF LOOP REPEAT WHILE".split())
_AFTER_EXECUTE = frozenset((STRING, "(", "CONCAT", "FORMAT", "IMMEDIATE"))
_RUN_TEXT = frozenset(
    "DBLINK DBLINK_EXEC SP_EXECUTESQL SP_MSFOREACHDB SP_MSFOREACHTABLE \\GEXEC".split()
)
# Transact-SQL needs no semicolons, so there these words start a statement wherever they stand...
_TSQL_STARTS = (STARTS - {"COPY", "DO", "REPLACE", "SET", "WITH"}) | {"DECLARE", "IF", "PRINT"}
# ...unless they follow one of these, as in `ON DELETE CASCADE`.
_TSQL_CONTINUES = frozenset(", . AFTER DENY FOR GRANT OF OR REVOKE THEN".split())
_WHOLE_OBJECTS = frozenset("DATABASE FUNCTION LOGIN PROC PROCEDURE SCHEMA TABLE USER VIEW".split())


class Splitter:
    """Finds the statements in SQL of one dialect, and those inside them."""

    def __init__(self, dialect: str, spend: Callable[[int], bool]) -> None:
        self._dialect = dialect
        self._spend = spend
        """Counts the characters of SQL inside strings, and says whether there is room for them."""
        self.found: dict[tuple[str, ...], str] = {}
        """The text of each statement, by its words."""
        self.is_too_deep = False
        self._assigned: dict[str, str] = {}
        """The text that each variable was given, until it is run."""
        self._seen: set[str] = set()

    def read(self, sql: str, depth: int = 0) -> None:
        """Split SQL into statements, in each way that it may be read, and note each of them."""
        if sql in self._seen or (depth and not self._spend(len(sql))):
            return
        self._seen.add(sql)
        for dialect, source, tokens in readings(sql, self._dialect):
            for statement in _split(tokens, dialect):
                parts = _without_semicolons(statement) if dialect == "tsql" else [statement]
                for part in parts:
                    self._statement(part, source, depth)

    def _statement(self, tokens: list[Token], source: str, depth: int) -> None:
        if not tokens:
            return
        if depth > MAX_DEPTH:
            self.is_too_deep = True
            return
        words = tuple(token.word for token in tokens)
        self.found.setdefault(words, source[tokens[0].start : tokens[-1].end])
        if _defines_routine(tokens, 0):
            return
        for inner in _inner_statements(tokens, words):
            self._statement(inner, source, depth + 1)
        for text in self._texts_run(tokens, words):
            self.read(text, depth + 1)

    def _texts_run(self, tokens: list[Token], words: tuple[str, ...]) -> list[str]:
        """Return the strings that a statement runs as SQL, as `DO` and `EXEC('...')` do."""
        if words[0] == "DO":
            return [token.value for token in tokens if token.word == STRING]
        is_execute = words[0] in ("EXEC", "EXECUTE")
        is_prepare = words[0] == "PREPARE" and words[2:3] == ("FROM",)
        takes_text = is_execute and not _AFTER_EXECUTE.isdisjoint(words[1:2])
        if is_prepare or takes_text or not _RUN_TEXT.isdisjoint(words):
            strings = [token.value for token in tokens if token.word == STRING]
            if "DBLINK" in words or "DBLINK_EXEC" in words:  # the first names the server
                return strings
            return [_put_together(tokens), *self._values_of(words)]
        if is_execute:
            return self._values_of(words)
        if STRING in words and "=" in words:
            names = [word for word in words[: words.index("=")] if word not in ("BEGIN", "DECLARE")]
            if names[:1] == ["SET"] or names[:1] == ["SELECT"]:
                del names[0]
            if names:
                self._assigned[names[0]] = _put_together(tokens)
        return []

    def _values_of(self, words: tuple[str, ...]) -> list[str]:
        return [self._assigned.pop(word) for word in words if word in self._assigned]


def _put_together(tokens: list[Token]) -> str:
    """Return the text of an expression such as `'DROP TABLE ' || name`. `?` is an unknown part."""
    parts: list[str] = []
    for token in tokens:
        if token.word == STRING:
            parts.append(token.value)
        elif parts and parts[-1] != " ? " and token.word not in ("|", "+", ",", ")", "\\GEXEC"):
            parts.append(" ? ")
    return "".join(parts)


def _split(tokens: list[Token], dialect: str) -> Iterator[list[Token]]:
    """Yield the tokens between semicolons. The body of a routine stays with its `CREATE`."""
    start, keeps_bodies = 0, True
    while start < len(tokens):
        end = None
        if keeps_bodies and _defines_routine(tokens, start):
            end = _end_of_routine(tokens, start, dialect)
            keeps_bodies = end is not None  # a body with no end must not hide the rest
        if end is None:
            ends = (i for i in range(start, len(tokens)) if tokens[i].word == ";")
            end = next(ends, len(tokens))
        if end > start:
            yield tokens[start:end]
        start = end + 1


def _defines_routine(tokens: list[Token], start: int) -> bool:
    if tokens[start].word != "CREATE":
        return False
    for token in tokens[start + 1 : start + 10]:
        if token.word in _ROUTINES:
            return True
        if token.word in _OTHER_OBJECTS or token.word == ";":
            break
    return False


def _end_of_routine(tokens: list[Token], start: int, dialect: str) -> int | None:
    """Return the index of the semicolon after a routine's body, or None if the body has no end."""
    depth = 0
    for index in range(start + 1, len(tokens)):
        word, before = tokens[index].word, tokens[index - 1].word
        after = tokens[index + 1].word if index + 1 < len(tokens) else ""
        if word == ";":
            # In Transact-SQL the body is the rest of the batch, which `GO` ends.
            if tokens[index].value != ";" or (depth <= 0 and dialect != "tsql"):
                return index
        elif before == ".":
            continue
        elif word == "BEGIN":
            if after == "ATOMIC" or (dialect != "postgres" and after in _FIRST_IN_BLOCK):
                depth += 1
        elif word == "CASE" and before != "END" and depth > 0:
            depth += 1
        elif word == "END" and after not in _AFTER_INNER_END and depth > 0:
            depth -= 1
    return len(tokens) if depth <= 0 or dialect == "tsql" else None


def _without_semicolons(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the statements of Transact-SQL that follow each other with nothing between them."""
    start = depth = 0
    for index, token in enumerate(tokens):
        if index == start and _defines_routine(tokens, start):
            break
        if token.word in ("(", ")"):
            depth = max(0, depth + (1 if token.word == "(" else -1))
        elif index > start and depth == 0 and _starts_anew(tokens, start, index):
            yield tokens[start:index]
            start = index
    yield tokens[start:]


def _starts_anew(tokens: list[Token], start: int, index: int) -> bool:
    word, before = tokens[index].word, tokens[index - 1].word
    after = tokens[index + 1].word if index + 1 < len(tokens) else ""
    if word not in _TSQL_STARTS or before in _TSQL_CONTINUES:
        return False
    if word in ("DELETE", "UPDATE") and before == "ON":
        return after not in ("CASCADE", "NO", "RESTRICT", "SET")
    if word == "IF":
        return tokens[start].word not in ("ALTER", "CREATE", "DROP")
    if word in ("ALTER", "DROP") and tokens[start].word == "ALTER":
        return after in _WHOLE_OBJECTS
    return tokens[start].word != "EXPLAIN"


def _inner_statements(tokens: list[Token], words: tuple[str, ...]) -> Iterator[list[Token]]:
    """Yield the statements that run as part of another."""
    first = words[0]
    starts = [index for index, word in enumerate(words) if index and word in STARTS]
    if not starts:
        return
    if first in ("EXPLAIN", "DESC", "DESCRIBE"):
        if not {"ANALYZE", "ANALYSE"}.isdisjoint(words[: starts[0]]):
            yield tokens[starts[0] :]
    elif first in ("ANALYZE", "PROFILE") or (first == "PREPARE" and "AS" in words[: starts[0]]):
        yield tokens[starts[0] :]
    elif first in _CONTROL or words[1] == ":":  # a label
        bodies = [index for index in starts if words[index - 1] in _BEFORE_BODY]
        if bodies:
            yield tokens[bodies[0] :]
    elif first in ("WITH", "COPY", "CREATE", "INSERT", "SELECT"):
        yield from _changes_within(tokens, words)


def _changes_within(tokens: list[Token], words: tuple[str, ...]) -> Iterator[list[Token]]:
    """Yield both `DELETE` and `UPDATE` of `WITH gone AS (DELETE ...) UPDATE ...`."""
    depth, start, start_depth = 0, None, 0
    for index, word in enumerate(words):
        if word == "(":
            depth += 1
        elif word == ")":
            if start is not None and depth == start_depth:
                yield tokens[start:index]
                start = None
            depth -= 1
        elif start is None and index and word in _CHANGES:
            is_main = words[0] == "WITH" and words[index - 1] == ")"
            if is_main or words[index - 1] == "(":
                start, start_depth = index, depth
    if start is not None:
        yield tokens[start:]
