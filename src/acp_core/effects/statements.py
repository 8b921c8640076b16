"""The statements that a call sends to a database."""

from __future__ import annotations

import re

from acp_core.word import Word, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.effects.analysis import Analysis
    from acp_core.effects.known_text import KnownText
    from acp_core.programs.grammar import Row
    from acp_core.shell.steps import Step

SQL, REDIS, JAVASCRIPT = "sql", "redis", "javascript"
_MCP_KEYS = frozenset("sql query statement queries statements sqlquery sqlstatement".split())
# The dialect that an MCP server's or tool's name suggests. The first that fits counts.
_MCP_DIALECTS = {
    "postgres": r"postgre|supabase|cockroach|redshift|timescale|alloydb|duck|\b(?:pg|psql|neon)\b",
    "mysql": r"mysql|mariadb|planetscale|clickhouse|\b(?:tidb|dolt)\b",
    "sqlite": r"sqlite|turso|libsql|\bd1\b",
    "tsql": r"mssql|sql ?server",
    "bigquery": r"big ?query|spanner",
    "cql": r"snowflake|cassandra|neo4j|cypher",
    REDIS: r"redis|valkey",
    JAVASCRIPT: r"mongo",
    SQL: r"sql|database|databricks|prisma|oracle|athena|trino|\bdb|db\b",
}


class Statement:
    """One statement for a database."""

    def __init__(
        self,
        step: Step | None,
        language: str,
        text: str,
        words: tuple[str, ...],
        *,
        is_guess: bool = False,
    ) -> None:
        self.step = step
        """The command that sends it, or None for an MCP call."""
        self.language = language
        """`sql`, `redis` or `javascript`."""
        self.text = text
        self.words = words
        """Its names and signs, with no comments. Any string is `'`, and a quoted name `"name"`.

        Other words of SQL, and the name of a Redis command, are in upper case.
        """
        self.is_guess = is_guess
        """Whether it was found in code that could not be read."""


def statements_of(analysis: Analysis) -> list[Statement]:
    """Return the statements of a call. Past a limit, a gap is added to `analysis`."""
    steps = [step for step in analysis.steps if step.unread or _rows(step)]
    if not steps and analysis.mcp is None:
        return []
    from acp_core.effects.known_text import KnownText

    known = KnownText(analysis)
    found: list[Statement] = []
    for step, dialect, text, is_guess in dict.fromkeys(_texts(analysis, steps, known)):
        if known.spend(len(text)):
            language = dialect if dialect in (REDIS, JAVASCRIPT) else SQL
            for words, part in _split(text, dialect, known).items():
                found.append(Statement(step, language, part, words, is_guess=is_guess))
    limit = "statements that are too long, too many or too deeply nested"
    if known.is_cut_short and not any(gap.text == limit for gap in analysis.gaps):
        analysis.note("limit", limit)
    return found


def _rows(step: Step) -> list[Row]:
    if not any("queries" in row for row in step.invocation.grammar.does):
        return []
    return [row for row in step.invocation.rows() if "queries" in row]


def _texts(
    analysis: Analysis, steps: list[Step], known: KnownText
) -> Iterator[tuple[Step | None, str, str, bool]]:
    """Yield each text for a database, with its step, its dialect and whether it is a guess."""
    for step in steps:
        for row in _rows(step):
            for word in _words_sent(step, row, known):
                for text in known.values(word):
                    yield step, row.get("dialect", SQL), text, False
        for gap in step.unread if not _rows(step) else ():
            from acp_core.effects.code_statements import guess_statements

            for code in known.values(gap.code):
                for dialect, text in guess_statements(code):
                    yield step, dialect, text, True
    if analysis.mcp:
        for dialect, text in _mcp_texts(analysis):
            yield None, dialect, text, False


def _words_sent(step: Step, row: Row, known: KnownText) -> list[Word]:
    if row["queries"] == "stdin":
        text = known.input_of(step)
        return [text] if text else []
    words = step.invocation.subjects(row, "queries")
    if not words or not row.get("joins"):
        return words
    if row.get("dialect") == REDIS:  # each word is one argument, whatever it holds
        from acp_core.effects.nosql import as_redis_line

        return [as_redis_line(words)]
    return [joined(words)]


def _mcp_texts(analysis: Analysis) -> Iterator[tuple[str, str]]:
    server, tool = analysis.mcp or (None, "")
    name = re.sub(r"[\W_]+", " ", f"{server or ''} {tool}").lower()
    dialect = next((each for each, hint in _MCP_DIALECTS.items() if re.search(hint, name)), None)
    is_search = re.search(r"search|\bdocs?\b|documentation", tool.lower().replace("_", " "))
    pending: list[tuple[str, object]] = [("", analysis.mcp_arguments)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += [(str(k).lower().replace("_", ""), v) for k, v in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]
        elif isinstance(value, str) and key in _MCP_KEYS:
            if key.startswith("sql"):  # which needs no other hint
                yield dialect if dialect and dialect not in (REDIS, JAVASCRIPT) else SQL, value
            elif dialect and not is_search:
                yield dialect, value


def _split(text: str, dialect: str, known: KnownText) -> dict[tuple[str, ...], str]:
    """Return the text of each statement, by its words."""
    if dialect in (REDIS, JAVASCRIPT):
        from acp_core.effects import nosql

        return dict(nosql.redis_commands(text) if dialect == REDIS else nosql.javascript(text))
    from acp_core.effects.sql import Splitter

    splitter = Splitter(dialect, known.spend)
    splitter.read(text)
    known.is_cut_short |= splitter.is_too_deep
    return splitter.found
