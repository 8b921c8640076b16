"""Finding approve rules that together cover a whole call: each command, file and connection."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from itertools import product

from acp_core.effects.analysis import DELETE, LIST, READ, WRITE
from acp_core.effects.git.config import UnreadableError
from acp_core.rules import keys
from acp_core.rules.approval import NotApprovedError
from acp_core.rules.approval.allowlist import GlobMatch, allowlist
from acp_core.rules.approval.plain_shell import plain_commands
from acp_core.rules.approval.project import Project
from acp_core.rules.approval.read_only import ReadOnly
from acp_core.rules.budget import Budget, OverBudgetError
from acp_core.rules.facts import Facts
from acp_core.rules.globs import ANY_WORDS, END
from acp_core.rules.matching import holds_for_sure, matches_of
from acp_core.rules.rule import Rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from acp_core.effects.analysis import Analysis, Connection, File
    from acp_core.rules.approval.plain_shell import PlainCommand
    from acp_core.rules.rule import Clause
    from acp_core.shell.steps import Step

_STEPS_OF_A_CALL, _MAX_DIRECTORIES = 1_000_000, 8
# Clients disagree on the host of a URL with a backslash, a login or an escape before its path.
_PLAIN_URL = r"https?://[A-Za-z0-9.-]+(?::[0-9]+)?(?:[/?#]\S*)?"
_NAMED_GAPS = ("program", "script")
"""What a command does inside cannot be told. A rule that names the command vouches for that."""
_CHANGE_THE_SHELL = frozenset(
    """. alias builtin command coproc declare enable eval exec export for function getopts hash if
    let local mapfile popd pushd read readarray readonly set shopt source time trap typeset unalias
    unset until while""".split()
)


class Approval:
    """The ids of the rules that approve a call, or else the reason that it is not approved."""

    def __init__(self, rules: Sequence[str] = (), reason: str | None = None) -> None:
        self.rules, self.reason = list(dict.fromkeys(rules)), reason


def approval_of(
    rules: Sequence[Rule],
    analysis: Analysis,
    tool: str,
    given: Mapping[str, Any],
    is_sensitive: Callable[[str], bool] = lambda path: False,
) -> Approval:
    """Return whether some approve rules cover a call. `is_sensitive` adds to the usual files."""
    if not rules:
        return Approval(reason="no approve rule is on")
    try:
        with Budget(_STEPS_OF_A_CALL).for_one_rule():
            facts = Facts(analysis, tool, given)
            return Approval(_Coverage(rules, facts, given, is_sensitive).rules_used())
    except NotApprovedError as error:
        return Approval(reason=str(error))
    except (OverBudgetError, RecursionError):
        return Approval(reason="the call is too large to check")
    except (UnreadableError, OSError, ValueError) as error:
        return Approval(reason=f"looking failed: {error}")


class _Coverage:
    """One call, and the clauses that may approve its parts."""

    def __init__(
        self,
        rules: Sequence[Rule],
        facts: Facts,
        given: Mapping[str, Any],
        is_sensitive: Callable[[str], bool],
    ) -> None:
        self._facts, self._analysis, self._given = facts, facts.analysis, given
        self._project = Project(facts.analysis.paths, is_sensitive)
        self._read_only = ReadOnly(self._project)
        self._clauses = [
            (rule, clause)
            for rule in rules
            for clause in rule.clauses
            if not any(self._may_hold(rule, each) for each in clause["unless"])
        ]

    def _may_hold(self, rule: Rule, exemption: Clause) -> bool:
        """Return whether a table of `unless` may hold for any part of the call."""
        wary = Rule({**rule.table, "if_unknown": "ask", "through_folders": "always"}, rule.source)
        clause = {**exemption, "unless": []}
        return any(matches_of(wary, clause, self._facts, None, looks=False))

    def rules_used(self) -> list[str]:
        """Return the id of the rule that covers each part. Raise if a part has none."""
        analysis, tool = self._analysis, self._facts.tool
        if analysis.mcp is not None:
            if analysis.mcp[0] is None:
                raise NotApprovedError("the MCP server cannot be told")
            return [self._first(f"the tool {tool}", self._covers_mcp)]
        self._check_input()
        if tool == "Bash":
            return self._rules_for_line()
        if analysis.gaps or analysis.steps:
            raise NotApprovedError(f"not all that the tool {tool} does can be told")
        if not analysis.files and not analysis.connections:
            return [self._first(f"the tool {tool}", self._covers_tool)]
        return [
            *map(self._rule_for_file, analysis.files),
            *map(self._rule_for_fetch, analysis.connections),
        ]

    def _first(self, what: str, covers: Callable[[Rule, Clause], bool]) -> str:
        """Return the id of the first rule that covers a part, or raise with the nearest miss."""
        misses = []
        for rule, clause in self._clauses:
            try:
                if covers(rule, clause):
                    return rule.id
            except NotApprovedError as error:
                misses.append(error)
        raise misses[0] if misses else NotApprovedError(f"no approve rule covers {what}")

    def _check_input(self) -> None:
        """Check that the input has no key which may change what the tool does."""
        entry = allowlist()["tools"].get(self._facts.tool)
        if entry is None:
            return
        known = [
            key for name in ("keys", "paths", "globs", "directories") for key in entry.get(name, ())
        ]
        for key, value in self._given.items():
            is_off = key in entry.get("switches", ()) and value is False
            if key not in known and value is not None and not is_off:
                raise NotApprovedError(f"the input's key {key} may change what the call does")
        cwd = self._analysis.paths.cwd
        named = [key for key in entry.get("directories", ()) if self._given.get(key)]
        for key in named:
            folder = os.path.normpath(str(self._given[key]))
            is_checked = folder in (".", cwd) or cwd.endswith(f"/{folder}")
            if not is_checked or len(named) > 1:
                raise NotApprovedError(f"it cannot be told where {key} makes the command run")

    # Tools

    def _covers_mcp(self, rule: Rule, clause: Clause) -> bool:
        return "mcp" in clause and self._holds(rule, clause)

    def _covers_tool(self, rule: Rule, clause: Clause) -> bool:
        return clause.keys() == {"tool", "unless"} and self._holds(rule, clause)

    def _rule_for_fetch(self, connection: Connection) -> str:
        def covers(rule: Rule, clause: Clause) -> bool:
            if not connection.url:  # a search
                return self._covers_tool(rule, clause)
            is_about_it = clause.keys() & keys.OF_A_CONNECTION and "command" not in clause
            return bool(is_about_it) and self._holds(rule, clause, connection=connection)

        return self._first(connection.url or f"the tool {self._facts.tool}", covers)

    def _rule_for_file(self, file: File) -> str:
        def covers(rule: Rule, clause: Clause) -> bool:
            if "command" in clause or not (clause.get("only_reads") or "files" in clause):
                return False
            if not self._holds(rule, clause, file=file):
                return False
            if clause.get("only_reads"):
                self._read_only.check_tool(self._facts.tool, self._given)
                self._project.check_inside(file.path, "/")
            else:
                self._check_named_file(rule, clause, file)
            return True

        return self._first(f"{file.use.kind} {file.path}", covers)

    def _check_named_file(self, rule: Rule, clause: Clause, file: File) -> None:
        """Check a file that fits a rule's `files`. The analysis lists its real path by itself."""
        if os.name == "nt":
            raise NotApprovedError("no command or file is approved on Windows")
        if file.use.kind not in (READ, LIST) and "/.git/" in f"{file.path.lower()}/":
            raise NotApprovedError(f"{file.path} is one of git's own files")
        starts = ("~/", "//", "!")
        if self._project.is_too_wide and not all(
            each.startswith(starts) for each in clause["files"]
        ):
            raise NotApprovedError("the home folder, or one above it, is no project")
        self._project.check_name(file.path)
        if file.use.recursive or not file.path.known:
            if any(pattern.startswith("!") for pattern in clause["files"]):
                raise NotApprovedError(f"{rule.id} may leave out a file below {file.path}")
            folder = file.path if file.path.known else file.path.partition("/**")[0]
            self._project.check_read(folder, "/", recursive=True)

    def _holds(
        self,
        rule: Rule,
        clause: Clause,
        step: Step | None = None,
        file: File | None = None,
        connection: Connection | None = None,
    ) -> bool:
        conditions = {k: v for k, v in clause.items() if k not in ("command", "only_reads")}
        if connection and not re.fullmatch(_PLAIN_URL, connection.url):
            raise NotApprovedError(f"{connection.url[:80]} is not a plain web address")
        if "files" in clause:
            conditions.setdefault("use", [READ, LIST])
        return holds_for_sure(rule, conditions, self._facts, step, file, connection)

    # Command lines

    def _rules_for_line(self) -> list[str]:
        """Return the rules that approve a line's commands, or raise `NotApprovedError`."""
        analysis = self._analysis
        if any(step.context.language != "bash" for step in analysis.steps):
            raise NotApprovedError("only a line of bash can be approved")
        commands = plain_commands(analysis.line or "")
        steps = [step for step in analysis.steps if step.wrapper is None]
        if [step.argv[0] for step in steps] != [command.words[0] for command in commands]:
            raise NotApprovedError("the line runs more than its plain commands")
        for gap in analysis.gaps:
            if gap.kind not in _NAMED_GAPS:
                raise NotApprovedError(f"`{gap.text[:80]}` cannot be inspected")
        start = self._project.check_inside(analysis.paths.cwd, "/")
        # A `cd` may fail or be skipped, so each command is checked in every directory where it may
        # run. `current` holds those directories, and `seen` all that the line has reached so far.
        # After `&&` the `cd` has succeeded. After `;` or `||`, any directory in `seen` is possible.
        current, seen, used = {start}, {start}, []
        for index, (command, step) in enumerate(zip(commands, steps, strict=True)):
            if command.after in (";", "||"):
                current = set(seen)
            used += [self._rule_for_command(command, step, each) for each in sorted(current)]
            if command.words[0] == "cd":
                targets = {self._target_of_cd(command, each) for each in current}
                is_piped = [each.after for each in commands[index + 1 : index + 2]] == ["|"]
                current = targets | current if is_piped or command.after in ("|", "||") else targets
                seen |= targets
                if len(seen) > _MAX_DIRECTORIES:
                    raise NotApprovedError("the line changes its directory too often")
        return used

    def _target_of_cd(self, command: PlainCommand, directory: str) -> str:
        word, paths = command.words[-1], self._analysis.paths
        if len(command.words) != 2 or command.globs or word.startswith(("-", "+")):
            raise NotApprovedError("it cannot be told where `cd` leads")
        if paths.environ.get("CDPATH") and not word.startswith(("/", "./", "../")):
            raise NotApprovedError("the variable CDPATH changes where `cd` leads")
        # `cd ..` goes back along the link by which the shell came, so no link is followed.
        real = self._project.check_inside(word, directory)
        spellings = [os.path.normpath(os.path.join(directory, word))]
        if ".." in word.split("/") and directory == os.path.realpath(paths.cwd):
            spellings.append(os.path.normpath(os.path.join(paths.cwd, word)))
        for spelt in spellings:
            if spelt != real and spelt.replace(paths.root, self._project.folders[0], 1) != real:
                raise NotApprovedError(f"`cd {word}` goes through a link")
        return real

    def _rule_for_command(self, command: PlainCommand, step: Step, directory: str) -> str:
        """Return the rule that approves a command in a directory, or raise `NotApprovedError`."""
        program = command.words[0]
        if program in _CHANGE_THE_SHELL or (program == "printf" and "-v" in command.words):
            raise NotApprovedError(f"`{program}` changes what other commands do")
        words = self._expanded(command, directory)

        def covers(rule: Rule, clause: Clause) -> bool:
            if "command" in clause:
                patterns = [each for each in clause["command"] if _fits(each, words)]
                if not patterns or not self._covers_effects(rule, clause, step, patterns):
                    return False
                if "files" not in clause:  # the grammar may take a path for text
                    self._check_existing(words[1:], directory)
            elif not clause.get("only_reads") or not self._holds(rule, clause, step):
                return False
            if clause.get("only_reads"):
                self._check_only_reads(words, step, directory)
            return True

        return self._first(f"`{' '.join(command.words)[:80]}`", covers)

    def _check_existing(self, words: list[str], directory: str) -> None:
        """Raise if a word names an existing path that is sensitive or outside the project.

        The path may also be a part of the word, as in `--out=PATH` or pytest's `PATH::test`.
        """
        for word in words:
            for text in {word, word.partition("=")[2], word.partition("::")[0]}:
                if text and os.path.lexists(os.path.join(directory, text)):
                    self._project.check_inside(text, directory)

    def _expanded(self, command: PlainCommand, directory: str) -> list[str]:
        """Return a command's words with its globs expanded. One that matches nothing stays."""
        words: list[str] = []
        for index, word in enumerate(command.words):
            found = (
                self._project.matches(command.globs[index], directory)
                if index in command.globs
                else []
            )
            for each in found:
                if each.startswith("-"):
                    raise NotApprovedError(f"{word} matches {each}, which reads like an option")
            words += [GlobMatch(each) for each in found] or [word]
        return words

    def _check_only_reads(self, words: list[str], step: Step, directory: str) -> None:
        """Check a command against the allowlist, and against what its grammar says of it."""
        analysis = self._analysis
        for folder in analysis.paths.environ.get("PATH", os.defpath).split(os.pathsep):
            found = os.path.join(directory, folder, words[0])
            if "/" not in words[0] and os.path.isfile(found):
                if self._project.holds(os.path.realpath(os.path.dirname(found))):
                    raise NotApprovedError(f"PATH leads `{words[0]}` to {found}, in the project")
                break
        self._read_only.check_command(words, directory)
        if any(each.step is step for each in analysis.connections) or self._started_by(step):
            raise NotApprovedError(f"`{words[0]}` may connect, or start a program")
        for file in analysis.files:
            if file.use.kind in (WRITE, DELETE):  # so what we saw on the disk may not last
                raise NotApprovedError(f"the call changes {file.path}")

    def _started_by(self, step: Step) -> list[Step]:
        """Return the commands that a command starts, and those that they start in turn."""
        inner = [each for each in self._analysis.steps if each.wrapper is step]
        return [*inner, *(below for each in inner for below in self._started_by(each))]

    def _covers_effects(
        self, rule: Rule, clause: Clause, step: Step, patterns: list[list[list[str]]]
    ) -> bool:
        """Return whether a clause, whose `command` fits, holds for all that the command does."""
        if clause.get("only_reads") and not clause.keys() & (keys.OF_A_FILE | keys.OF_A_CONNECTION):
            return self._holds(rule, clause, step)
        steps = [step, *self._started_by(step)]
        spelt_out = {text for pattern in patterns for word in pattern for text in word}
        for each in steps:
            rows = [row for row in each.invocation.rows() if "evaluates" in row]
            if any(each.invocation.subjects(row, "evaluates") for row in rows) or each.readings:
                raise NotApprovedError(f"`{each.argv[0]}` is given code to run")
            if each.argv[0] not in spelt_out:
                raise NotApprovedError(f"{rule.id} does not name `{each.argv[0]}`, which runs too")
        files = [each for each in self._analysis.files if each.use.step in steps]
        connections = [each for each in self._analysis.connections if each.step in steps]
        if not clause.keys() & keys.OF_A_FILE:
            self._check_within_project(files, steps)
            files = []
        if not clause.keys() & keys.OF_A_CONNECTION:
            connections = []
        some_files: list[File | None] = [*files] or [None]
        some_connections: list[Connection | None] = [*connections] or [None]
        for pair in product(some_files, some_connections):
            if not self._holds(rule, clause, step, *pair):
                return False
        for file in files:
            self._check_named_file(rule, clause, file)
        return True

    def _check_within_project(self, files: list[File], steps: list[Step]) -> None:
        """Check the files of a command whose rule names none, and the folder that it works in."""
        for step in steps:
            for folder in self._analysis.directories_of(step.context):
                self._project.check_inside(folder, "/")
        for file in files:
            self._project.check_inside(file.path, "/")
            if file.use.kind == READ and file.use.recursive and not file.use.quiet:
                self._project.check_read(file.path, "/", recursive=True)
            if file.use.kind in (WRITE, DELETE) and "/.git/" in f"{file.path.lower()}/":
                raise NotApprovedError(f"{file.path} is one of git's own files")


def _fits(pattern: Sequence[Sequence[str]], words: Sequence[str]) -> bool:
    """Return whether a command starts with a pattern's words. Only operands may follow them."""
    for index, alternatives in enumerate(pattern):
        if alternatives[0] == ANY_WORDS:
            return True
        if alternatives[0] == END:
            return index == len(words)
        if index == len(words) or not any(_word_fits(words[index], each) for each in alternatives):
            return False
    # Some programs take `NAME=value`, `+x` or `@file` for an option.
    return not any(
        word.startswith(("-", "+", "@")) or "=" in word for word in words[len(pattern) :]
    )


def _word_fits(word: str, pattern: str) -> bool:
    return fnmatchcase(word, pattern) and word.startswith("-") == pattern.startswith("-")
