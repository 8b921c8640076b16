"""`acp ledger ship`."""

import click

from acp_core.cli.history import explained, the_ledger
from acp_core.cli.output import json_option, print_json, progress, say


@click.command()
@click.option("--payloads", is_flag=True, help="Also send the payloads, decrypted.")
@json_option
def ship(payloads: bool, as_json: bool) -> None:
    """Send new records to the collector in OTEL_EXPORTER_OTLP_ENDPOINT. Exits 1 if it is down."""
    with the_ledger() as opened, explained("otlp"):
        from acp_core.recorder.ship import Shipper

        shipper = Shipper(opened, payloads=payloads)
        due = opened.head()["seq"] - shipper.position
        done = shipper.ship(progress(opened.lines(shipper.position), "Sending", due))
    if as_json:
        print_json({"ok": done, "sent": shipper.sent})
    else:
        say(f"Sent {shipper.sent:,} record{'s' * (shipper.sent != 1)}.")
    if not done:
        say("The collector did not take the rest. The next run sends them.", "error", err=True)
        raise SystemExit(1)
