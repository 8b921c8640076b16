"""One evaluation at one point. It keeps no state, and any failure is a deny."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from acp_adapters.values import copied, same
from acp_core.acs import paths
from acp_core.acs.calling import Caller
from acp_core.acs.canonical import canonical, identity
from acp_core.acs.manifest import Annotation, Manifest, Point
from acp_core.acs.results import MODES, RESERVED, Fault, InterventionPointResult, Json, Limits
from acp_core.acs.values import TooLargeError, as_json
from acp_core.acs.verdicts import normalised

_TOO_MUCH = "resource_limit_exceeded"


@dataclass(frozen=True)
class Runtime:
    """A manifest, with the functions that run its policies and its annotators."""

    manifest: Manifest
    limits: Limits
    policy: Callable[..., object]
    annotator: Callable[..., object]

    async def evaluate(
        self, caller: Caller, name: str, snapshot: object, mode: str
    ) -> InterventionPointResult:
        """Return the result for a snapshot at one point. A fault becomes a deny."""
        policy_input = None
        try:
            if mode not in MODES:
                raise Fault("request_invalid", f"the mode is {mode!r}, not {' or '.join(MODES)}")
            if not isinstance(name, str) or name not in self.manifest.points:
                raise Fault("intervention_point_unknown", f"the manifest does not bind {name!r}")
            point = self.manifest.points[name]
            policy_input = self._input(name, point, snapshot)
            if annotations := await self._annotations(caller, point, policy_input):
                policy_input = self._shallow({**policy_input, "annotations": annotations})
            return await self._decide(caller, point, policy_input, mode)
        except Fault as fault:
            return fault.result(policy_input)

    def _json(self, what: str, value: object, most: int, invalid: str) -> Json:
        try:
            return as_json(value, most, self.limits.max_policy_input_depth)
        except TooLargeError as error:
            code = invalid if invalid == "annotation_failed" else _TOO_MUCH
            raise Fault(code, f"{what} {error}") from None
        except Exception as error:  # a model's own serialiser may raise anything
            raise Fault(invalid, f"{what} {error}") from None

    def _snapshot(self, snapshot: object) -> Json:
        most = self.limits.max_snapshot_bytes
        return self._json("the snapshot", snapshot, most, "request_invalid")

    def _shallow(self, policy_input: dict[str, Json]) -> dict[str, Json]:
        if _depth(policy_input) > (most := self.limits.max_policy_input_depth):
            raise Fault(_TOO_MUCH, f"the policy input is nested more than {most} levels deep")
        return policy_input

    def _input(self, name: str, point: Point, given: object) -> dict[str, Json]:
        """Return the policy input for a snapshot, without its annotations."""
        snapshot = self._snapshot(given)
        if not isinstance(snapshot, dict):
            raise Fault("request_invalid", "the snapshot is not an object")
        value = paths.read(snapshot, paths.parse(point.target).steps)
        return self._shallow(
            {
                "intervention_point": name,
                "policy_target": {"kind": point.kind, "path": point.target, "value": value},
                "snapshot": snapshot,
                "annotations": {},
                "tool": self._tool(point, snapshot),
            }
        )

    def _tool(self, point: Point, snapshot: Json) -> Json:
        """Return the manifest's entry for the tool that is called, if the point names a tool."""
        if point.tool_name is None:
            return None
        name = paths.read(snapshot, point.tool_name)
        if not isinstance(name, str):
            raise Fault("path_type_mismatch", "tool_name_from does not lead to a string")
        if name not in self.manifest.tools:
            raise Fault("tool_unknown", f"the manifest's tools do not hold {name[:200]!r}")
        return {**copied(self.manifest.tools[name]), "name": name}

    async def _annotations(self, caller: Caller, point: Point, policy_input: Json) -> Json:
        if len(point.annotations) > (most := self.limits.max_annotators_per_point):
            raise Fault(_TOO_MUCH, f"the point has more than {most} annotators")
        return {
            name: await self._annotate(caller, name, annotation, policy_input)
            for name, annotation in point.annotations.items()
        }

    async def _annotate(
        self, caller: Caller, name: str, annotation: Annotation, policy_input: Json
    ) -> Json:
        """Run one annotator, and return its checked output."""
        look_up(annotation.source, policy_input)
        what, config = f"the annotator {name}", copied(annotation.config)
        try:
            output = await caller.consult(self.annotator, name, config, copied(policy_input))
        except TimeoutError:
            raise Fault("annotation_timeout", f"{what} timed out") from None
        except Exception as error:
            raise Fault("annotation_failed", f"{what} failed: {described(error)}") from None
        most = self.limits.max_annotator_output_bytes
        output = self._json(f"the output of {what}", output, most, "annotation_failed")
        if _claims_a_failure(output):
            raise Fault("annotation_failed", f"{what} gave a reason that starts with {RESERVED}")
        return output

    async def _decide(
        self, caller: Caller, point: Point, policy_input: dict[str, Json], mode: str
    ) -> InterventionPointResult:
        """Run the point's policy, and return its checked verdict with any transform applied."""
        text = canonical(policy_input)
        invocation = copied({**point.invocation, "input": policy_input, "canonical_input": text})
        try:
            output = await caller.consult(self.policy, invocation)
        except Exception as error:
            raise Fault("policy_invocation_failed", described(error)) from None
        most = self.limits.max_policy_output_bytes
        verdict = normalised(self._json("the answer", output, most, "policy_output_invalid"))
        before = identity(text)
        if verdict.transform is not None:
            value = self._transformed(policy_input, verdict.transform)
            if mode == "enforce":
                enforced = paths.replaced(policy_input, ("policy_target", "value"), value)
                after = identity(canonical(enforced))
                return InterventionPointResult(verdict, policy_input, value, True, before, after)
        return InterventionPointResult(verdict, policy_input, None, False, before, before)

    def _transformed(self, policy_input: Json, transform: dict[str, Json]) -> Json:
        """Return the policy's target with a transform applied."""
        steps = paths.parse(transform["path"]).steps
        try:
            paths.read(policy_input["policy_target"]["value"], steps)
        except Fault as fault:
            raise Fault("transform_invalid", f"the transform does not apply: {fault}") from None
        value = paths.replaced(policy_input["policy_target"]["value"], steps, transform["value"])
        self._snapshot(_spliced(policy_input, value))
        return copied(value)


def look_up(path: paths.Path, policy_input: Json) -> Json:
    """Return the value that a manifest's path names in the policy's input."""
    start = {
        "pi": (),
        "snap": ("snapshot",),
        "tool": ("tool",),
        "policy_target": ("policy_target", "value"),
    }
    return paths.read(paths.read(policy_input, start[path.root]), path.steps)


def outcome(result: InterventionPointResult, subject: paths.Steps) -> Json:
    """The part of the snapshot that goes on, with any transform spliced into it."""
    policy_input: Json = result.policy_input
    before = policy_input["snapshot"]
    if not result.transformed_policy_target_applied:
        return paths.read(before, subject)
    after = _spliced(policy_input, result.transformed_policy_target)
    name = ".".join(map(str, subject))
    try:
        value = paths.read(after, subject)
    except Fault:
        raise Fault("transform_invalid", f"the transform removes {name}") from None
    if not same(paths.replaced(before, subject, value), after):
        raise Fault("transform_target_forbidden", f"only a change to {name} can be carried out")
    return value


def described(error: BaseException) -> str:
    """Return an error for a message. A `Fault` of our own needs no type in front."""
    return str(error) if isinstance(error, Fault) else f"{type(error).__name__}: {error}"


def _spliced(policy_input: Json, value: Json) -> Json:
    steps = paths.parse(policy_input["policy_target"]["path"]).steps
    return paths.replaced(policy_input["snapshot"], steps, value)


def _children(value: Json) -> Json:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _depth(value: Json) -> int:
    return isinstance(value, dict | list) + max(map(_depth, _children(value)), default=0)


def _claims_a_failure(value: Json) -> bool:
    if isinstance(value, dict) and str(value.get("reason")).startswith(RESERVED):
        return True
    return any(map(_claims_a_failure, _children(value)))
