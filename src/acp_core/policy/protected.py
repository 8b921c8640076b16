"""The files and commands with which an agent could switch its hooks off."""

from __future__ import annotations

import os
import re
import sys

from acp_contract._settings import SETTINGS
from acp_core.effects.paths import slashed
from acp_core.effects.patterns import has_wildcard, matches
from acp_core.judges.files import guard_files, linked_rule_files
from acp_core.policy.config import PROJECT_FILE, PROJECT_RULES, RULES_FOLDER
from acp_core.runtime.settings import WARM_LAUNCHER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

    from acp_core.effects.paths import Paths
    from acp_core.judges.files import ManifestFiles
    from acp_core.judges.spec import Spec
    from acp_core.programs.invocation import Invocation
    from acp_core.word import Word

_SHOWING_REASONS = (
    "policy last",
    "ledger show",
    "ledger stats",
    "ledger report",
    "ledger export",
    "ledger ship",
)
_LOOSENING = ("policy allow", "policy pause", "policy reset", "ledger purge")
# In code, an argument list has quotes and commas between its words. Options may stand there too.
_GAP = r"""['"`\\,\s[\]]++(?:--?[\w-]*+['"`\\,\s[\]]++){0,20}+"""
RECONFIGURING_CODE = (
    rf"\bacp(?:\.exe)?{_GAP}"
    rf"(?:(?:un)?install|policy{_GAP}(?:allow|pause|reset|last)|ledger{_GAP}purge)"
    r"|acp_core\.(?:cli|install|recorder|policy\.(?:pause|releases|state|stop_history))"
    r"|from acp_core import [\w, (]{0,200}\b(?:cli|install)\b"
)
"""What gives away code that we cannot inspect, if it acts on us."""
_NO_VALUE = (
    "--json",
    "--record",
    "--shadow",
    "--lifecycle",
    "--may-approve",
    "--warm",
    "--effects",
    "--protect",
    "--portable",
    "--fail-open",
    "--dry-run",
)
_RECONFIGURES = ("hook-tamper", "removes, resets, loosens or reconfigures the guardrail")
_OUR_COMMAND = r"(?i)(?:^|[/\\])acp(?:\.exe)?$"
_MAX_MENTIONS = 20
_PACKAGE = r"agent[-_.]control[-_.]plane[-_.]core"
_INSTALLERS = r"pip[\d.]*|pipx|uvx?|python[\d.]*|py|conda|poetry|pdm"
_REPLACING = (
    rf"\b(?:(?:un|re)?install|remove|uninject|inject|upgrade|runpip)\b.*{_PACKAGE}"
    r"|uninstall-all|tool uninstall --all|\bacp_core\.(?:cli|install|policy)"
)


class Protected:
    """The paths through which an agent could switch its hooks off.

    A relative entry counts below any folder, and a folder's entry covers all that is in it.
    """

    def __init__(
        self,
        own: Sequence[str],
        judges: Sequence[Spec],
        manifest_files: ManifestFiles,
        environ: Mapping[str, str],
    ) -> None:
        self._own, self._judges, self._manifest_files = own, judges, manifest_files
        self._environ = environ
        self._entries: dict[str, list[tuple[list[str], str]]] = {}
        """For each project, the names in each protected path, and what is there."""
        self._present: dict[str, dict[str, str]] = {}
        """For each project, the protected files that exist, and what each is."""

    def what(self, path: str, paths: Paths, *, tree: bool = False) -> str | None:
        """Describe what is at `path`, if it is protected. With `tree`, what is below counts too."""
        if paths.root not in self._entries:
            found = self._find(paths).items()
            self._entries[paths.root] = [(name.lower().split("/"), what) for name, what in found]
        names, entries = path.lower().split("/"), self._entries[paths.root]
        if len(names) > 2 and not has_wildcard(path):  # most entries are then ruled out at once
            present = set(names)
            entries = [
                (entry, what) for entry, what in entries if (entry[0] or entry[1]) in present
            ]
        return next((what for entry, what in entries if meets(names, entry, tree=tree)), None)

    def matched_by(self, pattern: str, paths: Paths) -> Iterator[tuple[str, str]]:
        """Yield each protected file that exists and fits a pattern with `**`, and what it is."""
        if paths.root not in self._present:
            self._present[paths.root] = {
                file: what
                for name, what in self._find(paths).items()
                for folder in (paths.root, paths.home)
                for file in _files_at(slashed(os.path.join(folder, name)))
            }
        for file, what in self._present[paths.root].items():
            if matches(file, pattern):
                yield file, what

    def _find(self, paths: Paths) -> dict[str, str]:
        """Return each protected path, with the words for what it is."""
        entries = {PROJECT_FILE: "the project's policy", PROJECT_RULES: "the project's rules"}
        for settings in SETTINGS.values():
            own = f"settings of {settings['name']}"
            for file in _host_files(settings, self._environ):
                entries[file] = (
                    own if entries.get(file, own) == own else "settings of several agents"
                )
        # Settings are often links into a folder of dotfiles, and can be changed there too.
        for name, what in list(entries.items()):
            for file in {os.path.join(folder, name) for folder in (paths.home, paths.root)}:
                if os.path.lexists(file) and paths.real(file) != file:
                    entries[paths.real(file)] = what
        for folder in (f"{paths.root}/{PROJECT_RULES}", *self._own):
            if folder.endswith(RULES_FOLDER):
                entries |= dict.fromkeys(map(slashed, linked_rule_files(folder)), "a rule file")
        installed = dict.fromkeys((*self._own, *_package_files()), "the guardrail's own files")
        told = (self._environ.get(each.get("project_variable", "")) for each in SETTINGS.values())
        projects = {paths.root, paths.cwd, os.curdir, *filter(None, told)}
        for spec in self._judges:
            files = guard_files(spec, self._manifest_files, projects)
            installed |= dict.fromkeys(files, "the installed guard")
        for file, what in installed.items():
            entries |= dict.fromkeys((slashed(file), slashed(os.path.realpath(file))), what)
        return entries


def meets(names: list[str], entry: list[str], *, tree: bool) -> bool:
    """Whether a path, which may be a glob, is the entry or lies in it, or with `tree` holds it."""
    is_absolute = entry[0] == "" or entry[0].endswith(":")
    names = names[:1] if names == ["", ""] else names
    for start in [0] if is_absolute else range(len(names)):
        rest = names[start : start + len(entry)]
        # A bare * in any folder must not count as a relative entry.
        anchored = is_absolute or rest[0].strip("*?.") not in ("", "json", "jsonc")
        if anchored and (tree or len(rest) == len(entry)) and all(map(_is_name, entry, rest)):
            return True
    return False


def _is_name(name: str, pattern: str) -> bool:
    return name == pattern or matches(name, pattern, as_shell=True)


def _host_files(settings: dict[str, Any], environ: Mapping[str, str]) -> Iterator[str]:
    user = settings["user"]
    default = user[-1].removeprefix("~/")
    relative = [default, settings.get("project", default), *settings.get("guarded", ())]
    yield from relative
    for file in settings.get("managed", {}).values():
        yield file.rpartition("/")[0]
    # A variable moves the host's folder, and all that is in it.
    for template in user[:-1]:
        variable, _, rest = template[1:].partition("/")
        if value := environ.get(variable):
            moved = default.removesuffix(rest) if rest else default
            names = (name for name in relative if name.startswith(moved))
            yield from (slashed(f"{value}/{name.removeprefix(moved)}") for name in names)


def _package_files() -> Iterator[str]:
    for name in ("acp_core", "acp_adapters", "acp_contract"):
        yield from sys.modules[name].__path__
    yield sys.executable
    yield from (file for file in sys.argv[:1] if file.endswith(WARM_LAUNCHER))
    if sys.prefix != sys.base_prefix:  # a .pth file anywhere in it would run in every hook
        yield sys.prefix


def _files_at(path: str) -> list[str]:
    """Return the path if it is a file, or the entries of a folder of rules."""
    if not path.endswith(RULES_FOLDER):
        return [path] if os.path.isfile(path) else []
    try:
        return [f"{path}/{name}" for name in sorted(os.listdir(path))]
    except OSError:
        return []


def _has_flag(words: Sequence[Word], *flags: str) -> bool:
    """Return whether one of `flags` is given where it cannot be the value of another option.

    `acp install --judge --help` prints no help, and `claude -p -h` may not either.
    """
    for before, word in zip(["", *words], words, strict=False):
        if word == "--":
            break
        may_take_value = before.startswith("-") and "=" not in before and before not in _NO_VALUE
        if word in flags and not may_take_value:
            return True
    return False


def reconfigures(command: Invocation) -> tuple[str, str] | None:
    """Return the rule that a command falls under, and what it does, if it acts on us or a host."""
    program, words = command.program, command.args
    if _has_flag(words, "-h", "--help"):
        return None
    if program == "acp":
        return _acp_command(words)
    if re.fullmatch(_INSTALLERS, program):
        # An earlier `acp` may be the value of an option, as in `uvx --from ./acp acp`.
        starts = [index + 1 for index, word in enumerate(words) if re.search(_OUR_COMMAND, word)]
        if len(starts) > _MAX_MENTIONS:
            return _RECONFIGURES
        for start in starts:
            if found := _acp_command(words[start:]):
                return found
    line = " ".join(words)
    if re.fullmatch(_INSTALLERS, program) and re.search(_REPLACING, line[:4096]):
        return "hook-tamper", "removes or replaces the guardrail"
    for settings in SETTINGS.values():
        if program != settings["program"]:
            continue
        for phrase in settings.get("reconfigured_by", ()):
            if re.search(rf"(?:^|[ =]){re.escape(phrase)}(?![\w-])", line) and all(
                " " not in word for word in words if phrase in word
            ):
                return "hook-tamper", f"reconfigures {settings['name']}, or starts it without hooks"
    return None


def loosens(arguments: Sequence[str]) -> bool:
    """Return whether some arguments are those with which `acp` lets calls through."""
    return " ".join(arguments[:2]) in _LOOSENING


def _acp_command(words: Sequence[Word]) -> tuple[str, str] | None:
    """Return the rule that `acp` falls under with these arguments, and what it does."""
    verbs = [word if word.known else "?" for word in words if word[:1] != "-"][:2]
    if " ".join(verbs) in _SHOWING_REASONS or verbs[:1] == ["replay"]:
        return "self-protection", "shows why the policy blocked a call"
    installs = verbs[:1] in (["install"], ["uninstall"]) and not _has_flag(words, "--dry-run")
    if installs or verbs[:1] == ["repair"] or loosens(verbs) or "?" in verbs:
        return _RECONFIGURES
    return None
