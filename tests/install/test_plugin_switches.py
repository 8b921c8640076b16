"""What keeps Pi, Goose or Kilo from loading our plugin, and what only looks as if it did."""

import pytest

from tests.install.conftest import without_canaries

pytestmark = without_canaries

PI, GOOSE = "home/.pi/agent", ".config/goose"
DISABLED, ENABLED = {"disabledPlugins": ["acp-hook"]}, {"enabledPlugins": ["acp-hook"]}
GOOSE_CONFIG = "plugins:\n  <HOME>/.agents/plugins/acp-hook:\n    enabled: {}\n"
SWITCHED_OFF = [
    ("pi", {f"{PI}/extensions/index.ts": ""}),
    ("pi", {f"{PI}/extensions/package.json": {"pi": {"extensions": ["./mine.js"]}}}),
    ("pi", {f"{PI}/extensions/.gitignore": "# generated\r\n*.js\r\n"}),
    ("pi", {f"{PI}/settings.json": {"extensions": ["-extensions/acp-hook.js", "+acp-hook.js"]}}),
    ("pi", {f"{PI}/settings.json": {"extensions": ["!extensions/**"]}}),
    ("goose", {f"home/{GOOSE}/settings.json": DISABLED}),
    ("goose", {f"project/{GOOSE}/settings.local.json": DISABLED}),
    ("goose", {f"home/{GOOSE}/config.yaml": GOOSE_CONFIG.format("false")}),
    ("goose", {"project/.agents/plugins/acp-hook/README": ""}),
]
STILL_ON = [
    ("pi", {f"{PI}/extensions/package.json": {"dependencies": {}}}),
    ("pi", {f"{PI}/extensions/.gitignore": "node_modules/\n*.js\n!acp-hook.js\n"}),
    ("pi", {f"{PI}/settings.json": {"extensions": ["-builtin:mcp", "!old/*.js", "", 1]}}),
    ("pi", {f"{PI}/settings.json": {"extensions": ["!*", "+extensions/acp-hook.js"]}}),
    ("goose", {f"home/{GOOSE}/settings.json": DISABLED, f"project/{GOOSE}/settings.json": ENABLED}),
    ("goose", {f"home/{GOOSE}/config.yaml": GOOSE_CONFIG.format("true")}),
    ("goose", {"project/.agents/plugins/other/README": ""}),
]


def codes(box, files=None):
    for name, content in (files or {}).items():
        is_text = isinstance(content, str)
        box.write(box.top / name, content.replace("<HOME>", str(box.home)) if is_text else content)
    return [finding["code"] for finding in box.doctor()["findings"]]


@pytest.mark.parametrize(("agent", "files"), SWITCHED_OFF)
def test_the_doctor_reports_a_switch(box, agent, files):
    box.install(agent)
    assert codes(box, files) == ["switched-off"]


@pytest.mark.parametrize(("agent", "files"), STILL_ON)
def test_the_doctor_passes_what_leaves_the_plugin_on(box, agent, files):
    box.install(agent)
    assert codes(box, files) == []


def test_the_doctor_reports_kilos_variable(box, monkeypatch):
    box.install("kilo")
    monkeypatch.setenv("KILO_PURE", "1")
    assert codes(box) == ["switched-off"]


def test_pis_nearest_decision_of_trust_counts_and_an_install_makes_none(box):
    assert "you trust the project" in " ".join(box.install("pi", "--scope=project").output.split())
    assert codes(box) == ["untrusted"]
    assert codes(box, {f"{PI}/settings.json": {"defaultProjectTrust": "always"}}) == []
    decisions = {str(box.top): False}
    assert codes(box, {f"{PI}/trust.json": decisions}) == ["untrusted"]
    assert codes(box, {f"{PI}/trust.json": {**decisions, str(box.project): True}}) == []


@pytest.mark.parametrize("agent", ["pi", "goose"])
def test_a_projects_plugin_is_off_in_a_folder_below_it(box, monkeypatch, agent):
    for name in (".git", "below"):
        (box.project / name).mkdir()
    box.install(agent, "--scope=project")
    monkeypatch.chdir(box.project / "below")
    assert codes(box) == ["switched-off"]
