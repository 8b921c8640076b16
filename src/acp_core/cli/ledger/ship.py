"""`acp ledger ship`."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from acp_core.cli import options
from acp_core.cli.history import explained, the_ledger
from acp_core.cli.output import UserError, json_option, print_json, progress, say, so_many
from acp_core.home import data_folder
from acp_core.recorder import DATABASE_NAME


@dataclass
class _Shipment:
    """How far the ledger's records got."""

    sent: int = 0
    key_id: str | None = None
    refusal: str | None = None
    """Why the collector did not take the rest."""
    error: UserError | None = None
    """Why the ledger could not be used."""

    @property
    def ledger_state(self) -> str:
        if self.error is None:
            return "ok"
        return "broken" if os.path.lexists(Path(data_folder(), DATABASE_NAME)) else "missing"


@click.command()
@click.option("--payloads", is_flag=True, help="Also send the payloads, decrypted.")
@options.root
@json_option
def ship(payloads: bool, root: Path | None, as_json: bool) -> None:
    """Send new records, and this machine's status, to a collector.

    OTEL_EXPORTER_OTLP_ENDPOINT names the collector. Exits 1 if it is down, and 2 if the ledger is
    missing or broken. The status is sent even then.
    """
    with explained("otlp"):
        from acp_core.recorder import otlp
        from acp_core.recorder.ship import send_status

        otlp.check_settings()
        records = _ship_records(payloads)
        refusal = send_status(_status(root), records.ledger_state, records.key_id)
    is_ok = not (records.error or records.refusal or refusal)
    if as_json:
        print_json({"ok": is_ok, "sent": records.sent, "status_sent": refusal is None})
    else:
        count = so_many(records.sent, "record")
        say(f"Sent {count}." if refusal else f"Sent {count}, and the status.")
    if records.refusal:
        problem = f"The rest were not sent: {records.refusal}. The next run sends them."
        say(problem, "error", err=True)
    if refusal:
        say(f"The status was not sent: {refusal}.", "error", err=True)
    if records.error:
        raise records.error
    raise SystemExit(0 if is_ok else 1)


def _ship_records(payloads: bool) -> _Shipment:
    """Send the new records. A fault of the ledger is returned, so that the status still goes."""
    from acp_core.recorder.ship import Shipper

    shipment = _Shipment()
    try:
        with the_ledger() as opened:
            shipper = Shipper(opened, payloads=payloads)
            shipment.key_id = shipper.key_id
            due = opened.head()["seq"] - shipper.position
            try:
                shipper.ship(progress(opened.lines(shipper.position), "Sending", due))
            finally:
                shipment.sent, shipment.refusal = shipper.sent, shipper.problem
    except UserError as error:
        shipment.error = error
    return shipment


def _status(root: Path | None) -> dict[str, Any]:
    """Return the machine's status. If making it fails, its state is `unknown`."""
    from acp_core.install.status import machine_status, unknown_status

    try:
        status = machine_status(Path(root or "/").absolute())
    except Exception as error:  # whatever it is, the collector must hear from this machine
        say(f"The agents could not be examined: {error}", "warning", err=True)
        status = unknown_status()
    return asdict(status)
