"""What a judge is: a function from event to verdict, or an `ExternalJudge`.

`spec.py` parses the text that names one, and `acp_core.hook.load_judge` loads it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import nullcontext

from acp_core import remedies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from contextlib import AbstractContextManager
    from typing import TypeVar

    from acp_contract import Effects, ToolCallEvent
    from acp_contract import Judge as Judge
    from acp_core.judges.spec import Spec

    Analyser = Callable[[ToolCallEvent], Effects]
    AnyJudge = TypeVar("AnyJudge", bound=Judge)
    Loader = Callable[[Spec, "LoadOptions"], "Judge | ExternalJudge"]

TOKEN_VARIABLE = "ACP_JUDGE_TOKEN"
_ONCE_PER_RESULT: list[Judge] = []


class JudgeError(Exception):
    """A judge cannot be used, for a reason that the message states in full."""

    def __init__(self, message: str, remedy: str = remedies.MEND_JUDGE) -> None:
        super().__init__(message)
        self.remedy = remedy


class LoadOptions:
    """What loading a judge needs to know, beyond its SPEC."""

    def __init__(
        self,
        *,
        installed: bool = False,
        ca_file: str | None = None,
        home: str | None = None,
        memory: str | None = None,
        beside: Sequence[Spec] = (),
        hook_pid: int | None = None,
        assumes_yes: bool = False,
        entry: Sequence[str] = (),
        allows_unasked: bool = False,
        may_approve: bool = False,
        records: bool = False,
        shadow: str | None = None,
    ) -> None:
        self.installed = installed
        """Whether the judge must ignore variables, which a project or an agent can set."""
        self.ca_file = ca_file
        """The certificates that a URL is verified against."""
        self.home = home
        """The data folder, where the policy keeps its settings and its memory."""
        self.memory = memory
        """Another folder for the policy's memory."""
        self.beside = beside
        """All the judges of the hook. The policy protects their files."""
        self.hook_pid = hook_pid
        """The process that isolates the judge. If that is killed, a program is ended too."""
        self.assumes_yes = assumes_yes
        """Whether, as in a replay, every ask counts as answered with a yes."""
        self.entry = entry
        """The hook's arguments, which tell it from another entry that judges the same call."""
        self.allows_unasked = allows_unasked
        """Whether the hook lets a call run that nobody can be asked about."""
        self.may_approve = may_approve
        """Whether an approval would count. If not, a judge need not work one out."""
        self.records = records
        """Whether the ledger keeps the verdicts, and so has a use for notes that change nothing."""
        self.shadow = shadow
        """For a judge whose answer the host never gets, the name of a memory of its own."""

    @property
    def is_real(self) -> bool:
        """Whether the judge's stops interrupt a person, unlike those of a replay or in shadow."""
        return self.memory is None and self.shadow is None


hook_options = LoadOptions()
"""The options of the hook whose judges run in this process. Outside a hook, the defaults.

A Python guard gets nothing but the event, so `effects_of` finds the hook's data folder here.
"""


class ExternalJudge(ABC):
    """A judge that can say no and then fail, as a program can, and so answers in steps."""

    workers = 1
    """How many events it can judge at once."""
    only_reads_results = False
    """Whether it never edits `event.response`, and so needs no copy of it for each target."""

    @abstractmethod
    def answers(self, event: ToolCallEvent) -> Iterator[object]:
        """Yield each verdict as soon as it is known. A failure is raised."""

    def for_many_targets(self) -> AbstractContextManager[ExternalJudge]:
        """Return the judge for all the targets of one call. It may keep files open between them."""
        return nullcontext(self)

    def check(self) -> None:  # noqa: B027
        """Raise for a mistake that would make every call fail."""

    def stop(self) -> None:  # noqa: B027
        """End whatever is still running, where the process itself goes on."""

    def files(self) -> list[str]:
        """Return the files that the judge reads its rules from, beyond those in its SPEC."""
        return []


def once_per_result(judge: AnyJudge) -> AnyJudge:
    """Mark a judge whose verdict on a result is the same for each target, such as a patch's files.

    The runtime then calls it once for a result, which may have a row for each of those files.
    """
    _ONCE_PER_RESULT.append(judge)
    return judge


def is_once_per_result(judge: object) -> bool:
    """Return whether this very judge is marked. A guard that wraps a marked judge is not."""
    return any(judge is marked for marked in _ONCE_PER_RESULT)


def describe_exit(status: int) -> str:
    """Return how a judge's process ended, for a message. A negative status is a signal."""
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
