"""The rules in force, from packs and files, and applying them to a call."""

from __future__ import annotations

import os

from acp_core.rules import packs
from acp_core.rules.facts import Facts
from acp_core.rules.index import headings_of_call, indexed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping
    from typing import Any

    from acp_core.effects.analysis import Analysis
    from acp_core.rules.index import Entry
    from acp_core.rules.rule import Match, Rule

_MAX_FILES = 1000
_OPAQUE_TEXT = ("code", "command", "syntax", "program")
_read_before: dict[str, tuple[bytes, LoadedFile]] = {}
"""Each file that this process has read, with its content then. A warm server's calls share it."""


class LoadedFile:
    """A rule file, with the index of its rules."""

    def __init__(self, path: str, rules: list[Rule], mistakes: list[str]) -> None:
        self.path, self.rules, self.mistakes = path, rules, mistakes
        self.index = indexed(rules)
        self.ids = {rule.id for rule in rules}


def load(path: str) -> LoadedFile:
    """Read a rule file, unless this process has read the same content before."""
    from acp_core.rules.reading import RuleFile
    from acp_core.toml_file import TomlError, read_bytes

    try:
        content = read_bytes(path)
    except TomlError as error:
        return LoadedFile(path, [], [f"{path}: {error}"])
    if path not in _read_before or _read_before[path][0] != content:
        file = RuleFile(path)
        _read_before[path] = content, LoadedFile(path, file.rules, file.mistakes)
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
        self._reserved = reserved_ids
        self._refused: set[Rule] = set()

    @classmethod
    def of_one(cls, rule: Rule) -> RuleSet:
        """Return a set that holds only this rule."""
        rules = cls()
        rules.files.append((LoadedFile(rule.source, [rule], []), None))
        return rules

    def add(self, path: str, project: str | None = None) -> None:
        """Add a rule file, or each `*.toml` of a folder."""
        mistakes = self.mistakes_of_projects if project else self.mistakes
        try:
            paths = _files_in(path) if os.path.isdir(path) else [path]
        except OSError as error:
            return mistakes.append(f"{path}: {error.strerror}")
        if len(paths) > _MAX_FILES:
            mistakes.append(f"{path}: only the first {_MAX_FILES:,} rule files are read")
        for file in map(load, paths[:_MAX_FILES]):
            mistakes += [*file.mistakes, *self._reused_ids(file, project)]
            self.files.append((file, project))

    def _reused_ids(self, file: LoadedFile, project: str | None) -> Iterator[str]:
        """Yield a mistake for each id that is taken.

        Among equals both rules stay in force, so that a new file cannot displace an old rule.
        """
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
                yield f"{file.path}: rule {rule.id}: id is taken already, by {holder}"

    def own_rules(self) -> list[Rule]:
        """Return the rules of the files."""
        return [rule for file, _ in self.files for rule in file.rules if rule not in self._refused]

    def has_own_rule(self, name: str) -> bool:
        return any(name in file.ids for file, _ in self.files)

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
        yield from self._matches(Facts(analysis, tool, given), levels)
        if guesses is not None:
            yield from self._matches(Facts(guesses, tool, given, is_guess=True), levels)

    def _matches(self, facts: Facts, levels: Mapping[str, str]) -> Iterator[Match]:
        files = facts.analysis.files
        # A folder may hold a file that matches, though its own path has no clue of that.
        has_folder = any(file.use.recursive for file in files)
        paths = "\n".join(file.path for file in files)
        for (rule, clause, clues), project in self._entries(facts):
            may_look_below = has_folder and rule.through_folders != "never"
            if not may_look_below and not any(clue in paths for clue in clues):
                continue
            level = levels.get(rule.id)
            if level != "off" and rule not in self._refused:
                from acp_core.rules.matching import matches_of

                yield from matches_of(rule, clause, facts, project, looks=level != "deny")

    def _entries(self, facts: Facts) -> Iterator[tuple[Entry, str | None]]:
        for heading in headings_of_call(facts):
            if self.pack_names:
                for entry in packs.entries(heading):
                    if entry[0].source.removeprefix("pack ") in self.pack_names:
                        yield entry, None
            for file, project in self.files:
                for entry in file.index.get(heading, ()):
                    yield entry, project


def _files_in(folder: str) -> list[str]:
    """Return the rule files of a folder. One that starts with a dot is an editor's."""
    names = sorted(os.listdir(folder))
    return [
        f"{folder}/{name}" for name in names if name.lower().endswith(".toml") and name[0] != "."
    ]
