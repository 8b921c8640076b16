"""Putting one action to a guard, on every host."""

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from acp_adapters import samples
from acp_adapters.mcp_names import SERVERS_VARIABLE
from acp_adapters.samples import Action, Sample
from acp_contract import EventKind, ToolCallEvent, Verdict
from acp_contract._claims import RELEASES
from acp_contract._host_tools import MCP
from acp_contract._hosts import ENFORCES_FROM
from acp_contract._settings import SETTINGS
from acp_core.home import data_folder
from acp_core.runtime.canary import TRIAL
from acp_core.runtime.settings import DEFAULT_TIMEOUT_MS, DEFAULT_TURN_END_TIMEOUT_MS
from acp_core.testing.agents import FIRST_RELEASE_AGENTS, chosen_agents
from acp_core.testing.outcomes import Outcome, Outcomes
from acp_core.testing.process import hooks_at_once, patience_ms, run_hook
from acp_core.testing.seen_effects import EFFECTS_JUDGE, EFFECTS_VARIABLE, read_effects
from acp_core.testing.specs import anchored

_CALLED = {"mcp": "an MCP call", "turn_end": "the end of a turn"}
_NO_APPROVAL = "No approval is sent to it, so its own prompt stays."
_NO_FLAG = "An approval counts only with --may-approve."
_NEVER_SENDS_BACK = "Only an allow with keep_working sends an agent back to work."


class Guard:
    """One or more judges, run as `acp install` would set them up.

    Each judge is a SPEC or a path. The actions happen in `cwd`, by default the current directory.
    Give an action an `output` to judge its result rather than the call. With `effects`, the judges
    get `event.effects`, and so does each outcome. There need then be no judge. With `may_approve`,
    a verdict's `approve` counts. `turn_end` runs the hook with `--lifecycle`.

    `agents` is a list of ids, or "all". The default is the nine hosts of the first release, so
    that a test still passes when a later release adds a host.
    """

    def __init__(
        self,
        *judges: str | os.PathLike[str],
        agents: Iterable[str] = FIRST_RELEASE_AGENTS,
        cwd: str | os.PathLike[str] | None = None,
        fail_closed: bool = True,
        timeout_ms: int = DEFAULT_TIMEOUT_MS,
        effects: bool = False,
        may_approve: bool = False,
        turn_end_timeout_ms: int = DEFAULT_TURN_END_TIMEOUT_MS,
    ) -> None:
        self._agents = chosen_agents(agents)
        if not (judges or effects) or not self._agents:
            raise ValueError("a Guard needs at least one judge and one agent")
        self._cwd = os.path.abspath(cwd or os.curdir)
        if not os.path.isdir(self._cwd):
            raise ValueError(f"cwd is not a directory: {self._cwd}")
        self._fail_closed, self._timeout_ms = fail_closed, timeout_ms
        self._may_approve, self._turn_end_timeout_ms = may_approve, turn_end_timeout_ms
        self._flags = ["--effects", f"--judge={EFFECTS_JUDGE}"] if effects else []
        self._flags += [f"--judge={anchored(os.fspath(judge)).spec}" for judge in judges]
        self._flags += ["--may-approve"] if may_approve else []
        self._flags += [f"--home={data_folder()}"]
        self._flags += [f"--{agent}-version={version}" for agent, version in ENFORCES_FROM.items()]
        self._flags += [f"--ca-file={file}" for file in [os.getenv("SSL_CERT_FILE")] if file]

    def shell(self, command: str, *, output: str | None = None) -> Outcomes:
        """Try a shell command on each agent. With `output`, try its result instead."""
        return self._do(Action("shell", command, output=output))

    def read(self, path: str | os.PathLike[str], *, output: str | None = None) -> Outcomes:
        """Try reading a file. On a host with no tool for that, this is `cat` in the shell."""
        return self._do(Action("read", os.fspath(path), output=output))

    def write(self, path: str | os.PathLike[str], content: str = "") -> Outcomes:
        """Try writing `content` to a file, on each agent."""
        return self._do(Action("write", os.fspath(path), content))

    def fetch(self, url: str, *, output: str | None = None) -> Outcomes:
        """Try fetching a URL. On a host with no tool for that, this is `curl` in the shell."""
        return self._do(Action("fetch", url, output=output))

    def mcp(
        self,
        server: str,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        output: str | None = None,
    ) -> Outcomes:
        """Try calling a tool of an MCP server, as if each host's settings listed that server."""
        if not server or not tool:
            raise ValueError("an MCP call needs the name of a server and the name of a tool")
        return self._do(
            Action("mcp", tool, output=output, server=server, arguments=arguments or {})
        )

    def prompt(self, text: str) -> Outcomes:
        """Try a prompt of the user's, on each agent."""
        return self._do(Action("prompt", text))

    def turn_end(self, last_message: str = "") -> Outcomes:
        """Try ending a turn, as when the agent first wants to stop."""
        return self._do(Action("turn_end", last_message))

    def _do(self, action: Action, given: dict[str, Sample] | None = None) -> Outcomes:
        """Try an action on each host. A payload in `given` is sent in place of a sample."""

        def on(agent: str) -> Outcome:
            sample = (given or {}).get(agent) or samples.sample(agent, action, self._cwd, TRIAL)
            if sample is None:
                call = _CALLED.get(action.kind, f"a {action.kind}")
                what = call if action.output is None else "a result"
                return Outcome(agent=agent, effect="unguarded", why=f"It has no hook for {what}.")
            outcome = self._send(agent, sample, action)
            if self._may_approve and outcome.effect == "runs" and outcome.said == "approve":
                return self._at_approval_event(outcome, action)
            return outcome

        target = f"{action.server}/{action.target}" if action.server else action.target
        # At the end of a turn a guard may run tests, and several runs at once could clash.
        with ThreadPoolExecutor(1 if action.kind == "turn_end" else hooks_at_once()) as pool:
            return Outcomes(f"{action.kind} {target!r}", list(pool.map(on, self._agents)))

    def _at_approval_event(self, outcome: Outcome, action: Action) -> Outcome:
        """Try an approved call again, on a host that takes approvals at an event of their own."""
        for name in SETTINGS[outcome.agent]["approvals"]:
            if sample := samples.sample(outcome.agent, action, self._cwd, TRIAL, name):
                return self._send(outcome.agent, sample, action)
        return outcome

    def _send(self, agent: str, sample: Sample, action: Action | None = None) -> Outcome:
        """Run an agent's hook on a sample, and return what came of it."""
        # As installed, only a tool's hooks fail closed.
        closed = self._fail_closed and not (action and action.kind in ("prompt", "turn_end"))
        ends_turn = action is not None and action.kind == "turn_end"
        with tempfile.TemporaryDirectory() as folder:
            report, seen = Path(folder, "report.json"), Path(folder, "effects.jsonl")
            sample = replace(sample, env={**sample.env, EFFECTS_VARIABLE: str(seen)})
            argv = [sys.executable, "-P", "-m", "acp_core.hook", agent, "--installed", *self._flags]
            argv += [f"--fail-closed={closed}", f"--hook-timeout-ms={self._timeout_ms}"]
            if ends_turn:
                argv += ["--lifecycle", f"--turn-end-timeout-ms={self._turn_end_timeout_ms}"]
            deadline_ms = self._turn_end_timeout_ms if ends_turn else self._timeout_ms
            seconds = patience_ms(deadline_ms) / 1000
            answer = run_hook([*argv, f"--report={report}"], sample, self._cwd, seconds).answer
            if not report.exists():
                raise RuntimeError(f"the hook for {agent} did not answer: {answer.stderr}")
            said = json.loads(report.read_bytes())
            effects = read_effects(seen)
        event, verdict = ToolCallEvent.from_dict(said["event"]), Verdict.from_dict(said["verdict"])
        effect, text = samples.effect_of(agent, "turn_end" if ends_turn else event.event, answer)
        facts = {"verdict": verdict, "failure": said["failure"], "tool": event.tool}
        outcome = Outcome(agent=agent, effect=effect, text=text.strip(), effects=effects, **facts)
        outcome = replace(outcome, approved=samples.skips_prompt(agent, answer))
        notes = [_difference(outcome, event, closed)]
        if effect == "asks":
            notes += _releases_without(agent, "ask")
        if effect == "continues":
            notes += _releases_without(agent, "keep_working")
        if outcome.approved:
            notes += _releases_without(agent, "approve")
        elif verdict.approve:
            notes.append(_NO_APPROVAL if self._may_approve else _NO_FLAG)
        if action and action.kind in ("read", "fetch") and event.tool == "Bash":
            notes.append(
                f"It has no {action.kind} tool: the judge saw Bash `{action.as_command()}`."
            )
        if action and action.kind == "mcp" and MCP[agent]["separator"] is None:
            notes.append(f"It names no server: this holds if {SERVERS_VARIABLE} lists the tool.")
        return replace(outcome, why=" ".join(filter(None, notes)))


def _releases_without(agent: str, ability: str) -> list[str]:
    """Return why some release of a host lacks an ability that its others have."""
    return [each["lacks"].get(ability, "") for each in RELEASES if each["agent"] == agent]


def _difference(outcome: Outcome, event: ToolCallEvent, closed: bool) -> str:
    """Return why what the host does differs from what the guard said, if it differs."""
    if outcome.failure:
        return f"Failing {'closed' if closed else 'open'}: {outcome.failure}"
    passed = "It cannot change or withhold this result."
    if event.event is not EventKind.POST_TOOL:
        passed = f"That has no effect on a {event.event} event."
    return {
        ("ask", "blocked"): "Nobody can be asked here, so an ask is a deny.",
        ("ask", "withheld"): "Nobody can be asked about a result, so an ask is a deny.",
        ("rewrite", "blocked"): "It cannot carry this rewrite, so the original must not run.",
        ("redact", "withheld"): "It cannot carry this redaction, so it withholds the result.",
        ("deny", "stops"): _NEVER_SENDS_BACK,
        ("ask", "stops"): _NEVER_SENDS_BACK,
        ("keep_working", "stops"): "It cannot be sent back to work.",
        ("keep_working", "runs"): "That counts only at the end of a turn.",
        ("deny", "runs"): passed,
        ("ask", "runs"): passed,
        ("redact", "runs"): passed,
        ("rewrite", "runs"): f"That has no effect on a {event.event} event.",
    }.get((outcome.said, outcome.effect), "")
