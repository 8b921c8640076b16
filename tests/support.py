"""The fixtures, what is expected of each host, and the adapters that are held to both."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest

from acp_core import ADAPTERS, create_codex_adapter
from tests.expected import load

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
EXPECTED = {agent: load(FIXTURES / agent / "expected.toml") for agent in ADAPTERS}


def hosts_where(holds):
    """Return the hosts for whose expectations `holds` is true."""
    return [agent for agent, host in EXPECTED.items() if holds(host)]


def host_rows(items_of):
    """Return `(agent, item)` for each item that `items_of` finds in each host's expectations."""
    return [(agent, item) for agent, host in EXPECTED.items() for item in items_of(host)]


def _fixtures_for(role):
    names = {agent: getattr(host.fixtures, role) for agent, host in EXPECTED.items()}
    return {agent: name for agent, name in names.items() if name}


# Each maps the hosts that have such a fixture to its name.
SHELL = _fixtures_for("shell")
RESULT = _fixtures_for("result")
PROMPT = _fixtures_for("prompt")
START = _fixtures_for("start")
STOP = _fixtures_for("stop")
FOR_CLAUDES_HOOK = _fixtures_for("for_claudes_hook")

PLUGINS = hosts_where(lambda host: host.settings.entry == "plugin")
NOT_PLUGINS = hosts_where(lambda host: host.settings.entry != "plugin")
SHELL_ENTRIES = hosts_where(lambda host: host.settings.entry in ("grouped", "flat", "tagged"))
IN_JSON = hosts_where(lambda host: host.settings.user_file.endswith(".json"))
# The JSON files that hold the user's settings too. test_round_trip.py has those in TOML and YAML.
SHARED_FILES = [agent for agent in IN_JSON if EXPECTED[agent].settings.shared]
ASKING = hosts_where(lambda host: host.effects.ask == "asks")
# The hosts on which the model reads a result, whatever the guard says.
LEAKING = hosts_where(lambda host: host.effects.redact != "redacted")

every_case = pytest.mark.parametrize(("agent", "name"), CASES)
every_host = pytest.mark.parametrize("agent", ADAPTERS)


def on_hosts(argument, cases, *, everywhere, hosts=tuple(ADAPTERS)):
    """Parametrise `agent` and `argument`: all cases on the first host, and a few on the others.

    Use it where the code treats the cases alike on every host. A process for each pair would then
    take time and prove no more.
    """
    assert all(case in cases for case in everywhere), "`everywhere` must be some of the cases"
    first, *others = hosts
    rows = [(first, case) for case in cases]
    rows += [(agent, case) for agent in others for case in everywhere]
    return pytest.mark.parametrize(("agent", argument), rows)


def native(agent, name, **changes):
    return {**deepcopy(CASES[agent, name]["native"]), **changes}


def event(agent, name, **changes):
    return PINNED[agent].parse(native(agent, name, **changes))


def call(agent, tool, arguments, **changes):
    """The host's pre-tool payload for any tool."""
    keys = EXPECTED[agent].payload
    payload = with_value(native(agent, SHELL[agent]), keys.tool_key, tool)
    if keys.no_directory:  # as the hook adds it
        payload["cwd"] = PROJECT
    return with_value(payload, keys.input_key, arguments) | changes


def with_value(payload, path, value):
    """Return a copy of a payload with a value at a path such as "a.b"."""
    key, _, rest = path.partition(".")
    return payload | {key: with_value(payload[key], rest, value) if rest else value}


def shell_tool(agent):
    """The host's own name for its shell."""
    return value_at(CASES[agent, SHELL[agent]]["native"], EXPECTED[agent].payload.tool_key)


def shell(agent, command):
    return call(agent, shell_tool(agent), shell_input(agent, command))


def shell_input(agent, command):
    """The input with which the host's shell tool runs a command."""
    template = EXPECTED[agent].payload.shell_input
    ((key, place),) = template.items()
    return {key: [command] if isinstance(place, list) else command}


def with_response(agent, name, response):
    """A fixture's payload with another result."""
    payload, expected = native(agent, name), EXPECTED[agent].payload
    if expected.result_form == "beside the other keys":
        if response.keys() <= CASES[agent, name]["event"]["response"].keys():
            return payload | response
        return payload | {expected.result_keys[0]: response}
    key = next(key for key in expected.result_keys if key.partition(".")[0] in payload)
    if expected.result_form == "json text":
        response = json.dumps(response)
    return with_value(payload, key, response)


def hooks_in(agent, value):
    """The part of a settings file's JSON that holds the events."""
    key = EXPECTED[agent].settings.hooks_key
    return value[key] if key else value


def blocking_exit(agent, kind="pre_tool"):
    """The exit code of an enforced deny."""
    return EXPECTED[agent].reply.deny_exit[kind]


# The hosts that show the person a message at the end of a turn and nowhere else, with its keys.
ONLY_AT_TURN_END = {
    ("qwen", "Stop"): ["systemMessage"],
    ("copilot", "agentStop"): ["type", "message"],
}


def person_key(agent):
    """Where a reply holds a message for the person. None if the host has no such channel."""
    return EXPECTED[agent].reply.message_key


def value_at(body, path):
    """Return the value at a path such as "a.b.0", or None if there is none."""
    for key in path.split("."):
        if isinstance(body, dict):
            body = body.get(key)
        elif isinstance(body, list) and key.isdigit() and int(key) < len(body):
            body = body[int(key)]
        else:
            return None
    return body


def filled(template, **values):
    """Return a copy of JSON data with each `<NAME>` in its keys and texts replaced."""
    if isinstance(template, dict):
        return {filled(key, **values): filled(item, **values) for key, item in template.items()}
    if isinstance(template, list):
        return [filled(item, **values) for item in template]
    if isinstance(template, str):
        return re.sub(r"<([A-Z]+)>", lambda found: str(values[found[1]]), template)
    return template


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
    paths = filter(None, (host.reply.rewrite_path for host in EXPECTED.values()))
    found = (value_at(response.stdout, path) for path in paths)
    return next((value for value in found if value is not None), None)
