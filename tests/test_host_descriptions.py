"""The files in contract/hosts: how one extends another, and the mistakes that are refused."""

import pickle

import pytest

from acp_adapters import samples
from acp_adapters.senders import sender_of
from acp_core import ADAPTERS, create_codex_adapter
from contract.generator.documents import InvalidContractError
from contract.generator.load import load
from tests.checkouts import copy_checkout, edit
from tests.support import ROOT, every_host

APPROVAL = "permissionDecision: allow\n        updatedInput: $input\n"
PROMPT_DENY = "  prompt_submit:\n    deny: {decision: block, reason: $reason}\n"
MISTAKES = [
    ("claude", "PowerShell: {tool: Bash}", "PowerShell: {tool: Sh}", "aliases.PowerShell.tool"),
    ("claude", ", source: [edits]", "", "aliases.MultiEdit: 'source' is a required"),
    ("claude", "mcp: covered", "mcp: mostly", "coverage.mcp: 'mostly'"),
    ("claude", ", resumed: covered", "", "coverage: no entry for ['resumed']"),
    ("claude", "redact_failed: It", "redact_faild: It", "lacks: 'redact_faild'"),
    ("claude", "native_ask_tier: true", "native_ask_tier: yes", "native_ask_tier: 'yes'"),
    ("claude", "  session: [", "  sesion: [", "payload: Additional properties"),
    ("claude", "  event: [hook_event_name]\n", "", "payload: a guest, or several events"),
    ("claude", "  PermissionRequest:", "  Permission:", "special_events: 'Permission'"),
    ("gemini", "[AfterTool]", "[BeforeTool]", "events.post_tool.names: 'BeforeTool'"),
    ("codex", "hosts: [claude]", "hosts: [clod]", "guest_of.hosts: 'clod'"),
    ("codex", "extends: {claude:", "extends: {qwen:", "extends: 'qwen' is not one of ['claude']"),
    ("codex", "extends: {claude: [", "extends: {claude: [paylod, ", "extends.claude: 'paylod'"),
    ("codex", "extends: {claude: [", "extends: {claude: [limits, ", "limits: only a mapping"),
    # Each of these would lose a verdict in silence.
    ("claude", "Reason: $reason", "Reason: $raeson", "replies.pre_tool.deny: $raeson is not a"),
    ("claude", "Reason: $reason", "Reason: No, $reason", "replies.pre_tool.deny.hookSpecific"),
    ("claude", PROMPT_DENY, "  prompt_submit:\n", "replies: UserPromptSubmit is vetoable"),
    ("claude", APPROVAL, "permissionDecision: allow\n", "replies.pre_tool.approve: it needs"),
    ("claude", "$event, updatedInput: $input,", "$event,", "replies.pre_tool.rewrite: it needs"),
    ("claude", "        updatedToolOutput: $output\n", "", "replies.post_tool.redact: it has no"),
    ("claude", "Reason: $reason", "Reason: $withheld", "replies.pre_tool.deny: $withheld needs"),
    (
        "gemini",
        "native_ask_tier: false",
        "native_ask_tier: true",
        "replies: BeforeTool needs an ask",
    ),
    ("claude", "      ask: {} #", "      #", "replies: PermissionRequest needs an ask row"),
    ("gemini", "deny, reason: $reason}", "deny}", "replies: BeforeTool is vetoable"),
    ("gemini", "always: {systemMessage:", "always: {reason:", "replies.always: reason is in"),
    ("gemini", "[BeforeTool], vetoable: true", "[BeforeTool]", "events.pre_tool: 'vetoable' is"),
    ("gemini", "register: [BeforeTool, ", "register: [", "settings.register: it lacks the main"),
    ("claude", "  prompt: [prompt]\n", "", "payload: prompt_submit needs `prompt`"),
    ("claude", "  result: [tool_response]\n", "", "payload: a vetoable post_tool needs `result`"),
    ("amp", "{advisory_deny: 1, ask: 1}", "{ask: 1}", "exit_codes: without replies"),
    ("qwen", "exit_codes: {deny: 0}", "exit_codes: {deny: 1}", "install.entry: $command takes"),
    ("claude", "    Agent, Ask", "    Read, Ask", "tools.inert: 'Read' is already described"),
    ("claude", "{use: run, paths: [scriptPath]}", "{use: run}", "tools.does.Workflow.0: "),
    ("gemini", "prefix: mcp_\n  separator", "prefix: x_\n  separator", "mcp.prefix: payload.mcp"),
    ("copilot", 'separator: "-"', "separator: null", "mcp: a name needs a prefix or a separator"),
    ("copilot", "mangled: ^.{64}", "mangled: ^(", "mcp.mangled: '^(' is not valid"),
    # Each of these would have the policy trust what no person said.
    ("claude", "plan, auto]", "dontAsk]", "origin.person_answers: ['dontAsk'] never ask"),
    ("claude", "[PreToolUse]\n    modes", "[Stop]\n    modes", "origin.person_answers: 'Stop'"),
    ("claude", "{events: [PostToolUse]}", "{events: [PreToolUse]}", "origin.has_run: 'PreToolUse'"),
    ("claude", "  call_id: [tool_use_id]\n", "", "origin: 'call_id' is a dependency"),
    ("claude", "native_ask_tier: true", "native_ask_tier: false", "origin.person_answers: no ask"),
    ("claude", "- The coordinator sent", "- (", "origin.typed.ends_at.3: '(' is not valid"),
    # And each of these would crash a hook, `acp install`, `acp try` or `acp doctor`.
    ("claude", "custom: claude", "custom: clod", "custom: 'clod'"),
    ("claude", "Reason: $reason", 'Reason: "$reason\\n"', "replies.pre_tool.deny.hookSpecific"),
    ("claude", ", ~/.claude/settings.json]", "]", "settings.user: the last file"),
    (
        "opencode",
        "\nevents:",
        "\nguest_of: {hosts: [claude], marks: [{has: [a]}]}\nevents:",
        "guest_of: only an",
    ),
    ("opencode", "plugin: opencode.js", "plugin: opencod.js", "install.plugin: 'opencod.js'"),
    ("claude", "prompt: $target}", "prompt: $tool}", "samples.payloads.prompt_submit: $tool is"),
    ("claude", "    session_start: {source: startup}\n", "", "samples.payloads: no entry for"),
    ("gemini", "  prompt_submit: [*denied, *exited]\n", "", "effects: no entry for prompt_submit"),
]


@pytest.mark.parametrize(("agent", "old", "new", "message"), MISTAKES)
def test_a_mistake_names_its_host_and_its_entry(tmp_path, agent, old, new, message):
    checkout = copy_checkout(tmp_path, ["contract", "adapters"])
    edit(checkout, old, new, f"hosts/{agent}.yaml")
    with pytest.raises(InvalidContractError) as caught:
        load(checkout / "contract")
    assert f"hosts.{agent}.{message}" in str(caught.value)


def test_a_host_inherits_only_the_sections_that_it_names():
    hosts = load(ROOT / "contract").hosts
    claude, qwen = hosts["claude"], hosts["qwen"]
    assert qwen["payload"]["tool"] == ["tool_name"]
    assert claude["promptless_modes"]
    assert not qwen["promptless_modes"]
    # A key of its own replaces the inherited key as a whole, and null removes that.
    assert claude["replies"]["pre_tool"].keys() > qwen["replies"]["pre_tool"].keys()
    assert list(qwen["special_events"]) == ["PermissionRequest", "PostToolUseFailure", "Stop"]


@every_host
def test_no_guests_marks_capture_a_hosts_own_call(agent):
    sample = samples.sample(agent, samples.Action("shell", "ls"), "/project", "id")
    adapter = ADAPTERS[agent]
    native = adapter.payload(sample.stdin, event_name=None, environ=sample.env, cwd=None)
    assert sender_of(native, adapter) is adapter
    assert adapter.parse(native).input["command"] == "ls"


@every_host
def test_an_adapter_can_be_sent_to_another_process(agent):
    assert agent == pickle.loads(pickle.dumps(ADAPTERS[agent])).AGENT


def test_a_pickled_adapter_keeps_its_version():
    adapter = pickle.loads(pickle.dumps(create_codex_adapter("0.177.3")))
    assert adapter.parse({}).meta.integration_mode == "external_hook"


def test_an_mcp_call_that_names_no_tool_is_a_fault_and_no_crash():
    context = {"server_name": "demo", "tool_name": "echo"}
    event = ADAPTERS["gemini"].parse({"hook_event_name": "BeforeTool", "mcp_context": context})
    assert ADAPTERS["gemini"].fault(event) == "the payload names no tool"
