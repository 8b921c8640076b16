"""`acp install` and `acp uninstall`."""

import json
import os
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say, table
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_TURN_END_TIMEOUT_MS,
    MAX_RETAIN_DAYS,
)

if TYPE_CHECKING:
    from acp_core.install.dropped import Dropped
    from acp_core.install.installer import Result
    from acp_core.install.request import Request
    from acp_core.install.settings_paths import Machine

_scope = click.option(
    "--scope",
    type=click.Choice(["user", "project", "managed"]),
    default="user",
    show_default=True,
    help="Whose settings. Managed ones need --root.",
)
_platform = click.option(
    "--platform",
    type=click.Choice(["linux", "darwin", "win32"]),
    help="With --scope managed: the system that the files are for.",
)
_dry_run = click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")


@click.command()
@options.judges_or_policy
@options.protect
@options.effects
@options.lifecycle
@options.turn_end_timeout
@options.max_continuations
@options.may_approve
@click.option("--record", is_flag=True, help="Keep every event in the ledger.")
@click.option(
    "--retain-days",
    type=click.IntRange(1, MAX_RETAIN_DAYS),
    metavar="N",
    help="With --record: purge a conversation's payloads after N idle days.",
)
@click.option("--warm", is_flag=True, help="Keep the judges loaded between calls, for speed.")
@click.option(
    "--portable",
    is_flag=True,
    help="For settings that other machines share: use PATH and ~/ in place of absolute paths.",
)
@options.agents
@_scope
@options.root
@_platform
@click.option("--python", metavar="PATH", help="With --scope managed: its interpreter there.")
@options.fail_mode
@options.timeout
@click.option(
    "--ask-fallback",
    type=click.Choice(["deny", "allow"]),
    default="deny",
    show_default=True,
    help="What an ask becomes where nobody can be asked.",
)
@_dry_run
@json_option
def install(agents: tuple[str, ...], dry_run: bool, as_json: bool, **given: Any) -> None:
    """Put a guard into the agents' settings.

    With no --agent, it takes those that it finds, except one whose hook would approve calls. Exits
    1 if a file had to be left untouched, and 2 if nothing was tried.
    """
    from acp_core.install import installer
    from acp_core.install.dropped import dropped_by
    from acp_core.install.request import Request
    from acp_core.testing.specs import anchored

    request = Request(**given)
    scope = request.scope
    machine = _machine(scope, request.root, request.platform)
    _check_options(request)
    chosen, warnings = _choose_agents(agents, scope, machine)
    places = [machine.place(agent, scope) for agent in chosen]

    setup, here = request.setup(machine), [anchored(judge) for judge in request.judges]
    # The judges are tried in this environment, whatever PATH would find.
    installer.check_judges(replace(request, portable=False).setup(machine), here, chosen[0])
    warnings += installer.exposure_warnings(machine, here, scope)
    if request.portable:
        warnings += installer.portability_warnings(setup, places)
    if request.warm and scope == "managed":
        warnings.append("With --warm, a process that the user owns answers for a managed hook.")

    results, losses = [], {}
    for place in places:
        dropped = dropped_by(request, installer.entries(place), machine)
        result = installer.install(setup, place, dry_run=dry_run)
        if dropped.names and not result.error:
            losses[place.agent] = dropped
            result.dropped = dropped.names
            if dropped.keeping:
                result.keep_command = dropped.keeping.command([place.agent])
        results.append(result)
    warnings += _loss_warnings(losses, dry_run)
    is_installed = not dry_run and not all(result.error for result in results)
    if request.record and is_installed and scope != "managed":
        warnings += installer.start_ledger()
    _report(results, warnings, dry_run, as_json, "Check it with: acp doctor")


def _check_options(request: "Request") -> None:
    if request.python and request.scope != "managed":
        raise click.UsageError("--python goes with --scope managed.")
    if request.portable and request.scope != "user":
        raise click.UsageError("--portable goes with --scope user. A project's entry always is.")
    if request.retain_days and not request.record:
        raise click.UsageError("--retain-days goes with --record.")
    if request.turn_end_timeout_ms != DEFAULT_TURN_END_TIMEOUT_MS and not request.lifecycle:
        raise click.UsageError("--turn-end-timeout-ms goes with --lifecycle.")
    if request.max_continuations != DEFAULT_CONTINUATIONS and not request.lifecycle:
        raise click.UsageError("--max-continuations goes with --lifecycle.")


def _choose_agents(
    named: tuple[str, ...], scope: str, machine: "Machine"
) -> tuple[list[str], list[str]]:
    """Return the agents to install for, and a warning for each one that is passed over."""
    from acp_adapters.registry import AGENT_IDS
    from acp_core.install.hosts import host_for
    from acp_core.install.settings_paths import has_scope

    if named:
        return list(dict.fromkeys(named)), []
    chosen, warnings = [], []
    for agent in AGENT_IDS:
        host = host_for(agent)
        if not has_scope(agent, scope):
            warnings.append(f"{host.name} has no {scope} settings that can hold a hook.")
        elif scope == "managed" or machine.has(agent):
            if host.only_when_named:
                warnings.append(f"{host.name} is installed only when named: --agent {agent}")
            else:
                chosen.append(agent)
    if not chosen:
        raise UserError(" ".join(["No agent was found. Name one with --agent.", *warnings]))
    return chosen, warnings


def _loss_warnings(losses: dict[str, "Dropped"], dry_run: bool) -> list[str]:
    """Return one warning for each group of agents whose entries lose the same things."""
    warnings = []
    for agent, dropped in losses.items():
        group = [other for other in losses if losses[other] == dropped]
        if agent != group[0]:
            continue
        verb = "would drop" if dry_run else "drops"
        warning = f"{', '.join(group)}: This install {verb} {', '.join(dropped.names)}."
        if dropped.keeping:
            warning += f" To keep the old with the new, run:\n  {dropped.keeping.command(group)}"
        warnings.append(warning)
    return warnings


@click.command()
@options.agents
@_scope
@options.root
@_platform
@_dry_run
@json_option
def uninstall(
    agents: tuple[str, ...],
    scope: str,
    root: Path | None,
    platform: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take out what acp install put in, and stop the warm servers.

    Exits 1 if a file had to be left untouched.
    """
    from acp_adapters.registry import AGENT_IDS
    from acp_core.install import files, installer, servers
    from acp_core.install.settings_paths import has_scope

    machine = _machine(scope, root, platform)
    possible = (agent for agent in AGENT_IDS if has_scope(agent, scope))
    places = [machine.place(agent, scope) for agent in dict.fromkeys(agents or possible)]
    folders = servers.folders_of(entry for place in places for entry in installer.entries(place))
    # Last first, so that a folder which two files share is empty when its maker comes to it.
    results = [installer.uninstall(place, dry_run=dry_run) for place in places[::-1]][::-1]
    results = [r for r in results if agents or r.status != "unchanged" or r.notices]
    stopped, warnings = 0, []
    try:
        stopped = 0 if dry_run else servers.stop(folders)
    except OSError as error:
        warnings.append(f"A warm server may run until it is idle: {files.cause_of(error)}.")
    last = []
    if not results:
        last.append(f"No {scope} hook is installed.")
    if stopped:
        last.append(f"Stopped {stopped} warm {'server' if stopped == 1 else 'servers'}.")
    _report(results, warnings, dry_run, as_json, " ".join(last))


def _machine(scope: str, root: Path | None, platform: str | None) -> "Machine":
    """Return the machine that the options describe, or raise if they do not go together."""
    from acp_core.install.settings_paths import Machine

    if (scope == "managed") != (root is not None):
        raise click.UsageError("--scope managed and --root go together. For this machine: --root /")
    if platform and scope != "managed":
        raise click.UsageError("--platform goes with --scope managed.")
    machine = Machine(Path(os.path.abspath(root or "/")), platform or sys.platform)
    if scope == "project" and machine.project == Path.home():
        raise UserError("this is your home folder, whose settings are the user's: go to a project")
    return machine


def _report(
    results: list["Result"], warnings: list[str], dry_run: bool, as_json: bool, last: str
) -> None:
    """Print what was done to each settings file, and exit with 1 if any failed."""
    failed = any(result.error for result in results)
    if as_json:
        print_json(
            {"dry_run": dry_run, "results": list(map(asdict, results)), "warnings": warnings}
        )
        raise SystemExit(int(failed))
    if dry_run and not sys.stdout.isatty():
        click.echo("".join(result.diff for result in results).encode(errors="replace"), nl=False)
    elif dry_run:
        say("".join(result.diff for result in results))
    elif results:
        table(("Agent", "Hook", "File"), [(r.agent, r.status, r.file) for r in results])
    # With --dry-run, stdout is the diff alone.
    for warning in (*warnings, *(f"{r.agent}: {text}" for r in results for text in r.notices)):
        say(warning, "warning", err=dry_run)
    for result in results:
        if result.snippet:
            say(f"{result.agent}: For a higher managed source:", "note", err=dry_run)
            click.echo(json.dumps(result.snippet), err=dry_run)
        if result.error:
            say(result.error, "error", err=True)
        elif result.backup:
            say(f"{result.agent}: {result.backup}", "backup")
    if dry_run or last:
        say("Nothing was changed." if dry_run else last, err=dry_run)
    raise SystemExit(int(failed))
