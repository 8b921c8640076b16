"""Acting on a verdict, with an approval that is bound to the action that was shown."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from acp_core.acs.calling import Caller
from acp_core.acs.canonical import canonical, identity
from acp_core.acs.evaluation import described
from acp_core.acs.results import Blocked, Fault, InterventionPointResult, Suspended
from acp_core.acs.values import as_json


@dataclass(frozen=True)
class ApprovalResolution:
    """A resolver's answer. `identity` is the `action_identity` of the result that it was shown."""

    outcome: str
    identity: str | None = None
    handle: object = None

    @classmethod
    def allow(cls, identity: str | None) -> ApprovalResolution:
        """Return a yes to the action that has this identity."""
        return cls("allow", identity)

    @classmethod
    def deny(cls) -> ApprovalResolution:
        """Return a no."""
        return cls("deny")

    @classmethod
    def suspend(cls, handle: object, identity: str | None) -> ApprovalResolution:
        """Return a resolution that puts the decision off. `handle` is the caller's own."""
        return cls("suspend", identity, handle)


Resolver = Callable[
    [str, InterventionPointResult], ApprovalResolution | Awaitable[ApprovalResolution]
]


async def enforce(
    caller: Caller, point: str, result: InterventionPointResult, resolver: Resolver | None
) -> None:
    """Return only if the action may go on."""
    decision, shown = result.verdict.decision, result.action_identity
    if decision in ("allow", "warn", "transform"):
        return
    if decision != "escalate" or resolver is None:
        raise Blocked(point, result)

    def blocked(code: str, detail: str) -> Blocked:
        return Blocked(point, Fault(code, detail).result(result.policy_input))

    try:
        answer = await caller.consult(resolver, point, result)
    except Exception as error:
        detail = f"the resolver raised {described(error)}"
        raise blocked("approval_resolver_failed", detail) from error
    outcome = answer.outcome if isinstance(answer, ApprovalResolution) else None
    if outcome not in ("allow", "deny", "suspend"):
        raise blocked("approval_resolver_failed", "the resolver gave no ApprovalResolution")
    if outcome == "deny":
        raise Blocked(point, result)
    if not shown or not shown == answer.identity == _identity_now(result):
        raise blocked("approval_action_mismatch", "the approval is for another action")
    if outcome == "suspend":
        raise Suspended(point, result, answer.handle)


def _identity_now(result: InterventionPointResult) -> str | None:
    try:
        return identity(canonical(as_json(result.policy_input)))
    except ValueError:
        return None
