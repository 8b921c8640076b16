"""Each fault is caused, and seen reported."""

import json
import re
import shutil

import pytest

from tests.hooks import SCRIPTS
from tests.install.conftest import GUARD, SCOPES, without_canaries
from tests.support import EXPECTED, every_host, hooks_in, host_rows, hosts_where, on_hosts

BROKEN_GUARDS = {
    "missing": (None, "No such file"),
    "import error": ("import nope", "No module named"),
    "no verdict": ("judge = print", "NoneType"),
}
TRUSTING = hosts_where(lambda host: host.settings.trust)


@pytest.fixture(autouse=True)
def _the_project_is_trusted(box):
    for agent in TRUSTING:
        box.trust(agent)


def found(box, *args):
    return [(finding["code"], finding["problem"]) for finding in box.doctor(*args)["findings"]]


def assert_only(box, code, text):
    """Check that each finding has `code` and one says `text`. Return their problems."""
    findings = found(box)
    assert {each for each, _ in findings} == {code}, findings
    assert any(text in problem for _, problem in findings), findings
    return [problem for _, problem in findings]


def pre_tool(agent, value):
    """Return our entry for a shell command, from the JSON of a settings file."""
    settings = EXPECTED[agent].settings
    first = hooks_in(agent, value)[settings.events[0]][0]
    return first["hooks"][0] if settings.entry == "grouped" else first


def add_to(value, more):
    """Merge `more` into the JSON of a settings file. Its items go to the front of a list."""
    for key, item in more.items():
        if isinstance(value.get(key), dict):
            add_to(value[key], item)
        elif isinstance(value.get(key), list):
            value[key][:0] = item
        else:
            value[key] = item


@pytest.mark.parametrize(("agent", "scope"), SCOPES)
def test_a_working_chain_answers_every_canary(box, agent, scope):
    (box.bin / f"acp-{agent}-hook").symlink_to(SCRIPTS / f"acp-{agent}-hook")
    (box.project / ".git").mkdir()  # some hosts run a project's hooks only in a repository
    box.monkeypatch.setenv("GROK_FOLDER_TRUST", "0")
    box.install(agent, "--scope", scope, *(["--root", box.root] if scope == "managed" else []))
    if (EXPECTED[agent].settings.entry, scope) == ("delegate", "managed"):
        # The rule names the launcher as it will lie below /.
        file = box.file(agent, scope)
        file.write_text(file.read_text().replace('"/etc', f'"{box.root}/etc'))
    report = box.doctor()
    assert report["findings"] == []
    (checked,) = report["checked"]
    assert (checked["scope"], checked["answered"]) == (scope, checked["entries"])


@without_canaries
def test_no_hook_at_all_or_none_for_a_named_agent(box):
    assert_only(box, "not-installed", "No hook is installed")
    box.install("claude")
    assert found(box) == []
    assert found(box, "--agent", "gemini") == [("not-installed", "Gemini CLI has no hook of ours.")]


@every_host
def test_a_missing_interpreter(box, agent):
    environment = box.environment()
    box.install(agent)
    shutil.rmtree(environment)
    assert len(assert_only(box, "cannot-start", f"{environment}/bin/python")) == 1


@on_hosts("fault", BROKEN_GUARDS, everywhere=["missing"])
def test_a_guard_that_is_missing_or_broken(box, agent, fault):
    source, cause = BROKEN_GUARDS[fault]
    box.install(agent)
    box.write(box.guard, source) if source else box.guard.unlink()
    assert_only(box, "guard-fails", cause)


def test_a_guard_that_denies_everything_or_prints_is_no_fault(box):
    box.write(box.guard, "print('hi'); judge = lambda event: {'decision': 'deny'}")
    box.install("claude")
    assert found(box) == []


def test_an_entry_that_only_looks_like_ours(box):
    box.install("claude")
    line = """/bin/sh -c 'echo {}' acp-hook python --judge x"""
    box.edit("claude", lambda value: pre_tool("claude", value).update(command=line))
    assert_only(box, "cannot-start", "it printed no answer")


def test_an_entry_that_swallows_the_answer(box):
    def swallow(value):
        pre_tool("claude", value)["command"] += " >/dev/null || true"

    box.install("claude")
    box.edit("claude", swallow)
    assert_only(box, "not-blocked", "exit 0")


def test_amps_launcher_is_missing_or_not_executable(box):
    box.install("amp")
    launcher = box.file("amp").with_name("acp-hook")
    launcher.chmod(0o644)
    assert_only(box, "cannot-start", "Permission denied")
    box.install("amp")
    assert found(box) == []
    launcher.unlink()
    assert_only(box, "cannot-start", "No such file")


def test_stray_output_from_a_shell_profile(box):
    box.install("gemini")
    box.monkeypatch.setenv("BASH_ENV", str(box.write(box.home / ".profile", "echo Welcome")))
    assert_only(box, "stray-output", "'Welcome'")


@without_canaries
@pytest.mark.parametrize(
    ("hook", "code"),
    [
        ({"trustStatus": "untrusted"}, "untrusted"),
        ({"trustStatus": "modified"}, "untrusted"),
        ({"enabled": False}, "switched-off"),
        ({"command": "another"}, "dropped"),
    ],
)
def test_what_codex_itself_says_of_the_hook(box, hook, code):
    box.install("codex")
    box.codex(**hook)
    assert_only(box, code, str(box.file("codex")))


@without_canaries
def test_codexs_trust_is_read_from_its_config_when_it_cannot_be_asked(box):
    box.install("codex")
    (box.bin / "codex").unlink()
    assert_only(box, "untrusted", "untrusted hooks")
    events = ("pre_tool_use", "post_tool_use", "user_prompt_submit", "session_start")
    rows = (f'[hooks.state."{box.file("codex")}:{e}:0:0"]\ntrusted_hash = "x"' for e in events)
    box.write(box.home / ".codex/config.toml", "\n".join(rows))
    report = box.doctor("--agent", "codex")
    assert (report["findings"], "could not be asked" in report["notes"][0]["problem"]) == ([], True)


@without_canaries
@pytest.mark.parametrize("agent", TRUSTING)
def test_a_project_that_is_not_trusted(box, agent):
    (box.bin / f"acp-{agent}-hook").symlink_to(SCRIPTS / f"acp-{agent}-hook")
    box.trust(agent).unlink()
    box.install(agent, "--scope=project")
    assert_only(box, "untrusted", str(box.project))


@without_canaries
@pytest.mark.parametrize(
    ("rules", "trusted"),
    [
        ({}, False),
        ({"{top}": "TRUST_FOLDER"}, True),
        ({"{top}/home": "TRUST_PARENT"}, True),
        ({"{top}/proj": "TRUST_FOLDER"}, False),
        ({"{top}": "TRUST_FOLDER", "{top}/project": "DO_NOT_TRUST"}, False),
    ],
)
def test_a_folder_that_gemini_does_not_trust(box, rules, trusted):
    box.install("gemini")
    box.write(
        box.project / ".gemini/settings.json", {"security": {"folderTrust": {"enabled": False}}}
    )
    rules = {path.format(top=box.top): rule for path, rule in rules.items()}
    box.write(box.home / ".gemini/trustedFolders.json", rules)
    assert [code for code, _ in found(box)] == ([] if trusted else ["untrusted"])


@without_canaries
@pytest.mark.parametrize(("agent", "switch"), host_rows(lambda h: h.settings.off_in_other_files))
def test_another_file_switches_hooks_off(box, agent, switch):
    box.install(agent)
    assert_only(box, "switched-off", str(box.write(box.top / switch.file, switch.content)))


@without_canaries
@pytest.mark.parametrize(("agent", "switch"), host_rows(lambda h: h.settings.off_in_this_file))
def test_the_same_file_switches_hooks_off(box, agent, switch):
    box.install(agent)
    box.edit(agent, lambda value: add_to(value, switch))
    assert_only(box, "switched-off", str(box.file(agent)))


@without_canaries
def test_gemini_switches_a_hook_off_by_its_name(box):
    def disable(value):
        value["hooksConfig"] = {"disabled": [pre_tool("gemini", value)["name"]]}

    box.install("gemini")
    box.edit("gemini", disable)
    assert_only(box, "switched-off", str(box.file("gemini")))


@without_canaries
@pytest.mark.parametrize(("agent", "bad"), host_rows(lambda host: host.settings.bad_values))
def test_a_bad_value_elsewhere_in_the_file(box, agent, bad):
    box.install(agent)
    box.edit(agent, lambda value: add_to(value, bad.add))
    problems = assert_only(box, "dropped", bad.finding)
    assert ", line " in problems[0]
    assert bad.finding in box.install(agent).stdout


@without_canaries
@pytest.mark.parametrize(("agent", "bad"), host_rows(lambda host: host.settings.bad_starts))
def test_a_file_that_the_host_cannot_read(box, agent, bad):
    box.install(agent, "--agent", "amp")  # or else the doctor would also find no hook at all
    box.write(box.file(agent), bad.start.encode() + box.file(agent).read_bytes())
    assert_only(box, "dropped", bad.finding)


@without_canaries
def test_cursors_file_is_a_symbolic_link(box):
    box.install("cursor")
    box.file("cursor").symlink_to(box.file("cursor").rename(box.top / "hooks.json"))
    assert_only(box, "dropped", "symbolic link")


@without_canaries
def test_a_duplicate_in_one_file_or_in_two(box):
    box.install("claude")
    box.edit("claude", lambda v: v["hooks"]["PreToolUse"].extend(v["hooks"]["PreToolUse"]))
    assert_only(box, "duplicate", "has an entry twice")
    (box.bin / "acp-claude-hook").symlink_to(SCRIPTS / "acp-claude-hook")
    guard = box.write(box.project / "guard.py", GUARD)
    box.install("claude", "--scope=project", judge=guard)
    box.install("claude")
    assert found(box) == []
    box.install("claude", judge=guard)
    assert_only(box, "duplicate", "registered twice")


@without_canaries
def test_a_missing_event_and_a_matcher(box):
    box.install("claude")
    box.edit("claude", lambda v: v["hooks"].pop("PostToolUse"))
    box.edit("claude", lambda v: v["hooks"]["PreToolUse"][0].update(matcher="Read"))
    assert_only(box, "incomplete", "no entry for PostToolUse")
    assert_only(box, "incomplete", "has a matcher")


def test_a_codex_too_old_for_its_pin(box):
    box.install("codex")
    box.codex("0.130.0")
    assert_only(box, "too-old", "Codex is 0.130.0, older than the 0.177.3")
    box.install("codex")
    assert found(box) == []


@without_canaries
@pytest.mark.parametrize(("agent", "timeout"), host_rows(lambda h: h.settings.short_timeouts))
def test_a_timeout_that_is_too_short(box, agent, timeout):
    box.install(agent)
    (key,) = EXPECTED[agent].settings.timeout
    file = box.file(agent)
    file.write_text(
        re.sub(rf'(\b{key}"?(?::| =) )\d+', rf"\g<1>{timeout}", file.read_text(), count=1)
    )
    assert_only(box, "timeout", "would give up first")


@pytest.mark.parametrize("start", ["acp-claude-hook", "python -I -m acp_core.hook claude"])
def test_an_entry_written_by_hand_is_proved_too(box, start):
    line = f"{SCRIPTS}/{start} --judge {box.guard}"
    hook = {"type": "command", "command": line}
    box.write(box.file("claude"), {"hooks": {"PreToolUse": [{"hooks": [hook]}]}})
    assert found(box) == []
    box.guard.unlink()
    assert_only(box, "guard-fails", "No such file")


def test_judging_twice_is_a_note_and_a_finding_prints_its_fix(box):
    box.install("claude", "--agent", "cursor")
    assert "judges a call twice" in json.dumps(box.doctor()["notes"])
    box.write(box.guard, "raise OSError('\\x1b[2J')")
    printed = box.acp("doctor", "--root", box.root, code=1).stdout
    assert "claude\tproblem\t0 of 6\t" in printed
    assert "\nfix: Mend the guard" in printed
    assert "\x1b" not in printed
