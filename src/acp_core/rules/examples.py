"""Judging the examples of rules, each in an empty project of its own. Nothing is run."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from acp_contract import EventKind, EventMeta, IntegrationMode, ToolCallEvent
from acp_core.effects.analysis import Analysis
from acp_core.effects.lines import add_line
from acp_core.effects.paths import Paths, slashed
from acp_core.effects.tools import add_tool
from acp_core.programs.catalogue import Catalogue
from acp_core.rules.approval.coverage import approval_of
from acp_core.rules.rule import Match, Rule
from acp_core.rules.ruleset import RuleSet

Example = Mapping[str, Any]


def failures_of(rule: Rule, catalogue: Catalogue) -> Iterator[str]:
    """Yield a sentence for each example that a rule gets wrong."""
    if rule.approves:
        yield from _failures_of_approval(rule, catalogue)
        return
    rules = RuleSet.of_one(rule)
    for key, must_fire in (("stops", True), ("passes", False)):
        for index, example in enumerate(rule.table[key]):
            if bool(matches_on(example, rules, catalogue)) != must_fire:
                what = "does not fire" if must_fire else "fires"
                where = f"{rule.source}: rule {rule.id}: {key}[{index}]"
                yield f"{where}: it {what} on {shown(example)}"


def _failures_of_approval(rule: Rule, catalogue: Catalogue) -> Iterator[str]:
    for key in ("approves", "passes"):
        for index, example in enumerate(rule.table[key]):
            with _project_for(example) as project:
                approval = approval_of([rule], *_analysed(example, project, catalogue))
            where = f"{rule.source}: rule {rule.id}: {key}[{index}]"
            if key == "approves" and not approval.rules:
                yield f"{where}: it does not approve {shown(example)}: {approval.reason}"
            elif key == "passes" and approval.rules:
                yield f"{where}: it approves {shown(example)}"


def shown(example: Example) -> str:
    """Return an example in one line."""
    value = example["shell"] if example.keys() == {"shell"} else example
    return json.dumps(value, ensure_ascii=False)


def matches_on(example: Example, rules: RuleSet, catalogue: Catalogue) -> list[Match]:
    """Return the matches of some rules on an example. With no real repository, a look fails."""
    with _project_for(example) as project:
        analysis, tool, given = _analysed(example, project, catalogue)
        return list(rules.matches(analysis, rules.guesses(analysis), tool, given, {}))


def _analysed(
    example: Example, project: str, catalogue: Catalogue
) -> tuple[Analysis, str, dict[str, Any]]:
    """Return the analysis of an example, with its tool and its input."""
    analysis = Analysis(Paths(project, project, os.environ), catalogue)
    tool, given = _call_of(example)
    if "powershell" in example:
        add_line(analysis, example["powershell"], "powershell")
    else:
        add_tool(analysis, _event(tool, given, project))
    return analysis, tool, given


def _call_of(example: Example) -> tuple[str, dict[str, Any]]:
    """Return the tool and the input of an example."""
    if "read" in example:
        return "Read", {"file_path": example["read"]}
    if "write" in example:
        return "Write", {"file_path": example["write"], "content": example.get("content", "")}
    if "fetch" in example:
        return "WebFetch", {"url": example["fetch"]}
    if "mcp" in example:
        server, _, name = example["mcp"].partition("/")
        given = {key: " ".join(texts) for key, texts in example.get("input", {}).items()}
        return f"mcp__{server}__{name}", given
    return "Bash", {"command": example.get("shell") or example["powershell"]}


def _event(tool: str, given: dict[str, Any], cwd: str) -> ToolCallEvent:
    meta = EventMeta(
        agent="example",
        native_event="example",
        integration_mode=IntegrationMode.EXTERNAL_HOOK,
        primary_gate_present=True,
        passthrough={},
        native_tool=tool,
        cwd=cwd,
    )
    return ToolCallEvent(
        event=EventKind.PRE_TOOL, tool=tool, input=given, this_call_vetoable=True, meta=meta
    )


@contextmanager
def _project_for(example: Example) -> Iterator[str]:
    """Yield a new project in a new home folder, so that an example is judged alike everywhere."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        project = home / "project"
        texts = dict.fromkeys(example.get("files", ()), "text\n")
        texts[".git/HEAD"] = f"ref: refs/heads/{example.get('branch', 'work')}\n"
        if "context" in example:
            texts["~/.kube/config"] = f"current-context: {json.dumps(example['context'])}\n"
        for name, text in texts.items():
            file = (home / name[2:] if name.startswith("~/") else project / name).resolve()
            if file.is_relative_to(home) and not file.is_dir():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, encoding="utf-8")
        with patch.dict(os.environ, {"HOME": str(home), "USERPROFILE": str(home)}, clear=True):
            yield slashed(str(project))
