"""Installing or removing one guard, over all the settings files that it concerns."""

from dataclasses import replace

from acp_adapters.registry import AGENT_IDS
from acp_core.install import asking, files, installer, servers
from acp_core.install.dropped import Dropped, dropped_by
from acp_core.install.editing import entries_in
from acp_core.install.errors import SetupError
from acp_core.install.hosts import host_for
from acp_core.install.request import Request
from acp_core.install.results import Changes, FileResult
from acp_core.install.settings_paths import Machine, Place, has_scope
from acp_core.install.setup import Setup
from acp_core.install.warm_default import is_warm, notes_on_mode
from acp_core.judges.claude import hooks as claude_hooks
from acp_core.judges.spec import PythonSpec, parse_spec
from acp_core.runtime.settings import DEFAULT_NAME
from acp_core.runtime.shadow import PYTHON_SHADOW_JUDGE
from acp_core.testing.specs import anchored


def install_guard(
    request: Request,
    machine: Machine,
    agents: tuple[str, ...],
    *,
    names_judges: bool,
    dry_run: bool,
) -> Changes:
    """Carry out a request. `names_judges` is false if its judge is only the default one."""
    scope, name = request.scope, request.name
    chosen, warnings = (list(agents), []) if agents else _found_agents(scope, machine)
    places = [machine.place(agent, scope).of_guard(name) for agent in chosen]
    if name != DEFAULT_NAME and not names_judges:
        _refuse_to_replace_judges(name, places)

    setup = request.setup(machine)
    if setup.windows and any(isinstance(parse_spec(j), PythonSpec) for j in setup.shadow_judges):
        raise SetupError(f"--shadow-judge: {PYTHON_SHADOW_JUDGE}")
    here = [anchored(judge) for judge in (*request.judges, *request.shadow_judges)]
    # The judges are tried in this environment, whatever PATH would find.
    installer.check_judges(replace(request, portable=False).setup(machine), here, chosen[0])
    warnings += installer.exposure_warnings(machine, here, scope)
    for judge in here:
        warnings += claude_hooks.install_warnings(
            parse_spec(judge.spec),
            lifecycle=request.lifecycle,
            timeout_ms=request.timeout_ms,
            turn_end_timeout_ms=request.turn_end_timeout_ms,
        )
    if request.portable:
        warnings += installer.portability_warnings(setup, places)
    if name != DEFAULT_NAME:
        warnings += installer.other_environment_warnings(setup, places)
    old = {place: entries_in(place, name) for place in places}
    warm = {place: is_warm(request, old[place], machine) for place in places}
    if any(warm.values()) and scope == "managed":
        warnings.append("With --warm, a process that the user owns answers for a managed hook.")

    results, losses = [], {}
    for place in places:
        dropped = dropped_by(request, old[place], machine)
        own_setup = replace(request, warm=warm[place]).setup(machine)
        result = _refusal(name, place, machine) or _install_in(place, own_setup, machine, dry_run)
        if dropped.names and not result.error:
            losses[place.agent] = dropped
            keep_command = dropped.keeping.command([place.agent]) if dropped.keeping else None
            result = replace(result, dropped=tuple(dropped.names), keep_command=keep_command)
        results.append(result)
    warnings += _loss_warnings(losses, dry_run)
    is_installed = not dry_run and not all(result.error for result in results)
    if request.uses_ledger and is_installed and scope != "managed":
        warnings += installer.start_ledger()
    if request.shadow and not all(result.error for result in results):
        warnings.append(
            "This guard is in shadow: NOTHING IS ENFORCED. `acp ledger stats` shows what it would "
            "have stopped. To enforce it, install it again with --record in place of --shadow."
        )
    others = _other_guards(name, [machine.place(agent, scope) for agent in chosen])
    written = [place for place, result in zip(places, results, strict=True) if not result.error]
    notes = notes_on_mode(request, {place: old[place] for place in written}, machine)
    return Changes(name, dry_run, tuple(results), tuple(warnings), others, notes=tuple(notes))


def uninstall_guard(
    name: str, machine: Machine, agents: tuple[str, ...], scope: str, *, dry_run: bool
) -> Changes:
    """Take one guard's entries out of the files of `agents`, or of every agent."""
    possible = (agent for agent in AGENT_IDS if has_scope(agent, scope))
    usual = [machine.place(agent, scope) for agent in agents or possible]
    places = [place.of_guard(name) for place in usual]
    folders = servers.folders_of(e for place in places for e in entries_in(place, name))
    # Last first, so that a folder which two files share is empty when its maker comes to it.
    results = [installer.uninstall(place, name, dry_run=dry_run) for place in places[::-1]][::-1]
    results = [r for r in results if agents or r.status != "unchanged" or r.notices]
    stopped, warnings = 0, []
    try:
        stopped = 0 if dry_run else servers.stop(folders, name)
    except OSError as error:
        warnings.append(f"A warm server may run until it is idle: {files.cause_of(error)}.")
    others = _other_guards(name, usual)
    return Changes(name, dry_run, tuple(results), tuple(warnings), others, stopped)


def _install_in(place: Place, setup: Setup, machine: Machine, dry_run: bool) -> FileResult:
    """Install a guard in one file, so that its ask cannot undo another guard's deny."""
    host = host_for(place.agent)
    earlier = asking.guards_before(host, machine, place, setup.name)
    result = installer.install(replace(setup, never_asks=bool(earlier)), place, dry_run=dry_run)
    if result.error:
        return result
    notices = list(result.notices)
    if earlier:
        notices.append(
            f"This guard's asks are denies here, since in {host.name} an ask would undo a deny of "
            f"{', '.join(earlier)}."
        )
    if not dry_run:
        notices += [f"{each.problem} {each.fix}" for each in asking.findings(host, machine)]
    return replace(result, notices=tuple(notices))


def _found_agents(scope: str, machine: Machine) -> tuple[list[str], list[str]]:
    """Return the agents to install for, and warnings about those that are passed over."""
    chosen, warnings, without_scope = [], [], []
    for agent in AGENT_IDS:
        host = host_for(agent)
        if scope != "managed" and not machine.has(agent):
            continue
        if not has_scope(agent, scope):
            without_scope.append(host.name)
        elif machine.platform == "win32" and not host.description["on_windows"]:
            warnings.append(f"A hook for {host.name} cannot be installed on Windows.")
        elif host.only_when_named:
            warnings.append(f"{host.name} is installed only when named: --agent {agent}")
        else:
            chosen.append(agent)
    if without_scope:
        verb = "has" if len(without_scope) == 1 else "have"
        names = ", ".join(without_scope)
        warnings.append(f"{names} {verb} no {scope} settings that can hold a hook.")
    if not chosen:
        advice = f"No agent was found. Name one with --agent: {', '.join(AGENT_IDS)}."
        raise SetupError(" ".join([advice, *warnings]))
    return chosen, warnings


def _other_guards(name: str, places: list[Place]) -> tuple[str, ...]:
    """Return the names of the other guards that were installed in these places."""
    every = (each for place in places for each in place.of_every_guard())
    found = {entry.name for each in every for entry in entries_in(each) if not entry.by_hand}
    return tuple(sorted(found - {name}))


def _refuse_to_replace_judges(name: str, places: list[Place]) -> None:
    """Raise if the guard called `name` is installed with judges other than the policy.

    Our error messages suggest `acp install --name NAME`. With no `--judge`, that command would
    replace a product's judges with the built-in policy.
    """
    for entry in (entry for place in places for entry in entries_in(place, name)):
        judges = entry.settings.judge_flags
        if not entry.by_hand and judges not in ([], ["policy"]):
            flags = " ".join(f"--judge {judge}" for judge in judges)
            raise SetupError(
                f"The guard {name} runs {flags}. Install it with its own command if it has one, "
                "or name its judges again. `--judge policy` replaces them."
            )


def _refusal(name: str, place: Place, machine: Machine) -> FileResult | None:
    """Return an error if the host runs only one hook, and another guard has it in any scope."""
    host = host_for(place.agent)
    if not host.description["runs_one_hook"]:
        return None
    for entry in (e for each in machine.places(place.agent) for e in entries_in(each)):
        if entry.name != name and not entry.by_hand:
            error = SetupError(
                f"{host.name} runs only one hook, and the guard {entry.name} has it in "
                f"{entry.place.file}. Give one guard the judges of both, or first run "
                f"`acp uninstall --name {entry.name} --agent {place.agent} "
                f"--scope {entry.place.scope}`."
            )
            return installer.failure(host.locate(place), error)
    return None


def _loss_warnings(losses: dict[str, Dropped], dry_run: bool) -> list[str]:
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
