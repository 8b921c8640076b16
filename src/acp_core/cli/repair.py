"""`acp repair`."""

import os
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from acp_core.cli.output import UserError, json_option, print_json, say

if TYPE_CHECKING:
    from acp_core.install.repair import Outcome


@click.command()
@click.option(
    "--home",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False),
    help="The data folder. By default, the usual one and any that an installed hook names.",
)
@click.option("--dry-run", is_flag=True, help="Say what is wrong, and change nothing.")
@json_option
def repair(home: str | None, dry_run: bool, as_json: bool) -> None:
    """Set a damaged ledger or policy memory aside, and start afresh.

    It deletes nothing. It never moves settings, rules, or a file that is only locked or read-only.
    Exits 1 if a fault remains, and 2 if an agent runs it.
    """
    from acp_core.install import repair as repairing

    if variable := repairing.agent_variable(os.environ):
        raise UserError(
            f"{variable} is set, so an agent is running this. Only a person may run `acp repair`, "
            "in a terminal outside the agent and its editor. Nothing was changed."
        )
    outcomes = [
        repairing.repair(folder, used, dry_run=dry_run) for folder, used in _folders(home).items()
    ]
    if as_json:
        print_json({"folders": [asdict(outcome) for outcome in outcomes]})
    else:
        for outcome in outcomes:
            _describe(outcome, dry_run)
    raise SystemExit(int(any(outcome.remaining for outcome in outcomes)))


def _folders(home: str | None) -> dict[str, set[str]]:
    """Return the data folders to repair, each with the parts that installed hooks use in it."""
    from acp_adapters.registry import AGENT_IDS
    from acp_core.home import data_folder
    from acp_core.install import data_faults, editing
    from acp_core.install.settings_paths import Machine

    machine, usual = Machine(), data_folder(home)
    places = [place for agent in AGENT_IDS for place in machine.places(agent)]
    used = data_faults.parts_used(entry for place in places for entry in editing.entries_in(place))
    if home:
        return {usual: used.get(usual, set())}
    if os.path.lexists(usual) or not used:
        used.setdefault(usual, set())
    return used


def _describe(outcome: "Outcome", dry_run: bool) -> None:
    """Print what a repair found, what it did, and what is left."""
    from acp_core.install.data_faults import LEDGER, MEMORY, files_of

    for fault in outcome.repaired:
        say(fault.cause, "damaged")
    if outcome.set_aside:
        say(f"Moved {', '.join(outcome.files)} into {outcome.set_aside}")
    repaired = {fault.part for fault in outcome.repaired}
    if LEDGER in repaired:
        say(
            "A new ledger has begun, with a new key and a record of this repair. To read the old "
            "one, set ACP_HOME to the folder above. It needs its own ledger.key there.",
            "note",
        )
    if MEMORY in repaired:
        say(
            "The policy's memory was lost. It no longer knows what private data or untrusted text "
            "a conversation has read, so start new conversations.",
            "warning",
        )
    for fault in outcome.remaining:
        say(fault.cause, "problem")
        if dry_run and fault.is_damage:
            say(f"A repair would set aside {', '.join(files_of(outcome.folder, fault.part))}.")
        elif not fault.is_damage:
            say(fault.remedy, "fix")
    if not outcome.remaining:
        state = "works again" if outcome.repaired else "needs no repair"
        say(f"{outcome.folder} {state}. `acp doctor` checks the hooks too.", "ok")
