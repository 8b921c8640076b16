"""The hooks that a SPEC names: one command, or those of a settings file or a plugin."""

from __future__ import annotations

import json
import os
import re
import shlex
from itertools import pairwise

from acp_adapters.custom.claude_payloads import EVENTS, MOMENTS, PRE_TOOL
from acp_contract._hosts import CONTINUING_MOMENTS
from acp_contract._settings import SETTINGS
from acp_core.judges import JudgeError
from acp_core.judges.claude import command_line
from acp_core.judges.claude.matching import matcher_pattern
from acp_core.judges.spec import ClaudeHookSpec, ClaudeHooksSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_core.judges.spec import Spec

PROJECT_VARIABLE, PLUGIN_ROOT, PLUGIN_DATA = PLACEHOLDERS = (
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
)
SETTINGS_NAMES = ("settings.json", "settings.local.json")
MEND_FILE = "Correct that file of hooks."
_MAX_BYTES = 4 * 2**20
_DEFAULT_SECONDS = 600
_STRING = r'("(?:[^"\\]|\\.)*+")'
_FIELD_TYPES: dict[str, tuple[Any, str]] = {
    "command": (str, "a string"),
    "args": (list, "a list"),
    "timeout": (int | float, "a number"),
    "if": (str, "a string"),
    "async": (bool, "true or false"),
}
_OUR_PROGRAMS = {f"acp-{name}-hook" for name in (*SETTINGS, "warm")}
_OUR_MODULE = "acp_core.hook"
_OUR_MARK = r"acp-hook(?:-[\w-]+)?"  # a named guard's has its name
# What may stand beside our hook in a line without being a check of its own.
_PLUMBING = ("cd", "echo", "exit", "export", "set", "true", "unset")


class Hook:
    """One command hook."""

    def __init__(self, event: str, matcher: str, entry: Mapping[str, Any]) -> None:
        self.event, self.matcher = event, matcher_pattern(matcher)
        self.command: str = entry["command"]
        self.args: list[str] | None = entry.get("args")
        """If this is given, `command` is a program, and no shell is used."""
        self.condition: str | None = entry.get("if")
        self.timeout: float | None = entry.get("timeout")
        self.seconds = self.timeout or _DEFAULT_SECONDS
        self.in_background = entry.get("async") is True
        self.uses_powershell = entry.get("shell") == "powershell"
        self.blocks_on_failure = entry.get("onFailure") == "block"

    def argv(self, variables: Mapping[str, str]) -> list[str]:
        """Return the command and its `args`, with each `${CLAUDE_...}` filled in."""
        words = [self.command, *(self.args or ())]
        for name in set(PLACEHOLDERS) & set(variables):
            words = [word.replace(f"${{{name}}}", variables[name]) for word in words]
        return words

    def line(self, variables: Mapping[str, str]) -> str:
        """Return the hook as a shell line."""
        return self.command if self.args is None else shlex.join(self.argv(variables))

    def scripts(self, project: str, variables: Mapping[str, str]) -> list[str]:
        """Return the scripts that the hook runs."""
        known = {**variables, "HOME": os.path.expanduser("~")}
        return command_line.scripts_in(self.line(variables), project, known)

    @property
    def label(self) -> str:
        """The hook's name in a message. It leaves out the arguments, which may be secret."""
        for words in command_line.commands_in(self.line({})):
            programs = [words[index] for index in command_line.program_starts(words)]
            if named := [*command_line.script_words(words)] or programs:
                return named[-1].program
        return "with no command"

    def is_ours(self) -> bool:
        """Return whether the hook is one of our own entries, and checks nothing besides."""
        if re.search(f"<# {_OUR_MARK} #>", self.command):
            return True
        return _runs_only_our_hook(self.line({}))


def _runs_only_our_hook(line: str) -> bool:
    found = False
    for words in command_line.commands_in(line):
        texts, inner = [word.text for word in words], command_line.inner_line(words)
        scripts = list(command_line.script_words(words))
        programs = [*scripts, *(words[index] for index in command_line.program_starts(words))]
        is_marked = len(texts) > 3 and re.fullmatch(_OUR_MARK, texts[3])
        if (
            any(word.program in _OUR_PROGRAMS for word in programs)
            or ("-m", _OUR_MODULE) in pairwise(texts)
            or (inner and (is_marked or _runs_only_our_hook(inner)))
        ):
            found = True
        elif any(word.text not in _PLUMBING for word in programs):
            return False
    return found


class Hooks:
    """The hooks of a SPEC, less our own. Raises `JudgeError` if there is nothing to read."""

    def __init__(self, spec: ClaudeHookSpec | ClaudeHooksSpec) -> None:
        self.hooks: list[Hook] = []
        self.file: str | None = None
        self.settings: dict[str, Any] = {}
        self.mistakes: list[tuple[str, str]] = []
        """The event and the description of each entry that cannot be read."""
        self.left_out: list[str] = []
        """A description of each hook that we cannot run."""
        self.has_our_entry = False
        if isinstance(spec, ClaudeHookSpec):
            self._add_command(spec.command)
        else:
            self._add_file(spec.file)

    def _add_command(self, command: str) -> None:
        try:
            if not shlex.split(command, comments=True):
                raise JudgeError("claude-hook: needs a command")
        except ValueError as error:  # the shell would exit with 2, which reads as a block
            raise JudgeError(f"the command cannot be split into words: {error}") from None
        self.hooks.append(Hook(PRE_TOOL, "", {"command": _from_here(command)}))

    def _add_file(self, name: str) -> None:
        if not name:
            raise JudgeError("claude-hooks: needs a file")
        self.file = os.path.abspath(os.path.expanduser(name))
        self.settings = read_settings(self.file)
        events = self.settings.get("hooks", {})
        if not isinstance(events, dict):
            raise JudgeError(f'{self.file}: "hooks" is not an object', MEND_FILE)
        for event, groups in events.items():
            for group in groups if isinstance(groups, list) else [None]:
                if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
                    self._note_mistake(event, 'it needs a list of objects with a list of "hooks"')
                elif not isinstance(group.get("matcher", ""), str):
                    self._note_mistake(event, '"matcher" is not a string')
                else:
                    for entry in group["hooks"]:
                        self._add_entry(event, group.get("matcher", ""), entry)

    def _add_entry(self, event: str, matcher: str, entry: Any) -> None:
        if mistake := _mistake_in(entry):
            self._note_mistake(event, mistake)
            return
        if entry["type"] != "command":
            self.left_out.append(f"a hook of type {entry['type']} on {event}")
            return
        try:
            hook = Hook(event, matcher, entry)
        except re.error:
            self._note_mistake(event, f"Python cannot read the matcher {matcher!r}")
            return
        if hook.is_ours():
            self.has_our_entry = True
        elif event in EVENTS:
            self.hooks.append(hook)
        else:
            self.left_out.append(f"the hooks on {event}")

    def _note_mistake(self, event: str, what: str) -> None:
        self.mistakes.append((event, f"{self.file}: hooks.{event}: {what}"))

    @property
    def own_project(self) -> str | None:
        """The project whose settings the file is, if it is a project's."""
        folder, name = os.path.split(self.file or "")
        project, folder_name = os.path.split(folder)
        if name not in SETTINGS_NAMES or folder_name != ".claude":
            return None
        users = (config_folder(), os.path.expanduser("~/.claude"))
        return None if os.path.realpath(folder) in map(os.path.realpath, users) else project

    @property
    def plugin_root(self) -> str | None:
        """The folder of the plugin whose file this is, if it is a plugin's."""
        folder, name = os.path.split(self.file or "")
        if not name or name in SETTINGS_NAMES:
            return None
        if os.path.basename(folder) in ("hooks", ".claude-plugin"):
            return os.path.dirname(folder)
        return folder if name == "hooks.json" else None

    def variables(self, project: str) -> dict[str, str]:
        """Return the variables that the file sets, and those that name its project and plugin."""
        own = self.settings.get("env")
        variables = {k: str(v) for k, v in own.items()} if isinstance(own, dict) else {}
        variables[PROJECT_VARIABLE] = self.own_project or project
        if root := self.plugin_root:
            name = next(iter(installed_names(root)), f"{os.path.basename(root)}@inline")
            data = os.path.join(config_folder(), "plugins", "data", re.sub(r"[^\w-]", "-", name))
            variables |= {PLUGIN_ROOT: root, PLUGIN_DATA: data}
        return variables

    def files(self, project: str) -> list[str]:
        """Return the file of the hooks, and the scripts that they run in a project."""
        variables = self.variables(project)
        project = variables[PROJECT_VARIABLE]
        scripts = [path for hook in self.hooks for path in hook.scripts(project, variables)]
        own = [self.file] if self.file else []
        return [*own, *(path for path in dict.fromkeys(scripts) if not os.path.isdir(path))]

    def warnings(self, *, lifecycle: bool) -> list[str]:
        """Return a sentence about the hooks of the file that will not run, if there are any."""
        lost = list(self.left_out)
        if not lifecycle:
            events = (hook.event for hook in self.hooks if hook.event in MOMENTS)
            lost += [f"the hooks on {event}, which need --lifecycle" for event in events]
        if lost:
            return [f"{self.file}: claude-hooks: does not run {'; '.join(dict.fromkeys(lost))}."]
        return [] if self.hooks else [f"{self.file} has no hook for claude-hooks: to run."]


def install_warnings(
    spec: Spec, *, lifecycle: bool, timeout_ms: int, turn_end_timeout_ms: int
) -> list[str]:
    """Return what to tell someone who installs a file of hooks with these options."""
    if not isinstance(spec, ClaudeHooksSpec):
        return []
    try:
        hooks = Hooks(spec)
    except JudgeError:
        return []  # loading it reports what is wrong
    warnings = hooks.warnings(lifecycle=lifecycle)
    for hook in hooks.hooks:
        flag, deadline_ms = "--hook-timeout-ms", timeout_ms
        if MOMENTS.get(hook.event) in CONTINUING_MOMENTS:
            flag, deadline_ms = "--turn-end-timeout-ms", turn_end_timeout_ms
        if not hook.in_background and (hook.timeout or 0) * 1000 > deadline_ms:
            warnings.append(
                f"The {hook.event} hook {hook.label} may take {hook.timeout:g} s, but it "
                f"fails after {deadline_ms / 1000:g} s. To give it more, use {flag}."
            )
    return warnings


def _mistake_in(entry: Any) -> str | None:
    """Return what is wrong with one entry of a group's `hooks`, if anything."""
    if not isinstance(entry, dict) or not isinstance(entry.get("type"), str):
        return 'a hook is not an object with a "type"'
    if entry["type"] != "command":
        return None
    for key, (kind, description) in _FIELD_TYPES.items():
        if key in entry and not isinstance(entry[key], kind):
            return f'"{key}" is not {description}'
    if not entry.get("command", "").strip():
        return 'a hook has no "command"'
    if not all(isinstance(word, str) for word in entry.get("args", ())):
        return '"args" holds something that is not a string'
    if entry.get("shell", "bash") not in ("bash", "powershell"):
        return '"shell" is neither bash nor powershell'
    return None if entry.get("timeout", 1) > 0 else '"timeout" is not above 0'


def _from_here(command: str) -> str:
    """Return a command whose scripts are found from this directory, as any SPEC's files are."""
    return with_absolute_scripts(command, os.curdir, {})


def with_absolute_scripts(line: str, folder: str, variables: Mapping[str, str]) -> str:
    """Return a line whose scripts are those in `folder`, wherever the agent has gone."""
    known = {**variables, "HOME": os.path.expanduser("~")}

    def absolute(word: command_line.Word) -> str | None:
        path = word.expanded(known)
        path = path and os.path.abspath(os.path.join(folder, path))
        return path.replace(os.sep, "/") if path and os.path.isfile(path) else None

    return command_line.with_scripts(line, absolute)


def read_settings(file: str, *, strict: bool = False) -> dict[str, Any]:
    """Return the object in a JSON file. Unless `strict`, it may have comments and last commas."""
    try:
        if os.path.exists(file) and not os.path.isfile(file):
            raise ValueError("it is not a file; name a settings file, or a plugin's hooks.json")
        with open(file, "rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise ValueError(f"it is larger than {_MAX_BYTES // 2**20} MiB")
        text = data.decode("utf-8-sig" if strict else json.detect_encoding(data))
        for extension in () if strict else (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", r",(?=\s*+[\]}])"):
            text = re.sub(f"{_STRING}|{extension}", _string_or_blank, text)
        value = json.loads(text)
    except OSError as error:
        raise JudgeError(f"{file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"{file} cannot be read as JSON: {error}", MEND_FILE) from None
    if not isinstance(value, dict):
        raise JudgeError(f"{file} does not hold a JSON object", MEND_FILE)
    return value


def _string_or_blank(found: re.Match[str]) -> str:
    """Keep a string, and blank anything else, so that an error still names the right line."""
    return found[1] or re.sub(".", " ", found[0])


def config_folder() -> str:
    """Return the folder of the user's settings for Claude Code."""
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def installed_names(root: str) -> list[str]:
    """Return each `plugin@marketplace` that Claude Code has installed in `root` for the user."""
    try:
        listed = read_settings(os.path.join(config_folder(), "plugins", "installed_plugins.json"))
        return [
            name
            for name, copies in listed["plugins"].items()
            if all(
                os.path.realpath(copy["installPath"]) == os.path.realpath(root) for copy in copies
            )
            and any(copy["scope"] == "user" for copy in copies)
        ]
    except (JudgeError, OSError, LookupError, TypeError, AttributeError):
        return []
