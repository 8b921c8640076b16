"""Finding the few rules that can fire on a call, among hundreds."""

from __future__ import annotations

from acp_core.effects.analysis import DELETE, WRITE
from acp_core.effects.patterns import has_wildcard
from acp_core.rules import keys
from acp_core.rules.globs import END, clue_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from acp_core.rules.facts import Facts
    from acp_core.rules.rule import Clause, Rule

    Entry = tuple[Rule, Clause, list[str]]
    """A clause of a rule, and texts of which a path must hold one for the clause to match."""

WORD_CLUES = "word clues"
"""The key under which an indexed clause has texts of which its command must hold one."""
_CHANGING_USES = {"write", "replace", "delete"}


def indexed(rules: Iterable[Rule]) -> dict[str, list[Entry]]:
    """Return the clauses of some rules, each under the headings of the calls that it can match."""
    index: dict[str, list[Entry]] = {}
    for rule in rules:
        if rule.approves:
            continue
        for clause in rule.clauses:
            clues = _clues(clause)
            stored = {**clause, WORD_CLUES: _word_clues(clause)}
            for heading in _headings_of_clause(clause):
                index.setdefault(heading, []).append((rule, stored, clues))
    return index


def _headings_of_clause(clause: Clause) -> list[str]:
    if "command" in clause:
        programs = {name for pattern in clause["command"] for name in pattern[0]}
        if not any(map(has_wildcard, programs)):
            return [f"program {name}" for name in sorted(programs)]
    if "statement" in clause:
        return ["statement"]
    if "code" in clause or "calls" in clause:
        return ["code"]
    if "files" in clause:
        return ["change" if set(clause.get("use", ["read"])) <= _CHANGING_USES else "file"]
    if clause.keys() & keys.OF_A_CONNECTION:
        return ["connection"]
    if clause.keys() & keys.OF_A_COMMAND:
        return ["command"]
    return ["mcp" if "mcp" in clause else "call"]


def _clues(clause: Clause) -> list[str]:
    patterns = (each for each in clause.get("files", ()) if not each.startswith("!"))
    texts = {clue_in(each) for each in patterns}
    return sorted(texts) or [""]


def _word_clues(clause: Clause) -> list[str]:
    """Return the words that follow the program in a clause's commands, such as `push` for git."""
    clues = set()
    for programs, *words in clause.get("command", ()):
        if words and not words[0][0].startswith("-") and words[0][0] != END:
            clues |= {clue_in(each) for each in words[0]}
        else:
            clues |= {clue_in(each) for each in programs}
    return [""] if "" in clues or not clues else sorted(clues)


def headings_of_call(facts: Facts) -> Iterator[str]:
    """Yield the headings under which a rule can match a call."""
    analysis = facts.analysis
    names = (name for command in facts.commands for name in command.names)
    yield from (f"program {name}" for name in dict.fromkeys(names))
    has_code = any(step.unread for step in analysis.steps)
    has_queries = any(
        "queries" in row for step in analysis.steps for row in step.invocation.grammar.does
    )
    present = {
        "statement": has_code or has_queries or analysis.mcp is not None,
        "code": has_code,
        "file": bool(analysis.files),
        "change": any(file.use.kind in (WRITE, DELETE, "unknown") for file in analysis.files),
        "connection": bool(facts.connections),
        "command": bool(facts.commands),
        "mcp": analysis.mcp is not None,
        "call": not facts.is_guess,
    }
    yield from (heading for heading, is_present in present.items() if is_present)
