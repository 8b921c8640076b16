"""`acp policy allow`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say
from acp_core.cli.policy import memory, showing

if TYPE_CHECKING:
    from acp_core.install.files import Change
    from acp_core.policy.stop_history import Record

_LISTED = 10
_QUESTIONS = {
    "once": "Let this call run once?",
    "conversation": "Let this call run for the rest of its conversation?",
    "always": "Write this? It holds in every conversation and every project.",
}


@click.command()
@click.argument("code", required=False)
@click.option(
    "--conversation", is_flag=True, help="Allow the call for the rest of its conversation."
)
@click.option("--always", is_flag=True, help="Write the narrowest exception into policy.toml.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
@memory.home_option
@options.root
@json_option
def allow(
    code: str | None,
    conversation: bool,
    always: bool,
    yes: bool,
    home: str | None,
    root: Path | None,
    as_json: bool,
) -> None:
    """Let a stopped call run once, when the agent tries it again.

    If several stops are waiting, give the CODE that `acp policy last` shows. Tampering is never
    released. Exits 1 if you say no.
    """
    from acp_core.policy import stop_history

    memory.refuse_an_agent("acp policy allow")
    if conversation and always:
        raise click.UsageError("Give --conversation or --always, not both.")
    lasts = (
        stop_history.CONVERSATION
        if conversation
        else stop_history.ALWAYS
        if always
        else stop_history.ONCE
    )
    # All that follows acts on this stop as it was read here, whatever a hook adds meanwhile.
    stop = _chosen(memory.records(home, root), code)
    if not (as_json and yes):
        for record in stop:
            showing.show(record, err=as_json)
    for record in stop:
        if refusal := record.refusal():
            raise UserError(f"This call cannot be allowed. {refusal}")
    by_folder = {each.folder: [r for r in stop if r.folder == each.folder] for each in stop}
    changes = [_exceptions_for(records) for records in by_folder.values()] if always else []
    diff = "".join(change.diff() for change in changes)
    if diff and not (as_json and yes):
        say(diff.rstrip(), err=as_json)
    if not yes:
        _confirm(_QUESTIONS[lasts])
    for change in changes:
        _apply(change)
    for folder, records in by_folder.items():
        with memory.opened(folder) as store:
            stop_history.release(store, records, lasts)
    if as_json:
        stops = [showing.as_data(record) for record in stop]
        return print_json({"allowed": lasts, "stops": stops, "diff": diff})
    _report(stop, lasts, memory.records(home, root))


def _chosen(records: list["Record"], code: str | None) -> list["Record"]:
    """Return the one waiting stop that the person means."""
    from acp_core.policy import stop_history

    stops = stop_history.waiting_stops(records, None if code is None else code.lower())
    if len(stops) == 1:
        return stops[0]
    if not stops and code is not None:
        raise UserError(f"No stop with the code {code} is waiting. See `acp policy last -n 10`.")
    if not stops and records and records[0].is_aside:
        raise UserError(
            "No stop is waiting. The agent itself tried to run `acp policy`. That is tampering, "
            "which is never released."
        )
    if not stops:
        raise UserError(
            f"No stop is waiting. One waits for {stop_history.WAITING_HOURS} hours, or until "
            "its call has run or is allowed."
        )
    lines = [f"  {stop[0].code}  {stop[0].tool}  {showing.summary(stop[0])}" for stop in stops]
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"  and {len(lines) - _LISTED} more"]
    heading = f"{len(stops)} stops are waiting, so name one by its code: acp policy allow CODE"
    raise UserError("\n".join([heading, *lines]))


def _exceptions_for(stop: list["Record"]) -> "Change":
    """Return a change to the user's policy.toml that is checked to lift a stop."""
    from acp_core.install import SetupError, files
    from acp_core.policy import config, exception_writer, stop_history

    other_ways = "Allow the call once, or with --conversation."
    for record in stop:
        if record.settings:
            raise UserError(
                f"{record.settings} stopped this call, and --always never writes to an "
                f"administrator's file. {other_ways}"
            )
    with memory.opened(stop[0].folder) as store:
        hits = stop_history.hits_that_remain(store, stop)
    file = Path(stop[0].folder, config.NAME)
    try:
        before = files.read(file)
        after = exception_writer.with_exceptions(before or b"", exception_writer.narrowest(hits))
        exception_writer.check(after, hits)
    except (exception_writer.NoExceptionError, SetupError) as error:
        cause = showing.one_line(str(error))
        raise UserError(f"No narrow exception can go into {file}: {cause}. {other_ways}") from None
    return files.Change(file, before, after, new_mode=0o600)


def _apply(change: "Change") -> None:
    from acp_core.install import SetupError, files

    try:
        change.apply()
    except (SetupError, OSError) as error:
        raise UserError(f"{change.path} is untouched: {files.cause_of(error)}") from None


def _confirm(question: str) -> None:
    """Ask the person, and end the command unless they agree."""
    if sys.stdin is None or not sys.stdin.isatty():
        raise UserError("There is no terminal to confirm in. Give --yes. Nothing was changed.")
    click.confirm(question, abort=True, err=True)


def _report(stop: list["Record"], lasts: str, records_now: list["Record"]) -> None:
    """Say what happens next."""
    from acp_core.policy import releases, stop_history

    if lasts == stop_history.ONCE:
        extent = f"once, within {releases.UNUSED_MINUTES} minutes"
    else:
        extent = (
            "from now on" if lasts == stop_history.ALWAYS else "for the rest of its conversation"
        )
    say(f"The call may run {extent}. Tell the agent to try it again, unchanged.", "ok")
    for other in stop_history.waiting_stops(records_now):
        if other[0].call == stop[0].call:
            say(f"Another entry stopped the same call. Its code is {other[0].code}.", "warning")
