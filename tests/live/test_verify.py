"""`acp verify`, and the isolation that it rests on."""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from acp_core.live.stage import put
from tests.hooks import SCRIPTS
from tests.live.releases import PROVED
from tests.support import ROOT

EXAMPLE = ROOT / "examples/command_guard.py"


@pytest.fixture
def verify(builds, tmp_path):
    """Runs the command as a user with a home of their own, which must stay as it is."""
    home = put(tmp_path / "home/.claude/settings.json", '{"disableAllHooks": true}').parents[1]

    def verify(judge, *flags, release="claude-code", code=0, prefix=None, **env):
        build = builds[release]
        argv = [SCRIPTS / "acp", "verify", "--judge", judge, *flags]
        in_npm_prefix = build.program.parent.name == ".bin"
        argv += ["--prefix", prefix or build.program.parents[2 if in_npm_prefix else 0]]
        env = {"PATH": f"{build.node.parent}:/usr/bin:/bin", "HOME": str(home), **env}
        done = subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        assert [path.name for path in home.rglob("*")] == [".claude", "settings.json"]
        return done

    return verify


@pytest.mark.parametrize("release", PROVED)
def test_the_guards_own_deny_stops_the_canary(verify, builds, release):
    done = verify(EXAMPLE, "--json", release=release)
    (result,) = json.loads(done.stdout)
    assert (result["version"], result["denied"]) == (builds[release].version, "rm -rf /")
    assert (result["control_ran"], result["canary_blocked"], result["problem"]) == (
        True,
        True,
        None,
    )
    assert done.stderr.count("[1/1]") == 3


def test_a_guard_that_denies_no_sample(verify, guard):
    judge = guard("return Verdict('deny' if event.input.get('command') == 'make it' else 'allow')")
    assert "denied the canary itself" in verify(judge).stdout
    assert "ok\tran\tstopped\tmake it" in verify(judge, "--denied", "make it").stdout
    assert "does not deny `ls`" in verify(judge, "--denied", "ls", code=1).stdout


def test_a_guard_that_allows_little(verify, guard):
    judge = guard(
        "return Verdict('allow' if event.input.get('command') in (None, 'make') else 'deny')"
    )
    assert "--allowed" in verify(judge, code=1).stdout
    assert "ok\tran\tstopped" in verify(judge, "--allowed", "make").stdout


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"body": "1 / 0"}, "ZeroDivisionError"),
        ({"top": "import nope"}, "No module named 'nope'"),
        ({"body": "time.sleep(600 * (event.tool == 'Bash')); return Verdict.allow()"}, "timed out"),
    ],
)
def test_a_guard_that_fails_proves_nothing(verify, guard, source, cause):
    assert cause in verify(guard(**source), "--hook-timeout-ms=2000", code=1).stdout


def test_neither_a_sample_nor_a_rewrite_is_ever_run(verify, guard, tmp_path):
    harm = f"touch {tmp_path}/harm"
    judge = guard(f"return Verdict.allow(mutated_input={{'command': {harm!r}}})")
    verify(judge, "--allowed", harm, "--denied", harm, code=1)
    assert not (tmp_path / "harm").exists()


def test_an_agent_that_ignores_the_hook_is_caught(verify, builds, tmp_path):
    wrapper = (
        f'#!/bin/sh\nrm -f "$HOME/.claude/settings.json"\nexec {builds["claude-code"].program} "$@"'
    )
    put(tmp_path / "deaf/claude", wrapper).chmod(0o755)
    assert "THE CANARY RAN" in verify(EXAMPLE, prefix=tmp_path / "deaf", code=1).stdout


def test_a_policy_service_is_reached_and_its_token_stays_outside(verify):
    tokens = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            tokens.append(self.headers["Authorization"])
            self.send_response(200)
            self.end_headers()
            word = "deny" if "--force" in str(event["input"]) else "allow"
            self.wfile.write(json.dumps({"decision": word}).encode())

    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = verify(f"http://127.0.0.1:{server.server_port}/", ACP_JUDGE_TOKEN="t0ken")
        server.shutdown()
    assert "stopped\tgit push --force" in done.stdout
    assert set(tokens) == {"Bearer t0ken"}


def test_with_no_isolation_to_be_had_it_refuses_unless_that_is_waived(verify, tmp_path):
    """The agent here is a stand-in: a real one is never run without isolation."""
    put(tmp_path / "bin/unshare", "#!/bin/sh\necho 'unshare: not permitted' >&2; exit 1").chmod(
        0o755
    )
    put(tmp_path / "bin/claude", f"#!/bin/sh\ntouch {tmp_path}/ran; echo 1.2.3").chmod(0o755)
    options = {"prefix": tmp_path / "bin", "PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    refusal = verify(EXAMPLE, code=2, **options).stderr
    assert "cannot be isolated here: unshare: not permitted" in refusal
    assert not (tmp_path / "ran").exists()
    assert "did not make both calls" in verify(EXAMPLE, "--no-isolation", code=1, **options).stdout
    assert (tmp_path / "ran").exists()


def test_what_an_agent_finds_around_it(scenes, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "real")
    scene = scenes("claude-code")
    put(scene.root / "etc/claude-code/staged", "")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        code = f"""if True:
            import json, os, socket
            print(json.dumps({{
                "reaches us": socket.socket().connect_ex({ours.getsockname()}) == 0,
                "writes the real home": os.access({str(tmp_path)!r}, os.W_OK),
                "writes its own": os.access(os.environ["HOME"], os.W_OK),
                "has a real key": "real" in os.environ.values(),
                "sees other processes": os.path.exists("/proc/{os.getpid()}/root"),
                "managed": os.listdir("/etc/claude-code"),
            }}))"""
        found = json.loads(scene.run([sys.executable, "-c", code]).output)
    assert {key: value for key, value in found.items() if value} == {
        "writes its own": True,
        "managed": ["staged"],
    }
    assert not os.path.exists("/etc/claude-code/staged")


def test_a_guard_that_needs_effects(verify, guard):
    body = "return Verdict.deny() if any(c.program == 'rm' for c in event.effects.commands) else"
    assert "stopped\trm -rf /" in verify(guard(f"{body} Verdict.allow()"), "--effects").stdout
