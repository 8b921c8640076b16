import asyncio
import datetime
import hashlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acp_core.acs import AgentControl, Limits
from acp_core.acs.canonical import canonical
from acp_core.acs.results import POINTS
from acp_core.acs.values import as_json
from tests.acs.conftest import ALLOW, DENY, control, manifest, transform

HELLO = {"input": {"text": "hello"}}
EVALUATE = "evaluate_intervention_point"


def failure(result):
    assert (result.verdict.decision, result.action_identity) == ("deny", None)
    assert result.verdict.message == "Request blocked by Agent Control Specification."
    assert result.detail
    return result.verdict.reason.removeprefix("runtime_error:")


def evaluate(answer=ALLOW, snapshot=HELLO, source=None, mode=None, **setup):
    source = source or manifest()
    point = next(iter(source["intervention_points"]))
    return control(answer, source=source, setup=setup).evaluate_intervention_point(
        point, snapshot, mode
    )


def test_the_identity_of_the_specifications_vector(call):
    result = call(control(source=manifest()), EVALUATE, "input", HELLO)
    digest = "35b3b2abfb6c8a1bb03ea94b1e3ab086294825aff419db733247a7c71534774a"
    assert result.input_identity == result.action_identity == f"sha256:{digest}"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([1e-5, -1.5e-5, 2.5e-6, 1e-7], "[0.00001,-0.000015,2.5e-6,1e-7]"),
        ([1.0, -0.0, 1e15, 1e16], "[1.0,-0.0,1000000000000000.0,1e+16]"),
        ([2**64 - 1, 2**64], "[18446744073709551615,1.8446744073709552e+19]"),
        ('"\\\b\f\n\r\t\x1f\x7f/\u2028é', '"\\"\\\\\\b\\f\\n\\r\\t\\u001f\x7f/\u2028é"'),
        ({"\U0001f600": None, "\uffff": True}, '{"\uffff":true,"\U0001f600":null}'),
    ],
)
def test_canonical_json(value, text):
    assert canonical(value) == text


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.recursive(
        st.none()
        | st.booleans()
        | st.integers(-(2**63), 2**63)
        | st.text()
        | st.floats(-1e300, 1e300),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_canonical_json_reads_back_and_its_size_is_the_limit(value):
    text = canonical(value)
    assert json.loads(text) == value == as_json(value, len(text.encode()))
    with pytest.raises(ValueError, match="is larger than"):
        as_json(value, len(text.encode()) - 1)


@pytest.mark.parametrize("point", POINTS)
def test_each_point_is_evaluated_and_denies_when_unbound(point):
    made = control(source=manifest(point, '$["a b"][1]'))
    results = {each: made.evaluate_intervention_point(each, {"a b": [0, 7]}) for each in POINTS}
    assert results.pop(point).policy_input["policy_target"]["value"] == 7
    assert set(map(failure, results.values())) == {"intervention_point_unknown"}


def cycle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize("mode", ["enforce", "evaluate_only"])
@pytest.mark.parametrize(
    ("snapshot", "reason"),
    [
        ({}, "path_missing"),
        ({"input": []}, "path_missing"),
        ({"input": {"0": 1}}, "path_type_mismatch"),
        ({"input": "text"}, "path_type_mismatch"),
        ([], "request_invalid"),
        ({"input": [float("nan")]}, "request_invalid"),
        ({"input": [10**400]}, "request_invalid"),
        ({"input": ["\ud800"]}, "request_invalid"),
        ({"input": [b"bytes"]}, "request_invalid"),
        ({"input": [{1: 2}]}, "request_invalid"),
        ({"input": ["é" * 2**19]}, "resource_limit_exceeded"),
        ({"input": cycle()}, "resource_limit_exceeded"),
    ],
)
def test_a_snapshot_that_cannot_be_read_denies(snapshot, reason, mode):
    assert failure(evaluate(ALLOW, snapshot, manifest(target="$.input[0]"), mode)) == reason


def test_the_depth_of_the_policy_input_counts():
    assert evaluate(limits=Limits(max_policy_input_depth=3)).verdict.decision == "allow"
    assert failure(evaluate(limits=Limits(max_policy_input_depth=2))) == "resource_limit_exceeded"


def test_a_mistyped_mode_denies():
    assert failure(evaluate(mode="evaluate-only")) == "request_invalid"


def test_common_objects_are_shown_as_json():
    result = evaluate(snapshot={"input": (datetime.date(2026, 1, 2), 1)})
    assert result.policy_input["policy_target"]["value"] == ["2026-01-02", 1]


def test_a_tool_is_projected_from_the_catalogue():
    source = manifest("pre_tool_call", "$", tool_name_from="$.name", top={"tools": {"t": {"k": 1}}})
    assert evaluate(ALLOW, {"name": "t"}, source).policy_input["tool"] == {"k": 1, "name": "t"}
    assert failure(evaluate(ALLOW, {"name": "u"}, source)) == "tool_unknown"
    assert failure(evaluate(ALLOW, {"name": 1}, source)) == "path_type_mismatch"


def moved(path):
    return {"decision": "transform", "transform": {"path": path, "value": 1}}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        *((each, "policy_output_invalid") for each in ("allow", {}, {"decision": "block"})),
        *(
            ({**ALLOW, **more}, "policy_output_invalid")
            for more in (
                {"effects": []},
                {"reason": 1},
                {"reason": "runtime_error:x"},
                {"result_labels": [1]},
                {"evidence": {"artefact": "x" * 4096}},
                {"evidence": {"verification_pointers": {"a": 1}}},
                {"transform": transform("", 1)["transform"]},
                {"decision": "transform"},
                {"decision": "transform", "transform": {"path": "$policy_target"}},
            )
        ),
        (moved("$.input"), "policy_output_invalid"),
        (moved("$policy_target."), "policy_output_invalid"),
        (moved("$snap.input"), "transform_target_forbidden"),
        (transform(".new", 1), "transform_invalid"),
        (transform(".text[0]", 1), "transform_invalid"),
        ({**ALLOW, "message": "x" * 2**18}, "resource_limit_exceeded"),
        (lambda target: 1 / 0, "policy_invocation_failed"),
    ],
)
@pytest.mark.parametrize("mode", ["enforce", "evaluate_only"])
def test_an_answer_that_breaks_a_rule_denies(answer, reason, mode):
    assert failure(evaluate(answer, mode=mode)) == reason


def test_nulls_and_unknown_keys_are_dropped_from_a_verdict():
    kept = {"decision": "warn", "result_labels": ["a"], "evidence": {"artefact": "x"}}
    assert evaluate({**kept, "reason": None, "transform": None, "x": 1}).verdict.to_dict() == kept


def test_a_transform_to_null_is_applied_and_has_an_identity_of_its_own():
    result = evaluate(transform("", None))
    assert (result.transformed_policy_target_applied, result.transformed_policy_target) == (
        True,
        None,
    )
    enforced = {
        **result.policy_input,
        "policy_target": {"kind": None, "path": "$.input", "value": None},
    }
    text = json.dumps(enforced, sort_keys=True, separators=(",", ":"))
    assert result.action_identity == "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    only = evaluate(transform("", None), mode="evaluate_only")
    assert not only.transformed_policy_target_applied
    assert only.action_identity == result.input_identity != result.action_identity


def test_a_transformed_snapshot_must_keep_the_limits():
    result = evaluate(transform(".text", "x" * 99), limits=Limits(max_snapshot_bytes=99))
    assert failure(result) == "resource_limit_exceeded"


ANNOTATED = manifest(
    annotations={"b": {"from": "$policy_target.text"}, "a": {"from": "$pi.snapshot"}},
    top={"annotators": {"a": {"type": "llm"}, "b": {"type": "llm"}}},
)


def test_annotators_run_in_order_and_cannot_affect_each_other(call):
    calls = []

    async def annotate(name, config, given):
        await asyncio.sleep(0)
        calls.append((name, given["annotations"], given["snapshot"].pop("input")))
        return name.upper()

    async def policy(invocation):
        await asyncio.sleep(0)
        return DENY if invocation["input"]["annotations"] == {"a": "A", "b": "B"} else ALLOW

    made = AgentControl.from_native(
        ANNOTATED, policy_dispatcher=policy, annotator_dispatcher=annotate
    )
    assert call(made, EVALUATE, "input", HELLO).verdict.to_dict() == DENY
    assert calls == [("a", {}, {"text": "hello"}), ("b", {}, {"text": "hello"})]


def test_a_sync_call_inside_a_running_loop_can_use_an_async_dispatcher():
    async def policy(invocation):
        await asyncio.sleep(0)
        return ALLOW

    async def main():
        made = AgentControl.from_native(manifest(), policy_dispatcher=policy)
        return made.evaluate_intervention_point("input", HELLO)

    assert asyncio.run(main()).verdict.decision == "allow"


def raising(error):
    def annotate(*arguments):
        raise error

    return annotate


@pytest.mark.parametrize(
    ("annotate", "reason"),
    [
        (raising(TimeoutError), "annotation_timeout"),
        (raising(RuntimeError("timeout")), "annotation_failed"),
        (lambda *given: [{"a": {"reason": "runtime_error:x"}}], "annotation_failed"),
        (lambda *given: "x" * 2**18, "annotation_failed"),
        (lambda *given: object(), "annotation_failed"),
    ],
)
def test_an_annotator_that_fails_denies(annotate, reason):
    assert failure(evaluate(source=ANNOTATED, annotator_dispatcher=annotate)) == reason


def test_what_stops_annotators_before_they_run():
    setup = {"source": ANNOTATED, "annotator_dispatcher": lambda *given: 1}
    assert failure(evaluate(snapshot={"input": {}}, **setup)) == "path_missing"
    limits = Limits(max_annotators_per_point=1)
    assert failure(evaluate(limits=limits, **setup)) == "resource_limit_exceeded"
