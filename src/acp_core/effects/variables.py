"""Filling in the variables of a word, as far as the line and the environment tell them."""

from __future__ import annotations

import os
import re

from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

# `$NAME`, `${NAME}`, `${NAME:?message}`, `${NAME:-default}`, or one of three usual substitutions.
_EXPANSION = (
    r"\$(?P<bare>\w+)|\$\{(?P<braced>\w+)(?:(?P<checked>:?\?)[^{}]*|:?[-=](?P<default>[^{}]*))?\}"
    r"|\$\((?P<run>pwd|mktemp|git rev-parse --show-toplevel)\b[^();&|\n]*\)"
    r"|`(?P<quoted>pwd|mktemp)\b[^`;&|\n]*`"
)
_WINDOWS_VARIABLE = r"(?i)\$env:(\w+)|\$\{env:(\w+)\}|%(\w+)%"
_WINDOWS_FOLDERS = ("TEMP", "TMP", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "SYSTEMROOT", "WINDIR")
_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "ftp_proxy", "rsync_proxy", "socks_proxy")
NEW_TEMPORARY_FILE = "/tmp/tmp.XXXXXXXXXX"
"""Stands for what `mktemp` makes."""
MAX_VALUES, _MAX_LENGTH, _MAX_DEPTH = 32, 4096, 4


def has_expansion(text: str) -> bool:
    """Return whether a word that is not known holds a variable or a placeholder, such as `{}`."""
    return "$" in text or "`" in text or "{" in text


def in_posix_form(word: Word) -> Word:
    """Return a word of PowerShell or cmd with forward slashes, and variables as bash has them."""
    text = word.replace("\\", "/")
    if "::" in text or text.startswith("//?/"):  # a provider's name, or the mark of a long path
        text = re.sub(
            r"(?i)^(?:(?:microsoft\.powershell\.core/)?filesystem::)?(?://\?/)?", "", text
        )
    if word.known:
        return Word(text)
    text = re.sub(_WINDOWS_VARIABLE, lambda found: f"${{{found[found.lastindex or 0]}}}", text)
    # What is left of a `%` is a loop's variable or a script's argument.
    return UnknownWord(re.sub(r"%+~?(?=\w)", "$", text))


def _without_tilde(text: str) -> str:
    """Return a word with a leading `~`, `~+` or `~user` replaced by what that stands for."""
    first, slash, rest = text.partition("/")
    if first in ("~", "~+"):
        return ("${HOME}" if first == "~" else "${PWD}") + slash + rest
    return os.path.expanduser(text) if first.startswith("~") else text


class Variables:
    """The values that a variable may have. The order of the assignments is not followed."""

    def __init__(
        self, home: str, repository_of: Callable[[str], str], environ: Mapping[str, str]
    ) -> None:
        self._home, self._repository_of, self._environ = home, repository_of, environ
        self._assigned: dict[str, list[str]] = {}
        self.ignores_case = False
        """True for a line with PowerShell or cmd in it."""
        self.sets_a_proxy = False

    def copy(self) -> Variables:
        copied = Variables(self._home, self._repository_of, self._environ)
        vars(copied).update(vars(self))
        copied._assigned = {name: list(values) for name, values in self._assigned.items()}
        return copied

    def assign(self, assignments: Iterable[Word]) -> None:
        """Add each `NAME=value` or `NAME+=value` to the values that its variable may have."""
        for each in assignments:
            name, _, value = (in_posix_form(each) if self.ignores_case else each).partition("=")
            values = self._assigned.setdefault(self._key(name.removesuffix("+")), [])
            starts = (values[:MAX_VALUES] or [""]) if name.endswith("+") else [""]
            values += [start + value for start in starts if len(start) < _MAX_LENGTH]
            if value and name.lower().removesuffix("+").endswith(_PROXIES):
                self.sets_a_proxy = True

    def assigned(self, name: str) -> list[str]:
        """Return the values that the line gives a variable, as they are written."""
        return self._assigned.get(self._key(name), [])

    def assigns_any(self, starts: tuple[str, ...]) -> bool:
        """Return whether the line sets a variable whose name has one of these starts."""
        return any(name.startswith(starts) for name in self._assigned)

    def _key(self, name: str) -> str:
        return name.upper() if self.ignores_case else name

    def is_certain(self, text: str) -> bool:
        """Return whether the only expansions in a word are the home folder and the directory."""
        text = _without_tilde(text)
        for name in ("HOME", "PWD"):
            if name not in self._assigned:
                text = text.replace(f"${name}/", "/").replace(f"${{{name}}}", "")
                text = text.removesuffix(f"${name}")
        return not has_expansion(text) and "%" not in text and not text.startswith("~")

    def expand(self, text: str, cwd: str, empty: str | None = None, depth: int = 0) -> list[str]:
        """Return each text that `text` can become. The variable `empty` has no value."""
        text = _without_tilde(text)
        if depth >= _MAX_DEPTH or len(text) >= _MAX_LENGTH or not ("$" in text or "`" in text):
            return [text]
        texts, done = [""], 0
        for found in re.finditer(_EXPANSION, text):
            name = found["bare"] or found["braced"] or found["run"] or found["quoted"]
            if name == empty and not found["checked"]:
                values = [found["default"] or ""]
            else:
                values = self._values(name, cwd, empty, depth) or [found[0]]
                if found["default"]:
                    values += self.expand(found["default"], cwd, empty, depth + 1)
            between, done = text[done : found.start()], found.end()
            texts = [start + between + value for start in texts for value in values]
            if len(texts) > MAX_VALUES or len(texts[0]) > _MAX_LENGTH:
                return [text]
        return [each + text[done:] for each in texts]

    def _values(self, name: str, cwd: str, empty: str | None, depth: int) -> list[str]:
        assigned = self._assigned.get(self._key(name), [])
        values = []
        for value in assigned[:MAX_VALUES]:
            values += self.expand(value, cwd, empty, depth + 1)
            if " " in value and "(" not in value:  # without quotes, it is several words
                values += value.split()
        if len(assigned) > MAX_VALUES:
            values.append(f"${name}")
        if outer := self._value_from_outside(name, cwd):
            values.append(outer)
        return values

    def _value_from_outside(self, name: str, cwd: str) -> str | None:
        """Return a value that the line does not set.

        Only folders are taken. Other variables may hold secrets, or differ in the agent's shell.
        """
        if name.startswith("git rev-parse"):
            return self._repository_of(cwd)
        if name in ("pwd", "mktemp") or self.ignores_case:
            name = name.upper()
        fixed = {
            **dict.fromkeys(("HOME", "USERPROFILE"), self._home),
            **dict.fromkeys(("PWD", "CD"), cwd),
            "MKTEMP": NEW_TEMPORARY_FILE,
        }
        if name in fixed:
            return fixed[name]
        value = self._environ.get(name, "")
        names_a_folder = name.endswith(("_HOME", "_DIR", "TMPDIR")) or name in _WINDOWS_FOLDERS
        return value if names_a_folder and os.path.isabs(value) else None
