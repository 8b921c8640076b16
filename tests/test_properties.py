import json
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from acp_adapters.paths import resolve
from acp_core import TOOL_CALL_EVENT_SCHEMA, TOOL_INPUT_KEYS, Decision, Verdict, render_escalated
from acp_core.runtime.stdio import Framer
from tests.support import (
    CASES,
    EXPECTED,
    PINNED,
    call,
    every_case,
    every_host,
    patch,
    rewrite_in,
    value_at,
)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# Most of the code that these examples reach is shared, so the hosts add up.
EXAMPLES_PER_HOST = 60
EVENTS = Draft202012Validator(TOOL_CALL_EVENT_SCHEMA)
PIECES = ["/", "\\", "..", ".", "a", "C:", "%2e", "@", " ", "\0", "\t", "?", "é", "\ud800", "~"]
paths = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
texts = st.one_of(
    st.text(max_size=8),
    paths,
    paths.map(lambda path: patch(f"*** Add File: {path}", "+x")),
    st.sampled_from(["http://a.test b://c", '{"command": "ls"}', '"}\\', "[1]"]),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def payloads(draw, agent):
    """A real payload with some of its fields and arguments replaced. Noise alone finds little."""
    natives = [case["native"] for (host, _), case in CASES.items() if host == agent]
    key = EXPECTED[agent].payload.input_key
    native = dict(draw(st.sampled_from(natives)))
    names = sorted({k for n in natives if isinstance(n.get(key), dict) for k in n[key]})
    if isinstance(native.get(key), dict):
        keys = st.sampled_from([*native[key]] * 9 + [*names, "file_paths", "urls", "new_string"])
        native[key] = native[key] | draw(st.dictionaries(keys, texts | values, max_size=2))
    return native | draw(st.dictionaries(st.sampled_from(list(native)), values, max_size=2))


@every_host
@settings(max_examples=EXAMPLES_PER_HOST)
@given(data=st.data())
def test_parse_accepts_any_json_and_fits_the_schema(agent, data):
    native = data.draw(values | payloads(agent))
    before = json.dumps(native)
    parsed = PINNED[agent].parse(native)
    EVENTS.validate(parsed.to_dict())
    assert json.dumps(native) == before
    assert all(native[key] == value for key, value in parsed.meta.passthrough.items())
    if parsed.tool in TOOL_INPUT_KEYS and parsed.tool != parsed.meta.native_tool:
        assert isinstance(parsed.input[TOOL_INPUT_KEYS[parsed.tool]], str)


@every_host
@settings(max_examples=EXAMPLES_PER_HOST)
@given(data=st.data())
def test_any_verdict_on_any_payload_renders_and_a_deny_is_enforced(agent, data):
    parsed = PINNED[agent].parse(data.draw(payloads(agent)))
    changes = st.dictionaries(st.sampled_from([*parsed.input, "added"]), values, max_size=2)
    verdict = Verdict(
        data.draw(st.sampled_from(Decision)),
        reason=data.draw(st.none() | texts),
        mutated_input=data.draw(st.none() | changes | changes.map(parsed.input.__or__)),
        mutated_output=data.draw(values),
    )
    response = render_escalated(PINNED[agent], verdict, parsed)
    assert response.enforced or not (verdict.decision == "deny" and parsed.this_call_vetoable)
    rewrites = verdict.mutated_input not in (None, parsed.input)
    if rewrites and parsed.event == "pre_tool":
        assert response.enforced or rewrite_in(response) is not None


@every_case
def test_an_unchanged_rewrite_gives_back_the_fixtures_input(agent, name):
    native = CASES[agent, name]["native"]
    parsed = PINNED[agent].parse(native)
    response = PINNED[agent].render(Verdict.allow(mutated_input=dict(parsed.input)), parsed)
    reply = EXPECTED[agent].reply
    key = reply.rewrite_events.get(parsed.meta.native_event)
    if reply.rewrite_only_tools and parsed.tool not in reply.rewrite_only_tools:
        key = None
    assert rewrite_in(response) == (value_at(native, key) if key else None)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
@given(data=st.data())
def test_an_unchanged_rewrite_gives_back_any_input(agent, data):
    drawn = data.draw(payloads(agent).filter(lambda n: isinstance(n.get("tool_input"), dict)))
    tool = drawn["tool_name"] if isinstance(drawn["tool_name"], str) else None
    parsed = PINNED[agent].parse(call(agent, tool or "Other", drawn["tool_input"]))
    verdict = Verdict.allow(mutated_input=json.loads(json.dumps(parsed.input)))
    sent = rewrite_in(PINNED[agent].render(verdict, parsed))
    assert json.dumps(sent) == json.dumps(drawn["tool_input"])


@given(st.lists(st.text(max_size=6), min_size=1, max_size=4))
def test_an_argv_list_becomes_the_equivalent_command_line(argv):
    parsed = PINNED["codex"].parse(call("codex", "Bash", {"command": argv}))
    assert shlex.split(parsed.input["command"]) == argv


@given(paths, st.sampled_from(["/p", "C:/p"]))
def test_a_resolved_path_has_no_dot_segments(path, cwd):
    resolved = resolve(path, cwd)
    assert resolved.startswith("/") or resolved[1:3] == ":/"
    below_share = resolved.split("/")[4 if resolved.startswith("//") else 0 :]
    assert not {".", ".."} & set(below_share)


@given(st.dictionaries(texts, values, max_size=3), st.integers(1, 9), st.integers(0, 2))
def test_the_framer_ends_exactly_at_the_objects_last_byte(value, step, marks):
    data = b"\xef\xbb\xbf" * marks + b" " + json.dumps(value).encode()
    framer = Framer()
    done = [framer.feed(data[start : start + step]) for start in range(0, len(data), step)]
    assert done == [False] * (len(done) - 1) + [True]
    assert framer.value() == value
