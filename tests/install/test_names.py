"""Guards with different names stand side by side."""

import itertools
import json
import shlex
import sys
import tomllib

import pytest

from acp_core.install import editing
from tests.hooks import SCRIPTS, run
from tests.install.conftest import GUARD, SCOPES, without_canaries
from tests.install.test_released import FILES, assert_is_as_before_the_release, lay_out
from tests.servers import Servers, eventually
from tests.support import EXPECTED, shell

SHARING = [(agent, scope) for agent, scope in SCOPES if agent not in ("amp", "cline")]
NAMES = ("default", "one", "one-more")


def options(box, scope):
    return ["--scope", scope, *(["--root", box.root] if scope == "managed" else [])]


def entries_of(box, agent, name, scope="user"):
    return editing.entries_in(box.place(agent, scope).of_guard(name), name)


def written(box, agent, name, scope="user"):
    return [(entry.event, entry.fields) for entry in entries_of(box, agent, name, scope)]


def fire(box, name, word):
    """Run a guard's PreToolUse entry for Claude Code, as it is written."""
    (entry,) = (each for each in entries_of(box, "claude", name) if each.event == "PreToolUse")
    program = ["/bin/sh", "-c", entry.fields["command"]]
    return run("claude", shell("claude", word), program=program, cwd=box.project)


@without_canaries
@pytest.mark.parametrize(("agent", "scope"), SHARING)
def test_no_guard_changes_another_and_the_last_leaves_nothing(box, agent, scope):
    box.root.mkdir()
    before, flags, seen = box.snapshot(), options(box, scope), {}
    for name in NAMES:
        box.install(agent, "--name", name, *flags)
        seen[name] = written(box, agent, name, scope)
        assert seen[name]
    box.install(agent, "--name=one", "--lifecycle", "--may-approve", *flags)
    assert written(box, agent, "one", scope) != seen["one"]
    box.install(agent, "--name=one", *flags)
    for name in NAMES:
        assert {each: written(box, agent, each, scope) for each in seen} == seen
        box.acp("uninstall", "--name", name, *flags)
        del seen[name]
        assert not written(box, agent, name, scope)
    assert box.snapshot() == before


ORIGINALS = [
    ("gemini", "user", b'// mine\r\n{\r\n\t"hooks": { /* none */\r\n\t},\r\n\t"a": 1\r\n}'),
    ("claude", "user", b'\xef\xbb\xbf{ "hooks": {"PreToolUse": [ ]} }'),
    ("cursor", "user", b"{\n}\n"),
    ("codex", "user", b'{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"x"}]}]}}'),
    ("codex", "managed", b'a = "no line break at the end"'),
    ("codex", "managed", b"# mine\r\n[features]\r\nhooks = true\r\n"),
]


@without_canaries
@pytest.mark.parametrize(("agent", "scope", "original"), ORIGINALS)
def test_the_original_bytes_come_back_in_any_order(box, agent, scope, original):
    file, flags = box.write(box.file(agent, scope), original), options(box, scope)
    pairs = list(itertools.permutations(NAMES[:2]))
    for installs, removals in itertools.product(pairs, pairs):
        for name in installs:
            box.install(agent, "--name", name, *flags)
        for name in removals:
            box.acp("uninstall", "--agent", agent, "--name", name, *flags)
        assert file.read_bytes() == original


@without_canaries
@pytest.mark.parametrize("case", [case for case in FILES if case != "amp"])
def test_a_released_entry_is_the_default_guard(box, case):
    agent, scope, flags = lay_out(box, case)
    released = written(box, agent, "default", scope)
    box.install(agent, "--name=one", *flags)
    assert written(box, agent, "default", scope) == released != []
    assert "Other guards stay: one." in box.acp("uninstall", *flags).stdout
    assert not written(box, agent, "default", scope)
    box.acp("uninstall", "--name=one", *flags)
    assert_is_as_before_the_release(box, case)


@without_canaries
@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize("agent", [a for a, scope in SHARING if scope == "managed"])
def test_a_named_entry_has_none_of_the_marks_that_a_release_without_names_removes(
    box, agent, platform
):
    flags = [*options(box, "managed"), "--platform", platform]
    box.install(agent, "--name=one", *flags)
    (file,) = filter(lambda path: path.is_file(), box.root.rglob("*"))
    for mark in ("' acp-hook ", "<# acp-hook #>", '"--installed"', "# acp-hook: begin"):
        assert mark not in file.read_text()
    assert file.stem != "acp-hook"
    assert "removed" not in box.acp("uninstall", *flags).stdout
    assert "removed" in box.acp("uninstall", "--name=one", *flags).stdout
    assert not file.exists()


def test_the_hook_takes_the_windows_spelling_of_installed(box):
    program = [sys.executable, "-m", "acp_core.hook", "claude", "--installed=named", "--name=one"]
    program += ["--judge", str(box.guard), "--fail-closed"]
    # An installed hook takes no setting from the environment, so it does not see this mistake.
    env = {"ACP_HOOK_TIMEOUT_MS": "soon"}
    assert run("claude", shell("claude", "ls"), program=program, env=env).effect == "runs"


@without_canaries
def test_codex_keeps_the_position_of_a_later_guard(box):
    def paths(name):
        return [entry.path for entry in entries_of(box, "codex", name)]

    for name in NAMES:
        box.install("codex", "--name", name, "--lifecycle")
    first, last = paths("default"), paths("one-more")
    box.install("codex", "--name=one")
    assert "trust again" not in box.acp("uninstall").stdout
    assert paths("one-more") == last
    assert box.doctor()["findings"] == []
    box.install("codex", "--name=new", "--lifecycle")
    assert (paths("new"), paths("one-more")) == (first, last)
    for name in ("one", "new", "one-more"):
        box.acp("uninstall", "--name", name)
    assert not box.file("codex").exists()


@without_canaries
def test_the_managed_switch_stays_until_the_last_guard_goes(box):
    flags = options(box, "managed")
    for name in NAMES:
        box.install("codex", "--name", name, *flags)
    for name in NAMES[:2]:
        box.acp("uninstall", "--name", name, *flags)
        assert tomllib.loads(box.file("codex", "managed").read_text())["features"]["hooks"] is True


@without_canaries
def test_gemini_can_disable_one_guard_and_the_doctor_says_which(box):
    box.trust("gemini")
    box.install("gemini")
    box.install("gemini", "--name=one")
    shown = entries_of(box, "gemini", "one")[0].fields["name"]
    box.edit("gemini", lambda value: value.update(hooksConfig={"disabled": [shown]}))
    assert [(f["name"], f["code"]) for f in box.doctor()["findings"]] == [("one", "switched-off")]


def test_in_qwen_only_the_first_guard_asks(box):
    def answer(name):
        (entry,) = (e for e in entries_of(box, "qwen", name) if e.event == "PreToolUse")
        program = ["/bin/sh", "-c", entry.fields["command"]]
        reply = run("qwen", shell("qwen", "ask"), program=program, cwd=box.project)
        return json.loads(reply.stdout)["hookSpecificOutput"]["permissionDecision"]

    box.install("qwen", "--name=one")
    assert "asks are denies" in " ".join(box.install("qwen").stdout.split())
    assert "unchanged" in box.install("qwen", "--name=one").stdout
    assert (answer("one"), answer("default")) == ("ask", "deny")
    box.acp("uninstall", "--name=one")
    box.install("qwen")
    assert answer("default") == "ask"


@without_canaries
def test_in_qwen_a_user_s_guard_that_can_undo_a_project_s_is_reported(box):
    box.install("qwen")
    printed = box.install("qwen", "--name=one", "--scope=project").stdout
    assert "undoes a deny of one" in " ".join(printed.split())
    for flags in ([], ["--name=one"]):
        found = [(f["name"], f["code"]) for f in box.doctor(*flags)["findings"]]
        assert found == [("default", "not-blocked")]
    box.install("qwen")
    assert box.doctor()["findings"] == []


@pytest.mark.parametrize("scope", ["user", "project"])
def test_a_host_that_runs_one_hook_refuses_a_second_guard(box, scope):
    before = box.snapshot()
    box.install("amp", "--name=one")
    assert box.fire("amp", "deny").effect == "blocked"
    with_one = box.snapshot()
    refusal = box.install("amp", "--scope", scope, code=1).stderr
    assert "acp uninstall --name one --agent amp --scope user" in " ".join(refusal.split())
    box.acp("uninstall")
    assert box.snapshot() == with_one
    launcher = box.file("amp").parent / "acp-hook/acp-hook-one"
    assert box.acp("policy", "explain", f"echo > {launcher}").stdout.startswith("ask")
    launcher.unlink()
    assert [(f["name"], f["code"]) for f in box.doctor()["findings"]] == [("one", "cannot-start")]
    box.acp("uninstall", "--name=one")
    assert box.snapshot() == before


@without_canaries
def test_the_doctor_reports_two_guards_on_a_host_that_runs_one(box):
    box.install("amp", "--name=one")
    rule = {"tool": "*", "action": "delegate", "to": "/opt/acp/bin/acp-hook"}
    box.write(box.file("amp", "project"), {"amp.permissions": [rule]})
    found = {(f["name"], f["code"]) for f in box.doctor()["findings"]}
    assert found == {("one", "switched-off"), ("default", "switched-off")}


@without_canaries
def test_a_program_of_the_user_is_not_taken_for_a_launcher(box):
    program = box.write(box.file("amp").with_name("acp-hook-mine"), "#!/bin/sh\nexit 0\n")
    rule = {"tool": "Bash", "action": "delegate", "to": str(program)}
    box.write(box.file("amp"), {"amp.permissions": [rule]})
    before = box.snapshot()
    box.acp("uninstall", "--name=mine")
    assert box.snapshot() == before


@pytest.mark.parametrize(
    "name", ["", "One", "../x", "a b", "a.b", "-a", "a$x", "a#>", "é", "a\n", "a" * 41]
)
@pytest.mark.parametrize("command", ["install", "doctor", "uninstall"])
def test_a_bad_name_is_refused(box, command, name):
    before = box.snapshot()
    assert "lower-case" in box.acp(command, f"--name={name}", "--agent=copilot", code=2).stderr
    assert box.snapshot() == before


def test_the_doctor_and_each_remedy_name_the_guard(box):
    box.install("claude")
    broken = box.write(box.home / "other.py", GUARD)
    box.install("claude", "--name=one", judge=broken)
    broken.unlink()
    report = box.doctor()
    assert [(c["name"], c["answered"] > 0) for c in report["checked"]] == [
        ("default", True),
        ("one", False),
    ]
    (finding,) = report["findings"]
    assert (finding["name"], finding["code"]) == ("one", "guard-fails")
    assert finding["fix"].endswith("`acp install --name one`.")
    assert box.doctor("--name=default")["findings"] == []
    assert "claude (one): " in box.acp("doctor", "--name=one", code=1).stdout
    (missing,) = box.doctor("--name=two")["findings"]
    assert (missing["code"], missing["fix"]) == ("not-installed", "Run `acp install --name two`.")

    blocked = fire(box, "one", "ls")
    assert blocked.effect == "blocked"
    assert (
        "`acp doctor --name one` checks the hook, and `acp uninstall --name one`" in blocked.stderr
    )
    box.acp("uninstall", "--name=one")
    assert fire(box, "default", "deny").effect == "blocked"


def test_an_entry_that_cannot_start_names_its_guard(box):
    environment = box.environment()
    box.install("claude", "--name=one")
    (environment / "bin/python").unlink()
    result = fire(box, "one", "ls")
    assert (result.code, "acp install --name one " in result.stderr) == (2, True)


@without_canaries
def test_a_damaged_plugin_belongs_to_the_guard_in_its_file_name(box):
    box.install("opencode")
    box.install("opencode", "--name=one")
    file = box.file("opencode").with_name("acp-hook-one.js")
    file.write_text(file.read_text()[:200])
    assert {finding["name"] for finding in box.doctor()["findings"]} == {"one"}
    box.acp("uninstall", "--name=one")
    assert list(file.parent.iterdir()) == [box.file("opencode")]


@without_canaries
def test_only_a_guard_s_own_options_are_dropped_and_its_keep_command_has_its_name(box):
    box.install("claude", "--effects")
    box.install("claude", "--name=one", "--protect")
    kept = written(box, "claude", "one")
    (result,) = json.loads(box.install("claude", "--name=one", "--json").stdout)["results"]
    assert result["dropped"] == ["--protect"]
    box.acp(*shlex.split(result["keep_command"])[1:])
    assert written(box, "claude", "one") == kept


@without_canaries
def test_a_bare_install_does_not_put_the_policy_in_the_place_of_a_product(box):
    box.install("claude", "--name=one")
    before = box.snapshot()
    assert "its own command" in box.acp("install", "--name=one", "--agent=claude", code=2).stderr
    assert box.snapshot() == before
    for status in ("installed", "unchanged"):
        assert status in box.acp("install", "--name=two", "--agent=claude").stdout


@without_canaries
def test_a_portable_entry_warns_of_another_environment_on_path(box):
    def warnings():
        printed = box.install("claude", "--name=one", "--portable", "--json").stdout
        return " ".join(json.loads(printed)["warnings"])

    command = box.write(box.bin / "acp-claude-hook", "#!/bin/sh\n", 0o755)
    assert "the first on PATH" in warnings()
    command.unlink()
    command.symlink_to(SCRIPTS / "acp-claude-hook")
    assert "the first on PATH" not in warnings()
    assert fire_on_path(box).effect == "blocked"


def fire_on_path(box):
    return box.fire("claude", "deny", env={"PATH": str(box.bin), "HOME": str(box.home)})


def test_uninstall_stops_only_the_guard_s_own_server(box):
    def running():
        return {server["name"]: server["pid"] for server in box.doctor()["servers"]}

    with Servers(box.home / ".local/share/acp"):
        for name in NAMES:
            box.install("claude", "--name", name, "--warm")
        eventually(lambda: set(running()) == set(NAMES), "a server for each guard")
        last = running()["one-more"]
        for name in NAMES[:2]:
            assert "Stopped 1 warm server." in box.acp("uninstall", "--name", name).stdout
        assert running() == {"one-more": last}


@without_canaries
@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_explain_finds_the_policy_of_a_named_guard(box, agent):
    box.install(agent)
    box.install(agent, "--name=one", judge="policy")
    (entry,) = json.loads(box.acp("policy", "explain", "--json", "ls").stdout)["entries"]
    assert (entry["name"], entry["agent"], entry["judge"]) == ("one", agent, "policy")


@without_canaries
@pytest.mark.parametrize("agent", EXPECTED)
def test_the_default_name_writes_what_no_name_does(box, agent):
    box.install(agent)
    assert "unchanged" in box.install(agent, "--name=default").stdout
    assert b"--name" not in box.file(agent).read_bytes()
