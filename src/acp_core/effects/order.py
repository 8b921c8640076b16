"""Which commands of a line may run before one of them, and which surely have."""

from __future__ import annotations

import re
from functools import lru_cache

from acp_core.shell.tokens import ASSIGNMENT, Account, LimitError, Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.shell.steps import Step

_PIPES = ("|", "|&")
_OPERATORS = ("&&", "||", ";", "\n", *_PIPES)


class _Command:
    """One command at the top level of a line."""

    def __init__(self, words: list[str], operator: str) -> None:
        count = next((i for i, word in enumerate(words) if not ASSIGNMENT.match(word)), len(words))
        self.assignments, self.argv = words[:count], tuple(words[count:])
        self.operator = operator
        """The operator before it."""


class Order:
    """The place of one step in its line.

    Only a plain list of bash commands has an order. Where there is a loop, a function, a block or a
    job in the background, any command may come before any other.
    """

    def __init__(self, analysis: Analysis, step: Step) -> None:
        self._analysis, self._step = analysis, step
        is_bash = all(
            each.context.language == "bash" for each in analysis.steps if not each.wrapper
        )
        self._commands = _plain_list(analysis.line or "") if is_bash else []
        self._position = self._position_of(step)

    def earlier(self) -> list[Step]:
        """Return the other steps that may run before this one, or at the same time."""
        steps, step = self._analysis.steps, self._step
        if self._position is None or (step.wrapper and step.wrapper.invocation.program == "trap"):
            return [each for each in steps if each is not step]
        last = self._position
        while last + 1 < len(self._commands) and self._commands[last + 1].operator in _PIPES:
            last += 1
        count = steps.index(step)
        later = [each for each in steps[count + 1 :] if not self._comes_after(each, last)]
        return steps[:count] + later

    def follows_success_of(self, other: Step) -> bool:
        """Return whether this step runs only after another has worked, as `&&` sees to."""
        start = None if other.wrapper else self._position_of(other)
        if start is None or self._position is None or start >= self._position:
            return False
        before, after, *rest = (
            each.operator for each in self._commands[start : self._position + 1]
        )
        is_unbroken = all(each in ("&&", *_PIPES) for each in rest)
        return before != "||" and after == "&&" and is_unbroken

    def is_surely_assigned(self, name: str) -> bool:
        """Return whether the line surely gives this step a variable, as a prefix or an export."""
        if self._position is None:
            return False
        words = list(self._commands[self._position].assignments)
        if self._step.wrapper and self._step.wrapper.invocation.program == "env":
            words += self._step.wrapper.argv
        is_reached = True
        for index, command in enumerate(self._commands[: self._position]):
            is_reached = command.operator in (";", "\n") or (
                is_reached and command.operator == "&&"
            )
            following = [each.operator for each in self._commands[index + 1 : self._position + 1]]
            is_sure = command.operator in (";", "\n") or (is_reached and set(following) == {"&&"})
            if command.argv[:1] == ("export",) and is_sure and following[0] not in _PIPES:
                words += command.argv
        return any(word.startswith(f"{name}=") for word in words)

    def _comes_after(self, step: Step, position: int) -> bool:
        if position == self._position and not self._step.wrapper:
            return True
        found = self._position_of(step)
        return found is not None and found > position

    def _position_of(self, step: Step) -> int | None:
        """Return the index of the command that a step is, or is started by, if only one fits."""
        while step.wrapper:
            step = step.wrapper
        found = [i for i, command in enumerate(self._commands) if command.argv == step.argv]
        return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1)
def _plain_list(line: str) -> list[_Command]:
    """Return the commands of a line that has only operators between them, or else none."""
    if re.search(r"[<>]\(", line):  # a process substitution runs beside what follows it
        return []
    account = Account()
    try:
        outline = Reader(line, account, 0).outline()
    except LimitError:
        return []
    commands: list[_Command] = []
    operator = ";"
    for token in outline.tokens:
        if re.fullmatch(r"c\d+", token):
            words = [str(raw.whole()) for raw in outline.runs[int(token[1:])].words]
            commands.append(_Command(words, operator))
            operator = "\n"
        elif token not in _OPERATORS:
            return []
        elif token != "\n":
            operator = token
    return [] if account.errors else commands
