"""`acp policy pause`."""

import os
import re
from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say
from acp_core.cli.policy import memory

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}


@click.command()
@click.argument("duration")
@memory.home_option
@options.root
@json_option
def pause(duration: str, home: str | None, root: Path | None, as_json: bool) -> None:
    """Turn stops into alerts for a DURATION such as 90s, 15m or 2h. `off` ends that.

    Tampering is still stopped. The longest pause is 8h.
    """
    from acp_core.policy import pause as pausing
    from acp_core.policy.state import NAME

    memory.refuse_an_agent("acp policy pause")
    folders = memory.folders(home, root)
    seconds = 0 if duration == "off" else _seconds_in(duration)
    exempt = _exempt_files(folders, root) if seconds else []
    for folder in folders:
        if seconds:
            with memory.opened(folder) as store:
                pausing.begin(store, seconds)
        elif os.path.exists(os.path.join(folder, NAME)):
            with memory.opened(folder) as store:
                pausing.end(store)
    until = pausing.time_in(seconds) if seconds else None
    if as_json:
        return print_json({"until": until, "folders": folders, "not_paused": exempt})
    if not seconds:
        return say("The policy is not paused.")
    say(f"Until {until}, the policy's stops are only alerts, except for tampering.")
    say("`acp policy pause off` ends that sooner.")
    for file in exempt:
        say(f'{file} still stops calls, since it has no "pause" in users_may.', "warning")


def _seconds_in(duration: str) -> int:
    from acp_core.policy.pause import MAX_HOURS

    found = re.fullmatch(r"([0-9]{1,20})([smh])", duration)
    if found is None:
        raise UserError(f"{duration!r} is not a duration such as 90s, 15m or 2h, nor `off`.")
    seconds = int(found[1]) * _SECONDS_IN[found[2]]
    if not 0 < seconds <= MAX_HOURS * 3600:
        raise UserError(f"A pause lasts from 1s to {MAX_HOURS}h, not {duration}.")
    return seconds


def _exempt_files(folders: list[str], root: Path | None) -> list[str]:
    """Return the administrators' files that permit no pause. Raise if nothing else is installed."""
    from acp_core.policy.stop_history import permits

    real = set(map(os.path.realpath, folders))
    files = dict.fromkeys(
        policy.file
        for policy in memory.installed(root)
        if not policy.spec.only_tampering and os.path.realpath(policy.folder) in real
    )
    exempt = [file for file in files if file and not permits(file, "pause")]
    if exempt and len(exempt) == len(files):
        raise UserError(
            f'The installed policy is {", ".join(exempt)}, which has no "pause" in users_may. '
            "Nothing was changed."
        )
    return exempt
