"""`acp ledger purge`."""

import time

import click

from acp_core.cli.history import moment, the_ledger
from acp_core.cli.output import UserError, json_option, print_json, progress, say, so_many


@click.command()
@click.option("--conversation", metavar="ID", help="Purge the conversation with this whole id.")
@click.option(
    "--before",
    type=moment,
    metavar="WHEN",
    help="Purge those idle since this date or age, such as 30d.",
)
@click.option("--all", "everything", is_flag=True, help="Purge every conversation.")
@click.option("--dry-run", is_flag=True, help="Count the conversations, and destroy nothing.")
@json_option
def purge(
    conversation: str | None, before: float | None, everything: bool, dry_run: bool, as_json: bool
) -> None:
    """Destroy the keys of conversations, and so their payloads. Their records stay."""
    if (conversation is not None) + (before is not None) + everything != 1:
        raise click.UsageError("Give one of --conversation, --before, --all.")
    with the_ledger() as opened:
        from acp_core.recorder.vault import Vault

        vault = Vault(opened)
        if dry_run:
            names = vault.find(session=conversation, before=before)
        else:
            names = vault.purge_matching(conversation, before)
            for _ in progress(vault.sweeps(), "Freeing room", None):
                time.sleep(0.01)  # a waiting hook gets its turn at the lock
    if conversation is not None and not names:
        raise UserError(f"there is no conversation {conversation} that is not purged")
    if as_json:
        return print_json({"dry_run": dry_run, "purged": len(names)})
    done = "Would purge" if dry_run else "Purged"
    say(f"{done} {so_many(len(names), 'conversation')}.")
