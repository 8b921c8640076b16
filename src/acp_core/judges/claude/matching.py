"""Which hooks an event is for: a group's `matcher` and a hook's `if`, as in Claude Code 2.1.358."""

from __future__ import annotations

import os
import re

from acp_adapters.paths import resolve
from acp_core.judges.claude.command_line import commands_in, program_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matcher_pattern(matcher: str) -> re.Pattern[str]:
    """Return the pattern to search a name with. Raises `re.error` for a broken one.

    A matcher is `*`, or exact names between `|` or `,`, or else a regular expression.
    """
    if matcher in ("", "*"):
        return re.compile("")
    if re.fullmatch(r"[\w|, -]+", matcher, re.ASCII):
        names = (re.escape(name.strip()) for name in re.split("[|,]", matcher))
        return re.compile(rf"\A(?:{'|'.join(names)})\Z")
    return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", matcher))  # JavaScript's named group


def condition_holds(rule: str, tool: str, arguments: Mapping[str, Any], project: str) -> bool:
    """Return whether a call fits an `if`, such as `Bash(git *)`. In doubt it does."""
    name, _, pattern = rule.strip().partition("(")
    pattern = pattern.removesuffix(")")
    if name != tool:
        return False
    if pattern in ("", "*"):
        return True
    if isinstance(command := arguments.get("command"), str):
        return _command_fits(pattern, command)
    if isinstance(path := arguments.get("file_path"), str):
        return _path_fits(pattern, resolve(path, project), project)
    if isinstance(url := arguments.get("url"), str) and pattern.startswith("domain:"):
        return pattern.removeprefix("domain:").lstrip("*").lower() in url.lower()
    return True


def _command_fits(pattern: str, line: str) -> bool:
    """Return whether any command in a line fits. `git *` and `git:*` fit a bare `git` too."""
    stem = re.sub(r"[ :]\*$", "", pattern)
    is_only_a_name = stem != pattern and re.fullmatch(r"[\w.-]+", stem)
    # Claude Code knows the value of $HOME, and single quotes hold no expansion.
    unknown = re.sub(r"""("(?:[^"\\]|\\.)*+")|'[^']*+'""", lambda found: found[1] or "", line)
    if not is_only_a_name and re.search(r"\$(?!HOME\b)|`", unknown):
        return True
    body = ".*".join(map(re.escape, stem.split("*")))
    expression = re.compile(body + ("(?: .*)?" if stem != pattern else ""), re.DOTALL)
    return any(
        command.startswith("$") or expression.fullmatch(command) for command in _commands(line)
    )


def _commands(line: str) -> Iterator[str]:
    """Yield the line, and each command in it from its program on."""
    yield line.strip()
    # Without the quotes, a command that is substituted inside them shows too.
    unquoted = [line.replace('"', " ")] if re.search(r"\$\(|`", line) else []
    for text in (line, *unquoted):
        for words in commands_in(text):
            for index in program_starts(words):
                yield " ".join(word.text for word in words[index:])


def _path_fits(pattern: str, path: str, project: str) -> bool:
    """Return whether a path fits a pattern of Claude Code's, which is much like gitignore's."""
    if pattern.startswith("//"):
        folder, pattern = "", pattern[2:]
    elif pattern.startswith("~/"):
        folder, pattern = resolve(os.path.expanduser("~"), None), pattern[2:]
    else:
        folder = resolve(project, None)
        if "/" not in pattern.rstrip("/"):
            pattern = f"**/{pattern}"
        pattern = pattern.removeprefix("./").strip("/")
    parts = re.split(r"(\*\*/|\*\*|\*|\?|\[\w[\w-]*\])", pattern)
    body = "".join(
        _WILDCARDS.get(part, part) if index % 2 else re.escape(part)
        for index, part in enumerate(parts)
    )
    return bool(re.fullmatch(f"{re.escape(folder.rstrip('/'))}/{body}(?:/.*)?", path, re.DOTALL))
