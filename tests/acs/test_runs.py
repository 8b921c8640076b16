import asyncio
import json
import pickle
from dataclasses import dataclass

import pytest

from acp_core.acs import ApprovalResolution, Blocked, Suspended, model_middleware, wrap_model
from acp_core.acs.judged import MANIFEST
from tests.acs.conftest import DENY, ESCALATE, control, reason_of, scrub, settle, sse, transform


def never(*given, **named):
    raise AssertionError("the action ran")


def approve(point, result):
    return ApprovalResolution.allow(result.action_identity)


RUNS = {
    "run": ((), "input", "output"),
    "run_tool": (("t",), "pre_tool_call", "post_tool_call"),
    "run_model": ((), "pre_model_call", "post_model_call"),
}


@pytest.mark.parametrize("method", RUNS)
def test_each_run_passes_its_two_points(call, method):
    lead, before, after = RUNS[method]
    given = (*lead, {"a": "SECRET"})
    done = call(control(scrub), method, *given, lambda value: [value, "SECRET"])
    assert (done.value, list(done.results)) == ([{"a": "***"}, "***"], [before, after])
    assert '{"a": "***"}' in json.dumps(done.results[after].policy_input["snapshot"])
    for point, execute in ((before, never), (after, str)):
        with pytest.raises(Blocked) as caught:
            call(control(**{point: DENY}), method, *given, execute)
        assert caught.value.intervention_point == point


@pytest.mark.parametrize("answer", [DENY, ESCALATE, transform("", 0), "broken"])
def test_evaluate_only_changes_nothing_and_reports_all(call, answer):
    noted = []
    setup = {"approval_resolver": never, "on_result": lambda point, result: noted.append(point)}
    done = call(control(answer, setup=setup), "run", "a", str.upper, mode="evaluate_only")
    assert (done.value, noted) == ("A", ["input", "output"])
    assert done.results["input"].verdict.decision != "allow"


def with_target(point, target):
    points = {**MANIFEST["intervention_points"]}
    points[point] = {**points[point], "policy_target": target}
    return {**MANIFEST, "intervention_points": points}


def test_a_nested_target_is_spliced_into_the_whole_argument():
    source = with_target("pre_tool_call", "$.tool_call.args.command")
    made = control(pre_tool_call=transform("", "ls"), source=source)
    assert made.run_tool("t", {"command": "rm", "n": 2**70}, dict).value == {
        "command": "ls",
        "n": 2**70,
    }


def test_a_transform_that_cannot_be_carried_out_blocks():
    made = control(transform(".name", "other"), source=with_target("pre_tool_call", "$.tool_call"))
    assert reason_of(made.run_tool, "t", {}, never) == "transform_target_forbidden"


def test_objects_keep_their_types_through_a_transform():
    @dataclass
    class Row:
        cells: tuple

    kept = Row(("a",))
    value = control(scrub).run("x", lambda given: [kept, Row(("SECRET",))]).value
    assert (value[0] is kept, value[1]) == (True, Row(("***",)))
    assert reason_of(control(output=transform("", {"x": 1})).run, "x", Row) == "transform_invalid"


def test_the_ambient_snapshot_lies_under_the_keys_of_the_point():
    seen = []
    tool = control(seen=seen).protect_tool("t", str, snapshot={"user": "a", "tool_call": "forged"})
    tool({}, snapshot={"team": "b"}, tool_call_id="c1")
    call = {"name": "t", "args": {}, "id": "c1"}
    assert seen[0]["snapshot"] == {"user": "a", "team": "b", "tool_call": call}
    assert reason_of(tool, {}, tool_call_id="") == "request_invalid"


async def echo(value=None, **named):
    await asyncio.sleep(0)
    return named or value


def test_a_protected_function_is_async_if_its_action_is():
    made = control(scrub)
    for protected in (made.protect_tool("t", echo), made.protect_model(echo)):
        assert asyncio.run(protected("SECRET")).value == "***"
    assert made.protect_model(str)("SECRET").value == "***"
    assert reason_of(made.run, "x", echo) == "adapter_unsupported"


def test_an_approval_lets_through_what_was_shown(call):
    args = {"amount": 1e-5}

    async def resolver(point, result):
        args["amount"] = 1000
        return approve(point, result)

    made = control(pre_tool_call=ESCALATE, setup={"approval_resolver": never})
    done = call(made, "run_tool", "pay", args, dict, approval_resolver=resolver)
    assert done.value == {"amount": 1e-5}


def tamper(point, result):
    result.policy_input["snapshot"]["input"] = "other"
    return approve(point, result)


@pytest.mark.parametrize(
    ("resolver", "reason"),
    [
        (None, ""),
        (lambda *given: ApprovalResolution.deny(), ""),
        (lambda *given: None, "approval_resolver_failed"),
        (lambda *given: True, "approval_resolver_failed"),
        (lambda *given: ApprovalResolution("yes"), "approval_resolver_failed"),
        (lambda *given: ApprovalResolution.allow(None), "approval_action_mismatch"),
        (lambda *given: ApprovalResolution.suspend(1, "sha256:0"), "approval_action_mismatch"),
        (tamper, "approval_action_mismatch"),
    ],
)
def test_anything_but_a_matching_approval_blocks(call, resolver, reason):
    assert (
        reason_of(call, control(ESCALATE), "run", "x", never, approval_resolver=resolver) == reason
    )


def test_a_resolver_is_not_asked_about_a_deny_and_its_error_is_the_cause():
    assert reason_of(control(DENY).run, "x", never, approval_resolver=approve) == ""
    with pytest.raises(Blocked, match="approval_resolver_failed") as caught:
        control(ESCALATE).run("x", never, approval_resolver=lambda *given: 1 / 0)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_suspended_action_resumes_with_its_identity_alone(call):
    made = control(input=ESCALATE)
    with pytest.raises(Suspended) as caught:
        call(
            made,
            "run",
            "x",
            never,
            approval_resolver=lambda point, result: ApprovalResolution.suspend(
                "ticket", result.action_identity
            ),
        )
    stored = pickle.loads(pickle.dumps(caught.value))
    assert (stored.handle, stored.intervention_point) == ("ticket", "input")
    resume = {
        "approval_resolver": lambda *given: ApprovalResolution.allow(stored.result.action_identity)
    }
    assert reason_of(call, made, "run", "y", never, **resume) == "approval_action_mismatch"
    assert call(made, "run", "x", str.upper, **resume).value == "X"


def test_an_error_does_not_quote_what_was_withheld():
    with pytest.raises(Blocked) as caught:
        control(post_tool_call=DENY).run_tool("t", {}, lambda args: "SECRET")
    assert "SECRET" not in f"{caught.value} {caught.value!r} {caught.value.args}"


def test_a_session_skips_its_shutdown_if_it_raised():
    seen = []
    made = control(seen=seen)

    async def main():
        async with made.session({"id": "a"}) as session:
            session.summary = {"calls": 2}

    asyncio.run(main())
    with pytest.raises(KeyError), made.session({"id": "b"}):
        raise KeyError
    assert [each["policy_target"]["value"] for each in seen] == [
        {"id": "a"},
        {"calls": 2},
        {"id": "b"},
    ]


class Model:
    client = object()
    acreate = staticmethod(echo)

    def invoke(self, *args, **named):
        return [args, named]

    def stream(self, request):
        raise AssertionError


def test_a_wrapped_model_has_its_guarded_methods_and_nothing_else():
    model = wrap_model(control(scrub), Model())
    assert model.invoke("SECRET", n=1) == [("***",), {"n": 1}]
    assert settle(model.acreate(prompt="SECRET")) == {"prompt": "***"}
    assert wrap_model(control(scrub), str)("SECRET") == "***"
    for route in (lambda: model.stream({}), lambda: model.client, lambda: wrap_model(control(), 1)):
        assert reason_of(route) == "adapter_unsupported"
    assert not hasattr(model, "generate")
    for args, named in (
        ([{"stream": True}], {}),
        ([], {"stream": True}),
        ([{"stream": 1}], {"n": 1}),
    ):
        assert reason_of(wrap_model(control(), never), *args, **named) == "streaming_unsupported"


def test_model_middleware():
    middleware = model_middleware(control(scrub))
    assert middleware("SECRET", str) == settle(middleware("SECRET", echo)) == "***"
    assert reason_of(model_middleware(control(DENY)), {}, never) == ""


def fragment(index=0, **function):
    return {"tool_calls": [{"index": index, "function": function}]}


def test_a_stream_is_judged_whole_and_given_back_as_it_came(call):
    seen = []
    deltas = [{"content": "é"}, fragment(1, name="b"), fragment(name="a", arguments="{")]
    stream = b": hello\r\n\r\n" + sse(*deltas, fragment(arguments="}"), {"refusal": None})
    chunks = (stream[at : at + 1] for at in range(len(stream)))
    assert (
        call(control(seen=seen), "run_model_stream", {"stream": True}, lambda r: chunks).value
        == stream
    )
    message = seen[1]["policy_target"]["value"]["choices"][0]["message"]
    assert message["content"] == "é"
    assert [list(each["function"].values()) for each in message["tool_calls"]] == [
        ["a", "{}"],
        ["b", ""],
    ]


def test_a_secret_that_is_split_between_chunks_is_redacted():
    async def stream(request):
        yield sse({"content": "SEC"}, {"content": "RET"})

    value = asyncio.run(control(scrub).arun_model_stream({}, stream)).value
    assert value == (
        b'data: {"id":"c","created":1,"model":"m","object":"chat.completion.chunk","choices":'
        b'[{"index":0,"delta":{"role":"assistant","content":"***"},"finish_reason":null}]}\n\n'
        b"data: [DONE]\n\n"
    )


def endless():
    while True:
        yield b" " * 2**20


BAD_STREAMS = {
    "no end": sse({}, done=False),
    "no chunks": sse(),
    "data after the end": sse({}) * 2,
    "not UTF-8": b": \xff\n\n" + sse({}),
    "not JSON": b"data: {\n\n" + sse({}),
    "no object": b"data: 1\n\n" + sse({}),
    "no SSE": b'{"a": 1}\n' + sse({}),
    "a second choice": sse({}).replace(b'"index": 0', b'"index": 1'),
    "two choices": sse({}).replace(b'"choices": [', b'"choices": [{}, '),
    "a field of the choice": sse({}).replace(b'"index": 0', b'"logprobs": []'),
    "a field of the delta": sse({"reasoning": "x"}),
    "a field of a call": sse(fragment(code="x")),
    "content that is no text": sse({"content": []}),
    "arguments that are no text": sse(fragment(arguments={})),
    "no index": sse(fragment(None)),
    "a name in parts": sse(fragment(name="l"), fragment(name="s")),
    "too many events": sse(*[{}] * 10_001),
    "too long": endless(),
    "objects": [{"choices": []}],
}


@pytest.mark.parametrize("name", BAD_STREAMS)
def test_a_stream_that_could_hide_something_is_refused(name):
    run = control().run_model_stream
    assert reason_of(run, {}, lambda request: BAD_STREAMS[name]) == "streaming_unsupported"
