"""`acp ledger report`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import click

from acp_core.cli.history import filters, latest, the_ledger
from acp_core.cli.ledger.verify import anchors_option, read_anchors, verified
from acp_core.cli.output import progress, say


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    default="acp-report.html",
    show_default=True,
    help="The file to write.",
)
@filters
@click.option(
    "-n",
    "count",
    type=click.IntRange(1),
    default=5000,
    metavar="N",
    show_default=True,
    help="Include the latest N events.",
)
@anchors_option
def report(output: str, count: int, anchor_file: TextIO | None, **given: Any) -> None:
    """Verify the ledger, and write its latest N events as one HTML page."""
    anchors = read_anchors(anchor_file)
    with the_ledger() as opened:
        from acp_core.recorder.report import page
        from acp_core.recorder.report_chain import ChainStatus

        found = latest(opened, given, count + 1)
        checked = verified(opened, anchors)
        notes = []
        if any(given.values()):
            notes.append("The events were filtered.")
        if len(found) > count:
            notes.append(f"Only the latest {count:,} are here.")
        found = found[-count:]
        status = ChainStatus(opened, checked, anchors)
        html = page(progress(found, "Reading", len(found)), opened, status, " ".join(notes))
    _write_privately(Path(output), html)
    say(" ".join([f"Wrote {len(found):,} events to {os.path.abspath(output)}.", *notes]))
    if not checked.ok:
        say("The chain does not verify. See: acp ledger verify", "broken")
        raise SystemExit(1)
    if checked.warnings:
        say("Payloads are gone, and no purge says so. See: acp ledger verify", "warning")


def _write_privately(file: Path, html: str) -> None:
    """Write a file that only its owner can read, since the page holds payloads in the clear."""
    file.touch(0o600)
    if file.is_file():  # it may have been there already, and may be a device
        with suppress(PermissionError):  # some file systems have no modes
            file.chmod(0o600)
    file.write_text(html, "utf-8", newline="\n")
