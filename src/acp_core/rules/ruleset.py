"""The rules in force, from packs and files, and applying them to a call."""

from __future__ import annotations

import os
from contextlib import contextmanager

from acp_core.rules import packs
from acp_core.rules.budget import Budget, OverBudgetError, spend
from acp_core.rules.facts import Facts
from acp_core.rules.index import WORD_CLUES, headings_of_call, indexed
from acp_core.rules.rule import Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping
    from typing import Any

    from acp_core.effects.analysis import Analysis
    from acp_core.rules.index import Entry
    from acp_core.rules.rule import Rule

_MAX_FILES = 1000
_MAX_SEARCHED_WORDS = 2000  # in characters. The search for clues in them is not budgeted
# A project's files come with a clone, so reading them must leave the hook time for all the rest.
_MAX_BYTES_OF_A_PROJECT, _MAX_STEPS_OF_A_PROJECT, _STEPS_TO_OPEN = 256 * 1024, 400_000, 1000
# What each owner's rules may spend on a call, and on each further target of it.
_STEPS_OF_A_CALL, _STEPS_OF_A_PROJECTS_CALL, _STEPS_OF_A_TARGET = 1_000_000, 500_000, 1000
_MAX_CUT_SHORT = 20
_PACKS, _USER = "our packs", "the user"
_OPAQUE_TEXT = ("code", "command", "syntax", "program", "script")
_read_before: dict[str, tuple[bytes, LoadedFile]] = {}
"""Each file that this process has read, with its content then. A warm server's calls share it."""


class LoadedFile:
    """A rule file, with the index of its rules."""

    def __init__(self, path: str, rules: list[Rule], mistakes: list[str], steps: int = 0) -> None:
        self.path, self.rules, self.mistakes = path, rules, mistakes
        self.steps = steps
        """The work that it took to read the rules."""
        self.index = indexed(rules)
        self.ids = {rule.id for rule in rules}


def load(path: str) -> LoadedFile:
    """Read a rule file, unless this process has read the same content before."""
    from acp_core.rules.reading import RuleFile, mistake
    from acp_core.toml_file import TomlError, read_bytes

    try:
        content = read_bytes(path)
    except TomlError as error:
        return LoadedFile(path, [], [mistake(path, str(error))])
    if path not in _read_before or _read_before[path][0] != content:
        file = RuleFile(path, content=content)
        _read_before[path] = content, LoadedFile(path, file.rules, file.mistakes, file.steps)
    return _read_before[path][1]


class RuleSet:
    """The packs that are on, and the files that were added."""

    def __init__(
        self, pack_names: Collection[str] = (), reserved_ids: Collection[str] = ()
    ) -> None:
        """No file may define one of the `reserved_ids`."""
        self.pack_names = set(pack_names)
        self.files: list[tuple[LoadedFile, str | None]] = []
        """Each file, with the project that it belongs to, if any."""
        self.mistakes: list[str] = []
        self.mistakes_of_projects: list[str] = []
        self.broken_files_of_projects: dict[str, list[Rule]] = {}
        """For each such file, by its path, the rules of it that are in force all the same."""
        self._reserved = reserved_ids
        self._refused: set[Rule] = set()
        self._shared_budgets: dict[str, Budget] | None = None

    @classmethod
    def of_one(cls, rule: Rule) -> RuleSet:
        """Return a set that holds only this rule."""
        rules = cls()
        rules.files.append((LoadedFile(rule.source, [rule], []), None))
        return rules

    def add(self, path: str, project: str | None = None, *, may_approve: bool = True) -> None:
        """Add a rule file, or each `*.toml` of a folder. A project's files never approve."""
        mistakes = self.mistakes_of_projects if project else self.mistakes
        try:
            paths = _files_in(path) if os.path.isdir(path) else [path]
        except OSError as error:
            return mistakes.append(f"{path}: {error.strerror}")
        if len(paths) > _MAX_FILES:
            mistakes.append(f"{path}: only the first {_MAX_FILES:,} rule files are read")
        # A project that is the data folder's parent has the user's own files, under their names.
        added = {file.path for file, _ in self.files}
        paths = [each for each in paths[:_MAX_FILES] if each not in added]
        loaded = _within_limits(paths) if project else map(load, paths)
        for file in sorted(loaded, key=lambda file: file.path):
            found = [*file.mistakes, *self._reused_ids(file, project)]
            if project or not may_approve:
                found += self._refused_approvals(file)
            mistakes += found
            self.files.append((file, project))
            if project and found:
                in_force = [rule for rule in file.rules if rule not in self._refused]
                self.broken_files_of_projects[file.path] = in_force

    def _refused_approvals(self, file: LoadedFile) -> Iterator[str]:
        """Leave out each approve rule of a project's file, and yield a mistake for it."""
        from acp_core.rules.reading import mistake

        for rule in file.rules:
            if rule.approves:
                self._refused.add(rule)
                cause = "a project's files cannot approve a call. Move it to your own rules.d"
                yield mistake(file.path, f"rule {rule.id}: {cause}")

    def _reused_ids(self, file: LoadedFile, project: str | None) -> Iterator[str]:
        """Yield a mistake for each id that is taken.

        Among equals both rules stay in force, so that a new file cannot displace an old rule.
        """
        from acp_core.rules.reading import mistake

        ours = {name for name in self._reserved if name in file.ids}
        earlier = [(other, owner) for other, owner in self.files if file.ids & other.ids]
        if not ours and not earlier and len(file.ids) == len(file.rules):
            return
        seen: set[str] = set()
        for rule in file.rules:
            holders = [(other.path, owner) for other, owner in earlier if rule.id in other.ids]
            holders += [(file.path, project)] if rule.id in seen else []
            seen.add(rule.id)
            if rule.id in ours or any(project and owner is None for _, owner in holders):
                self._refused.add(rule)
            if rule.id in ours or holders:
                holder = "a built-in rule" if rule.id in ours else holders[0][0]
                yield mistake(file.path, f"rule {rule.id}: id is taken already, by {holder}")

    def own_rules(self) -> list[Rule]:
        """Return the rules of the files."""
        return [rule for file, _ in self.files for rule in file.rules if rule not in self._refused]

    def approving(self, levels: Mapping[str, str]) -> list[Rule]:
        """Return the approve rules that are on. Any level that settings give switches one off."""
        rules = [rule for rule in self.own_rules() if rule.approves]
        for name in sorted(self.pack_names):
            rules += packs.approving().get(name, ())
        return [rule for rule in rules if rule.id not in levels]

    def guesses(self, analysis: Analysis) -> Analysis | None:
        """Return an analysis of the commands that the opaque text of a call seems to hold."""
        if not any(gap.kind in _OPAQUE_TEXT for gap in analysis.gaps):
            return None
        from acp_core.effects.hidden import hidden_analysis

        headings = [heading for file, _ in self.files for heading in file.index]
        programs = [
            each.removeprefix("program ") for each in headings if each.startswith("program ")
        ]
        return hidden_analysis(analysis, frozenset(programs))

    def matches(
        self,
        analysis: Analysis,
        guesses: Analysis | None,
        tool: str,
        given: Mapping[str, Any],
        levels: Mapping[str, str],
    ) -> Iterator[Match]:
        """Yield each match on a call. `levels` has those that settings give to rules."""
        budgets = {} if self._shared_budgets is None else self._shared_budgets
        for budget in budgets.values():
            budget.left += _STEPS_OF_A_TARGET
        yield from self._matches(Facts(analysis, tool, given), levels, budgets)
        if guesses is not None:
            yield from self._matches(Facts(guesses, tool, given, is_guess=True), levels, budgets)

    @contextmanager
    def for_many_targets(self) -> Iterator[None]:
        """Bound the work on all the targets of one call together, such as a patch's files."""
        self._shared_budgets = {}
        try:
            yield
        finally:
            self._shared_budgets = None

    def _matches(
        self, facts: Facts, levels: Mapping[str, str], budgets: dict[str, Budget]
    ) -> Iterator[Match]:
        """Yield the matches on some facts. Each owner has a budget, and our packs go first."""
        headings = dict.fromkeys(headings_of_call(facts))
        if self.pack_names:
            budget = budgets.setdefault(_PACKS, Budget(_STEPS_OF_A_CALL))
            yield from self._tried(self._entries_of_packs(headings), facts, levels, budget, None)
        for project in dict.fromkeys(project for _, project in self.files):
            steps = _STEPS_OF_A_PROJECTS_CALL if project else _STEPS_OF_A_CALL
            budget = budgets.setdefault(project or _USER, Budget(steps))
            entries = self._entries_of_files(headings, facts, project)
            yield from self._tried(entries, facts, levels, budget, project)

    def _tried(
        self,
        entries: Iterable[Entry],
        facts: Facts,
        levels: Mapping[str, str],
        budget: Budget,
        project: str | None,
    ) -> Iterator[Match]:
        """Yield the matches of one owner's clauses. A rule that costs too much to try may match."""
        files = facts.analysis.files
        # A folder may hold a file that matches, though its own path has no clue of that.
        has_folder = any(file.use.recursive for file in files)
        paths = "\n".join(file.path for file in files)
        steps_of_a_clue = 1 + len(paths) // 1000
        cut_short: dict[Rule, Match] = {}
        stops = 0
        words = facts.words
        is_short = words is not None and len(words) <= _MAX_SEARCHED_WORDS
        for rule, clause, clues in entries:
            if words and is_short and not any(clue in words for clue in clause[WORD_CLUES]):
                continue
            level = levels.get(rule.id)
            if level == "off" or rule in self._refused or rule in cut_short:
                continue
            is_alert = (level or rule.decision) == "alert"
            if is_alert and len(cut_short) >= _MAX_CUT_SHORT:
                continue
            may_look_below = has_folder and rule.through_folders != "never"
            if not may_look_below and budget.left > len(clues) * steps_of_a_clue:
                budget.left -= len(clues) * steps_of_a_clue
                if not any(clue in paths for clue in clues):
                    continue
            from acp_core.rules.matching import matches_of

            found: list[Match] = []
            try:
                with budget.for_one_rule():
                    for match in matches_of(rule, clause, facts, project, looks=level != "deny"):
                        found.append(match)
                        spend(10)
            except OverBudgetError:
                cut_short[rule] = Match(rule, sure=False)
                cut_short[rule].is_cut_short = True
                stops += 0 if is_alert else 1
            yield from found
            if stops >= _MAX_CUT_SHORT:
                break  # the call is stopped, and to list the rest would take time too
        yield from cut_short.values()

    def _entries_of_packs(self, headings: Iterable[str]) -> Iterator[Entry]:
        for heading in headings:
            for entry in packs.entries(heading):
                if entry[0].source.removeprefix("pack ") in self.pack_names:
                    yield entry

    def _entries_of_files(
        self, headings: Mapping[str, None], facts: Facts, project: str | None
    ) -> Iterator[Entry]:
        """Yield the clauses of a project, or of the user, that can match a call."""
        may_be_any_program = any(command.has_unknown_program for command in facts.commands)
        for file in (file for file, owner in self.files if owner == project):
            wanted = file.index.keys() & headings.keys()
            if may_be_any_program:
                wanted |= {each for each in file.index if each.startswith("program ")}
            # Those of one program are the cheapest, so they go first.
            for heading in sorted(wanted, key=lambda each: (not each.startswith("program "), each)):
                yield from file.index[heading]


def _within_limits(paths: list[str]) -> Iterator[LoadedFile]:
    """Read a project's files. One for which there is no room left has only that as its mistake.

    The oldest go first: an agent may rewrite a broken file, and must not crowd out the others.
    """
    from acp_core.rules.reading import mistake

    bytes_left, steps_left = _MAX_BYTES_OF_A_PROJECT, _MAX_STEPS_OF_A_PROJECT
    for path in sorted(paths, key=_last_change):
        size = os.path.getsize(path) if os.path.isfile(path) else 0
        if size > bytes_left:
            cause = f"a project's rule files may have {_MAX_BYTES_OF_A_PROJECT // 1024} KiB in all"
            yield LoadedFile(path, [], [mistake(path, f"it is left out: {cause}")])
        elif steps_left <= 0:
            cause = "the project has too many files or patterns"
            yield LoadedFile(
                path, [], [mistake(path, f"it and all newer files are left out: {cause}")]
            )
            return
        else:
            file = load(path)
            bytes_left -= size
            steps_left -= file.steps + _STEPS_TO_OPEN
            yield file


def _last_change(path: str) -> float:
    """Return when a file, or the link to it, was last changed. `touch` cannot set this back."""
    try:
        times = os.stat(path), os.lstat(path)
    except OSError:
        return 0.0
    return max(max(each.st_mtime, each.st_ctime) for each in times)


def _files_in(folder: str) -> list[str]:
    """Return the rule files of a folder."""
    return [f"{folder}/{name}" for name in sorted(os.listdir(folder)) if is_rule_file_name(name)]


def is_rule_file_name(name: str) -> bool:
    """Return whether a folder's entry is loaded. One that starts with a dot is an editor's."""
    return name.lower().endswith(".toml") and not name.startswith(".")
