"""`acp policy explain`."""

import os
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say
from acp_core.cli.policy import memory

if TYPE_CHECKING:
    from acp_core.install.policies import InstalledPolicy

_STRICTEST_FIRST = ("deny", "ask", "alert", "allow")


@click.command(context_settings={"allow_interspersed_args": True})
@click.argument("command")
@click.option(
    "--flagged",
    is_flag=True,
    help="Judge as if the conversation had read private data and untrusted text.",
)
@click.option(
    "--settings", metavar="FILE", help="Use this policy.toml instead of the entry's settings."
)
@options.agents
@options.root
@json_option
def explain(
    command: str,
    flagged: bool,
    settings: str | None,
    agents: tuple[str, ...],
    root: Path | None,
    as_json: bool,
) -> None:
    """Show which rules fire on a shell COMMAND, and why.

    The command is judged in this directory with the settings of the installed entry, and is not
    run. If entries differ, the strictest is explained.
    """
    from acp_core.policy.explain import explained

    cwd, answers, entries = os.getcwd(), [], []
    for policy in _policies(settings, agents, root):
        loaded = policy.load()
        with chdir(policy.directory):  # a project's entry names its guards from there
            answer = explained(command, cwd, flagged=flagged, policy=loaded)
        if answer["problems"]:
            raise UserError("\n".join(answer["problems"]))
        answers.append(answer)
        if policy.place:
            entry = {"agent": policy.place.agent, "file": str(policy.place.file)}
            judge = "--protect" if policy.spec.only_tampering else policy.spec.text
            entry |= {"judge": judge, "home": policy.folder, "level": answer["level"]}
            entries.append(entry | {"name": policy.name})
    found = min(answers, key=lambda answer: _STRICTEST_FIRST.index(answer["level"]))
    if as_json:
        return print_json({**found, "entries": entries})
    _show(found, entries)


def _policies(
    settings: str | None, agents: tuple[str, ...], root: Path | None
) -> list["InstalledPolicy"]:
    """Return the policies to ask: those that are installed, or else the default one."""
    from acp_core.judges.spec import PolicySpec

    installed = memory.installed(root, agents)
    protecting = [policy for policy in installed if policy.spec.only_tampering]
    full = memory.whole_policies(root, agents)
    if settings:
        spec = PolicySpec(f"policy:{os.path.abspath(os.path.expanduser(settings))}")
        full = [replace(policy, spec=spec) for policy in full]
    return full + protecting


def _show(found: dict[str, Any], entries: list[dict[str, str]]) -> None:
    say("no rule fires" if not found["hits"] else "the strictest rule decides", found["level"])
    for hit in found["hits"]:
        say(f"  {hit['rule']} ({hit['level']}): {hit['reason']}")
    approval = found["approval"]
    if approval["approved"]:
        say(f"by {', '.join(approval['rules'])}, if the hook has --may-approve", "approved")
    else:
        say(approval["reason"], "not approved")
    for label in ("runs", "unresolved", "settings", "note"):
        for text in found[label]:
            say(text, label)
    for entry in entries:
        what = f"{entry['judge']} in {entry['file']}, with the data folder {entry['home']}"
        say(f"{what} ({entry['level']})", "entry")
    if all(entry["judge"] == "--protect" for entry in entries):
        say("No installed entry runs the whole policy, so this is what one would do.", "note")
