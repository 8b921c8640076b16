"""What an evaluation gives, and what is raised when an action may not go on."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Json = Any

POINTS = (
    "agent_startup",
    "input",
    "pre_model_call",
    "post_model_call",
    "pre_tool_call",
    "post_tool_call",
    "output",
    "agent_shutdown",
)
MODES = ("enforce", "evaluate_only")
RESERVED = "runtime_error:"
# The specification fixes this text, so that a failure tells the model nothing.
_FAILURE_MESSAGE = "Request blocked by Agent Control Specification."


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The resource limits. Sizes are bytes of canonical JSON, and depths count containers."""

    max_snapshot_bytes: int = 2**20
    max_policy_input_depth: int = 64
    max_annotators_per_point: int = 16
    max_annotator_output_bytes: int = 2**18
    max_policy_output_bytes: int = 2**18
    max_extends_depth: int = 16
    max_merged_manifest_bytes: int = 2**20

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if type(value) is not int or value < 0:
                raise ValueError(f"{name} is {value!r}, not a whole number")


@dataclass(frozen=True)
class PolicyVerdict:
    """What a policy decided."""

    decision: str
    """allow, warn, deny, escalate or transform."""
    reason: str | None = None
    message: str | None = None
    transform: dict[str, Json] | None = None
    evidence: dict[str, Json] | None = None
    result_labels: list[str] | None = None

    def to_dict(self) -> dict[str, Json]:
        """Return the verdict as JSON, without the fields that are None."""
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: value for name, value in values if value is not None}

    def __str__(self) -> str:
        if self.message and self.reason:
            return f"{self.message} ({self.reason})"
        return self.message or self.reason or f"The policy said {self.decision}."


@dataclass(frozen=True)
class InterventionPointResult:
    """The outcome at one point: the verdict, what the policy saw, and any new value."""

    verdict: PolicyVerdict
    policy_input: dict[str, Json] | None = field(default=None, repr=False)
    transformed_policy_target: Json = None
    transformed_policy_target_applied: bool = False
    """Null is a legal new value, so this says whether there is one."""
    input_identity: str | None = None
    enforced_identity: str | None = None
    detail: str | None = None
    """The cause of a runtime error, for the developer. It is not part of the wire format."""

    @property
    def action_identity(self) -> str | None:
        """Another name for `enforced_identity`."""
        return self.enforced_identity

    def to_dict(self) -> dict[str, Json]:
        """Return the result as JSON, without its `detail`."""
        data = {name: value for name, value in vars(self).items() if name != "detail"}
        return {**data, "verdict": self.verdict.to_dict(), "action_identity": self.action_identity}


@dataclass(frozen=True)
class RunResult(Generic[T]):
    """The value of a guarded action, with the results of its points."""

    value: T
    results: dict[str, InterventionPointResult] = field(repr=False)
    """By the name of each point that the action passed."""


class Fault(Exception):  # noqa: N818
    """A step of an evaluation failed. It never leaves this package: it becomes a deny."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code

    def result(self, policy_input: dict[str, Json] | None = None) -> InterventionPointResult:
        """Return the deny that this fault leads to."""
        # A refused route says so openly: there is no policy in it to give away.
        message = str(self) if self.code.endswith("_unsupported") else _FAILURE_MESSAGE
        verdict = PolicyVerdict("deny", RESERVED + self.code, message)
        return InterventionPointResult(verdict, policy_input, detail=str(self))


class ManifestError(ValueError):
    """A manifest cannot be used. `reason` is the reserved reason."""

    def __init__(self, problem: str, reason: str = RESERVED + "manifest_invalid") -> None:
        super().__init__(problem)
        self.reason = reason


class Interruption(Exception):  # noqa: N818
    """The action did not pass a point. At a post point it has already run."""

    def __init__(self, intervention_point: str, result: InterventionPointResult) -> None:
        super().__init__(intervention_point, result)
        self.intervention_point, self.result = intervention_point, result

    def __str__(self) -> str:
        verdict, detail = self.result.verdict, self.result.detail
        cause = f": {detail}" if detail and detail != verdict.message else ""
        return f"{self.intervention_point}: {verdict}{cause}"

    def __repr__(self) -> str:
        # Frameworks hand this to the model, and the result holds what was withheld from it.
        return f"{type(self).__name__}({f'{self.intervention_point}: {self.result.verdict}'!r})"


class Blocked(Interruption):
    """The policy, the resolver or a failure said no."""


class Suspended(Interruption):
    """The resolver put the decision off. `handle` is whatever it gave."""

    def __init__(
        self, intervention_point: str, result: InterventionPointResult, handle: object = None
    ) -> None:
        super().__init__(intervention_point, result)
        self.handle = handle


def unmediated(point: str, route: str) -> Blocked:
    """Return the error for a route of an SDK that would bypass the policy."""
    detail = f"{route} would go round the policy, so it is refused."
    return Blocked(point, Fault("adapter_unsupported", detail).result())


def unbuffered(route: str) -> Blocked:
    """Return the error for a route that would stream a response which is not yet judged."""
    detail = f"{route} would hand out a response before the policy has seen it, so it is refused."
    return Blocked("pre_model_call", Fault("streaming_unsupported", detail).result())
