"""policy.toml: the user's, and then a project's, which can only tighten it."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase

from acp_core.effects.paths import enclosing_projects
from acp_core.effects.patterns import escaped, inside, matches
from acp_core.judges import JudgeError
from acp_core.policy.catalogue import LEVELS, RULES, STRICTER
from acp_core.toml_file import TomlError, read_toml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from acp_core.policy.catalogue import Hit

NAME, PROJECT_FILE = "policy.toml", ".acp/policy.toml"
_PUBLIC = (
    *"github.com githubusercontent.com anthropic.com pypi.org pythonhosted.org npmjs.org".split(),
    *"yarnpkg.com crates.io golang.org maven.apache.org rubygems.org".split(),
)
_TIGHTENING = ("distrusted_hosts", "sensitive_paths", "private_servers")
_LOOSENING = ("allowed_hosts", "trusted_servers", "exceptions", "users_may")
_WAYS_THROUGH = ("allow", "pause")


class Config:
    """The settings of the user's policy.toml and of the project's, merged.

    A file with a mistake in it counts for nothing, and `problems` says why.
    """

    def __init__(self, user_file: str | None, root: str | None, *, required: bool = False) -> None:
        self.levels = {rule: level for rule, (_, level, _) in RULES.items()}
        self.lists: dict[str, list[Any]] = {key: [] for key in (*_TIGHTENING, *_LOOSENING)}
        self.files: list[str] = []
        self.problems: list[str] = []
        self.ignored: list[str] = []
        """What a project's file would loosen."""
        self.users_may: list[str] = []
        """The commands of `acp policy` that may loosen an administrator's file."""
        self._root = root
        self._sensitive: list[str] = []
        if user_file:
            self._take(user_file, root, tightens=False, required=required)
        # A conversation that starts in a submodule is still in the repository around it.
        projects = [*reversed(enclosing_projects(root)), root] if root else []
        for project in projects:
            self._take(f"{project}/{PROJECT_FILE}", project, tightens=True, required=False)

    def _take(self, file: str, project: str | None, *, tightens: bool, required: bool) -> None:
        """Add the settings of one file, whose relative paths start at `project`."""
        if not required and not os.path.lexists(file):
            return
        try:
            data = _checked(read_toml(file))
        except (JudgeError, TomlError) as error:
            self.problems.append(f"{file}: {error}")
            return
        self.files.append(file)
        loosened = [key for key in _LOOSENING if tightens and data.pop(key, None)]
        self.users_may += data.pop("users_may", [])
        levels = data.pop("rules", {})
        for rule, level in levels.items():
            if tightens and LEVELS.index(level) < LEVELS.index(self.levels[rule]):
                loosened.append(f"rules.{rule}")
            else:
                self.levels[rule] = level
        for rule, stricter in STRICTER.items():
            if stricter in levels and rule not in levels:
                allowed = [levels[stricter], self.levels[rule]] if tightens else [levels[stricter]]
                self.levels[rule] = max(allowed, key=LEVELS.index)
        for pattern in data.pop("sensitive_paths", ()):
            self._sensitive.append(_absolute(pattern, project))
        for key, values in data.items():
            self.lists[key] += values
        if loosened:
            self.ignored.append(
                f"{file} may only tighten the policy. Ignored: {', '.join(loosened)}."
            )

    def may_download_from(self, host: str | None) -> bool:
        """Return whether a host is a well-known public one, or one of `allowed_hosts`."""
        return (under(host, _PUBLIC) and not self.distrusts(host)) or self.may_send_to(host)

    def may_send_to(self, host: str | None) -> bool:
        """Return whether a host is one of `allowed_hosts`, and is not distrusted."""
        return under(host, self.lists["allowed_hosts"]) and not self.distrusts(host)

    def distrusts(self, host: str | None) -> bool:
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
        if any(self._excepts(each, hit) for each in self.lists["exceptions"]):
            return "off"
        level = self.levels[hit.rule]
        return level if hit.sure else min(level, "ask", key=LEVELS.index)

    def _excepts(self, exception: dict[str, str], hit: Hit) -> bool:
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
    names = (domain.lower().removeprefix("*.") for domain in domains)
    return host is not None and any(host == name or host.endswith(f".{name}") for name in names)


def _checked(data: dict[str, Any]) -> dict[str, Any]:
    _known(data, "", ("rules", *_TIGHTENING, *_LOOSENING))
    rules = _typed(data.get("rules", {}), "rules", dict)
    _known(rules, "rules.", RULES)
    for rule, level in rules.items():
        if level not in LEVELS:
            raise JudgeError(f"rules.{rule} is {level!r}, not one of {', '.join(LEVELS)}")
    for key in data.keys() - {"rules"}:
        for index, item in enumerate(_typed(data[key], key, list)):
            if key == "exceptions":
                _check_exception(_typed(item, f"{key}[{index}]", dict), f"{key}[{index}]")
            elif key == "users_may" and item not in _WAYS_THROUGH:
                raise JudgeError(f"{key}[{index}] is {item!r}, not allow or pause")
            else:
                _check_text(item, f"{key}[{index}]", is_host=key.endswith("hosts"))
    return data


def _check_exception(exception: dict[str, Any], where: str) -> None:
    rule = _typed(exception.get("rule"), f"{where}.rule", str)
    if rule not in RULES:
        raise JudgeError(f"{where}.rule is {rule!r}, not one of {', '.join(RULES)}")
    keys = RULES[rule][2]
    _known(exception, f"{where}.", ("rule", *keys))
    for key, value in exception.items():
        _check_text(value, f"{where}.{key}", is_host=key == "host")
    if len(exception) == 1:
        raise JudgeError(f'{where} would except everything. Narrow it, or set the rule to "off"')


def _check_text(value: object, where: str, *, is_host: bool) -> None:
    text = _typed(value, where, str)
    if not text.strip():
        raise JudgeError(f"{where} is empty")
    if is_host and not re.fullmatch(r"(\*\.)?[\w-]+(\.[\w-]+)*|[\da-f]*:[\da-f]*:[\da-f:]*", text):
        raise JudgeError(f"{where} is {text!r}, not a host name such as example.com")


def _known(table: dict[str, Any], where: str, keys: Collection[str]) -> None:
    for key in table:
        if key not in keys:
            raise JudgeError(f"unknown key {where}{key}; the keys here are {', '.join(keys)}")


def _typed(value: Any, where: str, kind: type) -> Any:
    names: dict[type, str] = {dict: "a table", list: "a list", str: "text"}
    if not isinstance(value, kind):
        raise JudgeError(f"{where} must be {names[kind]}")
    return value
