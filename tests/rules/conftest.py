"""A project with a rule file, and calls that are judged in it."""

import json
import os

import pytest

from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_core.judges import LoadOptions
from acp_core.judges.spec import parse_spec
from acp_core.rules.judge import Rules


def rule(conditions, name="r", decision="deny"):
    """Return the text of a rule. In `conditions`, `; ` stands for a new line."""
    lines = conditions.replace("; ", "\n")
    return f'[[rule]]\nid = {json.dumps(name)}\ndecision = "{decision}"\nmessage = "No."\n{lines}\n'


class Project:
    def __init__(self, home):
        self.home, self.root, self.rules = home, home / "pro[j]ect *", home / "rules.toml"
        self.make(".git/HEAD", text="ref: refs/heads/work\n")

    def make(self, *names, text="text\n"):
        for name in names:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def judge(self, text):
        self.rules.write_text(text, encoding="utf-8")
        judge = Rules(parse_spec(f"rules:{self.rules}"), LoadOptions(home=str(self.home / "data")))
        judge.check()
        return judge

    def event(self, call, cwd=None):
        """Return Claude Code's event for a command line, or for a tool's name and input."""
        tool, given = ("Bash", {"command": call}) if isinstance(call, str) else call
        sample = samples.sample("claude", samples.Action("shell", "a"), str(cwd or self.root), "s")
        return ADAPTERS["claude"].parse({**sample.stdin, "tool_name": tool, "tool_input": given})

    def decide(self, text, call, cwd=None):
        said = {each.decision.value for each in self.judge(text).answers(self.event(call, cwd))}
        return next(each for each in ("deny", "ask", "allow") if each in said)


@pytest.fixture
def project(tmp_path, monkeypatch):
    home = tmp_path.resolve()
    for name in [name for name in os.environ if name.lower().endswith(("_proxy", "_project_dir"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("ACP_HOME", str(home / "data"))
    return Project(home)
