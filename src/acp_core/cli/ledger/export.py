"""`acp ledger export` and `acp ledger anchor`."""

import json
import sys
import time

import click

from acp_core.cli.history import the_ledger
from acp_core.cli.output import progress


@click.command()
@click.option("--public-key", is_flag=True, help="Print the key that verifies it instead.")
def export(public_key: bool) -> None:
    """Print the chain as JSON Lines, with no payloads."""
    with the_ledger() as opened:
        from acp_core.recorder.chain import identity

        if public_key:
            return click.echo(identity(opened.keys.signing.public_key())["public_key"], nl=False)
        for _, line in progress(opened.lines(), "Exporting", opened.head()["seq"]):
            sys.stdout.buffer.write(f"{line}\n".encode())


@click.command()
def anchor() -> None:
    """Print the head of the chain. Keep it where this user cannot change it."""
    with the_ledger() as opened:
        from acp_core.recorder import chain

        key, head = opened.keys.signing, opened.head()
        signature = chain.signature(bytes.fromhex(head["hash"]), key)
        more = {"sig": signature, "key_id": chain.identity(key.public_key())["key_id"]}
        click.echo(json.dumps({"anchored_at": chain.timestamp(time.time()), **head, **more}))
