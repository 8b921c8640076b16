"""Where a hook process starts, and where the runtime is wired to the packages that build on it.

The runtime knows nothing of warm mode, the recorder, the policy, manifests or the analysis of
effects. This module hands it what it needs of each. `acp_core.runtime.pipeline` then runs the call.

Installed entries run `python -I -m acp_core.hook AGENT [flags]`, so this module must never move.
"""

# Only what is built in or already loaded may be imported before sys.path is cleaned. Every other
# import stands in the function that needs it, so that a call pays only for what it uses.
import gc
import os
import sys
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import NoReturn

    from acp_adapters.base import Adapter
    from acp_contract import Effects, NativeResponse, ToolCallEvent
    from acp_core.judges import ExternalJudge, Judge, LoadOptions
    from acp_core.judges.spec import ManifestSpec, Spec
    from acp_core.runtime.call import HookCall, Report
    from acp_core.warm.client import Call
    from acp_core.warm.server_files import ServerFiles

_NOT_WARM = b"--warm has no effect on a script that calls run_hook_entry. Use acp-AGENT-hook.\n"


def main(agent: str) -> "NoReturn":
    """Answer one call of an agent's hook, and end the process."""
    _drop_working_directory()
    if "--warm" in sys.argv and hasattr(os, "fork"):
        from acp_core.warm import client

        finish_warm_call(client.exit_if_answered(agent))
    _run_cold(agent)


def finish_warm_call(call: "Call") -> "NoReturn":
    """Answer a `--warm` call that no server has answered: by the next server, or else cold."""
    _drop_working_directory()
    from acp_core.warm import client, fallback

    if answer := fallback.ask_next_server(call, _serve):
        client.deliver(answer)
    _run_cold(call.agent, call.stdin_chunks, seconds_spent=monotonic() - call.started)


def _run_cold(
    agent: str, stdin_chunks: list[bytes] | None = None, seconds_spent: float = 0
) -> "NoReturn":
    """Run the pipeline in this process. A warm client may have used some stdin and some time."""
    gc.disable()  # imports leave no garbage, and looking for it takes a millisecond
    # The loader of Python judges takes three times as long to import after the fork as before it.
    import acp_core.judges.python  # noqa: F401
    from acp_adapters.registry import AGENT_IDS, adapter_for
    from acp_core.runtime.pipeline import Wiring, run_call
    from acp_core.runtime.settings import Settings
    from acp_core.runtime.stdio import Stdio

    stdio = Stdio(stdin_chunks)
    if agent not in AGENT_IDS:
        from acp_core.runtime.unknown_agent import refuse

        stdio.deliver(refuse(agent, sys.argv[1:], stdio))
    adapter = adapter_for(agent)
    gc.freeze()
    gc.enable()
    settings, wiring = Settings(sys.argv[1:], os.environ), Wiring(load_judge, analyse, _record)
    stdio.deliver(run_call(adapter, settings, stdio, wiring, started=monotonic() - seconds_spent))


def run_hook_entry(
    adapter: "Adapter",
    judge: "Judge | None" = None,
    *,
    sole_gate: bool = False,
    argv: "Sequence[str] | None" = None,
) -> "NoReturn":
    """Read stdin, judge under the deadline, answer the host and end the process.

    It takes the flags of the hook commands from `argv`, by default the command line. A `--judge`
    there runs after `judge`. Only `--warm` has no effect, and stderr says so: the script has
    loaded its judge by now, which is the cost that a warm server saves.
    """
    _drop_working_directory()
    from acp_core.judges.spec import parse_if_text
    from acp_core.runtime.pipeline import Wiring, run_call
    from acp_core.runtime.settings import Settings
    from acp_core.runtime.stdio import Stdio

    settings = Settings(sys.argv[1:] if argv is None else argv, os.environ)
    stdio, wiring = Stdio(), Wiring(load_judge, analyse, _record)
    own = parse_if_text(judge) if judge else None
    code, stdout, stderr = run_call(
        adapter, settings, stdio, wiring, started=monotonic(), own_judge=own, sole_gate=sole_gate
    )
    if settings.warm:
        stderr += _NOT_WARM
    stdio.deliver((code, stdout, stderr))


def load_judge(spec: "Spec", options: "LoadOptions") -> "Judge | ExternalJudge":
    """Return the judge that a SPEC names."""
    from acp_core.judges.spec import (
        ClaudeSpec,
        ManifestSpec,
        PolicySpec,
        ProgramSpec,
        RulesSpec,
        ServiceSpec,
    )

    if isinstance(spec, ProgramSpec):
        from acp_core.judges.program import Program

        return Program(spec.command, installed=options.installed, hook_pid=options.hook_pid)
    if isinstance(spec, ClaudeSpec):
        from acp_core.judges.claude.judge import ClaudeHooks
        from acp_core.runtime.settings import Settings

        entry = Settings(options.entry, os.environ)
        project = os.getcwd() if entry.project else None  # the pipeline has gone there
        return ClaudeHooks(spec, options, _mcp_call, project=project, lifecycle=entry.lifecycle)
    if isinstance(spec, ServiceSpec):
        from acp_core.judges.service import Service

        return Service(spec.url, installed=options.installed, ca_file=options.ca_file)
    if isinstance(spec, PolicySpec):
        from acp_core.policy.judge import Policy

        return Policy(spec, options, _manifest_files)
    if isinstance(spec, RulesSpec):
        from acp_core.rules.judge import Rules

        return Rules(spec, options)
    if isinstance(spec, ManifestSpec):
        from acp_core.acs.hooks import ManifestJudge

        return ManifestJudge(
            spec, installed=options.installed, ca_file=options.ca_file, names_rules=options.records
        )
    from acp_core.judges import python

    return python.load(spec)


def analyse(event: "ToolCallEvent") -> "Effects":
    """Return what a call does, for `--effects`."""
    from acp_core.effects import effects_of

    return effects_of(event)


def _mcp_call(event: "ToolCallEvent") -> tuple[str | None, str] | None:
    """Return the server and the tool of an MCP call, for a Claude Code hook's name of it."""
    from acp_core.effects.mcp import mcp_call_of

    return mcp_call_of(event, os.environ)


def _manifest_files(spec: "ManifestSpec") -> list[str]:
    """Return the files that a manifest reads its rules from, for the policy to protect."""
    from acp_core.digest import manifest_files

    return manifest_files(spec)


def _record(
    call: "HookCall", response: "NativeResponse", seconds: float, wait: float, report: "Report"
) -> None:
    """Append a call to the ledger, and report a failure if that cannot be done."""
    from acp_core import remedies
    from acp_core.recorder import LedgerError, missing_extra
    from acp_core.runtime.call import Failure
    from acp_core.runtime.pipeline import NOT_RECORDED

    try:
        from acp_core.digest import guard_digest
        from acp_core.recorder.recording import record

        record(call, response, seconds, wait, guard_digest(call.settings))
    except ImportError as error:
        report(Failure(f"{NOT_RECORDED}{missing_extra(error)}", remedies.ADD_RECORDER))
    except LedgerError as error:
        report(Failure(f"{NOT_RECORDED}{error}", error.remedy))
    except Exception as error:
        report(Failure(f"{NOT_RECORDED}{type(error).__name__}: {error}", remedies.REINSTALL))


def _serve(files: "ServerFiles", listener: int, identity: str, agent: str) -> None:
    """Be the warm server, in a process that has just been forked for that."""
    from acp_core.runtime.pipeline import Wiring
    from acp_core.warm.server import serve

    wiring = Wiring(load_judge, analyse, _record)
    serve(files, listener, identity, agent, wiring, _practice_recorder)


def _practice_recorder() -> "Callable[[HookCall, NativeResponse], None]":
    """Return a function that records a call and keeps nothing, for a warm server's rehearsals."""
    import acp_core.digest  # noqa: F401  (so that no call has to import it)
    from acp_core.recorder.practice import PracticeLedger

    return PracticeLedger().record


def _drop_working_directory() -> None:
    """Clean `sys.path`, so that a project cannot shadow the guard or our own modules.

    Entries that follow the working directory go. One that names it outright was put there on
    purpose, so it stays, behind all the others.
    """
    try:
        cwd = os.getcwd()
    except OSError:
        cwd = None
    value = "" if sys.flags.ignore_environment else os.environ.get("PYTHONPATH")
    listed = value.split(os.pathsep) if value else []
    relative = [entry for entry in listed if not os.path.isabs(entry)] if cwd else []
    following = {os.path.abspath(entry) for entry in relative}
    kept = [entry for entry in sys.path if os.path.isabs(entry) and entry not in following]
    sys.path[:] = sorted(kept, key=lambda entry: entry == cwd)


class _Commands:
    """The entry points of the `acp-<agent>-hook` commands: `commands.claude`, and so on."""

    def __getattr__(self, name: str) -> "Callable[[], NoReturn]":
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda: main(name.replace("_", "-"))


commands = _Commands()

if __name__ == "__main__":
    main(sys.argv.pop(1) if len(sys.argv) > 1 else "")
