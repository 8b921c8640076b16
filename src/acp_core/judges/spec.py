"""The SPEC of a judge, as in `--judge SPEC`. `parse_spec` turns the text into one of these values.

| Text                                    | Value             |
|-----------------------------------------|-------------------|
| `exec:COMMAND`                          | `ProgramSpec`     |
| `claude-hook:COMMAND`                   | `ClaudeHookSpec`  |
| `claude-hooks:FILE`                     | `ClaudeHooksSpec` |
| `https://...` or `http://...`           | `ServiceSpec`     |
| `policy` or `policy:FILE.toml`          | `PolicySpec`      |
| `rules:PATH`                            | `RulesSpec`       |
| `acs:FILE[,name=value...]`              | `ManifestSpec`    |
| `guard.py[:name]` or `a.module[:name]`  | `PythonSpec`      |

These are plain classes because each dataclass would cost every call half a millisecond.
"""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import TypeVar

    Function = TypeVar("Function")

_PROTECT = "policy (tampering only)"
"""An internal form: the judge that `--protect` adds."""


class _Spec:
    """What every kind of SPEC has. Two are equal if they were written alike."""

    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def label(self) -> str:
        """The judge's name in a message. It leaves out what may be secret, such as arguments."""
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Spec) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.label!r})"


class ProgramSpec(_Spec):
    """A program that reads an event on stdin, and prints a verdict."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.command = text.removeprefix("exec:")

    @property
    def label(self) -> str:
        words = self.command.split()
        return f"exec:{words[0]}" if words else "exec:"


class ClaudeHookSpec(_Spec):
    """The shell line of a Claude Code hook, which is run before each tool."""

    PREFIX = "claude-hook:"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.command = text.removeprefix(self.PREFIX)

    @property
    def label(self) -> str:
        words = (word for word in self.command.split() if "=" not in word)
        return self.PREFIX + next(words, "")


class ClaudeHooksSpec(_Spec):
    """A file with hooks for Claude Code: its settings, or a plugin's `hooks.json`."""

    PREFIX = "claude-hooks:"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.file = text.removeprefix(self.PREFIX)


class ServiceSpec(_Spec):
    """A URL that takes an event by POST, and answers with a verdict."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.url = text
        self.uses_tls = text.lower().startswith("https://")

    @property
    def label(self) -> str:
        scheme, _, rest = self.url.partition("://")
        authority = re.split("[/?#]", rest)[0]
        if "@" in rest and "@" not in authority:  # this may be the start of a password
            return f"{scheme}://"
        return f"{scheme}://{authority.rpartition('@')[2]}"


class PolicySpec(_Spec):
    """The built-in policy."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.file = text.removeprefix("policy:") if text.startswith("policy:") else None
        """Its settings. None means the file in the data folder."""
        self.only_tampering = text == _PROTECT


class RulesSpec(_Spec):
    """A file or a folder of rules."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.path = text.removeprefix("rules:")


class ManifestSpec(_Spec):
    """A manifest of the Agent Control Specification."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        file, *names_and_values = re.split(r",([a-z_]+)=", text.removeprefix("acs:"))
        self.file: str = file
        self.options: Mapping[str, str] = dict(
            zip(names_and_values[::2], names_and_values[1::2], strict=True)
        )

    @property
    def label(self) -> str:
        return self.text.partition(",opa_path=")[0]

    @staticmethod
    def text_for(file: str, options: Mapping[str, str]) -> str:
        """Return the text of the SPEC that has this file and these options."""
        return f"acs:{file}" + "".join(f",{name}={value}" for name, value in options.items())


class PythonSpec(_Spec):
    """A function in a Python file or module. Any text that fits no other form is taken for one."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        source, _, function = text.rpartition(":")
        if not source or not function.isidentifier():
            source, function = text, "judge"
        self.source, self.function = source, function
        self.is_file = source.endswith(".py") or not all(map(str.isidentifier, source.split(".")))
        self.is_misspelt_policy = source.startswith("policy:")
        """Whether this was meant as `policy:FILE.toml`, but has another ending."""

    def resolved_source(self, folder: str = "") -> str:
        """Return the real path of the file, as seen from `folder`, or the name of the module."""
        if not self.is_file:
            return self.source
        return os.path.realpath(os.path.join(folder, os.path.expanduser(self.source)))

    def text_with_source(self, source: str) -> str:
        """Return the text of this SPEC with another file or module in it."""
        return source + self.text.removeprefix(self.source)


ClaudeSpec = ClaudeHookSpec | ClaudeHooksSpec
Spec = ProgramSpec | ClaudeSpec | ServiceSpec | PolicySpec | RulesSpec | ManifestSpec | PythonSpec

PROTECT = PolicySpec(_PROTECT)
"""The judge that `--protect` puts first."""


def parse_spec(text: str) -> Spec:
    """Return the value of a SPEC. This never fails: a mistake shows when the judge is loaded."""
    if text.startswith("exec:"):
        return ProgramSpec(text)
    if text.startswith(ClaudeHookSpec.PREFIX):
        return ClaudeHookSpec(text)
    if text.startswith(ClaudeHooksSpec.PREFIX):
        return ClaudeHooksSpec(text)
    if text.lower().startswith(("http://", "https://")):
        return ServiceSpec(text)
    if text in ("policy", _PROTECT) or (text.startswith("policy:") and text.endswith(".toml")):
        return PolicySpec(text)
    # `rules:check` was released as the function of a module, so a bare name needs `./` in front.
    if text.startswith("rules:") and not text.removeprefix("rules:").isidentifier():
        return RulesSpec(text)
    if text.startswith("acs:"):
        return ManifestSpec(text)
    return PythonSpec(text)


def parse_if_text(judge: Function | str) -> Function | Spec:
    """Return a judge that was passed to a public function: a SPEC parsed, a function as it is."""
    return parse_spec(judge) if isinstance(judge, str) else judge
