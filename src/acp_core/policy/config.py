"""policy.toml: the user's, and then a project's, which can only tighten it."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from functools import cached_property

from acp_core.effects.paths import enclosing_projects
from acp_core.effects.patterns import escaped, inside, matches
from acp_core.judges import JudgeError
from acp_core.policy.catalogue import LEVELS, LOOSENING, RULES, STRICTER, TIGHTENING
from acp_core.toml_file import TomlError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from acp_core.policy.catalogue import Hit
    from acp_core.rules.ruleset import RuleSet

NAME, PROJECT_FILE = "policy.toml", ".acp/policy.toml"
RULES_FOLDER, PROJECT_RULES = "rules.d", ".acp/rules.d"
APPROVE = "approve"
"""The level of an approve rule that is on. No setting can give it."""
_MISSPELT = 0.85  # how alike an unknown id and a known one must be
_PUBLIC = (
    *"github.com githubusercontent.com anthropic.com pypi.org pythonhosted.org npmjs.org".split(),
    *"yarnpkg.com crates.io golang.org maven.apache.org rubygems.org".split(),
)


def built_in_ids() -> list[str]:
    """Return the id of each rule of ours, whether it is code or in a pack."""
    from acp_core.rules import packs

    return [*RULES, *packs.decisions()]


class Config:
    """The settings of the user's policy.toml and of the project's, merged, and the rule files.

    A settings file with a mistake in it counts for nothing, and `problems` says why.
    """

    def __init__(self, user_file: str | None, root: str | None, *, required: bool = False) -> None:
        self.levels: dict[str, str] = {}
        """The level of each rule that the settings change."""
        self.set_by: dict[str, str] = {}
        """The file that gave each of those levels."""
        self.lists: dict[str, list[Any]] = {key: [] for key in (*TIGHTENING, *LOOSENING)}
        self.files: list[str] = []
        self.problems: list[str] = []
        self.ignored: list[str] = []
        """What has no effect: what a project's file would loosen, and ids that no rule has."""
        self.users_may: list[str] = []
        """The commands of `acp policy` that may loosen an administrator's file."""
        self._user_file, self._root = user_file, root
        self._sensitive: list[str] = []
        self._packs: dict[str, bool] = {}
        # A conversation that starts in a submodule is still in the repository around it.
        self._projects = [*reversed(enclosing_projects(root)), root] if root else []
        if user_file:
            self._take(user_file, root, tightens=False, required=required)
        for project in self._projects:
            self._take(f"{project}/{PROJECT_FILE}", project, tightens=True, required=False)

    @cached_property
    def rule_folders(self) -> dict[str, str | None]:
        """Return each `rules.d` that exists, with the project that it belongs to, if any."""
        folders: dict[str, str | None] = {}
        if self._user_file:
            folders[f"{os.path.dirname(self._user_file)}/{RULES_FOLDER}"] = None
        for project in self._projects:
            folders.setdefault(f"{project}/{PROJECT_RULES}", project)
        return {folder: project for folder, project in folders.items() if os.path.lexists(folder)}

    @cached_property
    def _rule_files(self) -> RuleSet:
        """The rules of those folders, before any pack is switched on."""
        from acp_core.rules.ruleset import RuleSet

        rules = RuleSet(reserved_ids=built_in_ids() if self.rule_folders else ())
        for folder, project in self.rule_folders.items():
            rules.add(folder, project)
        return rules

    @cached_property
    def rules(self) -> RuleSet:
        """The rules that are written as data. A result or a prompt does not need them."""
        from acp_core.rules import packs

        rules = self._rule_files
        rules.pack_names = {name for name in packs.defaults() if self._is_on(name)}
        if self.levels.keys() - RULES.keys():
            # To give a rule a level switches it on, but not the rest of its pack.
            pack_of = {
                name: pack
                for name, (pack, decision) in packs.decisions().items()
                if decision != APPROVE
            }
            partly_on = {pack_of.get(name) for name in self.levels} - rules.pack_names
            for name, pack in pack_of.items():
                if pack in partly_on:
                    self.levels.setdefault(name, "off")
                    rules.pack_names.add(pack)
        return rules

    def _is_on(self, pack: str) -> bool:
        from acp_core.rules import packs

        return self._packs.get(pack, packs.defaults()[pack])

    def all_rules(self) -> dict[str, tuple[str, str]]:
        """Return the level and the source of every rule, by its id."""
        from acp_core.rules import packs

        sources = dict.fromkeys(RULES, "built in")
        sources |= {name: f"pack {pack}" for name, (pack, _) in packs.decisions().items()}
        sources |= {rule.id: rule.source for rule in self._rule_files.own_rules()}
        return {name: (self._level_of(name) or "off", source) for name, source in sources.items()}

    def notes(self) -> list[str]:
        """Return what the person is told at the start of a session."""
        return [*self.ignored, *self._rule_files.mistakes_of_projects]

    def _level_of(self, name: str) -> str | None:
        """Return the level of a rule under the settings so far. None means no such rule."""
        if name in RULES:
            return self.levels.get(name, RULES[name].level)
        from acp_core.rules import packs

        if name in packs.decisions():
            pack, decision = packs.decisions()[name]
            return self.levels.get(name, decision if self._is_on(pack) else "off")
        decision_of_own = self._own_decisions.get(name)
        return decision_of_own and self.levels.get(name, decision_of_own)

    @cached_property
    def _own_decisions(self) -> dict[str, str]:
        """The decision of each rule in a file. Of two with one id, the stricter counts."""
        rules = sorted(
            self._rule_files.own_rules(), key=lambda rule: (APPROVE, *LEVELS).index(rule.decision)
        )
        return {rule.id: rule.decision for rule in rules}

    def _check_id(self, file: str, name: str, where: str) -> None:
        """Raise if an unknown id is close to a known one, and so is misspelt.

        Any other unknown id gets only a note, since it may name a rule in another project.
        """
        if self._level_of(name) is not None:
            return
        from difflib import get_close_matches

        # The rule may be in a file that is broken, and that must not undo these settings too.
        own = () if self._rule_files.mistakes else self._own_decisions
        ours = [each for each in (*built_in_ids(), *own) if not self._is_projects(each)]
        if close := get_close_matches(name[:100], ours, n=1, cutoff=_MISSPELT):
            raise JudgeError(f"{where}. Did you mean {close[0]}?")
        self.ignored.append(f"{file}: no rule here has the id {name[:100]}.")

    def _is_projects(self, name: str) -> bool:
        """Return whether a project's file has a rule with this id."""
        return any(project and name in file.ids for file, project in self._rule_files.files)

    def _take(self, file: str, project: str | None, *, tightens: bool, required: bool) -> None:
        """Add the settings of one file, whose relative paths start at `project`."""
        if not required and not os.path.lexists(file):
            return
        from acp_core.policy.settings_file import read_settings

        try:
            data = read_settings(file, lambda name, where: self._check_id(file, name, where))
        except (JudgeError, TomlError) as error:
            self.problems.append(f"{file}: {error}")
            return
        self.files.append(file)
        loosened = [key for key in LOOSENING if tightens and data.pop(key, None)]
        self.users_may += data.pop("users_may", [])
        for pack, is_on in data.pop("packs", {}).items():
            if tightens and self._loosens(pack, is_on):
                loosened.append(f"packs.{pack}")
            else:
                self._packs[pack] = is_on
        loosened += self._take_levels(file, data.pop("rules"), tightens=tightens)
        for pattern in data.pop("sensitive_paths", ()):
            self._sensitive.append(_absolute(pattern, project))
        for key, values in data.items():
            self.lists[key] += values
        if loosened:
            self.ignored.append(
                f"{file} may only tighten the policy. Ignored: {', '.join(loosened)}."
            )

    def _loosens(self, pack: str, is_on: bool) -> bool:
        """Return whether to switch a pack so would let more calls through."""
        from acp_core.rules import packs

        return is_on != self._is_on(pack) and is_on == (pack in packs.approving())

    def _is_approve_rule(self, name: str) -> bool:
        from acp_core.rules import packs

        if name in RULES:
            return False
        if name in packs.decisions():
            return packs.decisions()[name][1] == APPROVE
        return self._own_decisions.get(name) == APPROVE

    def _take_levels(self, file: str, levels: dict[str, str], *, tightens: bool) -> list[str]:
        """Set the levels of some rules. Return the keys that were ignored, since they loosen."""
        implied = {
            rule: levels[stricter] for rule, stricter in STRICTER.items() if stricter in levels
        }
        ignored = []
        for name, level in (implied | levels).items():
            if self._is_approve_rule(name):
                self.levels[name], self.set_by[name] = "off", file
                if level != "off":
                    self.ignored.append(f"{file}: {name} approves calls, so {level} means off.")
            elif not tightens or LEVELS.index(level) >= LEVELS.index(self._level_of(name) or "off"):
                self.levels[name], self.set_by[name] = level, file
            elif name in levels:
                ignored.append(f"rules.{name}")
        return ignored

    def may_download_from(self, host: str | None) -> bool:
        """Return whether a host is a well-known public one, or one of `allowed_hosts`."""
        return (under(host, _PUBLIC) and not self.distrusts(host)) or self.may_send_to(host)

    def may_send_to(self, host: str | None) -> bool:
        """Return whether a host is one of `allowed_hosts`, and is not distrusted."""
        return under(host, self.lists["allowed_hosts"]) and not self.distrusts(host)

    def distrusts(self, host: str | None) -> bool:
        """Return whether a host falls under `distrusted_hosts`."""
        return under(host, self.lists["distrusted_hosts"])

    def lists_server(self, key: str, tool: str) -> bool:
        """Return whether an MCP tool belongs to a server that is listed under `key`."""
        bare = re.sub("^mcp_+", "", tool)
        joint = "__" if tool.startswith("mcp__") else ("_", "-")
        return any(
            bare.startswith(name) and bare[len(name) :].startswith(joint)
            for name in self.lists[key]
        )

    def is_sensitive(self, path: str) -> bool:
        """Return whether `sensitive_paths` names a path, or a folder above it."""
        return any(matches(path, each) or matches(path, f"{each}/**") for each in self._sensitive)

    def holds_sensitive(self, folder: str) -> bool:
        """Return whether `sensitive_paths` names something below a folder.

        The project as a whole does not count, or no search of it would pass.
        """
        if self._root is None or folder == self._root or inside(self._root, folder):
            return False
        for pattern in self._sensitive:
            count = len(folder.split("/"))
            start = "/".join(pattern.split("/")[:count])
            if "**" not in start and start != pattern and matches(folder, start):
                return True
        return self.is_sensitive(f"{folder}/*")

    def level(self, hit: Hit) -> str:
        """Return the level of a hit under these settings: `off` if an exception covers it."""
        if any(self._excepts(each, hit) for each in self.lists["exceptions"]):
            return "off"
        level = self.levels.get(hit.rule, hit.level)
        if hit.repeats and hit.rule not in self.levels:
            of_those = max(map(self.level, hit.repeats), key=LEVELS.index)
            level = min(level, of_those, key=LEVELS.index)
        return level if hit.sure else min(level, "ask", key=LEVELS.index)

    def _excepts(self, exception: dict[str, str], hit: Hit) -> bool:
        """Return whether every key of an exception fits a hit."""
        words = exception.get("command", "").split()
        holds = {
            "rule": exception["rule"] in (hit.rule, STRICTER.get(hit.rule)),
            "path": hit.path is not None and self._covers(exception.get("path", ""), hit.path),
            "host": under(hit.host, [exception.get("host", "")]),
            "destination": hit.destination == exception.get("destination"),
            "command": len(words) == len(hit.command) and all(map(fnmatchcase, hit.command, words)),
        }
        return all(holds[key] for key in exception)

    def _covers(self, pattern: str, path: str) -> bool:
        return matches(path, _absolute(pattern, self._root))


def _absolute(pattern: str, project: str | None) -> str:
    """Return a pattern of the settings as `matches` takes it.

    A relative one starts at the project, and `[` is no wildcard, as in `app/[id]`.
    """
    pattern = os.path.expanduser(pattern).replace(os.sep, "/").removeprefix("./").rstrip("/")
    start = "" if os.path.isabs(pattern) or pattern[:2] == "**" else f"{project}/"
    return escaped(start) + pattern.replace("[", "[[]")


def under(host: str | None, domains: Collection[str]) -> bool:
    """Return whether a host is one of some domains, or a subdomain of one."""
    names = (domain.lower().removeprefix("*.") for domain in domains)
    return host is not None and any(host == name or host.endswith(f".{name}") for name in names)
