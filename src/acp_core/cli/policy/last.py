"""`acp policy last`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say
from acp_core.cli.policy import memory, showing
from acp_core.home import SHADOW_FOLDER, data_folder

if TYPE_CHECKING:
    from acp_core.policy.stop_history import Record


@click.command()
@click.option(
    "-n",
    "count",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    show_default=True,
    help="Show the latest N, the newest first.",
)
@memory.home_option
@options.root
@json_option
def last(count: int, home: str | None, root: Path | None, as_json: bool) -> None:
    """Show the latest deny, ask or alert.

    It shows the call, the real reason, and what became of the call.
    """
    from acp_core.policy import stop_history

    records = memory.records(home, root)
    found = stop_history.real_stop_first(records)[:count]
    if as_json:
        return print_json([showing.as_data(record) for record in found])
    if not found:
        say("The policy has stopped nothing.")
        if os.path.isdir(os.path.join(data_folder(home), SHADOW_FOLDER)):
            say("`acp ledger show` has what it would have stopped in shadow.", "note")
        return
    for record in found:
        showing.show(record)
        _advise(record)
    if records[0] not in found:
        tried = showing.summary(records[0])
        say(f"After that the agent itself tried this, which the policy caught: {tried}", "note")
    if (waiting_count := len(stop_history.waiting_stops(records))) > count:
        say(f"{waiting_count} stops are waiting. -n shows more.", "note")


def _advise(record: "Record") -> None:
    """Print the ways through for a stop that is waiting."""
    from acp_core.policy.catalogue import CLEARED_BY_RESET

    if not record.is_waiting:
        return
    if refusal := record.refusal():
        say(f"  This call cannot be allowed. {refusal}")
    else:
        say(f"  If this is safe, `acp policy allow {record.code}` lets it run once.")
    if any(hit.rule in CLEARED_BY_RESET for hit in record.blocking):
        say("  `acp policy reset` clears what the conversation has read.")
