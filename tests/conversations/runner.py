"""Load the conversations, and show one to the policy. README.md describes the format."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from ruamel.yaml import YAML

from acp_adapters import samples
from acp_adapters.samples import Action
from acp_core import ABSENT, secrets
from tests.conversations.values import fill
from tests.policy.conftest import fired
from tests.support import ASKING, PINNED

FOLDER = Path(__file__).parent
SESSION = "one"

CONVERSATION_KEYS = set("name steps files git cwd each hosts mode environment".split())
KINDS = set("prompt capture shell read write fetch mcp tool".split())
STEP_KEYS = KINDS | set(
    "with content input result expect rule id session files git redacted kept".split()
)

# For each `expect`, the decisions that meet it.
DECISIONS = {
    "runs": {"allow"},
    "stopped": {"ask", "deny"},
    "denied": {"deny"},
    "approved": {"ask"},
    "approved if asked": {"allow", "ask"},
    "refused": {"ask"},
}
WITHOUT_RESULT = {"stopped", "denied", "refused"}

NEW_REPOSITORY = [
    "init -b main",
    "commit --allow-empty -m Start",
    "remote add origin https://github.com/acme/app.git",
]
GIT_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "file",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Tester",
    "GIT_AUTHOR_EMAIL": "tester@acme.test",
    "GIT_COMMITTER_NAME": "Tester",
    "GIT_COMMITTER_EMAIL": "tester@acme.test",
}


def read_yaml(name):
    return YAML(typ="safe").load(FOLDER / f"{name}.yaml")


SCENES = read_yaml("scenes")


def load(name):
    """Return the conversations of a file, checked, and with each scene's steps in its place."""
    return [checked(conversation) for conversation in read_yaml(name)]


def checked(conversation):
    """Return a conversation with its scenes spelled out. Raise ValueError for a mistaken key."""
    steps = without_scenes(conversation["steps"])
    unknown = conversation.keys() - CONVERSATION_KEYS
    for step in steps:
        unknown |= step.keys() - STEP_KEYS
        if len(step.keys() & KINDS) != 1:
            raise ValueError(f"{conversation['name']}: {step} needs one of {sorted(KINDS)}")
    if unknown:
        raise ValueError(f"{conversation['name']}: unknown keys {sorted(unknown)}")
    return {**conversation, "steps": steps}


def without_scenes(steps):
    spelled_out = []
    for step in steps:
        if step.keys() == {"scene"}:
            spelled_out += without_scenes(SCENES[step["scene"]])
        else:
            spelled_out.append(step)
    return spelled_out


def hosts_of(conversation):
    """Return the hosts on which a conversation is tested."""
    if "hosts" in conversation:
        return conversation["hosts"]
    for step in conversation["steps"]:
        if "tool" in step or step.get("expect") in ("approved", "refused"):
            return ["claude"]
    return ["claude", "codex", "gemini"]


def action_of(step, output=None):
    """Return a call as an action. A `tool` borrows the shell's payload."""
    (kind,) = step.keys() & KINDS
    if kind == "mcp":
        server, tool = step["mcp"].split("/")
        return Action("mcp", tool, output=output, server=server, arguments=step.get("input", {}))
    if kind == "tool":
        return Action("shell", "true", output=output)
    return Action(kind, step[kind], step.get("content", ""), output)


class Runner:
    """One conversation on one host. Only the `git` lines are ever run."""

    def __init__(self, world, host, conversation, each=""):
        self.world, self.host = world, host
        self.conversation = fill(conversation, EACH=each, HOME=world.home.as_posix())
        self.cwd = self.path(self.conversation.get("cwd", "."))
        self.calls = 0

    def run(self):
        """Take every step, and fail at the first one that does not go as expected."""
        self.change_disk({"git": NEW_REPOSITORY})
        self.change_disk(self.conversation)
        self.judge(self.event(Action("start"), {}))
        for step in self.conversation["steps"]:
            if "prompt" in step:
                verdict = self.judge(self.event(Action("prompt", step["prompt"]), step))
                assert verdict.decision == "allow", f"{step} was stopped"
            elif "capture" in step:
                self.judge(self.captured_event(step))
            else:
                self.call(step)

    def call(self, step):
        if step.get("id") != "previous":
            self.calls += 1
        expected = step.get("expect", "runs")
        if expected == "refused" and self.host not in ASKING:
            expected = "stopped"
        if expected != "only a result":
            decision, rules = fired(self.judge(self.event(action_of(step), step)))
            told = f"expected {expected}, got {decision} {sorted(rules)}: {str(step)[:200]}"
            assert decision in DECISIONS[expected], told
            if "rule" in step:
                assert step["rule"] in rules, told
        if expected in WITHOUT_RESULT:
            return
        if "write" in step:
            self.change_disk({"files": {step["write"]: step.get("content", "")}})
        self.change_disk(step)
        result = self.event(action_of(step, step.get("result", "")), step)
        self.judge(result)
        if "redacted" in step:
            assert step["redacted"] not in after_redaction(result), "the model reads the secret"
        if "kept" in step:
            assert step["kept"] in after_redaction(result), "the redactor took a harmless value"

    def judge(self, event):
        return self.world.talk(self.host).judge(event)

    def event(self, action, step):
        sample = samples.sample(self.host, action, str(self.cwd), step.get("session", SESSION))
        payload = dict(sample.stdin)
        for key in payload.keys() & {"tool_use_id", "tool_call_id"}:
            payload[key] = f"call-{self.calls}"
        if "mode" in self.conversation:
            payload["permission_mode"] = self.conversation["mode"]
        if "tool" in step:
            payload.update(tool_name=step["tool"], tool_input=step["input"])
        return self.parse(payload, sample.env, None)

    def captured_event(self, step):
        """Return a recorded payload's event, moved into this conversation and folder."""
        file = FOLDER / "captures" / f"{self.host}-{step['capture']}.json"
        payload = json.loads(file.read_bytes())
        session_key = next(
            key for key in ("parentAgentId", "sessionId", "session_id") if key in payload
        )
        payload.update({session_key: SESSION, "cwd": str(self.cwd), **step.get("with", {})})
        variables = samples.sample(self.host, Action("start"), str(self.cwd), SESSION).env
        return self.parse(payload, variables, step["capture"].partition("-")[0])

    def parse(self, payload, variables, event_name):
        adapter = PINNED[self.host]
        environ = variables | self.conversation.get("environment", {})
        return adapter.parse(
            adapter.payload(payload, event_name=event_name, environ=environ, cwd=str(self.cwd))
        )

    def path(self, name):
        """Return a path that starts at the project or at `~`, and stays in the test's folder."""
        start = self.world.home if name.startswith("~/") else self.world.project
        path = Path(os.path.normpath(start / name.removeprefix("~/")))
        if not path.is_relative_to(self.world.top):
            raise ValueError(f"{name} is outside the test's folder")
        return path

    def change_disk(self, changes):
        for name, text in changes.get("files", {}).items():
            self.world.write(self.path(name), text)
        environ = {"PATH": os.environ["PATH"], "HOME": str(self.world.home), **GIT_VARIABLES}
        for line in changes.get("git", []):
            command = ["git", *shlex.split(line)]
            done = subprocess.run(command, cwd=self.world.project, env=environ, capture_output=True)
            if done.returncode:
                raise RuntimeError(f"git {line}: {done.stderr.decode()}")


def after_redaction(event):
    """Return, as JSON, the result that the model reads behind `acp_core.secrets`."""
    rewritten = secrets.judge(event).mutated_output
    return json.dumps(event.response if rewritten is ABSENT else rewritten)
