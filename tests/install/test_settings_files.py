"""What `acp install` and `acp uninstall` do to a user's files."""

import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acp_core.install import SetupError, files
from acp_core.install.jsonc import Document
from tests.install.conftest import without_canaries
from tests.support import (
    EXPECTED,
    PLUGINS,
    SHARED_FILES,
    every_host,
    hooks_in,
    host_rows,
    hosts_where,
)

every_settings_file = pytest.mark.parametrize("agent", SHARED_FILES)
THEIRS = {"type": "command", "command": "other-tool --check", "timeout": 5}
RULE = {"tool": "Bash", "action": "ask"}
STYLES = {
    "absent": None,
    "empty": b"",
    "only a comment": b"// nothing yet",
    "braces": b"{}",
    "open braces": b"{\n}\n",
    "one line": b'{"a":1e+5,"b":[]}',
    "tabs": b'{\n\t"z": "\xc3\xa9 \\u00e9 // no comment",\n\t"a": 1.50\n}',
    "windows": b'\xef\xbb\xbf{\r\n    "a": 1 // why\r\n}\r\n',
    "comments": b'/* 1 */ {\n  // 2\n  "a": [1, /* 3 */ 2], // 4\n  /* 5 */\n} // 6\n',
    "trailing comma": b'{\n  "a": [1,],\n}\n',
    "empty lists": b'{"hooks": {"PreToolUse": [ ], "preToolUse": []}, "amp.permissions": [\n]}',
    "equal keys": b'{\n  "hooks": {"Stop": []},\n  "hooks": {}\n}\n',
}


def with_their_hooks(agent):
    """Return settings that hold another tool's hook on the event that we use too."""
    settings = EXPECTED[agent].settings
    if settings.entry == "delegate":
        return {"amp.permissions": [RULE]}
    hook = {"matcher": "Bash", "hooks": [THEIRS]} if settings.entry == "grouped" else THEIRS
    hooks = {settings.events[0]: [hook]}
    return {**settings.required, **({settings.hooks_key: hooks} if settings.hooks_key else hooks)}


def is_subsequence(small, large):
    rest = iter(large)
    return all(byte in rest for byte in small)


@without_canaries
@every_settings_file
@pytest.mark.parametrize("style", STYLES)
def test_install_only_adds_and_uninstall_gives_back_the_bytes(box, agent, style):
    file, original = box.file(agent), STYLES[style]
    if original is not None:
        box.write(file, original, 0o640)
    before = box.snapshot()
    box.install(agent)
    installed = file.read_bytes()
    assert is_subsequence(original or b"", installed)
    assert original is None or file.stat().st_mode & 0o777 == 0o640
    if style == "windows":
        assert installed.count(b"\n") == installed.count(b"\r\n") > 5
        assert b'\r\n    "a": 1, // why\r\n    "' in installed
    if style == "tabs":
        assert b"\n " not in installed
    assert "unchanged" in box.install(agent).stdout
    assert file.read_bytes() == installed
    box.acp("uninstall")
    assert box.snapshot() == before


@without_canaries
@every_settings_file
@pytest.mark.parametrize("has_backup", [True, False])
def test_other_hooks_and_later_edits_survive(box, agent, has_backup):
    file = box.write(box.file(agent), with_their_hooks(agent))
    text = file.read_text()
    box.install(agent)
    value, settings = json.loads(file.read_bytes()), EXPECTED[agent].settings
    _, ours = value.get("amp.permissions") or hooks_in(agent, value)[settings.events[0]]
    assert "acp-hook" in json.dumps(ours)
    file.write_text(file.read_text().replace("{", "{ // later", 1))
    if not has_backup:
        shutil.rmtree(next(box.home.rglob("backups")))
    box.acp("uninstall")
    assert file.read_text() == text.replace("{", "{ // later", 1)


@every_host
def test_a_moved_interpreter_leaves_one_entry(box, agent):
    box.environment("old")
    box.install(agent)
    count = len(box.entries(agent))
    shutil.rmtree(box.top / "old")
    box.environment("new")
    assert "updated" in box.install(agent).stdout
    assert [entry.argv[0] for entry in box.entries(agent)] == [f"{box.top}/new/bin/python"] * count
    box.acp("uninstall")
    assert not box.file(agent).parent.exists()


def test_installing_again_mends_a_duplicate_and_a_matcher_and_spares_a_neighbour(box):
    def damage(value):
        groups = value["hooks"]["PreToolUse"]
        groups[:] = [{"matcher": "Read", "hooks": [THEIRS, *groups[0]["hooks"]]}, *groups * 2]

    box.install("claude")
    good = json.loads(box.file("claude").read_text())["hooks"]["PreToolUse"]
    box.edit("claude", damage)
    box.install("claude")
    now = json.loads(box.file("claude").read_text())["hooks"]["PreToolUse"]
    assert now == [{"matcher": "Read", "hooks": [THEIRS]}, *good]


def test_an_entry_written_by_hand_is_left_alone(box):
    hook = {"type": "command", "command": "/opt/bin/acp-claude-hook --judge mine.py"}
    file = box.write(box.file("claude"), {"hooks": {"PreToolUse": [{"hooks": [hook]}]}})
    original = file.read_bytes()
    box.install("claude")
    assert "written by hand" in box.acp("uninstall").stdout
    assert file.read_bytes() == original


def test_a_symbolic_link_stays_and_the_backup_is_private(box):
    real = box.write(box.home / "dotfiles/claude.json", '{"env": {"KEY": "secret"}}')
    box.file("claude").parent.mkdir()
    box.file("claude").symlink_to("../dotfiles/claude.json")
    (result,) = json.loads(box.install("claude", "--json").stdout)["results"]
    assert box.file("claude").is_symlink()
    assert "acp-hook" in real.read_text()
    backup = Path(result["backup"])
    assert backup.read_text() == '{"env": {"KEY": "secret"}}'
    assert (backup.stat().st_mode & 0o077, backup.parent.stat().st_mode & 0o077) == (0, 0)


@without_canaries
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  "a": 1\n  "b": 2\n}', "line 3, column 3: Expecting ',' delimiter"),
        (b'// note\n{"a": [,]}', "line 2"),
        (b'{"a": 1}\n/* open', "line 2"),
        (b'{\n"a": "\xe9"}', "line 2: not UTF-8"),
        ("{}".encode("utf-16"), "line 1: not UTF-8"),
        (b'{"a": "NaN",\n"b": NaN}', "line 2, column 6"),
        (b"\n[]", "line 2: expected one JSON object"),
        (b'{\n"hooks": []}', "line 2: hooks must be an object"),
        (b'{"hooks": {\n\n"SessionStart": null}}', "line 3: hooks.SessionStart must be a list"),
        (b" " * (8 * 2**20 + 1), "larger than 8 MiB"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_is_untouched_and_the_others_go_on(box, content, message):
    file = box.write(box.file("claude"), content)
    result = box.install("claude", "--agent", "gemini", code=1)
    assert f"{file} is untouched: {message}" in result.stderr
    assert file.read_bytes() == content
    assert box.entries("gemini")


def test_a_broken_file_without_our_entries_is_none_of_our_business(box):
    box.write(box.file("gemini"), "{oops")
    box.install("claude")
    assert box.doctor()["findings"] == []
    assert "gemini" not in box.acp("uninstall").output


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(box, monkeypatch):
    file = box.write(box.file("claude"), "{}")
    change = files.Change(file, b"{}", b"new")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        change.apply()
    assert [(path, path.read_text()) for path in file.parent.iterdir()] == [(file, "{}")]
    file.write_text('{"saved": "meanwhile"}')
    with pytest.raises(SetupError, match="changed while"):
        change.apply()


@every_settings_file
def test_dry_run_prints_the_real_diff_and_writes_nothing(box, agent):
    file = box.write(box.file(agent), STYLES["windows"])
    before = box.snapshot()
    diff = box.install(agent, "--dry-run").stdout_bytes
    assert box.snapshot() == before
    assert not list(box.home.rglob("backups"))
    box.install(agent)
    rows = diff[diff.index(b"@@", diff.index(f"--- {file}".encode())) :].splitlines(True)[1:]
    assert b"".join(row[1:] for row in rows if row[:1] != b"-") == file.read_bytes()
    installed = box.snapshot()
    assert b"acp-hook" in box.acp("uninstall", "--dry-run").stdout_bytes
    assert box.snapshot() == installed


@without_canaries
@pytest.mark.parametrize(("agent", "variable"), host_rows(lambda host: host.settings.variables))
def test_each_hosts_variable_is_honoured(box, agent, variable):
    box.monkeypatch.setenv(variable.name, str(box.top / variable.value))
    box.install(agent)
    assert "acp-hook" in (box.top / variable.file).read_text()


def test_it_takes_the_agents_that_it_finds_but_amps_delegate(box):
    (box.bin / "codex").unlink()
    assert "No agent was found" in box.acp("install", "--judge", box.guard, code=2).stderr
    box.write(box.bin / "gemini", "", 0o755)
    for folder in (".cursor", ".config/amp", ".copilot"):
        (box.home / folder).mkdir(parents=True)
    report = json.loads(box.acp("install", "--judge", box.guard, "--json").stdout)
    agents = [result["agent"] for result in report["results"]]
    assert agents == ["gemini", "cursor", "copilot", "amp-plugin"]
    assert any("--agent amp" in warning for warning in report["warnings"])


def test_amp_comes_after_the_users_rules_with_a_warning(box):
    file = box.write(box.home / ".config/amp/settings.jsonc", {"amp.permissions": [RULE]})
    assert "APPROVES" in box.install("amp").stdout
    box.write(file, {"amp.permissions": [*json.loads(file.read_text())["amp.permissions"], RULE]})
    box.install("amp")
    ours = {"tool": "*", "action": "delegate", "to": str(file.with_name("acp-hook"))}
    assert json.loads(file.read_text()) == {"amp.permissions": [RULE, RULE, ours]}
    assert box.fire("amp", "ask").effect == "asks"


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ("missing.py", "No such file"),
        ("broken.py", "SyntaxError"),
        ("broken", "No module named 'broken'"),
        ("caf\udce9.py", "is not UTF-8 text"),
        ("exec:missing", "missing is not a program"),
        ("http://policy.invalid", "loopback only"),
    ],
)
def test_a_judge_that_does_not_load_stops_everything(box, judge, message):
    box.write(box.project / "broken.py", "def (")
    before = box.snapshot()
    assert message in box.install("claude", judge=judge, code=2).stderr
    assert box.snapshot() == before


def test_the_judge_is_loaded_once_and_not_called(box):
    log = box.top / "log"
    box.write(box.guard, f"print('load', file=open({str(log)!r}, 'a'))\ndef judge(event): 1 / 0")
    box.install("claude", "--agent", "gemini")
    assert log.read_text() == "load\n"


def test_a_guard_that_an_agent_can_edit_gets_a_warning(box):
    inside = box.write(box.project / "guard.py", box.guard.read_text())
    assert f"{box.guard} lies" not in box.install("claude").stdout
    assert f"{inside} lies in a project" in box.install("claude", judge=inside).stdout


@without_canaries
def test_an_upgrade_of_codex_needs_no_edit_and_an_edit_is_announced(box):
    def pin():
        return box.entries("codex")[0].settings.versions["codex"][1]

    assert "OFF until you trust it" in box.install("codex").stdout
    assert pin() == "0.177.3"
    box.codex("0.200.0")
    assert "OFF" not in box.install("codex").stdout
    (box.bin / "codex").unlink()
    assert "unchanged" in box.install("codex").stdout
    box.monkeypatch.setenv("ACP_CODEX_VERSION", "0.140.0")
    assert "OFF until you trust it" in box.install("codex").stdout
    assert pin() == "0.140.0"
    box.monkeypatch.setenv("ACP_CODEX_VERSION", "0.130.0")
    assert "not promised" in box.install("codex").stdout
    box.monkeypatch.setenv("ACP_CODEX_VERSION", "new")
    assert "ACP_CODEX_VERSION: 'new' is not" in box.install("codex", code=1).stderr
    assert list(box.file("codex").parent.iterdir()) == [box.file("codex")]


def test_uninstall_says_when_it_moves_a_trusted_codex_hook(box):
    box.install("codex")
    box.edit("codex", lambda value: value["hooks"]["PreToolUse"].append({"hooks": [THEIRS]}))
    assert "need trust again" in box.acp("uninstall").stdout


@pytest.mark.parametrize(
    "args",
    [
        ["install", "--judge"],
        ["install", "--judge=x", "--agent=nope"],
        ["install", "--judge=x", "--scope=managed"],
        ["install", "--judge=x", "--root=x"],
        ["install", "--judge=x", "--python=x"],
        ["uninstall", "--platform=win32"],
        ["try", "--judge=x"],
        ["try", "--judge=x", "--shell=a", "--read=b"],
        ["try", "--judge=x", "--write=a", "--output=b"],
        ["try", "--judge=x", "--payload=/dev/null"],
        ["init", "/dev/null/x"],
    ],
)
def test_a_mistake_exits_2_with_a_message(box, args):
    result = box.acp(*args, "--json", code=2)
    assert json.loads(result.stdout)["error"] in result.stderr


gaps = st.sampled_from(["", " ", "\n", "\r\n\t", " /* , */ ", " // ]\n"])


@st.composite
def lists(draw):
    items = draw(st.lists(st.sampled_from(["1", '"]"', "{}", "[2,]"]), max_size=3))
    text = ",".join(draw(gaps) + item + draw(gaps) for item in items)
    text += draw(st.sampled_from(["", ","])) if items else ""
    return f'{{{draw(gaps)}"a": [{text}{draw(gaps)}]{draw(gaps)}}}'.encode()


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(lists(), st.integers(0, 3))
def test_any_edit_gives_the_right_value_and_keeps_every_comment(text, index):
    document = Document(text)
    expected = [*document.value["a"], {"new": [1]}]
    document.append(("a",), expected[-1])
    document.append(("b", "c"), 1)
    assert Document(document.data).value == {"a": expected, "b": {"c": [1]}}
    del expected[index := index % len(expected)]
    document.remove(("a", index))
    document.remove(("b",))
    assert Document(document.data).value == {"a": expected}
    assert [document.data.count(mark) for mark in (b"/* , */", b"// ]")] == [
        text.count(mark) for mark in (b"/* , */", b"// ]")
    ]


@pytest.mark.parametrize("last_line", ["# no line break after this", "limit = 1"])
def test_toml_written_below_our_block_keeps_a_line_of_its_own(box, last_line):
    file = box.write(box.file("codex", "managed"), last_line)
    scope = ("--scope=managed", "--root", box.root)
    box.install("codex", *scope)
    box.write(file, file.read_text() + "[other]\nhooks = true\n")
    assert "unchanged" in box.install("codex", *scope).stdout
    box.acp("uninstall", *scope)
    assert file.read_text() == f"{last_line}\n[other]\nhooks = true\n"


def test_a_managed_install_fixes_the_switch_that_a_project_could_turn(box):
    scope = ("--scope=managed", "--root", box.root)
    box.install("codex", "--agent=gemini", "--agent=qwen", *scope)
    toml = box.file("codex", "managed")
    assert tomllib.loads(toml.read_text())["features"] == {"hooks": True}
    assert json.loads(box.file("gemini", "managed").read_text())["hooksConfig"] == {"enabled": True}
    assert json.loads(box.file("qwen", "managed").read_text())["disableAllHooks"] is False

    box.write(toml, toml.read_text().replace("hooks = true\n", "hooks = true\nmine = true\n"))
    assert "unchanged" in box.install("codex", *scope).stdout
    box.acp("uninstall", *scope)
    assert tomllib.loads(toml.read_text()) == {"features": {"hooks": True, "mine": True}}

    box.write(toml, "[features]\nmine = true\n")
    assert "Set features.hooks to true" in box.install("codex", *scope).stdout


@pytest.mark.parametrize("agent", hosts_where(lambda host: not host.settings.managed_file))
def test_a_host_without_a_managed_scope_refuses_it(box, agent):
    scope = ("--scope=managed", "--root", box.root)
    assert "no managed settings" in box.install(agent, "--agent=claude", *scope, code=2).stderr
    assert not box.root.exists()


@pytest.mark.parametrize("agent", PLUGINS)
def test_someone_elses_file_in_a_plugins_place_is_untouched(box, agent):
    file = box.write(box.file(agent), "export default () => {}")
    assert "in the way" in box.install(agent, code=1).stderr
    box.acp("uninstall")
    assert file.read_text() == "export default () => {}"


@without_canaries
@pytest.mark.parametrize("agent", PLUGINS)
@pytest.mark.parametrize("damage", [("const SETTINGS = {", "const SETTINGS = {{"), ("spawn(", "(")])
def test_a_damaged_plugin_is_reported_and_can_be_replaced_or_removed(box, agent, damage):
    box.install(agent)
    file = box.file(agent)
    good = file.read_text()
    box.write(file, "\ufeff" + good.replace("\n", "\r\n"))
    assert box.doctor()["findings"] == []
    for command in ("install", "uninstall"):
        box.write(file, good.replace(*damage))
        assert "dropped" in [finding["code"] for finding in box.doctor()["findings"]]
        shutil.rmtree(next(box.home.rglob("backups")))
        box.install(agent) if command == "install" else box.acp("uninstall")
        assert (file.read_text() if file.exists() else None) == {"install": good}.get(command)
