"""`acp install` and `acp uninstall`."""

import json
import sys
from dataclasses import asdict
from typing import Any

import click

from acp_core import install as api
from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say, table
from acp_core.install.settings_paths import PLATFORMS, SCOPES
from acp_core.runtime.settings import DEFAULT_NAME, MAX_RETAIN_DAYS

_name = click.option(
    "--name",
    metavar="NAME",
    default=DEFAULT_NAME,
    help="The guard's name, which is `default` unless given. "
    "Guards with different names stand side by side.",
)
_scope = click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="user",
    show_default=True,
    help="Change the user's, the project's or the managed settings. The last need --root.",
)
_platform = click.option(
    "--platform",
    type=click.Choice(PLATFORMS),
    help="With --scope managed: the system that the files are for.",
)
_dry_run = click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")


@click.command()
@options.judges_or_policy
@_name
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
@click.option(
    "--shadow", is_flag=True, help="Enforce nothing: only record what the judges would have done."
)
@click.option(
    "--shadow-judge",
    "shadow_judges",
    metavar="SPEC",
    multiple=True,
    help="Try this judge beside the others, and only record what it says. Repeatable.",
)
@click.option(
    "--warm/--no-warm",
    default=None,
    help="Keep the judges loaded between calls, for speed. By default an entry keeps its mode. A "
    "user's new entry on Linux is warm if it has policy or --protect, and no Python of your own.",
)
@click.option(
    "--portable",
    is_flag=True,
    help="For settings that other machines share: use PATH and ~/ in place of absolute paths.",
)
@options.agents
@_scope
@options.root
@_platform
@click.option(
    "--python",
    metavar="PATH",
    help="With --scope managed: the Python that runs the hook on that system.",
)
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
def install(as_json: bool, fail_closed: bool, timeout_ms: int, **given: Any) -> None:
    """Put a guard into the agents' settings.

    With no --agent, it takes each agent that is on PATH or has a settings folder, except one whose
    hook would approve calls. For Amp it takes amp-plugin.

    The agent's own timeout is set 20 s above the guard's deadline. Prompts, session starts and the
    events of --lifecycle go through even if the guard fails.

    With --json, each file's result has its notices, dropped, keep_command and snippet. Exits 1 if a
    file had to be left untouched, and 2 if nothing was tried.
    """
    source = click.get_current_context().get_parameter_source("judges")
    if source is click.core.ParameterSource.DEFAULT:
        del given["judges"]
    try:
        changes = api.install(fail_open=not fail_closed, hook_timeout_ms=timeout_ms, **given)
    except api.IncompleteError as error:
        changes = error.changes
    flag = "" if changes.name == DEFAULT_NAME else f" --name {changes.name}"
    has_any = not all(result.error for result in changes.results)
    _report(changes, as_json, f"Check it with: acp doctor{flag}" if has_any else "")


@click.command()
@_name
@options.agents
@_scope
@options.root
@_platform
@_dry_run
@json_option
def uninstall(as_json: bool, **given: Any) -> None:
    """Remove an installed guard, and stop its warm servers.

    With no --name, that is the default guard. Exits 1 if a file had to be left untouched.
    """
    try:
        changes = api.uninstall(**given)
    except api.IncompleteError as error:
        changes = error.changes
    last, stopped = [], changes.stopped_servers
    if not changes.results:
        is_only_guard = changes.name == DEFAULT_NAME and not changes.other_guards
        which = "" if is_only_guard else f" named {changes.name}"
        last.append(f"No {given['scope']} hook{which} is installed.")
    if stopped:
        last.append(f"Stopped {stopped} warm {'server' if stopped == 1 else 'servers'}.")
    if changes.other_guards:
        last.append(f"Other guards stay: {', '.join(changes.other_guards)}. --name removes one.")
    _report(changes, as_json, " ".join(last))


def _report(changes: api.Changes, as_json: bool, last: str) -> None:
    """Print what was done to each settings file, and exit with 1 if any failed."""
    results, warnings, dry_run = changes.results, changes.warnings, changes.dry_run
    failed = any(result.error for result in results)
    if as_json:
        print_json(asdict(changes))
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
    for note in changes.notes:
        say(note, "note", err=dry_run)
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
