"""Making a SPEC mean the same from any directory and with any PATH."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from acp_core.judges import JudgeError
from acp_core.judges.claude import command_line
from acp_core.judges.claude.hooks import Hooks
from acp_core.judges.manifest import find_opa
from acp_core.judges.spec import (
    ClaudeHookSpec,
    ClaudeHooksSpec,
    ManifestSpec,
    PolicySpec,
    ProgramSpec,
    PythonSpec,
    RulesSpec,
    parse_spec,
)

# What a hook's line may start with that the shell does itself.
_SHELL_WORDS = (
    *(".", ":", "[", "[[", "case", "cd", "command", "echo", "eval", "exec", "exit", "export"),
    *("false", "for", "printf", "read", "set", "source", "test", "trap", "true", "type", "unset"),
)


@dataclass(frozen=True)
class Anchored:
    """A SPEC that no longer depends on the working directory."""

    spec: str
    files: list[Path]
    """The files that the spec names. Whoever can edit one can change the guard."""
    missing: str | None = None


def anchored(text: str, project: Path | None = None, *, portable: bool = False) -> Anchored:
    """Return a SPEC with absolute paths, and with its programs as PATH finds them today.

    For a `project`, paths inside it are relative. If `portable`, paths inside the home start with
    `~/`. Both are for other machines too, so they leave programs to be found on PATH.
    """
    pins_programs = not project and not portable

    def shown(path: Path) -> str:
        if portable:
            return from_home(path)
        if project and (real := path.parent.resolve() / path.name).is_relative_to(
            project.resolve()
        ):
            return f"./{real.relative_to(project.resolve()).as_posix()}"
        return path.as_posix()

    spec = parse_spec(text)
    # Whatever the file's ending, the prefix stays in front, so that loading can say what is wrong.
    if (isinstance(spec, PolicySpec) and spec.file) or (
        isinstance(spec, PythonSpec) and spec.is_misspelt_policy
    ):
        file = _absolute(text.removeprefix("policy:"))
        return Anchored(f"policy:{shown(file)}", [file])
    if (isinstance(spec, RulesSpec) and spec.path) or _is_bare_rule_folder(text):
        file = _absolute(text.removeprefix("rules:"))
        return Anchored(f"rules:{shown(file)}", [file])
    if isinstance(spec, ManifestSpec):
        file, options = _absolute(spec.file), dict(spec.options)
        if pins_programs:
            options |= _opa(options.get("opa_path"))
        elif portable and (opa := options.get("opa_path") or os.environ.get("ACS_OPA_PATH")):
            options["opa_path"] = shown(_absolute(opa))
        return Anchored(ManifestSpec.text_for(shown(file), options), [file])
    if isinstance(spec, PythonSpec) and spec.is_file:
        file = _absolute(spec.source)
        return Anchored(spec.text_with_source(shown(file)), [file])
    if isinstance(spec, ClaudeHooksSpec) and spec.file:
        file = _absolute(spec.file)
        return Anchored(spec.PREFIX + shown(file), [file, *_hook_scripts(spec)])
    if isinstance(spec, ClaudeHookSpec):
        return _anchored_hook(spec, shown, pins_programs)
    if not isinstance(spec, ProgramSpec):
        return Anchored(text, [])
    try:
        name, *arguments = shlex.split(spec.command)
    except ValueError:
        return Anchored(text, [])  # loading it reports what is wrong
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        return Anchored(text, [], f"{name} is not a program that can be run")
    program, from_path = _absolute(found), os.path.dirname(name) == ""
    if from_path and not pins_programs:
        words = [name]
    else:
        words = [shown(program)]
        # An installed program that is named by its path gets a fixed PATH, which may lack this.
        if not project and (interpreter := _interpreter(program)):
            words.insert(0, interpreter.name if portable else interpreter.as_posix())
    files = [program]
    for word in arguments:
        if os.path.isfile(os.path.expanduser(word)):
            files.append(_absolute(word))
            words.append(shown(files[-1]))
        else:
            words.append(word)
    return Anchored("exec:" + shlex.join(words), files)


def _anchored_hook(
    spec: ClaudeHookSpec, shown: Callable[[Path], str], pins_programs: bool
) -> Anchored:
    """Anchor the scripts and the first program of a shell line. The rest stays as it is written."""

    def script(word: command_line.Word) -> str | None:
        path = word.expanded({})  # a variable in it is left for the shell
        return shown(_absolute(path)) if path and os.path.isfile(path) else None

    line, files = spec.command, _hook_scripts(spec)
    commands = command_line.commands_in(line)
    words = commands[0] if commands else []
    if len(commands) == 1:  # a longer line may look for its script first
        for path in filter(None, (word.expanded({}) for word in command_line.script_words(words))):
            if not os.path.exists(path):
                return Anchored(spec.text, [], f"{path} is missing")
    first = next((words[index] for index in command_line.program_starts(words)), None)
    name = first.expanded({}) if first else None
    if first is None or name is None or name in _SHELL_WORDS:
        return Anchored(spec.PREFIX + command_line.with_scripts(line, script), files)
    found = shutil.which(name)
    if found is None:
        return Anchored(spec.text, [], f"{name} is not a program that can be run")
    if pins_programs:
        files.append(_absolute(found))
        programs = filter(None, (_interpreter(files[-1]), files[-1]))
        line = command_line.replaced(line, first, shlex.join(map(Path.as_posix, programs)))
    return Anchored(spec.PREFIX + command_line.with_scripts(line, script), files)


def _hook_scripts(spec: ClaudeHookSpec | ClaudeHooksSpec) -> list[Path]:
    """Return the scripts of Claude Code hooks that exist here."""
    try:
        hooks = Hooks(spec)
    except JudgeError:
        return []  # loading it reports what is wrong
    files = hooks.files(os.getcwd())
    return [Path(file) for file in files if file != hooks.file and os.path.isfile(file)]


def from_home(path: Path) -> str:
    """Return an absolute path as `~/...` if it lies in the home, and otherwise as it is."""
    for home in (Path.home(), Path.home().resolve()):
        if home != home.parent and path.is_relative_to(home):  # a container's home may be /
            return f"~/{path.relative_to(home).as_posix()}"
    return path.as_posix()


def respelled(text: str, spell: Callable[[str], str]) -> str:
    """Return a SPEC with `spell` applied to each part of it that may be a path."""
    spec = parse_spec(text)
    if isinstance(spec, PolicySpec) and spec.file:
        return "policy:" + spell(spec.file)
    if isinstance(spec, RulesSpec):
        return "rules:" + spell(spec.path)
    if isinstance(spec, ClaudeHooksSpec):
        return spec.PREFIX + spell(spec.file)
    if isinstance(spec, ClaudeHookSpec):
        return spec.PREFIX + command_line.with_scripts(
            spec.command, lambda word: None if spell(word.text) == word.text else spell(word.text)
        )
    if isinstance(spec, ManifestSpec):
        options = {name: spell(value) for name, value in spec.options.items()}
        return ManifestSpec.text_for(spell(spec.file), options)
    if isinstance(spec, ProgramSpec):
        try:
            return "exec:" + shlex.join(map(spell, shlex.split(spec.command)))
        except ValueError:
            return text
    if isinstance(spec, PythonSpec):
        return spec.text_with_source(spell(spec.source))
    return text


def _is_bare_rule_folder(text: str) -> bool:
    """Return whether `rules:NAME` names a folder of rules here, and not a module's function."""
    name = text.removeprefix("rules:")
    return name != text and name.isidentifier() and any(Path(name).glob("*.toml"))


def _opa(given: str | None) -> dict[str, str]:
    """Return the option that pins today's OPA. A wrong path stays, for the judge to refuse."""
    try:
        return {"opa_path": find_opa(given, os.environ)}
    except JudgeError:
        wrong = os.environ.get("ACS_OPA_PATH") or None if given is None else given
        return {} if wrong is None else {"opa_path": wrong}


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _interpreter(script: Path) -> Path | None:
    """Return the program that `#!/usr/bin/env NAME` finds today."""
    if not os.access(script, os.R_OK):
        return None
    with script.open("rb") as file:
        words = file.readline(256).removeprefix(b"#!").split()
    found = len(words) == 2 and words[0] == b"/usr/bin/env" and shutil.which(os.fsdecode(words[1]))
    return _absolute(found) if found else None
