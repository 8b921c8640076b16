"""The `install` and `live` sections of a host's file: what is refused, and what the engines do."""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from acp_adapters.templates import fill
from acp_contract._install import INSTALL
from acp_contract._live import LIVE
from acp_contract._settings import SETTINGS
from acp_core.install import editing, installer
from acp_core.install.hosts import host_for
from acp_core.install.settings_paths import Machine
from acp_core.install.setup import Setup
from acp_core.live.driver import Launch
from contract.generator.documents import InvalidContractError, check_shape
from contract.generator.install import install_section
from contract.generator.live import live_section
from tests.live.driver import FullDriver

ROOT = Path(__file__).parents[2]
CONTRACT = ROOT / "contract"
ENTRY = {"type": "command", "command": "$command", "timeout": "$timeout"}
MINIMAL = {"entry": ENTRY, "timeout": {"key": "timeout", "unit": "seconds", "default_ms": 60_000}}
FILES = {
    "name": "Example",
    "program": "example",
    "user": ["~/.example/settings.json"],
    "project": ".example/settings.json",
    "register": {"PreToolUse": "pre_tool", "SessionStart": "session_start"},
    "moments": {},
    "approvals": [],
}


def example_of(section):
    """Return the manual's example of a section of a host's file."""
    page = (ROOT / "docs/adapters-reference.md").read_text("utf-8")
    (block,) = re.findall(rf"```yaml\n({section}:\n.*?)```", page, re.DOTALL)
    return YAML(typ="safe").load(block)[section]


def prepared_install(section, **files):
    check_shape(section, CONTRACT / "install.schema.json")
    return install_section("example", {"install": section, "settings": FILES | files}, CONTRACT)


def prepared_live(**changes):
    section = example_of("live") | changes
    check_shape(section, CONTRACT / "live.schema.json")
    return live_section("example", {"live": section}, CONTRACT, ["ask"])


@pytest.fixture
def install_example(tmp_path, monkeypatch):
    """Describe a host that has no managed settings, install it, and return its settings file."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ACP_HOME", str(tmp_path / "data"))

    def install(section):
        monkeypatch.setitem(SETTINGS, "example", FILES)
        monkeypatch.setitem(INSTALL, "example", prepared_install(section))
        place = Machine(cwd=tmp_path).place("example", "user")
        assert installer.install(Setup(("policy",)), place, dry_run=False).status == "installed"
        return place

    return install


def test_a_whole_placeholder_keeps_its_type_and_values_are_not_expanded():
    template = {"$key": ["$list", "x=$list", "${key}s cost $$1", 2]}
    filled = fill(template, key="$list", list=["a"])
    assert filled == {"$list": [["a"], 'x=["a"]', "$lists cost $1", 2]}


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({}, ("hooks", "PreToolUse", 0, "hooks", 0)),
        ({"layout": "flat"}, ("hooks", "PreToolUse", 0)),
        ({"hooks_at": []}, ("PreToolUse", 0, "hooks", 0)),
    ],
)
def test_each_layout_is_written_found_and_removed(install_example, changes, path):
    place = install_example(MINIMAL | changes)
    entry = value = json.loads(place.file.read_bytes())
    for step in path:
        entry = entry[step]
    assert entry["timeout"] == 30
    assert "acp_core.hook example --installed" in entry["command"]
    assert editing.entries_in(place)[0].path == path
    assert list(host_for("example").mistakes(value)) == []
    assert installer.uninstall(place, dry_run=False).status == "removed"
    assert not place.file.exists()


def test_the_off_switch_in_the_manual_is_reported(install_example, tmp_path):
    place = install_example(example_of("install"))
    host, machine, entries = host_for("example"), Machine(cwd=tmp_path), editing.entries_in(place)
    assert list(host.switch_findings(machine, entries)) == []
    project_file = tmp_path / ".example/settings.json"
    project_file.parent.mkdir()
    project_file.write_text('{"disableAllHooks": true}')
    (finding,) = host.switch_findings(machine, entries)
    assert finding.code == "switched-off"
    assert finding.problem == f"{project_file} sets disableAllHooks."


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"entry": ENTRY | {"command": "$comand"}}, "entry: $comand is not a placeholder"),
        ({"entry": ENTRY | {"note": "5$"}}, "has a stray $"),
        ({"entry": ENTRY | {"command": "nice $command"}}, "must be the whole value"),
        ({"entry": {"run": "$command", "timeout": "$timeout"}}, "one of the command_keys"),
        ({"entry": {"command": "$command"}}, "needs `timeout: $timeout`"),
        ({"windows_entry": ENTRY | {"command": "$program"}}, "a field that is $arguments"),
        ({"windows_entry": ENTRY | {"command": "$program", "a": "$arguments"}}, "key fail_closed"),
        ({"plugin": "opencode.js"}, "needs `argv: $argv`"),
        ({"layout": "list"}, "needs one event"),
        ({"custom": "claude"}, "another host's module"),
        ({"guest_scopes": ["user"]}, "no other's guest"),
        ({"windows_shells": [{"field": "a", "matches": "(", "run": ["b"]}]}, "'(' is not valid"),
        ({"tolerate": ["comments"]}, "'tolerate' was unexpected"),
    ],
)
def test_a_mistake_in_install_is_refused(changes, message):
    with pytest.raises(InvalidContractError, match=re.escape(message)):
        prepared_install(MINIMAL | changes)


def test_a_timeout_with_no_unit_is_refused():
    with pytest.raises(InvalidContractError, match="with its key and unit"):
        prepared_install({"entry": ENTRY})


def test_a_file_in_a_format_that_cannot_be_edited_is_refused():
    with pytest.raises(InvalidContractError, match=re.escape("the format of ~/.example/a.ini")):
        prepared_install(MINIMAL, user=["~/.example/a.ini"])


def test_a_key_that_a_toml_file_cannot_take_is_refused():
    with pytest.raises(InvalidContractError, match="takes no file_keys"):
        prepared_install(MINIMAL | {"file_keys": {"version": 1}}, user=["~/.example/a.toml"])


def test_the_live_section_in_the_manual_starts_an_agent(monkeypatch):
    monkeypatch.setitem(LIVE, "example", prepared_live())
    driver = FullDriver("example", "1.0.0", "http://mock", Path("/project"))
    assert driver.arguments(Launch("Go")) == ["--print", "--yolo", "Go"]
    launch = Launch("Go", asks=True, terminal=True, resumes=True)
    assert driver.arguments(launch) == ["--continue", "Go"]
    assert driver.environment(launch)["OPENAI_BASE_URL"] == "http://mock/v1"
    call = driver.mcp("echo", {"n": 1})
    assert (call.tool, call.input) == ("mcp__demo__echo", {"n": 1})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"arguments": [{"add": ["$promt"]}]}, "arguments.0.add: $promt is not a placeholder"),
        ({"arguments": [{"add": ["$approval_mode"]}]}, "needs the key approval_mode"),
        ({"arguments": [{"add": ["$mcp_arguments"]}]}, "needs `when: mcp`"),
        ({"probes": {"aks": {"event": "A", "reply": {}}}}, "'aks' is not one of"),
    ],
)
def test_a_mistake_in_live_is_refused(changes, message):
    with pytest.raises(InvalidContractError, match=re.escape(message)):
        prepared_live(**changes)


@pytest.mark.parametrize("agent", INSTALL)
def test_the_module_that_a_description_names_is_the_one_in_use(agent):
    custom = INSTALL[agent]["custom"]
    module = f"custom.{custom}" if custom else "host"
    assert type(host_for(agent)).__module__ == f"acp_core.install.hosts.{module}"


@pytest.mark.parametrize("agent", [agent for agent in LIVE if LIVE[agent]["trust_script"]])
def test_the_trust_script_that_a_description_names_is_the_one_that_runs(agent):
    command = FullDriver(agent, "1.0.0", "http://mock", Path("/project")).trust_command()
    assert command[-2:] == ["-m", f"acp_core.live.custom.{LIVE[agent]['trust_script']}"]
