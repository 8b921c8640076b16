"""One call as rules see it. What is costly is worked out only when a rule asks for it."""

from __future__ import annotations

from functools import cached_property

from acp_adapters.values import strings_in
from acp_core.effects.analysis import WRITE
from acp_core.rules.budget import spend
from acp_core.rules.commands import commands_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_core.effects.analysis import Analysis
    from acp_core.effects.statements import Statement
    from acp_core.rules.commands import Command
    from acp_core.rules.paths import Files
    from acp_core.shell.steps import Step

_LOOK_STEPS, _TARGET_STEPS = 10_000, 100
_KEYS_OF_NEW_TEXT = ("content", "new_string")


class Facts:
    """The analysis of a call, with its tool and its input.

    With `is_guess`, the analysis is of commands that opaque text only seems to hold.
    """

    def __init__(
        self, analysis: Analysis, tool: str, given: Mapping[str, Any], *, is_guess: bool = False
    ) -> None:
        self.analysis, self.tool, self._given, self.is_guess = analysis, tool, given, is_guess
        self.commands = list(commands_of(analysis))
        self.connections = [c for c in analysis.connections if c.host or not c.is_to_own_service]
        """Those that the call chooses. That of `npm install` goes where its settings say."""
        self._files: dict[str, Files] = {}
        self._losses: dict[tuple[str, Step], bool] = {}
        self._targets: dict[tuple[str, Step], list[str | None]] = {}

    def would_lose(self, look: str, step: Step) -> bool:
        """Return whether a command would lose what a `look` names. The disk is asked only once."""
        from acp_core.effects.looks import LOOKS

        if (look, step) not in self._losses:
            spend(_LOOK_STEPS)
            self._losses[look, step] = LOOKS[look](self.analysis, step)
        return self._losses[look, step]

    def targets_of(self, key: str, step: Step) -> list[str | None]:
        """Return each `branch`, or each `context`, that a command acts on."""
        from acp_core.effects import targets

        if (key, step) not in self._targets:
            spend(_TARGET_STEPS)
            find = targets.branches_of if key == "branch" else targets.contexts_of
            self._targets[key, step] = list(find(self.analysis, step))
        return self._targets[key, step]

    def files_of(self, project: str | None) -> Files:
        """Return the matcher for patterns that start at a project, by default the call's own."""
        from acp_core.rules.paths import Files

        start = project or self.analysis.paths.root
        if start not in self._files:
            self._files[start] = Files(self.analysis.paths, start)
        return self._files[start]

    def sources_of(self, command: Command) -> list[Command]:
        """Return the commands that come before a command in its pipeline, with what they wrap."""
        steps, step = set(), command.step.piped_from
        while step:
            steps.add(step)
            step = step.piped_from
        spend(len(steps) + len(self.commands))
        return [each for each in self.commands if steps & {each.step, each.step.wrapper}]

    @cached_property
    def words(self) -> str | None:
        """All the words of all its commands, in lower case. None if one cannot be told."""
        found = []
        for command in self.commands:
            words = command.every_word()
            if words is None:
                return None
            found += words
        return "\n".join(dict.fromkeys(found)).lower()

    @cached_property
    def statements(self) -> list[Statement]:
        """The database statements that the call runs."""
        from acp_core.effects.statements import statements_of

        return statements_of(self.analysis)

    @cached_property
    def text(self) -> str:
        """The command line, also without its quotes, or else all the text of the input."""
        if self.tool == "Bash" and self.analysis.line:
            unquoted = (" ".join(step.argv) for step in self.analysis.steps)
            return "\n".join((self.analysis.line, *unquoted)).lower()
        return "\n".join(strings_in(dict(self._given))).lower()

    @cached_property
    def content(self) -> str:
        """The text that the call may put into a file."""
        if self.tool in ("Write", "Edit"):
            return written_by(self._given).lower()
        writes = any(file.use.kind == WRITE for file in self.analysis.files)
        return self.text if writes else ""


def written_by(given: Mapping[str, Any]) -> str:
    """Return the new text in the input of a `Write` or an `Edit`."""
    edits = given.get("edits")
    tables = (
        [given, *(e for e in edits if isinstance(e, dict))] if isinstance(edits, list) else [given]
    )
    return "\n".join(strings_in([table.get(key) for table in tables for key in _KEYS_OF_NEW_TEXT]))
