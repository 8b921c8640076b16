"""Run the Agent Control Specification's own test data against `acp_core.acs`.

usage: python scripts/acs_conformance.py FOLDER

FOLDER holds files of policy-engine/ in microsoft/agent-governance-toolkit, laid out as
docs/acs-reference.md says. The exit code is 1 if a case fails, or if a group has no cases.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry, Resource
from ruamel.yaml import YAML

from acp_core.acs import (
    AgentControl,
    ApprovalResolution,
    Blocked,
    InterventionPointResult,
    Limits,
    ManifestError,
    sse,
)
from acp_core.acs.results import RESERVED

Json = Any
Cases = Iterator[tuple[str, Callable[[], object]]]
INVALID = "runtime_error:manifest_invalid"
# The reasons that `acp_core.acs` was written against. The specification must reserve no other.
RESERVED_REASONS = frozenset(
    RESERVED + code
    for code in (
        "manifest_invalid intervention_point_unknown path_missing path_type_mismatch tool_unknown "
        "annotation_failed annotation_timeout policy_invocation_failed policy_output_invalid "
        "transform_invalid transform_target_forbidden resource_limit_exceeded request_invalid "
        "approval_action_mismatch approval_resolver_failed approval_resolver_missing "
        "streaming_unsupported adapter_unsupported"
    ).split()
)
NO_URLS = "it limits loading from a URL, which is refused"
STALE = "the file is stale: the cases require that effects are refused as policy_output_invalid"
EXCEPTIONS = {
    "max_manifest_url_bytes": NO_URLS,
    "manifest_url_timeout_ms": NO_URLS,
    "max_manifest_url_redirects": NO_URLS,
    "runtime_error:effect_invalid": STALE,
    "runtime_error:effect_target_forbidden": STALE,
}
# These files carry no expectation of their own.
CONFLICTS = ("intervention-point-conflict", "policy-conflict", "a", "b", "missing/child")


def read(file: Path) -> Json:
    return json.loads(file.read_bytes())


def expect(got: Json, wanted: Json) -> None:
    if json.dumps(got, sort_keys=True) != json.dumps(wanted, sort_keys=True):
        raise AssertionError(f"got {got!r:.400}, wanted {wanted!r:.400}")


class Stubs:
    """Dispatchers that give `{"ok": value}` or raise for `{"error": reason}`."""

    def __init__(self, policy: Json = None, annotators: Json = None) -> None:
        self.policy, self.annotators = policy, annotators or {}
        self.invocations: list[Json] = []
        self.annotated: list[Json] = []

    def evaluate(self, invocation: Json) -> Json:
        self.invocations.append(invocation)
        return self._answer(self.policy)

    def dispatch(self, name: str, config: Json, policy_input: Json) -> Json:
        self.annotated.append({"annotator_name": name, "preliminary_policy_input": policy_input})
        return self._answer(self.annotators.get(name) or self.annotators["*"])

    def _answer(self, response: Json) -> Json:
        if "error" in response:
            raise (TimeoutError if "timeout" in response["error"] else RuntimeError)
        return response["ok"]

    def control(self, manifest: Json, limits: Json = None) -> AgentControl:
        return AgentControl.from_native(
            manifest,
            limits=Limits(**limits or {}),
            policy_dispatcher=self,
            annotator_dispatcher=self,
        )


def refusal(build: Callable[[], object]) -> str | None:
    try:
        build()
    except ManifestError as error:
        return error.reason
    return None


def one_point(point: str) -> Json:
    return {
        "agent_control_specification_version": "0.3.1-beta",
        "policies": {"p": {"type": "test"}},
        "intervention_points": {point: {"policy_target": "$", "policy": {"id": "p"}}},
    }


class Suite:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        schemas = [read(file) for file in folder.glob("schema/wire/*.json")]
        registry = Registry().with_resources((s["$id"], Resource.from_contents(s)) for s in schemas)
        schema = read(folder / "schema/wire/result.schema.json")
        self._wire = Draft202012Validator(schema, registry=registry)

    def evaluate(self, control: AgentControl, case: Json) -> InterventionPointResult:
        point, mode = case["intervention_point"], case.get("mode")
        result = control.evaluate_intervention_point(point, case["snapshot"], mode)
        self._wire.validate(result.to_dict())
        return result

    def _stubs(self, case: Json) -> Stubs:
        failure = case.get("policy_behavior")
        outputs = {name: {"ok": each} for name, each in case.get("annotator_outputs", {}).items()}
        return Stubs(
            {"error": failure} if failure else {"ok": case.get("policy_response")},
            {"*": {"error": case.get("annotator_behavior", "error")}, **outputs},
        )

    def spec_cases(self) -> Cases:
        for file in sorted(self.folder.glob("cases/*.json")):
            yield file.stem, partial(self._spec_case, read(file))

    def _spec_case(self, case: Json) -> None:
        stubs = self._stubs(case)
        control = stubs.control(case["manifest_yaml"], case.get("limits"))
        result = self.evaluate(control, case)
        if case["operation"] == "approval_action_mismatch":

            def resolver(point: str, shown: Json) -> ApprovalResolution:
                shown.policy_input["snapshot"]["input"] = "altered"
                return ApprovalResolution.allow(shown.action_identity)

            try:
                control.run(case["snapshot"]["input"], str, approval_resolver=resolver)
            except Blocked as blocked:
                result = blocked.result
        seen: Json = result.policy_input or {}
        got = {
            "decision": result.verdict.decision,
            "reason": result.verdict.reason,
            "transformed_policy_target": result.transformed_policy_target,
            "action_identity": "present" if result.action_identity else "absent",
            "policy_target": seen.get("policy_target", {}).get("value"),
            "tool_name": (seen.get("tool") or {}).get("name"),
            "annotations": seen.get("annotations"),
            "annotator_order": [call["annotator_name"] for call in stubs.annotated],
        }
        expect({key: got[key] for key in case["expected"]}, case["expected"])

    def fail_closed(self) -> Cases:
        for case in read(self.folder / "fail_closed_error_parity.json")["cases"]:
            yield case["id"], partial(self._fail_closed, case)

    def _fail_closed(self, case: Json) -> None:
        build = partial(self._stubs(case).control, case["manifest_yaml"])
        if case["operation"] == "build":
            return expect(refusal(build), case["expected_reason"])
        verdict = self.evaluate(build(), case).verdict
        expect([verdict.decision, verdict.reason], ["deny", case["expected_reason"]])

    def streaming(self) -> Cases:
        listed = read(self.folder / "streaming/manifest.json")
        limits = {"max_stream_bytes": sse.MAX_BYTES, "max_stream_events": sse.MAX_EVENTS}
        yield "limits", partial(expect, limits, listed["limits"])
        for case in listed["assemble"]:
            yield case["name"], partial(self._assemble, case)
        for case in listed["synthesize"]:
            yield case["name"], partial(self._synthesise, case)

    def _stream(self, stream: bytes, answer: Json) -> tuple[bytes, Json]:
        manifest = one_point("pre_model_call")
        binding = {"policy_target": "$.model_response", "policy": {"id": "p"}}
        manifest["intervention_points"]["post_model_call"] = binding

        def policy(invocation: Json) -> Json:
            before = invocation["input"]["intervention_point"] == "pre_model_call"
            return {"decision": "allow"} if before else answer

        control = AgentControl.from_native(manifest, policy_dispatcher=policy)
        done = control.run_model_stream({"stream": True}, lambda request: stream)
        seen: Json = done.results["post_model_call"].policy_input
        return done.value, seen["policy_target"]["value"]

    def _assemble(self, case: Json) -> None:
        stream = (self.folder / "streaming" / case["input"]).read_bytes()
        try:
            given, assembled = self._stream(stream, {"decision": "allow"})
        except Blocked as blocked:
            got = [blocked.result.verdict.reason, blocked.result.verdict.message]
            return expect(got, ["runtime_error:streaming_unsupported", case.get("error_message")])
        expect([case["outcome"], assembled, given == stream], ["ok", case.get("assembled"), True])

    def _synthesise(self, case: Json) -> None:
        stream = f"data: {json.dumps(case['template'])}\n\ndata: [DONE]\n\n".encode()
        transform = {"path": "$policy_target", "value": case["response"]}
        given, _ = self._stream(stream, {"decision": "transform", "transform": transform})
        wanted = (self.folder / "streaming" / case["expected_output"]).read_bytes()
        expect(given.decode(), wanted.decode())

    def core_cases(self) -> Cases:
        for file in sorted(self.folder.glob("core/cases/*.json")):
            case = read(file)
            if case["case_kind"] == "manifest":
                yield file.stem, partial(self._core_manifest, case)
            for each in case.get("evaluations", ()):
                yield f"{file.stem}: {each['name']}", partial(self._core_evaluation, case, each)

    def _core_manifest(self, case: Json) -> None:
        build = partial(Stubs().control, case["manifest_yaml"])
        expect(refusal(build), None if case["expect_valid"] else case["expected_error_reason"])
        if case["expect_valid"]:
            expect(
                list(build()._runtime.manifest.points), case["expected_intervention_point_names"]
            )

    def _core_evaluation(self, case: Json, each: Json) -> None:
        stubs = Stubs(each.get("policy_response"), case.get("annotation_responses"))
        got = self.evaluate(stubs.control(case["manifest_yaml"]), each).to_dict()
        got["policy_invoked"], got["annotation_calls"] = bool(stubs.invocations), stubs.annotated
        got["policy_invocation"] = next(iter(stubs.invocations), None)
        expect({key: got[key] for key in each["expected"]}, each["expected"])

    def golden_inputs(self) -> Cases:
        for file in sorted(self.folder.glob("core/policy-inputs/*.json")):
            yield file.stem, partial(self._golden, read(file))

    def _golden(self, golden: Json) -> None:
        manifest = YAML(typ="safe").load(
            self.folder / "core/manifests/canonical-all-interventions.yaml"
        )
        del manifest["extends"]  # that parent is not part of the data
        stubs = Stubs(
            {"ok": {"decision": "allow"}},
            {name: {"ok": value} for name, value in golden["annotations"].items()},
        )
        expect(self.evaluate(stubs.control(manifest), golden).policy_input, golden)

    def manifest_files(self) -> Cases:
        def load(name: str) -> AgentControl:
            return AgentControl.from_path(self.folder / "core" / name, policy_dispatcher=Stubs())

        def check(name: str, reason: str | None) -> None:
            expect(refusal(partial(load, name)), reason)

        def ordered() -> None:
            manifest = load("extends/ordered/child.yaml")._runtime.manifest
            expect(sorted(manifest.points), ["input", "output", "pre_tool_call"])
            expect(sorted(manifest.tools), ["search", "wire_transfer"])
            expect(sorted(manifest.policies), ["child_policy", "duplicate_policy", "shared_policy"])
            annotations = manifest.points["input"].annotations
            expect(list(annotations), ["base_classifier", "child_classifier"])

        yield "ordered", ordered
        yield "minimal", partial(check, "manifests/minimal-all-interventions.yaml", None)
        for file in sorted(self.folder.glob("core/extends/*/*.yaml")):
            name = file.relative_to(self.folder / "core").as_posix()
            if name.endswith(tuple(f"/{each}.yaml" for each in CONFLICTS)):
                yield name, partial(check, name, INVALID)

    def parity(self) -> Cases:
        for row in read(self.folder / "parity/verdict_dispatch_canonical.json")["rows"]:
            yield row["id"], partial(self._dispatch, row)
        limits = read(self.folder / "parity/resource_limits_canonical.json")["defaults"]
        for name, value in limits.items():
            yield name, partial(expect, getattr(Limits(), name, None), value)
        errors = read(self.folder / "parity/error_mapping_canonical.json")["runtime_errors"]
        listed = [*errors, *read(self.folder / "reserved-reasons.json")["reasons"]]
        for reason in sorted({each["reason"] for each in listed}):
            yield reason, partial(expect, reason in RESERVED_REASONS, True)

    def _dispatch(self, row: Json) -> None:
        manifest = one_point("agent_startup")
        manifest["intervention_points"]["agent_startup"]["policy_target"] = "$.agent"
        session = Stubs({"ok": row["input"]}).control(manifest).session({"flag": False})
        try:
            permits = bool(session.__enter__())
        except Blocked:
            permits = False
        verdict, error = session.results["agent_startup"].verdict, row["expected_error_reason"]
        expect([permits, verdict.decision], [row["permits"], row["normalized_decision"] or "deny"])
        expect(verdict.reason, error or row["input"].get("reason"))


def main(folder: Path) -> int:
    suite, failed = Suite(folder), False
    groups = "spec_cases fail_closed streaming core_cases golden_inputs manifest_files parity"
    for group in groups.split():
        counts = Counter(passed=0, failed=0, excepted=0)
        for name, case in getattr(suite, group)():
            try:
                case()
                counts["passed"] += 1
            except Exception as error:
                word = "excepted" if name in EXCEPTIONS else "failed"
                counts[word] += 1
                print(f"  {word}: {name}: {EXCEPTIONS.get(name) or repr(error)}")
        print(f"{group}: " + ", ".join(f"{count} {word}" for word, count in counts.items()))
        failed |= bool(counts["failed"]) or not counts["passed"]
    return int(failed)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "schema/wire/result.schema.json").exists():
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
