"""What the adapters really produce, against the files in schema/. This is `nox -s schema`."""

import json

import pytest
from jsonschema import Draft202012Validator

from acp_core import ADAPTERS, Verdict, judge_event, redact
from tests.support import CASES, PINNED, ROOT, event, every_case, every_host

FILES = {
    file.name: json.loads(file.read_bytes())
    for file in (ROOT / "schema/control-plane/v1").glob("*.json")
}
EVENTS = Draft202012Validator(FILES["tool-call-event.schema.json"])
VERDICTS = Draft202012Validator(FILES["verdict.schema.json"])


def keywords(schema):
    if isinstance(schema, dict):
        for key, value in schema.items():
            yield key
            if key in ("properties", "$defs"):
                value = list(value.values())
            for inner in value if isinstance(value, list) else [value]:
                yield from keywords(inner)


@pytest.mark.parametrize("validator", [EVENTS, VERDICTS])
def test_the_schema_is_plain_draft_2020_12(validator):
    Draft202012Validator.check_schema(validator.schema)
    annotations = {"$schema", "$id", "$comment", "$defs", "title", "description", "then"}
    assert set(keywords(validator.schema)) <= {*Draft202012Validator.VALIDATORS, *annotations}


@every_case
@pytest.mark.parametrize("adapters", [ADAPTERS, PINNED], ids=["unpinned", "pinned"])
def test_every_event_that_a_judge_sees_is_valid(adapters, agent, name):
    parsed = adapters[agent].parse(CASES[agent, name]["native"])
    seen = [parsed]
    judge_event(lambda target: seen.append(target) or Verdict.allow(), parsed)
    for each in seen:
        EVENTS.validate(json.loads(json.dumps(each.to_dict())))
        if key := FILES["tool-input-keys.json"].get(each.tool):
            assert isinstance(each.input[key], str)


@every_case
def test_every_verdict_is_valid(agent, name):
    VERDICTS.validate(redact(event(agent, name), str.upper).to_dict())
    for scenario in CASES[agent, name]["render"].values():
        VERDICTS.validate(Verdict.from_dict(scenario["verdict"]).to_dict())


@every_host
def test_agents_json_says_what_the_adapter_declares_and_does(agent):
    declared, adapter = FILES["agents.json"][agent], PINNED[agent]
    assert declared["integration_mode"] == adapter.INTEGRATION_MODE
    assert declared["coverage"] == adapter.COVERAGE
    assert declared["native_ask_tier"] is adapter.NATIVE_ASK_TIER
    assert declared["native_event_for"] == adapter.NATIVE_EVENT_FOR
    assert {
        k: set(v) for k, v in declared["unrendered_fields"].items()
    } == adapter.UNRENDERED_FIELDS
    events = [event(agent, name) for host, name in CASES if host == agent]
    modelled = {e.meta.native_event: e.event for e in events if e.event != "unknown"}
    assert modelled == declared["event_kinds"]
    assert {e.event for e in events if e.this_call_vetoable} == set(declared["vetoable_kinds"])
