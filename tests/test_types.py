import copy
import dataclasses
import pickle
import typing

import pytest
from jsonschema import Draft202012Validator

from acp_contract import (
    ABSENT,
    ContractError,
    Decision,
    EventKind,
    NativeResponse,
    ToolCallEvent,
    Verdict,
)
from acp_core import TOOL_CALL_EVENT_SCHEMA, VERDICT_SCHEMA
from tests.support import CASES, event, every_case

PRE = CASES["claude", "PreToolUse-Bash"]["event"]
POST = CASES["claude", "PostToolUse-Bash"]["event"]


def without(data, key):
    return {name: value for name, value in data.items() if name != key}


@every_case
def test_an_event_round_trips_without_its_payload(agent, name):
    parsed = event(agent, name)
    again = ToolCallEvent.from_dict(parsed.to_dict())
    assert again == parsed
    assert (again.native, parsed.native) == (None, CASES[agent, name]["native"])


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ({**PRE, "event": "unknown"}, "this_call_vetoable"),
        (
            {**PRE, "meta": {**PRE["meta"], "integration_mode": "observe_only"}},
            "this_call_vetoable",
        ),
        ({**PRE, "response": None}, "event"),
        ({**PRE, "tool": None}, "native_tool"),
        ({**PRE, "meta": without(PRE["meta"], "native_tool")}, "tool"),
        ({**PRE, "schema_version": 2}, "schema_version"),
        ({**PRE, "schema_version": True}, "schema_version"),
        ({**PRE, "event": "PreToolUse"}, "event"),
        ({**PRE, "event": ["pre_tool"]}, "event"),
        ({**PRE, "input": "ls"}, "input"),
        ({**PRE, "this_call_vetoable": 1}, "this_call_vetoable"),
        ({**PRE, "meta": {**PRE["meta"], "cwd": None}}, "cwd"),
        *((without(PRE, key), key) for key in PRE),
    ],
)
def test_the_schema_and_the_type_refuse_the_same_events(data, field):
    assert not Draft202012Validator(TOOL_CALL_EVENT_SCHEMA).is_valid(data)
    with pytest.raises(ContractError) as caught:
        ToolCallEvent.from_dict(data)
    assert caught.value.field.endswith(f".{field}")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "Verdict: expected an object, got list"),
        ({}, "Verdict.decision: is missing"),
        ({"decision": "block"}, "Verdict.decision: expected one of allow, deny, ask, got 'block'"),
        ({"decision": "allow", "reason": 1}, "Verdict.reason: expected a string, got 1"),
        ({"decision": "allow", "reason": None}, "Verdict.reason: is null"),
        ({"decision": "allow", "mutated_input": []}, "Verdict.mutated_input: expected an object"),
        ({"decision": "allow", "mutatedOutput": ""}, "Verdict.mutatedOutput: is not one of"),
    ],
)
def test_the_schema_and_the_type_refuse_the_same_verdicts(data, message):
    assert not Draft202012Validator(VERDICT_SCHEMA).is_valid(data)
    with pytest.raises(ContractError) as caught:
        Verdict.from_dict(data)
    assert str(caught.value).startswith(message)


def test_a_typed_reader_ignores_a_later_field_that_the_schema_refuses():
    for later in ({**PRE, "later": 1}, {**PRE, "meta": {**PRE["meta"], "later": 1}}):
        assert ToolCallEvent.from_dict(later).to_dict() == PRE
        assert not Draft202012Validator(TOOL_CALL_EVENT_SCHEMA).is_valid(later)


def test_the_wire_cannot_set_the_native_payload():
    assert ToolCallEvent.from_dict({**PRE, "native": {"a": 1}}).native is None


def test_null_differs_from_absent():
    assert ToolCallEvent.from_dict({**POST, "response": None}).to_dict()["response"] is None
    assert ToolCallEvent.from_dict(without(POST, "response")).response is ABSENT
    assert Verdict.allow(mutated_output=None).to_dict()["mutated_output"] is None
    assert Verdict.allow().to_dict() == {"decision": "allow"}
    assert pickle.loads(pickle.dumps(copy.deepcopy(Verdict.allow()))).mutated_output is ABSENT


def test_the_constructors_and_strings_give_the_same_verdict():
    assert Verdict.deny("why") == Verdict("deny", "why")
    assert Verdict("ask").decision is Decision.ASK
    assert Verdict.ask(user_message="m").to_dict() == {"decision": "ask", "user_message": "m"}


def test_the_types_are_frozen_and_check_a_replace():
    parsed = ToolCallEvent.from_dict(PRE)
    with pytest.raises(dataclasses.FrozenInstanceError):
        parsed.tool = "Read"
    with pytest.raises(ContractError, match="unknown event cannot be vetoable"):
        dataclasses.replace(parsed, event=EventKind.UNKNOWN)


def test_the_annotations_can_be_resolved_at_run_time():
    assert typing.get_type_hints(ToolCallEvent)["event"] is EventKind


def test_a_response_of_the_javascript_package_has_no_dropped():
    data = {"transport": "external_hook", "exit_code": 0, "enforced": False}
    assert NativeResponse.from_dict(data).to_dict() == {**data, "dropped": []}


def test_values_compare_hash_and_print_as_dataclasses_do():
    assert Verdict.deny("a") == Verdict.deny("a") != Verdict.deny("b")
    assert Verdict.allow() != {"decision": "allow"}
    assert len({Verdict.deny("a"), Verdict.deny("a"), Verdict.ask("a")}) == 2
    with pytest.raises(TypeError, match="unhashable"):
        hash(Verdict.allow(mutated_input={}))
    assert repr(Verdict.deny("a")) == (
        "Verdict(decision=<Decision.DENY: 'deny'>, reason='a', mutated_input=None, "
        "mutated_output=ABSENT, additional_context=None, user_message=None, "
        "keep_working=None, approve=None, rule=None)"
    )
