"""The condition `only_reads`: a command or a tool reads nothing but plain files of the project."""

from __future__ import annotations

import os
import re

from acp_core.rules.approval import NotApprovedError
from acp_core.rules.approval.allowlist import Arguments, allowlist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from acp_core.rules.approval.project import Project


class ReadOnly:
    """Checks the commands, or the tool, of one call."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._checked_repositories: set[str] = set()

    def check_command(self, words: Sequence[str], directory: str) -> None:
        """Raise unless a command only reads. Its globs have been expanded."""
        project = self._project
        if words[0] == "git":
            from acp_core.rules.approval.git import check_git

            check_git(words[1:], directory, project, self._checked_repositories)
            return
        if " " in words[0]:  # such as 'git log', which would find a subcommand's entry
            raise NotApprovedError(f"`{words[0]}` is not known to only read")
        arguments = Arguments(words[0], words[1:])
        for name in arguments.entry.get("unless_set", ()):
            if project.paths.environ.get(name):
                raise NotApprovedError(f"the variable {name} changes what `{words[0]}` does")
        use, recursive = arguments.entry.get("operands"), arguments.has("recursive")
        if use == "read":
            paths = arguments.operands or (["."] if recursive else [])
            for word in (*paths, *arguments.late_words):
                project.check_read(word, directory, recursive=recursive)
        elif use == "list":
            for word in (*arguments.operands, *arguments.late_words):
                project.check_inside(word, directory)

    def check_tool(self, tool: str, given: Mapping[str, Any]) -> None:
        """Raise unless a call of a tool that reads, searches or lists files does only that."""
        entry, project = allowlist()["tools"].get(tool, {}), self._project
        if "use" not in entry:
            raise NotApprovedError(f"the tool {tool} is not known to only read")
        for pattern in _texts(given, entry.get("globs", ())):
            # Refuse a pattern or an alternative that starts with `/` or `~`, any backslash, and
            # `..`, whether it is written out or could be built from braces or brackets.
            if re.search(r"(?:^|[{,(| ])[/~]|\.\.|\\|\.[{}[]\.|\.[,}].*\.|\[\.", pattern):
                raise NotApprovedError(f"the pattern {pattern} may lead out of the project")
        for word in _texts(given, entry["paths"]) or ["."]:
            is_there = os.path.lexists(os.path.join(project.paths.cwd, word))
            if not is_there and re.search(r"^[~@\s\"']|^file:|[*?{[(\\$%]|\s$", word):
                raise NotApprovedError(f"the host may take {word} for another path")
            if entry["use"] == "read":
                project.check_read(word, project.paths.cwd, recursive=True)
            else:
                project.check_links_to_folders(word, project.paths.cwd)


def _texts(given: Mapping[str, Any], keys: Sequence[str]) -> list[str]:
    """Return the texts that an input has under some keys, each of which may hold a list."""
    texts = []
    for key in keys:
        value = given.get(key)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                texts.append(item or ".")
            elif item is not None:
                raise NotApprovedError(f"the input's {key} is not text")
    return texts
