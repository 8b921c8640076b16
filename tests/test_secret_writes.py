"""`acp_core.secrets` stops a call that would write its marker over a real value."""

import json
import os
import subprocess
import sys

import pytest

from acp_core import Verdict, judge_event
from acp_core.secrets import judge
from acp_core.testing import Guard
from tests import hooks
from tests.support import CASES, LEAKING, PINNED, PROJECT, blocks, call, native, patch
from tests.test_secrets import TOKENS

PASSWORD = "s3cr3t-" + "Passw0rd"
M = "[redacted " + "assignment]"
ESCAPED = M.replace("[", "\\[").replace("]", "\\]")
REAL = f'{{"db_password": "{PASSWORD}", "port": 1}}\n'
SEEN = f'{{"db_password": "{M}", "port": 2}}\n'
PROSE = f"A value is shown as {M}.\n"
FILES = {"app.json": REAL, "docs.md": PROSE, "both.md": PROSE + REAL, "plain.txt": "hello\n"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    for name, text in {**FILES, "sub/inner.md": PROSE}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def use(project):
    """Judge one call of a tool in the project."""

    def judged(tool, agent="claude", **arguments):
        return judge_event(
            judge, PINNED[agent].parse(call(agent, tool, arguments, cwd=str(project)))
        )

    return judged


def assert_stopped(verdict, why=""):
    assert verdict.decision == "deny"
    assert why in verdict.reason
    assert "Edit around the value" in verdict.reason
    assert PASSWORD not in verdict.reason


TEXT_KEYS = """content file_text fact new_string new_str newString new_source new_text newText after
    code newCode""".split()
WRITING = [
    key
    for key, case in CASES.items()
    if case["event"]["event"] == "pre_tool"
    and case["event"]["tool"] in ("Write", "Edit")
    and case["event"]["input"].keys() & {"content", "new_string", "diff"}
]


def planted(value, folder, key=""):
    """A payload that works in `folder`, with the marker in each text that it writes."""
    if isinstance(value, dict):
        return {name: planted(item, folder, name) for name, item in value.items()}
    if isinstance(value, list):
        return [planted(item, folder) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith("{"):
        return json.dumps(planted(json.loads(value), folder))
    lines = value.replace(PROJECT, folder).split("\n")
    lines = [line + M if line[:1] == "+" and line[:3] != "+++" else line for line in lines]
    return "\n".join(lines) + (M if key in TEXT_KEYS else "")


@pytest.mark.parametrize(("agent", "name"), WRITING)
def test_every_write_tool_of_every_host(project, agent, name):
    adapter, native = PINNED[agent], CASES[agent, name]["native"]
    assert judge_event(judge, adapter.parse(native)) == Verdict.allow()
    assert_stopped(judge_event(judge, adapter.parse(planted(native, str(project)))), M)


@pytest.mark.parametrize(
    "marker",
    [
        *(f"[redacted {kind}]" for kind in TOKENS),
        *(f"[redacted {kind}]" for kind in ("url-password", "bearer-token", "basic-auth")),
        *(f"[redacted {kind}]" for kind in ("seed-phrase", "assignment")),
        *(f"[{kind}:0123456789ab]" for kind in ("secret", "private-key")),
        *(f"[{what} by a guardrail]" for what in ("media left out", "output removed")),
    ],
)
def test_every_marker(use, marker):
    assert_stopped(use("Write", file_path="app.json", content=f"a {marker} b"), marker)


@pytest.mark.parametrize("text", ["[redacted]", "[REDACTED]", "[redacted name]", "redacted jwt"])
def test_other_text_is_no_marker(use, text):
    assert use("Write", file_path="app.json", content=text) == Verdict.allow()


@pytest.mark.parametrize(
    ("name", "content", "stopped"),
    [
        ("app.json", SEEN, True),
        ("plain.txt", SEEN, True),
        ("new.json", SEEN, True),
        ("docs.md", PROSE * 3, False),
        ("both.md", PROSE + SEEN, True),
        ("both.md", SEEN, True),  # as many markers as before, but not in the same place
        ("both.md", f"Now {M}\n{REAL}", False),
        ("both.md", PROSE, False),
    ],
)
def test_writing_a_whole_file(use, name, content, stopped):
    added = [f"+{line}" for line in content.splitlines()]
    for verdict in (
        use("Write", file_path=name, content=content),
        use("Bash", command=f"cat > {name} <<'EOF'\n{content}EOF"),
        use("mcp__fs__write_file", path=name, content=content),
        use("apply_patch", "codex", command=patch(f"*** Add File: {name}", *added)),
    ):
        assert verdict.decision == ("deny" if stopped else "allow")


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("app.json", '"port": 1', '"port": 2', None),
        ("app.json", '"port": 1', f'"copy": "{M}"', "does not hold that text"),
        ("app.json", f'"{M}", "port": 1', f'"{M}", "port": 2', "cannot match"),
        ("app.json", M, "other", "cannot match"),
        ("docs.md", M, "a marker", None),
        ("docs.md", "A value", f"Like {M}, a value", None),
        ("both.md", M, "a marker", None),
        ("both.md", f"shown as {M}", f"replaced by {M}", None),
        ("both.md", "A value", f"Like {M}, a value", "could replace a real secret"),
        ("both.md", f'"{M}", "port": 1', f'"{M}", "port": 2', "cannot match"),
        ("plain.txt", M, "a marker", None),
    ],
)
def test_editing_a_file(use, name, old, new, why):
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": old, "new_string": new}]
    hunk = f"@@\n-{old}\n+{new}"
    envelope = patch("*** Add File: other.txt", "+x", f"*** Update File: {name}", hunk)
    moving = patch(f"*** Update File: {name}", "*** Move to: moved.txt", hunk)
    diff = f"--- a/{name}\n+++ b/{name}\n{hunk}\n"
    for verdict in (
        use("Edit", file_path=name, old_string=old, new_string=new),
        use("MultiEdit", file_path=name, edits=edits),
        use("apply_patch", "codex", command=envelope),
        use("apply_patch", "codex", command=moving),
        use("Bash", command=f"apply_patch <<'EOF'\n{envelope}\nEOF"),
        use("Bash", command=f"git apply <<'EOF'\n{diff}EOF"),
        use("Bash", command=f"cat <<'EOF' | patch -p1\n{diff}EOF"),
        use("mcp__fs__edit_file", path=name, edits=[{"oldText": old, "newText": new}]),
        use("mcp__fs__apply_diff", diff=diff),
        use("str_replace_editor", command="str_replace", path=name, old_str=old, new_str=new),
    ):
        if why:
            assert_stopped(verdict, why)
        else:
            assert verdict == Verdict.allow()


def test_the_function_alone_sees_every_file_of_a_patch(project):
    lines = ("*** Add File: other.txt", "+x", "*** Add File: app.json", f"+{M}")
    payload = call("codex", "apply_patch", {"command": patch(*lines)}, cwd=str(project))
    assert_stopped(judge(PINNED["codex"].parse(payload)), "app.json")


def test_the_guard_in_the_docs(project):
    file = project / "guard.py"
    file.write_text(blocks("docs/secrets.md", "python")[1])
    guard = Guard(str(file), cwd=project)
    guard.write("app.json", SEEN).assert_blocked()
    guard.read("app.json", output=REAL).assert_redacted(PASSWORD, except_on=LEAKING)


def test_a_marker_in_the_context_of_a_patch_cannot_match(use):
    def adding_after(name, line):
        lines = (f"*** Update File: {name}", "@@", f" {line.strip()}", "+more")
        return use("apply_patch", "codex", command=patch(*lines))

    assert_stopped(adding_after("app.json", SEEN), "cannot match")
    assert adding_after("both.md", PROSE) == Verdict.allow()


WRITES = [
    "cat > FILE <<EOF\nMARK\nEOF",
    "cat <<'EOF' >> FILE\nMARK\nEOF",
    "echo 'A=MARK' > FILE",
    "echo A=MARK >> ~/FILE",
    "printf '%s\\n' 'MARK' >FILE 2>/dev/null",
    "echo 'MARK' | sudo tee -a FILE > /dev/null",
    "tee FILE <<< 'MARK'",
    "echo 'MARK' | dd of=FILE",
    "cp /dev/stdin FILE <<< 'MARK'",
    "cd sub && bash -c \"echo 'MARK' > ../FILE\"",
    "A='MARK'; echo \"${A}\" > FILE",
    "sed -i 's/: .*/: MARK/' FILE",
    "sed -i '' -e 's|: .*|: ESCAPED|' FILE",
    "sed -i.bak '1a MARK' FILE*",
    "sed 's/a/MARK/' FILE > draft && mv draft FILE",
    "perl -pi -e 's/a/MARK/' FILE",
    "awk -i inplace '{print \"MARK\"}' FILE",
    "jq '.a = \"MARK\"' FILE | sponge FILE",
    "yq -i '.a = \"MARK\"' FILE",
    "sd a 'MARK' FILE",
    "ed -s FILE <<EOF\na\nMARK\n.\nw\nEOF",
    "python3 -c \"open('FILE', 'w').write('MARK')\"",
    "python3 -c \"print('MARK')\" > FILE",
    "python - <<'EOF'\nimport json\nwith open('FILE', 'w') as f:\n  json.dump(['MARK'], f)\nEOF",
    "python -c \"import sys, pathlib; pathlib.Path(sys.argv[1]).write_text('MARK')\" FILE",
    "node -e \"require('fs').writeFileSync('FILE', 'MARK')\"",
    "pwsh -c \"Set-Content FILE 'MARK'\"",
    "git commit -m 'a'; echo 'MARK' > FILE",
    "cat > FILE <<EOF\nMARK\nEOF\ngit commit -am 'MARK'",
    "cat > body.md <<EOF\nMARK\nEOF\ncp body.md FILE; gh pr create -F body.md",
    "{ echo a; echo 'MARK'; } > FILE",
    "exec > FILE; echo 'MARK'",
    "echo \"a; b\" 'MARK' \\\n > FILE",
    "echo 'start' && echo 'MARK' &> FILE",
    "sh -c \"true; echo 'MARK'; true\" > FILE",
    "A='MARK' python -c \"import os; open('FILE', 'w').write(os.environ['A'])\"",
    "if then; echo 'MARK' > FILE",
]
POWERSHELL_WRITES = [
    "Set-Content -Path FILE -Value 'MARK'",
    "'MARK' | Out-File .\\FILE",
    "@'\nMARK\n'@ > FILE",
    "(Get-Content FILE) -replace 'a', 'MARK' | Set-Content FILE",
    '[IO.File]::WriteAllText("FILE", "MARK")',
]


def spelt(command, name="app.json"):
    return command.replace("MARK", M).replace("ESCAPED", ESCAPED).replace("FILE", name)


@pytest.mark.parametrize(
    ("tool", "command"),
    [*(("Bash", each) for each in WRITES), *(("PowerShell", each) for each in POWERSHELL_WRITES)],
)
def test_a_shell_write(use, tool, command):
    for name in ("app.json", "both.md", "new.txt"):
        assert_stopped(use(tool, command=spelt(command, name)), M)
    assert use(tool, command=spelt(command, "docs.md")) == Verdict.allow()


@pytest.mark.parametrize(
    "command", ["cp FILE /dev/null; echo 'MARK' > FILE", "cp FILE backup; generate 'MARK' > FILE"]
)
def test_a_backup_does_not_hide_the_file_that_is_overwritten(use, command):
    assert_stopped(use("Bash", command=spelt(command)), "app.json")


@pytest.mark.parametrize(
    "command",
    [
        "echo 'MARK' > \"$SOMEWHERE\"",
        "echo 'MARK' > sub",
        "ls | xargs sed -i 's/a/MARK/'",
        "python -c \"open(name(), 'w').write('MARK')\"",
        "ssh db.example \"echo 'MARK' > docs.md\"",
        "git remote set-url origin 'https://u:MARK@git.example/a'",
        "npm config set token 'MARK'",
        "dotenv set TOKEN 'MARK'",
    ],
)
def test_a_write_to_a_file_that_cannot_be_checked(use, command):
    assert_stopped(use("Bash", command=spelt(command)), "cannot be checked")


def test_a_named_pipe_is_not_opened(use, project):
    os.mkfifo(project / "pipe")
    assert_stopped(use("Write", file_path="pipe", content=M), "cannot be checked")


def test_a_file_in_utf_16_is_read(use, project):
    (project / "wide.md").write_text(PROSE, encoding="utf-16")
    assert use("Write", file_path="wide.md", content=M) == Verdict.allow()


def test_a_program_that_we_do_not_know_may_not_write_over_a_secret(use):
    assert_stopped(use("Bash", command=spelt("render --password 'MARK' > FILE")))


def test_sed_is_told_why_its_pattern_cannot_match(use):
    assert_stopped(use("Bash", command=spelt("sed -i 's/ESCAPED/a/' FILE")), "cannot match")


@pytest.mark.parametrize(
    "command",
    [
        "grep -rnF 'MARK' .",
        "rg 'ESCAPED' > hits.txt 2>&1",
        "git grep -F 'MARK' | tee hits.txt",
        "git log -S 'MARK' > log.txt",
        "git commit -m 'Stop writing MARK > app.json'",
        "make > make.log && git commit -m \"$(cat <<'EOF'\nExplain MARK\nEOF\n)\"",
        "git commit -F - <<EOF\nExplain MARK\nEOF",
        "gh pr create --title a --body 'It shows MARK' > url.txt",
        "cat > body.md <<EOF\nIt shows MARK\nEOF\ngh pr create --body-file body.md",
        "echo 'MARK'",
        "echo 'Looking for MARK'; grep -rnF 'MARK' . > hits.txt",
        "grep -qF 'MARK' docs.md && echo 'Found MARK' && ls > list.txt",
        "echo 'MARK' >&2 2>/dev/null",
        "pytest -k 'MARK' > test.log",
        "sed -n '/ESCAPED/p' docs.md > hits.txt",
        "awk '/ESCAPED/ {print $1}' docs.md > hits.txt",
        "sed -i 's/ESCAPED/a marker/' both.md",
        "sed -i '/ESCAPED/d' both.md",
        "cd sub && echo 'MARK' >> inner.md",
        "python -c \"print('MARK' in open('app.json').read())\"",
        "python -c \"f = open('both.md', 'r+'); f.write(f.read().replace('MARK', ''))\"",
        "# MARK\nmake > make.log",
    ],
)
def test_ordinary_shell_work(use, command):
    assert use("Bash", command=spelt(command)) == Verdict.allow()


@pytest.mark.parametrize(
    "command",
    [
        "Select-String -SimpleMatch 'MARK' * > hits.txt",
        'git commit -m "MARK > a; Set-Content" 2>&1 | Out-File log.txt',
        "Write-Output 'MARK' 2>$null",
        "(Get-Content both.md) -replace 'ESCAPED', 'a' | Set-Content both.md",
    ],
)
def test_ordinary_powershell_work(use, command):
    assert use("PowerShell", command=spelt(command)) == Verdict.allow()


@pytest.mark.parametrize(
    ("tool", "arguments", "stopped"),
    [
        ("fs-write_file", {"path": "app.json", "content": SEEN}, True),
        ("mcp__ide__create_new_file", {"pathInProject": "app.json", "text": SEEN}, True),
        ("mcp__a__replace_regex", {"relative_path": "app.json", "regex": "a", "repl": M}, True),
        ("mcp__git__push_files", {"files": [{"path": "app.json", "content": SEEN}]}, True),
        ("mcp__fs__write_files", {"files": {"app.json": SEEN}}, True),
        ("mcp__fs__write_files", {"files": {"docs.md": PROSE}}, False),
        ("mcp__ide__write", {"uri": "file:///no/such/file", "text": SEEN}, True),
        ("mcp__fs__append_file", {"path": "both.md", "content": PROSE}, True),
        ("mcp__sh__run", {"command": f"echo '{M}' > app.json"}, True),
        ("mcp__py__run", {"code": f"open('app.json', 'w').write('{M}')"}, True),
        ("str_replace_editor", {"command": "create", "path": "app.json", "file_text": M}, True),
        ("mcp__git__create_or_update_file", {"path": "a", "content": "a", "message": M}, False),
        ("mcp__git__create_pull_request", {"title": "a", "body": PROSE}, False),
        ("mcp__git__create_review_comment", {"path": "app.json", "body": PROSE}, False),
        ("mcp__fs__search_files", {"path": "app.json", "query": M}, False),
        ("Grep", {"path": "app.json", "pattern": M}, False),
        ("Agent", {"prompt": f"Write {M} > app.json"}, False),
    ],
)
def test_other_tools(use, tool, arguments, stopped):
    assert use(tool, **arguments).decision == ("deny" if stopped else "allow")


def test_every_host_is_told(project):
    Guard("acp_core.secrets", cwd=project).write("app.json", SEEN).assert_blocked()


def test_the_result_warns_the_model_in_case_the_hook_sees_no_calls():
    result = {"stdout": REAL, "stderr": "", "interrupted": False}
    payload = native("claude", "PostToolUse-Bash", tool_response=result)
    reply = hooks.run("claude", payload, "--judge=acp_core.secrets", "--event=PostToolUse")
    said = json.loads(reply.stdout)["hookSpecificOutput"]
    assert said["updatedToolOutput"]["stdout"] == REAL.replace(PASSWORD, M)
    assert "never write a marker into a file" in said["additionalContext"]


@pytest.mark.usefixtures("also_warm")
def test_the_hook_cold_and_warm(project):
    command = spelt("echo 'MARK' > FILE")
    payload = call("claude", "Bash", {"command": command}, cwd=str(project))
    result = hooks.run("claude", payload, "--judge=acp_core.secrets")
    assert (result.effect, "Edit around the value" in result.stderr) == ("blocked", True)


def test_a_call_without_a_marker_loads_no_parser():
    payload = call("claude", "Bash", {"command": "echo redacted > a"})
    code = (
        "import sys, acp_core, acp_core.secrets as s;"
        f"s.judge(acp_core.claude_adapter.parse({payload!r})); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "acp_core.secrets" in loaded
    assert not {"acp_core.shell", "acp_core.secrets.overwrites"} & set(loaded)
