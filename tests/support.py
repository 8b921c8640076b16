"""Fixtures, and the adapters that read them."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest

from acp_core import ADAPTERS, create_codex_adapter

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests/fixtures"
CODEX_VERSION = "0.177.3"
PROJECT = "/home/user/project"

PINNED = {**ADAPTERS, "codex": create_codex_adapter(CODEX_VERSION)}
CASES = {
    (file.parent.name, file.stem): {"name": file.stem, **json.loads(file.read_bytes())}
    for file in sorted(FIXTURES.glob("*/*.json"))
}
VECTORS = json.loads((ROOT / "schema/control-plane/v1/test-vectors.json").read_bytes())
SHELL = {
    "claude": "PreToolUse-Bash",
    "codex": "PreToolUse-Bash",
    "gemini": "BeforeTool-run_shell_command",
    "amp": "delegate-shell",
    "cursor": "preToolUse-shell",
}
# For each host that can withhold one, a result whose text holds "hi" or "hello".
RESULT = {
    "claude": "PostToolUse-Bash",
    "codex": "PostToolUse-Bash",
    "gemini": "AfterTool-run_shell_command",
    "cursor": "postToolUse-mcp",
}
PROMPT = {
    "claude": "UserPromptSubmit",
    "codex": "UserPromptSubmit",
    "gemini": "BeforeAgent",
    "cursor": "beforeSubmitPrompt",
}
START = {**dict.fromkeys(("claude", "codex", "gemini"), "SessionStart"), "cursor": "sessionStart"}
STOP = {"claude": "Stop", "codex": "Stop", "gemini": "AfterAgent", "cursor": "stop"}

every_case = pytest.mark.parametrize(("agent", "name"), CASES)
every_host = pytest.mark.parametrize("agent", ADAPTERS)


def native(agent, name, **changes):
    return {**deepcopy(CASES[agent, name]["native"]), **changes}


def event(agent, name, **changes):
    return PINNED[agent].parse(native(agent, name, **changes))


def call(agent, tool, arguments, **changes):
    """The host's pre-tool payload for any tool."""
    keys = ("tool", "input") if agent == "amp" else ("tool_name", "tool_input")
    return native(agent, SHELL[agent], **dict(zip(keys, (tool, arguments), strict=True)), **changes)


def shell(agent, command):
    return call(agent, event(agent, SHELL[agent]).meta.native_tool, {"command": command})


def patch(*lines):
    return "\n".join(("*** Begin Patch", *lines, "*** End Patch"))


def suite(agent):
    return {"agent": agent, "cases": [deepcopy(c) for (a, _), c in CASES.items() if a == agent]}


def blocks(page, language):
    """The code blocks of a docs page."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def rewrite_in(response):
    """The new input in a reply, in any host's dialect."""
    body = response.stdout or {}
    inner = body.get("hookSpecificOutput", {})
    return inner.get("updatedInput", inner.get("tool_input", body.get("updated_input")))
