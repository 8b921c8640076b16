"""The judge that runs Claude Code's hooks for any host's event."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread

from acp_adapters.custom import claude_payloads
from acp_adapters.custom.claude_payloads import SESSION_START, ClaudePayload
from acp_adapters.custom.claude_replies import BLOCKABLE_EVENTS
from acp_adapters.origin import origin_of
from acp_adapters.values import same
from acp_contract import Verdict
from acp_contract._settings import SETTINGS
from acp_core.judges import ExternalJudge, JudgeError
from acp_core.judges.claude.command_line import commands_in
from acp_core.judges.claude.hooks import MEND_FILE, PLUGIN_DATA, PROJECT_VARIABLE, Hooks
from acp_core.judges.claude.matching import condition_holds
from acp_core.judges.claude.native import claude_code_loads, is_from_claude_code
from acp_core.judges.claude.run import Run
from acp_core.judges.process import program_environment
from acp_core.judges.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from acp_contract import ToolCallEvent
    from acp_core.judges import LoadOptions
    from acp_core.judges.claude.hooks import Hook
    from acp_core.judges.spec import ClaudeHookSpec, ClaudeHooksSpec

    McpLookup = Callable[[ToolCallEvent], tuple[str | None, str] | None]
    Findings = SimpleQueue[tuple[Run, Verdict | JudgeError | None]]

# Stops a recursion when a hook's script starts our hook again. The variable has a line for each
# judge that runs in a parent process, and such a judge is skipped. A line includes the session's
# id, so a project's settings cannot set the variable in advance to switch a judge off.
_RUNNING = "ACP_CLAUDE_HOOKS_RUNNING"
# What an installed hook passes on of Claude Code's own variables.
_CLAUDES_VARIABLES = (
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_REMOTE",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_EFFORT",
    "CLAUDE_ENV_FILE",
)


class ClaudeHooks(ExternalJudge):
    """A judge that runs the hooks that match an event, all at once, as Claude Code does.

    `find_mcp_call` gives the server and the tool of an MCP call. `project` is the folder of an
    entry that belongs to a project, and `lifecycle` says whether the entry is told of moments.
    """

    workers = Program.workers
    only_reads_results = True

    def __init__(
        self,
        spec: ClaudeHookSpec | ClaudeHooksSpec,
        options: LoadOptions,
        find_mcp_call: McpLookup,
        *,
        project: str | None = None,
        lifecycle: bool = False,
    ) -> None:
        self._hooks, self._spec, self._options = Hooks(spec), spec, options
        self._find_mcp_call, self._project, self._lifecycle = find_mcp_call, project, lifecycle
        self._runs: list[Run] = []

    def check(self) -> None:
        hooks = self._hooks
        if hooks.mistakes:
            raise JudgeError("; ".join(mistake for _, mistake in hooks.mistakes), MEND_FILE)
        if hooks.file and "hooks" not in hooks.settings:
            raise JudgeError(f'{hooks.file} has no "hooks"', MEND_FILE)
        variables = hooks.variables(os.getcwd())
        for hook in hooks.hooks:
            if len(commands_in(hook.line(variables))) > 1:
                continue  # it may look for its script first
            for script in hook.scripts(variables[PROJECT_VARIABLE], variables):
                # Each project may have its own, and this directory need not be one of them.
                varies = not hooks.own_project and script.startswith(os.getcwd() + os.sep)
                if not varies and not os.path.exists(script):
                    raise JudgeError(f"a {hook.event} hook runs {script}, which is missing")

    def answers(self, event: ToolCallEvent) -> Iterator[object]:
        """Yield the verdict of each hook as it comes. Failures are raised when all have ended."""
        name = claude_payloads.event_name(event)
        if name is None or not self._is_for_us(event, name):
            yield Verdict.allow()
            return
        is_start = name == SESSION_START and self._hooks.file
        warnings = self._hooks.warnings(lifecycle=self._lifecycle) if is_start else []
        yield Verdict.allow(user_message="\n".join(warnings) or None)
        failures = [mistake for each, mistake in self._hooks.mistakes if each == name]
        if hooks := [hook for hook in self._hooks.hooks if hook.event == name]:
            runs = self._matching_runs(hooks, event, name)
            self._runs += runs
            yield from _verdicts(runs, event, failures)
        if failures:
            raise JudgeError("; ".join(sorted(failures)))

    def _is_for_us(self, event: ToolCallEvent, name: str) -> bool:
        """Return whether this judge should run the hooks for the event called `name`.

        It should not if it already runs them in a parent process, or if Claude Code runs them.
        """
        # A replay counts objections. It must not format files or run tests for a day long past.
        if self._options.assumes_yes:
            return name in BLOCKABLE_EVENTS
        if running := os.environ.get(_RUNNING):
            return self._mark(event.meta.session_id) not in running.split("\n")
        return not (is_from_claude_code(event) and claude_code_loads(self._hooks))

    def _mark(self, session: str | None) -> str:
        """Return this judge's line in the variable that names the running judges."""
        return ascii((session, self._hooks.file or self._spec.text))

    def _matching_runs(self, hooks: Sequence[Hook], event: ToolCallEvent, name: str) -> list[Run]:
        """Return a run of each hook that matches the event. Hooks that are alike run once."""
        variables = self._hooks.variables(self._project_of(event))
        project = variables[PROJECT_VARIABLE]
        cwd = event.meta.cwd or project
        mcp = self._find_mcp_call(event) if claude_payloads.may_be_mcp(event) else None
        payload = ClaudePayload(event, name, cwd, os.urandom(16).hex(), mcp)
        matching: dict[object, Hook] = {}
        for hook in hooks:
            if _matches(hook, payload, project):
                alike = (*hook.argv({}), hook.in_background, hook.blocks_on_failure)
                if not (hook.in_background and self._options.assumes_yes):
                    matching.setdefault(alike, hook)
        if matching and PLUGIN_DATA in variables:
            with suppress(OSError):
                os.makedirs(variables[PLUGIN_DATA], exist_ok=True)
        environment = self._environment(event, payload.session) | variables
        folder = next(filter(os.path.isdir, (cwd, project)), None)
        pid = self._options.hook_pid
        return [Run(hook, payload, environment, folder, pid) for hook in matching.values()]

    def _project_of(self, event: ToolCallEvent) -> str:
        """Return the folder in which the agent was started, as far as its host tells."""
        variable = SETTINGS.get(event.meta.agent, {}).get("project_variable", "")
        told = self._project or os.environ.get(variable) or origin_of(event, {}).workspace
        return told or os.getcwd()

    def _environment(self, event: ToolCallEvent, session: str) -> dict[str, str]:
        """Return a hook's variables, apart from those that come from its file."""
        environment = program_environment(installed=self._options.installed)
        if is_from_claude_code(event):
            environment |= {k: v for k, v in os.environ.items() if k in _CLAUDES_VARIABLES}
        marks = filter(None, (os.environ.get(_RUNNING), self._mark(session)))
        environment[_RUNNING] = "\n".join(marks)
        return environment | {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": session}

    def stop(self) -> None:
        for run in self._runs:
            run.stop()


def _matches(hook: Hook, payload: ClaudePayload, project: str) -> bool:
    """Return whether a hook's matcher and its `if` both let it run."""
    if payload.matched_value is not None and not hook.matcher.search(payload.matched_value):
        return False
    if not hook.condition:
        return True
    return payload.call is not None and condition_holds(hook.condition, *payload.call, project)


def _verdicts(runs: Sequence[Run], event: ToolCallEvent, failures: list[str]) -> Iterator[Verdict]:
    """Run hooks side by side, yield their verdicts, and add their failures to `failures`.

    An approval comes last, and only if its hook saw or wrote the input that finally runs.
    """
    findings: Findings = SimpleQueue()
    for run in runs:
        Thread(target=_report, args=(run, findings), daemon=True).start()
    running, final_input, approved_inputs = len(runs), event.input, []
    while running:
        run, finding = findings.get()
        if finding is None:
            running -= 1
        elif isinstance(finding, JudgeError):
            cause = f"the {run.hook.event} hook {run.hook.label} {finding}"
            failures.append(cause)
            if run.hook.blocks_on_failure and run.hook.event in BLOCKABLE_EVENTS:
                yield Verdict.deny(f'{cause}, and it has "onFailure": "block".')
        else:
            its_input = event.input
            if finding.mutated_input is not None:
                its_input = final_input = finding.mutated_input
            if finding.approve:
                approved_inputs.append(its_input)
            yield replace(finding, approve=None)
    if any(same(each, final_input) for each in approved_inputs):
        yield Verdict.allow(approve=True)


def _report(run: Run, findings: Findings) -> None:
    """Put each verdict of a run on the queue, then its failure if it has one, and then None."""
    try:
        for verdict in run.verdicts():
            findings.put((run, verdict))
    except JudgeError as error:
        findings.put((run, error))
    except Exception as error:
        findings.put((run, JudgeError(f"failed: {type(error).__name__}: {error}")))
    finally:
        findings.put((run, None))
