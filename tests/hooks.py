"""Running the installed hook commands as a host would."""

import json
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import CODEX_VERSION, PLUGINS, blocking_exit, person_key

# Far beyond any deadline that a test sets. It only keeps a hang from stalling the suite.
PATIENCE = 60

both_modes = pytest.mark.parametrize("mode", ["--fail-open", "--fail-closed"])


@dataclass
class Run:
    agent: str
    code: int
    stdout: str
    stderr: str

    @property
    def body(self):
        return json.loads(self.stdout)

    @property
    def effect(self):
        """What the host does with a pre-tool reply. Any reply of another form fails the test."""
        if self.agent == "amp":
            assert self.stdout == ""
            return {0: "runs", 1: "asks", 2: "blocked"}[self.code]
        inner = self.body if self.agent == "copilot" else self.body.get("hookSpecificOutput", {})
        word, reason = {
            **dict.fromkeys(
                ("gemini", *PLUGINS), (self.body.get("decision"), self.body.get("reason"))
            ),
            "cursor": (self.body.get("permission"), self.body.get("user_message")),
        }.get(self.agent, (inner.get("permissionDecision"), inner.get("permissionDecisionReason")))
        if word == "deny":
            assert self.code == blocking_exit(self.agent)
            assert self.agent != "qwen" or self.body["continue"] is False
            assert reason.strip()
            assert self.stderr.startswith(reason)
            return "blocked"
        assert self.code == 0
        abstains = word is None or self.agent in ("cursor", *PLUGINS) or "updatedInput" in inner
        return "asks" if word == "ask" else "runs" if abstains else "approved"

    @property
    def blocks_a_prompt(self):
        if blocking_exit(self.agent, "prompt_submit"):
            return self.code == 2
        return self.code == 0 and self.body.get("decision") == "block"


SCRIPTS = Path(sysconfig.get_path("scripts"))


def command(agent):
    return str(SCRIPTS / f"acp-{agent}-hook")


def invocation(agent, payload, env=None):
    """The bytes on stdin and the environment with which the host would send `payload`."""
    environment = {"ACP_CODEX_VERSION": CODEX_VERSION, "AGENT_TOOL_NAME": "shell_command"}
    if agent == "amp" and isinstance(payload, dict):
        environment["AGENT_TOOL_NAME"], payload = payload["tool"], payload["input"]
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    return data, {**environment, **(env or {})}


warm_twin = None
"""While the fixture `also_warm` is in use, it makes each call again, through a server."""


def run(agent, payload, *args, env=None, cwd=None, program=None):
    result = run_once(agent, payload, *args, env=env, cwd=cwd, program=program)
    if warm_twin and not program:
        assert warm_twin(agent, payload, *args, env=env, cwd=cwd) == result
    return result


def run_once(agent, payload, *args, env=None, cwd=None, program=None):
    data, environment = invocation(agent, payload, env)
    done = subprocess.run(
        [*(program or [command(agent)]), *map(str, args)],
        input=data,
        env=environment,
        cwd=cwd,
        capture_output=True,
        timeout=PATIENCE,
    )
    return Run(agent, done.returncode, done.stdout.decode("ascii"), done.stderr.decode())


def assert_failure(result, mode, cause):
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    if mode == "--fail-closed":
        assert result.effect == "blocked"
        assert result.agent == "amp" or json.dumps(cause)[1:-1] in result.stdout
    else:
        assert result.effect == ("asks" if result.agent == "amp" else "runs")
        key = person_key(result.agent)
        assert key is None or cause in result.body[key]
