"""The hooks that are found in a settings file."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from acp_core.install.jsonc import JsonPath
from acp_core.install.settings_paths import Place
from acp_core.runtime.settings import Settings


class Hook(NamedTuple):
    """One hook in a settings file. It may be anyone's, and malformed."""

    event: str
    path: JsonPath
    fields: Any
    matcher: object
    """Whatever limits the hook to some calls."""


@dataclass(frozen=True)
class Entry:
    """One entry in a settings file that runs a hook command of ours."""

    place: Place
    event: str
    path: JsonPath
    fields: dict[str, Any]
    argv: list[str]
    by_hand: bool = False
    """Not written by `acp install`, which therefore leaves it alone."""
    matcher: object = None

    @property
    def name(self) -> str:
        """The guard that the entry belongs to. A guard's own file says so even when damaged."""
        return self.place.guard or self.settings.name

    @cached_property
    def settings(self) -> Settings:
        """The options that the entry gives the hook command."""
        start = next((i for i, word in enumerate(self.argv) if word.startswith("--")), 0)
        return Settings(self.argv[start:], os.environ)
