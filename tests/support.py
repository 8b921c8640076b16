"""Fixtures, and the adapters that read them."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest

from acp_contract._settings import SETTINGS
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


def _plainest(kind, fits=lambda event: True):
    """For each host that has one, the fixture that stands for its main event of a kind."""

    def rank(key):
        case = CASES[key]
        event = case["event"]
        named = any(word in key[1].lower() for word in ("shell", "bash"))
        return event["tool"] != "Bash", not named, case["source"]["kind"] != "captured", len(key[1])

    found = {}
    for agent, name in sorted(CASES, key=rank):
        event = CASES[agent, name]["event"]
        main = ADAPTERS[agent].NATIVE_EVENT_FOR.get(kind, event["meta"]["native_event"])
        if (event["event"], event["meta"]["native_event"]) == (kind, main) and fits(event):
            found.setdefault(agent, name)
    return {agent: found[agent] for agent in ADAPTERS if agent in found}


SHELL = _plainest("pre_tool")
# For each host that can withhold one, a result whose text holds "hi" or "hello".
RESULT = _plainest("post_tool", lambda event: event["this_call_vetoable"])
PROMPT = _plainest("prompt_submit", lambda event: event["this_call_vetoable"])
START = _plainest("session_start")
STOP = _plainest(
    "unknown", lambda e: e["meta"]["native_event"].lower() in ("stop", "afteragent", "agentstop")
)

PLUGINS = [agent for agent in ADAPTERS if ADAPTERS[agent].INTEGRATION_MODE == "in_process"]
SHARED_FILES = [agent for agent in ADAPTERS if not SETTINGS[agent].get("own_file")]
ASKING = [agent for agent in ADAPTERS if ADAPTERS[agent].NATIVE_ASK_TIER]

every_case = pytest.mark.parametrize(("agent", "name"), CASES)
every_host = pytest.mark.parametrize("agent", ADAPTERS)


def native(agent, name, **changes):
    return {**deepcopy(CASES[agent, name]["native"]), **changes}


def event(agent, name, **changes):
    return PINNED[agent].parse(native(agent, name, **changes))


def call(agent, tool, arguments, **changes):
    """The host's pre-tool payload for any tool."""
    payload, name = native(agent, SHELL[agent]), event(agent, SHELL[agent]).meta.native_tool
    (tool_key,) = (key for key, value in payload.items() if value == name)
    (input_key,) = (key for key, v in payload.items() if isinstance(v, dict) and "command" in v)
    return {**payload, tool_key: tool, input_key: arguments, **changes}


def shell(agent, command):
    return call(agent, event(agent, SHELL[agent]).meta.native_tool, {"command": command})


def with_response(agent, name, response):
    """A fixture's payload with another result."""
    payload, old = native(agent, name), event(agent, name).response
    if agent == "amp-plugin":
        return {**payload, **(response if response.keys() <= old.keys() else {"output": response})}
    if agent == "cursor":
        return {**payload, "tool_output": json.dumps(response)}
    (key,) = (key for key, value in payload.items() if value == old)
    return {**payload, key: response}


def blocking_exit(agent, kind="pre_tool"):
    """The exit code of an enforced deny: 2, except where that would void it."""
    return 0 if agent == "qwen" or (agent == "copilot" and kind != "pre_tool") else 2


def person_key(agent):
    """Where a reply holds a message for the person. None if the host has no such channel."""
    silent = agent in ("amp", "cursor", "copilot", "qwen")
    return None if silent else "message" if agent in PLUGINS else "systemMessage"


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
    keys = ("updatedInput", "tool_input", "updated_input", "modifiedArgs", "input")
    return next((part[key] for part in (inner, body) for key in keys if key in part), None)
