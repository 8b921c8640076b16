"""`judge_event` and `render_hook_response`, which run in the caller's process."""

import asyncio
import json

import pytest

from acp_core import Verdict, claude_adapter, judge_event, render_hook_response
from tests.support import PINNED, SHELL, event, every_host, native, rewrite_in, shell

PATCH = event("codex", "PreToolUse-apply_patch")


def by_file(**answers):
    def judge(target):
        answer = answers.get(target.input["file_path"].rsplit("/")[-1][:-4], Verdict.allow())
        return answer(target) if callable(answer) else answer

    return judge


def crash(target):
    raise RuntimeError("boom")


def test_deny_beats_ask_beats_allow():
    ask = Verdict.ask("A", additional_context="C")
    assert judge_event(by_file(), PATCH) == Verdict.allow()
    assert judge_event(by_file(notes=ask), PATCH) == ask
    judge = by_file(new=Verdict.deny("1"), notes=ask, old=Verdict.deny("1"), gone=Verdict.deny("2"))
    assert judge_event(judge, PATCH) == Verdict.deny("1\n2", additional_context="C")


def test_a_crash_hides_no_deny_and_is_otherwise_raised():
    deny = Verdict.deny("WHY")
    assert judge_event(by_file(new=crash, gone=deny), PATCH) == deny
    assert judge_event(by_file(new=deny, gone=crash), PATCH) == deny
    with pytest.raises(RuntimeError, match="boom"):
        judge_event(by_file(gone=crash), PATCH)


def test_several_targets_cannot_be_rewritten():
    def rewrite(changes):
        return by_file(notes=lambda e: Verdict.allow(mutated_input={**e.input, **changes}))

    verdict = judge_event(rewrite({"new_string": "x"}), PATCH)
    assert (verdict.decision, verdict.mutated_input) == ("deny", None)
    assert "several targets" in verdict.reason
    assert judge_event(rewrite({}), PATCH) == Verdict.allow()


def test_redactions_are_applied_in_turn():
    def judge(target):
        return Verdict.allow(mutated_output=target.response + target.input["file_path"][-5])

    parsed = event("codex", "PostToolUse-apply_patch", tool_response=">")
    assert judge_event(judge, parsed).mutated_output == ">wsdde"


def test_an_async_judge_keeps_one_loop_even_inside_a_running_one():
    loops = set()

    async def judge(target):
        loops.add(asyncio.get_running_loop())
        return {"decision": "deny"}

    async def caller():
        return judge_event(judge, PATCH)

    assert asyncio.run(caller()) == Verdict.deny()
    assert len(loops) == 1


def test_a_judge_that_edits_the_event_in_place_is_still_heard():
    def judge(target):
        if target.event == "pre_tool":
            target.input["edits"][0]["new_string"] = "NEW"
            return Verdict.allow(mutated_input=target.input)
        target.response["stdout"] = "NEW"
        return Verdict.allow(mutated_output=target.response)

    pre = render_hook_response(claude_adapter, native("claude", "PreToolUse-MultiEdit"), judge)
    post = render_hook_response(claude_adapter, native("claude", "PostToolUse-Bash"), judge)
    assert rewrite_in(pre)["edits"][0]["new_string"] == "NEW"
    assert post.stdout["hookSpecificOutput"]["updatedToolOutput"]["stdout"] == "NEW"


@every_host
@pytest.mark.parametrize("encode", [dict, json.dumps, lambda data: json.dumps(data).encode()])
def test_render_hook_response_takes_an_object_text_or_bytes(agent, encode):
    payload = encode(shell(agent, "ls"))
    response = render_hook_response(PINNED[agent], payload, lambda e: Verdict.deny("WHY"))
    assert response == PINNED[agent].render(Verdict.deny("WHY"), event(agent, SHELL[agent]))


@pytest.mark.parametrize("payload", [shell("claude", "ls"), "{", [], None])
def test_render_hook_response_answers_a_failure(monkeypatch, payload):
    def answer(**options):
        return render_hook_response(claude_adapter, payload, crash, sole_gate=True, **options)

    assert list(answer().stdout) == ["systemMessage"]
    assert answer(fail_closed=True).exit_code == 2
    monkeypatch.setenv("ACP_FAIL_CLOSED", "1")
    assert (answer().exit_code, answer(fail_closed=False).exit_code) == (2, 0)


def test_an_adapter_that_cannot_render_a_rewrite_denies():
    class Brittle(type(claude_adapter)):
        def render(self, verdict, event, *, sole_gate=False):
            if verdict.mutated_input:
                raise KeyError("oops")
            return super().render(verdict, event)

    rewrite = Verdict.allow(mutated_input={"command": "other"})
    response = render_hook_response(Brittle(), shell("claude", "ls"), lambda e: rewrite)
    assert response.enforced
    assert "cannot be rendered: KeyError" in response.stderr
