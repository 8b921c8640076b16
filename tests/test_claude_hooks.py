"""`claude-hook:` and `claude-hooks:`. tests/live/test_claude_hooks.py has the real agents."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import closing

import pytest

from acp_core.judges.claude.hooks import Hooks, install_warnings
from acp_core.judges.spec import parse_spec
from acp_core.testing import Guard
from acp_core.transcripts.judges import Judges
from tests.deadlines import deadlines
from tests.hooks import assert_failure, both_modes, command, run
from tests.support import PROMPT, RESULT, START, STOP, call, native, patch, shell

PYTHON = shlex.quote(sys.executable)
BLOCK = "echo no >&2; exit 2"
GONE = {"stdout": "[gone]", "stderr": "", "interrupted": False}
CCHOOKS = """\
from cchooks import PreToolUseContext, create_context

context = create_context()
assert isinstance(context, PreToolUseContext)
if context.tool_name == "Write" and context.tool_input["file_path"].endswith("/.env"):
    context.output.deny("Not the .env file")
elif context.tool_name == "Bash" and "publish" in context.tool_input["command"]:
    context.output.exit_block("No publishing")
else:
    context.output.allow()
"""


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.startswith("CLAUDE")]:
        monkeypatch.delenv(name)


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content))
    return file


def says(body):
    return f"echo {shlex.quote(json.dumps(body))}"


def specific(event="PreToolUse", **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def settings(*entries, event="PreToolUse", matcher=""):
    hooks = [{"command": each} if isinstance(each, str) else each for each in entries]
    group = {"matcher": matcher, "hooks": [{"type": "command", **each} for each in hooks]}
    return {"hooks": {event: [group]}}


@pytest.fixture
def judged(tmp_path):
    """Run a file of hooks on a payload. Return the verdict, with the cause of any failure."""

    def judge(content, payload=None, *flags, agent="gemini", file="hooks.json", env=None):
        spec, report = f"claude-hooks:{put(tmp_path / file, content)}", tmp_path / "report"
        flags = ("--judge", spec, "--report", report, "--home", tmp_path / "data", *flags)
        run(agent, payload or shell(agent, "git status"), *flags, env=env, cwd=tmp_path)
        said = json.loads(report.read_text())
        return said["verdict"] | ({"failure": said["failure"]} if said["failure"] else {})

    return judge


@pytest.fixture
def sent(judged, tmp_path):
    """Return the payloads that a hook gets."""

    def payloads(agent, payload, *flags, event="PreToolUse", env=None):
        hooks = settings(f"cat >> {tmp_path}/sent", event=event)
        assert "failure" not in judged(hooks, payload, *flags, agent=agent, env=env)
        return [json.loads(line) for line in (tmp_path / "sent").read_text().splitlines()]

    return payloads


# The payload


def test_a_cchooks_script_guards_every_host(tmp_path):
    guard = Guard(f"claude-hook:{PYTHON} {put(tmp_path / 'hook.py', CCHOOKS)}", cwd=tmp_path)
    for outcomes, reason in (
        (guard.write(".env", "A=1"), "Not the .env file"),
        (guard.shell("npm publish"), "No publishing"),
    ):
        assert {(each.effect, each.verdict.reason) for each in outcomes.values()} == {
            ("blocked", reason)
        }
    assert {(each.effect, each.failure) for each in guard.shell("ls").values()} == {("runs", None)}


def test_claude_codes_own_payload_is_untouched(sent):
    payload = call("claude", "NotebookEdit", {"notebook_path": "a/../b.ipynb", "new_source": "1"})
    assert sent("claude", payload) == [payload]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_hook_sees_an_earlier_judges_rewrite(guard, tmp_path, agent):
    first = guard("return Verdict.allow(mutated_input={'command': 'rm x'})")
    second = f"""claude-hook:grep -q '"command": "rm x"' && {{ {BLOCK}; }}"""
    result = run(agent, shell(agent, "ls"), "--judge", first, "--judge", second)
    assert (result.effect, result.stderr.strip()) == ("blocked", "no")


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "name", "expected"),
    [
        ("codex", "shell", {"command": ["ls", "a b"]}, "Bash", {"command": "ls 'a b'"}),
        ("gemini", "read_file", {"file_path": "/p/a"}, "Read", {"file_path": "/p/a"}),
        (
            "opencode",
            "edit",
            {"filePath": "/p/a", "oldString": "1", "newString": "2", "replaceAll": True},
            "Edit",
            {"file_path": "/p/a", "old_string": "1", "new_string": "2", "replace_all": True},
        ),
        (
            "gemini",
            "grep_search",
            {"pattern": "x", "dir_path": "src", "include": "*.py"},
            "Grep",
            {"pattern": "x", "path": "src", "glob": "*.py"},
        ),
        (
            "opencode",
            "webfetch",
            {"url": "https://example.com", "format": "text"},
            "WebFetch",
            {"url": "https://example.com", "prompt": ""},
        ),
    ],
)
def test_another_hosts_call_has_claudes_names(sent, agent, tool, arguments, name, expected):
    (payload,) = sent(agent, call(agent, tool, arguments))
    assert (payload["tool_name"], payload["tool_input"]) == (name, expected)
    required = "session_id transcript_path cwd permission_mode hook_event_name tool_use_id"
    assert all(isinstance(payload[key], str) for key in required.split())


def test_a_patch_is_one_call_for_each_file(sent):
    text = patch("*** Add File: /p/a", "+1", "*** Update File: /p/b", "@@", "-2", "+3")
    payloads = sent("codex", call("codex", "apply_patch", {"command": text}))
    assert [(each["tool_name"], each["tool_input"]) for each in payloads] == [
        ("Write", {"file_path": "/p/a", "content": "1\n"}),
        ("Edit", {"file_path": "/p/b", "old_string": "2\n", "new_string": "3\n"}),
    ]


def test_an_mcp_tool_has_claudes_name(tmp_path):
    file = put(tmp_path / "hooks.json", settings(BLOCK, matcher="mcp__github__merge"))
    guard = Guard(f"claude-hooks:{file}", cwd=tmp_path)
    assert {each.effect for each in guard.mcp("github", "merge").values()} == {"blocked"}
    assert {each.effect for each in guard.mcp("github", "show").values()} == {"runs"}


def test_a_result_has_claudes_shape_and_can_be_replaced(tmp_path):
    line = f"""grep -q '"stdout": "[^"]*hunter2' && {says(specific(updatedToolOutput=GONE))}"""
    file = put(tmp_path / "hooks.json", settings(line, event="PostToolUse", matcher="Bash"))
    guard = Guard(f"claude-hooks:{file}", agents=["claude", "gemini", "copilot", "opencode"])
    outcomes = guard.shell("cat key", output="hunter2")
    assert {(each.effect, each.text) for each in outcomes.values()} == {("redacted", "[gone]")}


def test_an_installed_hook_gets_claudes_variables_and_none_that_loads_code(judged, tmp_path):
    line = 'echo "$CLAUDECODE $CLAUDE_PLUGIN_ROOT $CLAUDE_PROJECT_DIR $PWD $A$NODE_OPTIONS" >&2'
    hooks = settings(f'{line}; test -d "$CLAUDE_PLUGIN_DATA" && exit 2') | {"env": {"A": "1"}}
    (tmp_path / "sub").mkdir()
    arguments = {"command": "ls", "dir_path": "sub"}
    payload = call("gemini", "run_shell_command", arguments, cwd=str(tmp_path))
    env = {"NODE_OPTIONS": "-r x", "HOME": str(tmp_path)}
    verdict = judged(hooks, payload, "--installed", file="plug/hooks/hooks.json", env=env)
    assert verdict["reason"] == f"1 {tmp_path}/plug {tmp_path} {tmp_path}/sub 1"


# The reply

DENY = specific(permissionDecision="deny", permissionDecisionReason="no")
ALLOW = specific(permissionDecision="allow")
DENIED, ALLOWED = {"decision": "deny", "reason": "no"}, {"decision": "allow"}


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("true", ALLOWED),
        ("echo checking", ALLOWED),
        (BLOCK, DENIED),
        (says(DENY), DENIED),
        (f"{says(DENY)}; echo other >&2; exit 2", DENIED),
        (f"{says(ALLOW)}; {BLOCK}", DENIED),
        (says({"decision": "block", "reason": "no", **ALLOW}), DENIED),
        (says({"decision": "deny", "reason": "no"}), DENIED),
        (says({"continue": False, "stopReason": "no"}), DENIED),
        (says(ALLOW), ALLOWED | {"approve": True}),
        (says({"decision": "approve"}), ALLOWED | {"approve": True}),
        (says(specific("Stop", permissionDecision="allow")), ALLOWED),
        (
            says(specific(permissionDecision="defer", permissionDecisionReason="later")),
            {"decision": "ask", "reason": "later"},
        ),
        (
            says({"systemMessage": "a", **specific(additionalContext="b")}),
            ALLOWED | {"user_message": "a", "additional_context": "b"},
        ),
        ({"command": BLOCK, "async": True}, ALLOWED),
        ({"command": "sh", "args": ["-c", 'echo "$0" >&2; exit 2', "no"]}, DENIED),
    ],
)
def test_a_reply_becomes_a_verdict(judged, line, verdict):
    assert judged(settings(line), None, "--may-approve") == verdict


@pytest.mark.parametrize(
    "line", [f"echo log; {says(DENY)}", f"{says(DENY)}; exit 1", f"{says(DENY)}; sleep 60"]
)
def test_a_deny_counts_though_its_hook_fails(judged, line):
    for timeout_ms in deadlines(2000):
        verdict = judged(settings(line), None, "--hook-timeout-ms", timeout_ms)
        if verdict.get("reason") == "no":
            break
    assert (verdict["decision"], verdict["reason"], "failure" in verdict) == ("deny", "no", True)


@pytest.mark.parametrize("other", ["exit 1", "sleep 60", {"command": "true", "timeout": "5"}])
def test_a_deny_survives_another_hook(judged, other):
    for timeout_ms in deadlines(2000):
        verdict = judged(settings(other, BLOCK), None, "--hook-timeout-ms", timeout_ms)
        if verdict.get("reason") == "no":
            break
    assert (verdict["decision"], verdict["reason"], "failure" in verdict) == ("deny", "no", True)


@both_modes
@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("exit 1", "exited with status 1"),
        ("no-such-program", "a program is missing"),
        (f"{PYTHON} missing.py", "missing.py is missing"),
        ('sh "$CLAUDE_PROJECT_DIR"/missing.sh', "missing.sh is missing"),
        ({"command": "sleep 60", "timeout": 0.2}, "timed out after 0.2 s"),
        (says(specific(permissionDecision="maybe")), "a decision that Claude Code does not know"),
        ("""echo '{"hookSpecificOutput": {'""", "not one JSON object"),
    ],
)
def test_a_failure_follows_the_fail_mode(tmp_path, mode, entry, cause):
    spec = f"claude-hooks:{put(tmp_path / 'hooks.json', settings(entry))}"
    assert_failure(run("gemini", shell("gemini", "ls"), "--judge", spec, mode), mode, cause)


def test_on_failure_block_holds_when_failing_open(judged):
    assert judged(settings({"command": "exit 1", "onFailure": "block"}))["decision"] == "deny"


def test_a_rewrite_goes_back_under_the_hosts_keys(judged):
    reply = says(specific(updatedInput={"command": "ls", "description": "List"}))
    payload = call("gemini", "run_shell_command", {"command": "rm x", "dir_path": "sub"})
    assert judged(settings(reply), payload)["mutated_input"] == {"command": "ls", "dir_path": "sub"}


def test_a_rewrite_that_the_tool_cannot_take_is_a_deny(judged):
    reply = says(specific(updatedInput={"command": "ls", "run_in_background": True}))
    assert judged(settings(reply))["decision"] == "deny"


def test_an_approval_does_not_cover_what_its_hook_did_not_see(judged):
    rewrite = says(specific(updatedInput={"command": "ls"}))
    assert "approve" not in judged(settings(says(ALLOW), rewrite), None, "--may-approve")
    deletion = call("codex", "apply_patch", {"command": patch("*** Delete File: /p/a")})
    assert judged(settings(says(ALLOW)), deletion, "--may-approve", agent="codex") == ALLOWED


@pytest.mark.parametrize(
    ("event", "fixtures", "line", "verdict"),
    [
        ("PostToolUse", RESULT, BLOCK, ALLOWED | {"additional_context": "no"}),
        ("UserPromptSubmit", PROMPT, BLOCK, DENIED),
        ("UserPromptSubmit", PROMPT, "echo hi", ALLOWED | {"additional_context": "hi"}),
        ("SessionStart", START, "echo hi", ALLOWED | {"additional_context": "hi"}),
        (
            "SessionStart",
            START,
            """echo 'a "decision": b'""",
            ALLOWED | {"additional_context": 'a "decision": b'},
        ),
        ("SessionStart", START, BLOCK, ALLOWED | {"user_message": "no"}),
        ("Stop", STOP, BLOCK, ALLOWED | {"keep_working": "no"}),
        ("Stop", STOP, says({"decision": "block", "reason": "a"}), ALLOWED | {"keep_working": "a"}),
        ("Stop", STOP, "echo hi", ALLOWED),
    ],
)
@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_the_other_events(judged, agent, event, fixtures, line, verdict):
    payload = native(agent, fixtures[agent])
    assert judged(settings(line, event=event), payload, "--lifecycle", agent=agent) == verdict


@pytest.mark.parametrize(
    "line", [f"{PYTHON} missing.py", says({"decision": "block", "reason": "a"}) + "; exit 1"]
)
def test_a_stop_hook_that_fails_does_not_send_the_agent_back(judged, line):
    verdict = judged(settings(line, event="Stop"), native("gemini", STOP["gemini"]), "--lifecycle")
    assert verdict.keys() - {"user_message"} == {"decision", "failure"}


def test_one_command_is_only_for_tool_calls():
    result = run("claude", native("claude", PROMPT["claude"]), "--judge", f"claude-hook:{BLOCK}")
    assert (result.code, result.stderr) == (0, "")


@pytest.mark.parametrize("line", [says(ALLOW), says({"decision": "block"}), BLOCK, "true"])
def test_exec_suggests_claude_hook(line):
    result = run("claude", shell("claude", "ls"), "--judge", f"exec:sh -c {shlex.quote(line)}")
    assert "write claude-hook: in the place of exec:" in result.stderr


@pytest.mark.usefixtures("also_warm")
def test_a_warm_server_gives_the_same_answer():
    assert (
        run("gemini", shell("gemini", "ls"), "--judge", f"claude-hook:{BLOCK}").effect == "blocked"
    )


# The file


def test_a_bom_comments_and_crlf_are_read(judged):
    text = json.dumps(settings("echo 'a //b,]' >&2; exit 2"), indent=1).replace("\n", "\r\n")
    assert judged(f"\ufeff// mine\r\n{text[:-1]}, /* end */ }}")["reason"] == "a //b,]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "cannot be read as JSON"), ("[]", "a JSON object"), ({"hooks": []}, "not an object")],
)
def test_a_broken_file_is_a_failure(judged, content, cause):
    assert cause in judged(content)["failure"]


def test_a_matcher_that_only_javascript_can_read_is_a_failure(judged):
    group = {"matcher": r"\p{L}", "hooks": [{"type": "command", "command": "exit 2"}]}
    assert "cannot read the matcher" in judged({"hooks": {"PreToolUse": [group]}})["failure"]


@pytest.mark.parametrize(
    ("entry", "is_ours"),
    [
        ("/opt/bin/acp-claude-hook --judge policy", True),
        ("A=1 uvx --from agent-control-plane-core acp-claude-hook", True),
        ("python3 -I -m acp_core.hook claude", True),
        ("python3 -I -S /opt/bin/acp-warm-hook claude", True),
        ("bash -lc 'cd /opt && acp-claude-hook || exit 2'", True),
        ({"command": "C:/Python/python.exe", "args": ["-m", "acp_core.hook", "claude"]}, True),
        ("grep -q acp-claude-hook && exit 2", False),
        ("""/bin/sh -c '"$@" || exit 2' acp-hook acp-claude-hook --installed""", True),
        ("""/bin/sh -c '"$@" || exit 2' acp-hook-a-2 acp-claude-hook --name a-2""", True),
        ("""/bin/sh -c '"$@"' acp-hook-a python3 -I -S /bin/acp-warm-hook claude""", True),
        ("<# acp-hook-a #> & 'C:/bin/acp-claude-hook.exe'; if (-not $?) { exit 2 }", True),
        ("acp-claude-hook && ./mine.sh", False),
        ("acp-claude-hook; grep -q sudo && exit 2", False),
        ("~/bin/acp-lint-hook", False),
    ],
)
def test_our_own_entries_are_skipped(tmp_path, entry, is_ours):
    hooks = Hooks(parse_spec(f"claude-hooks:{put(tmp_path / 'hooks.json', settings(entry))}"))
    assert len(hooks.hooks) == (0 if is_ours else 1)


def test_a_script_that_starts_our_hook_again_does_not_loop(judged, tmp_path):
    again = (
        f"echo >> {tmp_path}/runs; {command('claude')} --judge claude-hooks:{tmp_path}/hooks.json"
    )
    assert judged(settings(f"sh {put(tmp_path / 'again.sh', again)}")) == ALLOWED
    assert (tmp_path / "runs").read_text() == "\n"


@pytest.mark.parametrize(
    ("file", "agent", "changes", "is_skipped"),
    [
        ("home/.claude/settings.json", "claude", {}, True),
        ("project/.claude/settings.local.json", "claude", {}, True),
        ("other/.claude/settings.json", "claude", {}, False),
        ("project/.claude/settings.json", "qwen", {}, False),
        ("home/.claude/settings.json", "claude", {"CLAUDE_CONFIG_DIR": "/nowhere"}, False),
        ("home/.claude/settings.json", "claude", {"CLAUDE_CODE_SESSION_ID": "other"}, False),
        ("home/.claude/settings.json", "claude", {"disableAllHooks": True}, False),
        ("home/.claude/settings.json", "claude", {"model": 5}, False),
    ],
)
def test_a_file_is_left_only_to_a_claude_code_that_loads_it(
    judged, tmp_path, file, agent, changes, is_skipped
):
    payload = shell(agent, "ls")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as host:
        env = {
            "HOME": str(tmp_path / "home"),
            "CLAUDE_PROJECT_DIR": str(tmp_path / "project"),
            "CLAUDE_CODE_SESSION_ID": payload["session_id"],
            "CLAUDE_PID": str(host.pid),
        }
        env |= {key: value for key, value in changes.items() if key.isupper()}
        verdict = judged(settings(BLOCK) | changes, payload, agent=agent, file=file, env=env)
    assert verdict == (ALLOWED if is_skipped else DENIED)


def test_the_user_is_told_of_hooks_that_do_not_run(judged, tmp_path):
    hooks = settings({"type": "prompt"}, {"command": "./slow", "timeout": 60})["hooks"]
    hooks |= settings("a", event="Notification")["hooks"] | settings("a", event="Stop")["hooks"]
    told = (
        f"{tmp_path}/hooks.json: claude-hooks: does not run a hook of type prompt on PreToolUse; "
        "the hooks on Notification; the hooks on Stop, which need --lifecycle."
    )
    assert judged({"hooks": hooks}, native("gemini", START["gemini"]))["user_message"] == told
    spec = parse_spec(f"claude-hooks:{tmp_path}/hooks.json")
    assert install_warnings(spec, lifecycle=False, timeout_ms=10_000, turn_end_timeout_ms=1) == [
        told,
        "The PreToolUse hook slow may take 60 s, but it fails after 10 s. To give it more, use "
        "--hook-timeout-ms.",
    ]


@pytest.mark.parametrize(
    ("line", "file", "is_protected"),
    [
        ("true", "hooks.json", True),
        ('"$CLAUDE_PROJECT_DIR"/bin/check.sh src/app.py', "bin/check.sh", True),
        ('"$CLAUDE_PROJECT_DIR"/bin/check.sh src/app.py', "src/app.py", False),
        ("uv run --with cchooks check.py", "check.py", True),
        ("cat | python3 -u ${CLAUDE_PLUGIN_ROOT}/check.py >> log.txt", "check.py", True),
        ("cat | python3 -u ${CLAUDE_PLUGIN_ROOT}/check.py >> log.txt", "log.txt", False),
        ("bash -c 'cd bin && jq -rf check.jq'", "bin/check.jq", True),
        ("python3 -m pytest tests/test_a.py", "tests/test_a.py", False),
        ("uv run ruff check src/app.py", "src/app.py", False),
    ],
)
def test_the_file_and_its_scripts_are_protected(judged, tmp_path, line, file, is_protected):
    arguments = {"file_path": str(put(tmp_path / file, "")), "content": ""}
    payload = call("gemini", "write_file", arguments, cwd=str(tmp_path))
    verdict = judged(settings(line, matcher="Bash"), payload, "--protect")
    assert (verdict["decision"] != "allow") == is_protected


def test_the_script_of_one_command_is_protected(tmp_path):
    put(tmp_path / "check.sh", "true")
    flags = ("--protect", "--home", tmp_path / "data", "--judge", "claude-hook:sh check.sh")
    payload = shell("claude", "echo > check.sh") | {"cwd": str(tmp_path)}
    assert run("claude", payload, *flags, cwd=tmp_path).effect == "asks"


def test_a_replay_runs_only_the_hooks_that_can_object(tmp_path):
    hooks = settings(BLOCK)["hooks"] | settings("touch ran", event="PostToolUse")["hooks"]
    spec = parse_spec(f"claude-hooks:{put(tmp_path / 'hooks.json', {'hooks': hooks})}")
    with closing(Judges([spec], effects=False, seconds=60, memory=str(tmp_path))) as judges:
        judges.check()
        result = native("claude", RESULT["claude"], cwd=str(tmp_path))
        assert judges.answer("claude", result, {}).failures == []
        assert judges.answer("claude", shell("claude", "ls"), {}).strictest()["reason"] == "no"
    assert not (tmp_path / "ran").exists()
