"""`acp ledger`."""

import click

from acp_core.cli.ledger.export import anchor, export
from acp_core.cli.ledger.purge import purge
from acp_core.cli.ledger.report import report
from acp_core.cli.ledger.ship import ship
from acp_core.cli.ledger.show import show
from acp_core.cli.ledger.stats import stats
from acp_core.cli.ledger.verify import verify


@click.group(commands=[show, stats, report, verify, anchor, export, purge, ship])
def ledger() -> None:
    """Read, check and send the events that --record has kept."""
