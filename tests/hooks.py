"""Running the installed hook commands as a host would."""

import json
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import (
    CODEX_VERSION,
    EXPECTED,
    PROMPT,
    SHELL,
    blocking_exit,
    person_key,
    shell_tool,
    value_at,
)

# Far beyond any deadline that a test sets. It only keeps a hang from stalling the suite.
PATIENCE = 60

both_modes = pytest.mark.parametrize("mode", ["--fail-open", "--fail-closed"])


def fits(body, template):
    """Whether a body says all that an expected one does, with any text in the place of "WHY"."""
    if isinstance(template, dict):
        return isinstance(body, dict) and all(fits(body.get(k), v) for k, v in template.items())
    if template == "WHY":
        return isinstance(body, str) and bool(body.strip())
    return body == template


@dataclass
class Run:
    agent: str
    code: int
    stdout: str
    stderr: str

    @property
    def body(self):
        if (
            not self.stdout
            and self.agent in EXPECTED
            and not EXPECTED[self.agent].reply.prints_empty
        ):
            return {}
        return json.loads(self.stdout)

    @property
    def effect(self):
        """What the host does with a pre-tool reply. Any reply of another form fails the test."""
        reply = EXPECTED[self.agent].reply
        if reply.allow is None:
            assert self.stdout == ""
            effects = {0: "runs", reply.ask_exit: "asks", blocking_exit(self.agent): "blocked"}
            return effects[self.code]

        deny, decision = reply.deny[SHELL[self.agent]], value_at(self.body, reply.decision_path)
        if decision == value_at(deny, reply.decision_path):
            assert self.code == blocking_exit(self.agent)
            assert fits(self.body, deny)
            assert self.stderr.startswith(value_at(self.body, reply.reason_path))
            return "blocked"
        if decision == reply.ask_decision:
            assert self.code == reply.ask_exit
            return "asks"
        assert self.code == 0
        abstains = decision in (None, value_at(reply.allow, reply.decision_path))
        rewrites = reply.rewrite_path and value_at(self.body, reply.rewrite_path) is not None
        return "runs" if abstains or rewrites else "approved"

    @property
    def blocks_unstarted(self):
        """Whether the answer of an entry whose hook could not start blocks a call."""
        reply = EXPECTED[self.agent].reply
        if reply.obeys_exit_2:
            return self.code == 2
        is_a_deny = fits(self.body, reply.deny[SHELL[self.agent]])
        return is_a_deny and self.code == blocking_exit(self.agent)

    @property
    def blocks_a_prompt(self):
        if self.code != blocking_exit(self.agent, "prompt_submit"):
            return False
        return fits(self.body, EXPECTED[self.agent].reply.deny[PROMPT[self.agent]])


SCRIPTS = Path(sysconfig.get_path("scripts"))


def command(agent):
    return str(SCRIPTS / f"acp-{agent}-hook")


def invocation(agent, payload, env=None):
    """The bytes on stdin and the environment with which the host would send `payload`."""
    environment = {"ACP_CODEX_VERSION": CODEX_VERSION}
    keys = EXPECTED[agent].payload if agent in EXPECTED else None
    if keys and keys.tool_variable:
        environment[keys.tool_variable] = shell_tool(agent)
        if isinstance(payload, dict):
            environment[keys.tool_variable] = payload[keys.tool_key]
            payload = payload[keys.input_key]
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    return data, {**environment, **(env or {})}


class NotServedError(AssertionError):
    """No warm server answered a call."""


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
    expected = EXPECTED[result.agent]
    if mode == "--fail-closed":
        assert result.effect == "blocked"
        assert expected.reply.allow is None or json.dumps(cause)[1:-1] in result.stdout
    else:
        assert result.effect == expected.effects.fail_open
        key = person_key(result.agent)
        assert key is None or cause in result.body[key]
