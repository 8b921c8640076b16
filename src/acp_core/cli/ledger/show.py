"""`acp ledger show`."""

from typing import Any

import click

from acp_core.cli.history import filters, latest, the_ledger
from acp_core.cli.output import json_option, print_json, say


@click.command()
@filters
@click.option(
    "-n",
    "count",
    type=click.IntRange(1),
    default=50,
    metavar="N",
    show_default=True,
    help="List the latest N events.",
)
@click.option("--full", is_flag=True, help="Shorten no command or prompt in the table.")
@click.option("--payloads", is_flag=True, help="With --json: the whole of each event.")
@json_option
def show(count: int, full: bool, payloads: bool, as_json: bool, **given: Any) -> None:
    """List recorded events. Use `acp ledger verify` to check them.

    An event must pass every filter. Of a repeated filter any value will do, and so will any of
    --blocked, --asked, --would-stop and --alerted.
    """
    if payloads and not as_json:
        raise click.UsageError("--payloads goes with --json.")
    with the_ledger() as opened:
        from acp_core.cli.ledger.event_table import excerpt, print_events
        from acp_core.recorder import history
        from acp_core.recorder.read_ahead import ReadAheadVault

        found, vault, rows = latest(opened, given, count), ReadAheadVault(opened), []
        for record in found:
            content, record["summary"] = history.content(vault, record)
            if payloads:
                record["content"] = content
            if not as_json:
                text = history.subject(content) if content else record["summary"]
                rows.append((record, excerpt(text, is_full=full, wanted=given["texts"])))
    if as_json:
        print_json(found)
    elif rows:
        print_events(rows)
    else:
        say("No event matches." if any(given.values()) else "No event is recorded yet.")
