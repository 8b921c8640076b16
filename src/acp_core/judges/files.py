"""The files that a judge is made of: what the policy protects, and what a digest covers."""

from __future__ import annotations

import os
import re

from acp_core.judges import JudgeError
from acp_core.judges.spec import (
    ClaudeHooksSpec,
    ClaudeSpec,
    ManifestSpec,
    ProgramSpec,
    PythonSpec,
    RulesSpec,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from acp_core.judges.spec import Spec

    ManifestFiles = Callable[[ManifestSpec], list[str]]
    """Returns the files that a manifest reads its rules from."""


def guard_files(spec: Spec, manifest_files: ManifestFiles, projects: set[str]) -> Iterator[str]:
    """Yield the files and folders of a judge. A Claude Code hook's may lie in any of `projects`."""
    if isinstance(spec, ClaudeSpec):
        yield from _claude_hook_files(spec, projects)
    elif isinstance(spec, ProgramSpec):
        import shlex

        lexer = shlex.shlex(spec.command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            yield from filter(os.path.isfile, map(os.path.expanduser, lexer))
        except ValueError:
            return  # loading that judge reports it
    elif isinstance(spec, ManifestSpec):
        yield from map(os.path.expanduser, filter(None, (spec.file, spec.options.get("opa_path"))))
        yield from manifest_files(spec)
    elif isinstance(spec, RulesSpec):
        yield os.path.expanduser(spec.path)
        yield from linked_rule_files(os.path.expanduser(spec.path))
    elif isinstance(spec, PythonSpec):
        source = spec.source
        yield from _with_neighbours(os.path.expanduser(source)) if spec.is_file else _module(source)


def _claude_hook_files(spec: ClaudeSpec, projects: set[str]) -> Iterator[str]:
    """Yield a file of Claude Code hooks, and the scripts that they run in any of `projects`."""
    from acp_core.judges.claude.hooks import Hooks

    if isinstance(spec, ClaudeHooksSpec) and spec.file:  # even while it cannot be read
        yield os.path.expanduser(spec.file)
    try:
        hooks = Hooks(spec)
    except JudgeError:
        return  # loading that judge reports it
    for file in {file for project in projects for file in hooks.files(project)}:
        yield from _with_neighbours(file) if file.endswith(".py") else [file]


def linked_rule_files(folder: str) -> list[str]:
    """Return where the links in a folder of rules lead, since a rule can be changed there too."""
    try:
        with os.scandir(folder) as entries:
            return [os.path.realpath(each) for each in entries if each.is_symlink()]
    except OSError:
        return []


def _with_neighbours(file: str) -> Iterator[str]:
    """Yield a guard file, and the modules beside it that it imports."""
    yield file
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            lines = re.findall(r"(?m)^\s*(?:from[ \t]+(\w+)|import[ \t]+([\w., ]+))", stream.read())
    except OSError:
        return
    folder = os.path.dirname(os.path.realpath(file))
    names = {name for line in lines for name in re.findall(r"\w+", " ".join(line))}
    yield from filter(os.path.exists, (f"{folder}/{n}{end}" for n in names for end in (".py", "")))


def _module(name: str) -> Iterator[str]:
    """Yield the file of a module, or the folders of its top package."""
    from importlib.machinery import PathFinder

    if found := PathFinder.find_spec(name.partition(".")[0]):
        yield from found.submodule_search_locations or filter(None, [found.origin])
