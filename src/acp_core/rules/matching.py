"""Matching one clause of a rule against a call.

A clause is tried on each *candidate*: one command, file, connection or statement of the call, or
several that belong together. So an `unless` exempts only the very thing that it describes.
"""

from __future__ import annotations

import os
from itertools import product

from acp_core.effects.addresses import Address
from acp_core.effects.analysis import DELETE, READ, RUN, UNKNOWN, WRITE
from acp_core.rules import keys
from acp_core.rules.budget import spend
from acp_core.rules.commands import words_fit
from acp_core.rules.globs import MAYBE, NO, YES, could_become, fits, fits_any
from acp_core.rules.rule import Match
from acp_core.shell.context import LOCAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from acp_core.effects.analysis import Connection, File
    from acp_core.effects.statements import Statement
    from acp_core.rules.commands import Command
    from acp_core.rules.facts import Facts
    from acp_core.rules.rule import Clause, Rule
    from acp_core.shell.steps import Step

_USUAL_USES = (READ, WRITE, DELETE)
# The conditions that look at more than the words of one command.
_ON_OTHER_TEXT = frozenset(("code", "content", "piped_from", "text"))


def matches_of(
    rule: Rule, clause: Clause, facts: Facts, project: str | None, *, looks: bool
) -> Iterator[Match]:
    """Yield each match of a clause. Unless `looks`, its `look` is taken to find a loss."""
    for candidate in _candidates(rule, clause, facts, project):
        result = candidate.fit(clause, strict=False)
        if result == NO or (result == MAYBE and not rule.asks_if_unknown):
            continue
        if any(candidate.fit(each, strict=True) == YES for each in clause["unless"]):
            continue
        if looks and "look" in clause and not candidate.would_lose(clause["look"]):
            continue
        yield candidate.match(clause, sure=result == YES)


def holds_for_sure(
    rule: Rule,
    clause: Clause,
    facts: Facts,
    step: Step | None,
    file: File | None,
    connection: Connection | None,
) -> bool:
    """Return whether all the conditions of a clause hold for these things, in every reading."""
    command = next((each for each in facts.commands if each.step is step), None)
    return _Candidate(rule, facts, None, command, file, connection).fit(clause, strict=True) == YES


def _candidates(
    rule: Rule, clause: Clause, facts: Facts, project: str | None
) -> Iterator[_Candidate]:
    """Yield the things that a clause is about. If it names a command, only that command's."""
    own = clause.keys()
    spend(10 + 2 * len(clause["unless"]))
    exempting = {key for each in clause["unless"] for key in each}

    def choices(about: frozenset[str], found: Sequence[Any]) -> Sequence[Any]:
        if own & about:
            return found
        return (found or [None]) if exempting & about else [None]

    def things(step: Step | None, *, of_step: bool) -> Iterator[tuple[Any, ...]]:
        files, connections = facts.analysis.files, facts.connections
        statements = facts.statements if (own | exempting) & keys.OF_A_STATEMENT else []
        if not (own | exempting) & keys.OF_A_FILE:
            files = []
        spend(5 + (len(files) + len(connections) + len(statements)) // 10)
        if of_step:
            # A redirection belongs to no command. It can make each one match, and exempts none.
            owners = (step, None) if own & keys.OF_A_FILE else (step,)
            files = [each for each in files if each.use.step in owners]
            connections = [each for each in connections if each.step is step]
            statements = [each for each in statements if each.step is step]
        return product(
            choices(keys.OF_A_FILE, files),
            choices(keys.OF_A_CONNECTION, connections),
            choices(keys.OF_A_STATEMENT, statements),
        )

    about_a_thing = own & (keys.OF_A_FILE | keys.OF_A_CONNECTION | keys.OF_A_STATEMENT)
    if own & keys.OF_A_COMMAND or (
        exempting & keys.OF_A_COMMAND and not about_a_thing and facts.commands
    ):
        for command in facts.commands:
            spend(1)
            patterns = clause.get("command", ())
            if not patterns or any(command.is_like(each, strict=False) for each in patterns):
                for each in things(command.step, of_step=True):
                    yield _Candidate(rule, facts, project, command, *each)
        return
    spend(len(facts.commands) // 10)
    by_step = {command.step: command for command in reversed(facts.commands)}
    for file, connection, statement in things(None, of_step=False):
        steps = (
            file and file.use.step,
            connection and connection.step,
            statement and statement.step,
        )
        command_of_it = next((by_step.get(step) for step in steps if step), None)
        yield _Candidate(rule, facts, project, command_of_it, file, connection, statement)


class _Candidate:
    """What a clause is tried on. A condition about something that is not here does not hold."""

    def __init__(
        self,
        rule: Rule,
        facts: Facts,
        project: str | None,
        command: Command | None,
        file: File | None = None,
        connection: Connection | None = None,
        statement: Statement | None = None,
    ) -> None:
        self._rule, self._facts, self._project = rule, facts, project
        self._command, self._file = command, file
        self._connection, self._statement = connection, statement

    def fit(self, clause: Clause, *, strict: bool) -> int:
        """Return how well all the conditions hold. With `strict`, they would exempt the call."""
        spend(4 + 2 * len(clause))
        result = YES
        if self._file and "files" in clause and "use" not in clause and not strict:
            result = _use_fit(self._file, _USUAL_USES)
        # The table has the cheap conditions before those that read the disk.
        for key in (key for key in keys.CONDITIONS if key in clause and key != "look"):
            if result == NO:
                break
            result = min(result, self._condition(key, clause[key], strict))
        return result

    def _condition(self, key: str, value: Any, strict: bool) -> int:
        if key in keys.OF_A_COMMAND:
            return self._of_command(self._command, key, value, strict) if self._command else NO
        if key in keys.OF_A_FILE:
            return self._of_file(self._file, key, value, strict) if self._file else NO
        if key in keys.OF_A_CONNECTION:
            return _of_connection(self._connection, key, value, strict) if self._connection else NO
        if key in keys.OF_A_STATEMENT:
            return _of_statement(self._statement, key, value) if self._statement else NO
        if key == "mcp":
            return _mcp_fit(self._facts.analysis.mcp, value, strict)
        if key == "tool":
            return _known(fits_any(self._facts.tool, value))
        text = self._facts.content if key == "content" else self._facts.text
        return _known(bool(text) and any(fits(text, pattern) for pattern in value))

    def _of_command(self, command: Command, key: str, value: Any, strict: bool) -> int:
        """Return how well a command meets one key of a rule's clause."""
        if key == "command":
            return max(command.is_like(pattern, strict=strict) for pattern in value)
        if key == "flags":
            return max(command.has_flag(spelling, strict=strict) for spelling in value)
        if key == "options":
            found = (command.has_value(name, each, strict=strict) for name, each in value.items())
            return min(found, default=YES)
        if key in ("operands", "only_operands"):
            is_strict = strict or key == "only_operands"
            results = [
                max(command.fit(each, value, strict=is_strict) for each in command.spellings(word))
                for word in command.invocation.operands
            ]
            return max(results, default=NO) if key == "operands" else min(results, default=NO)
        if key == "piped_from":
            sources = self._facts.sources_of(command)
            found = (each.is_like(pattern, strict=strict) for each in sources for pattern in value)
            return max(found, default=NO)
        if key == "place":
            return _known(fits_any(command.step.context.place, value))
        if key == "code":
            return _known(any(fits_any(gap.text, value) for gap in command.step.unread))
        if key == "calls":
            return _known(any(fits_any(code, value) for code in command.running_code))
        if key == "environment":
            latest = {each.partition("=")[0]: each for each in command.step.context.environment}
            found = (command.fit(each, value, strict=strict) for each in latest.values())
            return max(found, default=NO)
        names = self._facts.targets_of(key, command.step)
        results = [_name_fit(name, value) for name in names]
        return min(results, default=NO) if strict else max(results, default=NO)

    def _of_file(self, file: File, key: str, value: Any, strict: bool) -> int:
        files = self._facts.files_of(self._project)
        if key == "files" and not strict and files.starts_within(file, value):
            return YES
        if key == "files":
            return files.fit(file, value, "never" if strict else self._rule.through_folders)
        if key == "use":
            return _use_fit(file, value)
        if key == "recursive":
            return _known(file.use.recursive == value)
        if key == "in_project":
            return _known(files.is_in_project(file.path) == value)
        if key == "temporary":
            spend(20)
            return _known(files.is_temporary(file.path) == value)
        spend(10 * len(value) if key == "holds" else 10)
        if key == "exists":
            return _known(os.path.lexists(file.path) == value)
        return _known(any(os.path.lexists(f"{file.path}/{name}") for name in value))

    def would_lose(self, look: str) -> bool:
        """Return whether the command would lose what a `look` names, or that cannot be told."""
        if self._command is None or self._facts.is_guess:
            return True
        return self._facts.would_lose(look, self._command.step)

    def match(self, clause: Clause, *, sure: bool) -> Match:
        """Return this candidate as a match of a clause."""
        file, statement = self._file, self._statement
        is_guess = self._facts.is_guess or (statement is not None and statement.is_guess)
        match = Match(self._rule, sure=sure and not is_guess and not (file and file.after_failure))
        match.command = self._command.step.words if self._command else ()
        match.connection = self._connection
        if file:
            match.path, match.use = file.path, file.use.kind
        is_elsewhere = self._command is not None and self._command.step.context.place != LOCAL
        line = " ".join(match.command).lower()
        is_given_apart = statement is not None and statement.text.lower() not in line
        match.command_says_all = not (
            is_guess or is_elsewhere or is_given_apart or clause.keys() & _ON_OTHER_TEXT
        )
        return match


def _known(holds: bool) -> int:
    return YES if holds else NO


def _name_fit(name: str | None, patterns: Sequence[str]) -> int:
    """Return how well a name fits. None is one that cannot be told."""
    if name is None:
        return YES if "*" in patterns else MAYBE
    return _known(fits_any(name, patterns))


def _use_fit(file: File, uses: Sequence[str]) -> int:
    use = file.use
    if use.kind == UNKNOWN:
        return MAYBE
    is_read_to_run = use.kind == RUN and READ in uses
    is_replaced = use.kind == WRITE and use.replaces and "replace" in uses
    return _known(use.kind in uses or is_read_to_run or is_replaced)


def _of_connection(connection: Connection, key: str, value: Any, strict: bool) -> int:
    if key == "sends":
        return _known(connection.sends == value)
    if key == "url":
        if fits_any(connection.url, value):
            return YES
        is_filled_in = "$" in connection.url or "`" in connection.url
        return MAYBE if is_filled_in and could_become(connection.url, value) else NO
    spend(10 + len(connection.url) // 50)
    address = Address(connection.url)
    if key == "loopback":
        return _known((connection.can_be_named and address.is_loopback) == value)
    # Behind a proxy the host is in doubt, but the one in the address is where the data is sent.
    host = connection.host or (None if strict else address.host)
    if host is None and connection.browses and not connection.url:  # a search has no host
        return NO
    spend(len(value))
    domains = [f"*.{each}" for each in value if "*" not in each]
    return _name_fit(host, [*value, *domains])


def _of_statement(statement: Statement, key: str, value: Any) -> int:
    if key == "language":
        return _known(statement.language in value)

    def fit(index: int, alternatives: Sequence[str]) -> int:
        return _known(fits_any(statement.words[index], alternatives))

    return max(words_fit(pattern, len(statement.words), fit) for pattern in value)


def _mcp_fit(call: tuple[str | None, str] | None, patterns: Sequence[str], strict: bool) -> int:
    if call is None:
        return NO
    server, tool = call
    results = [NO]
    for pattern in patterns:
        of_server, _, of_tool = pattern.partition("/")
        # If the server cannot be told, its name may still be in front of the tool's.
        fits_tool = fits_any(tool, [of_tool] if server or strict else [f"*{of_tool}"])
        results.append(_name_fit(server, [of_server]) if fits_tool else NO)
    return max(results)
