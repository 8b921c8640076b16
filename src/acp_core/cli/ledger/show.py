"""`acp ledger show`."""

from typing import Any

import click

from acp_core.cli.history import filters, latest, the_ledger
from acp_core.cli.output import json_option, print_json, say, table


@click.command()
@filters
@click.option("-n", "count", type=click.IntRange(1), default=50, help="The latest N. [default: 50]")
@click.option("--payloads", is_flag=True, help="With --json: the whole of each event.")
@json_option
def show(count: int, payloads: bool, as_json: bool, **given: Any) -> None:
    """List recorded events. It does not check them: verify does."""
    if payloads and not as_json:
        raise click.UsageError("--payloads goes with --json.")
    with the_ledger() as opened:
        from acp_core.recorder import history
        from acp_core.recorder.vault import Vault

        found = latest(opened, given, count)
        for record in found:
            content, record["summary"] = history.content(Vault(opened), record)
            record |= {"content": content} if payloads else {}
    if as_json:
        return print_json(found)
    headers = ("Record", "Time (UTC)", "Agent", "Conversation", "Event", "Judge", "Host", "What")
    table(headers, list(map(_row, found))) if found else say("No event matches.")


def _row(record: dict[str, Any]) -> list[str]:
    """Return a record as a row of the table."""
    event = f"{record.get('tool_name') or record.get('event', '')}"
    return [
        str(record["seq"]),
        record["ts"][:19].replace("T", " "),
        record["agent"],
        record["session_id"],
        f"{event} result" if record["event_kind"] == "post_tool" else event,
        f"failed: {record['failure']}" if "failure" in record else record["decision"],
        record["delivered"],
        record["summary"],
    ]
