"""`acp policy rules`."""

from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say, table
from acp_core.cli.policy import memory


@click.command()
@click.option("--all", "with_off", is_flag=True, help="List the rules that are off too.")
@options.agents
@options.root
@json_option
def rules(with_off: bool, agents: tuple[str, ...], root: Path | None, as_json: bool) -> None:
    """List the rules in force in this directory.

    Each is shown with its level and where it comes from.
    """
    from acp_core.effects.paths import project_root, slashed

    found: list[dict[str, str | None]] = []
    problems: list[str] = []
    for policy in memory.whole_policies(root, agents):
        config = policy.load().config(project_root(slashed(".")))
        for name, (level, source) in config.all_rules().items():
            row = {"id": name, "level": level, "source": source, "set_by": config.set_by.get(name)}
            if row not in found and (with_off or level != "off"):
                found.append(row)
        problems += [*config.problems, *config.rules.mistakes, *config.notes()]
    problems = list(dict.fromkeys(problems))
    if as_json:
        return print_json({"rules": found, "problems": problems})
    table(
        ("Rule", "Level", "From", "Level set by"),
        [[text or "" for text in row.values()] for row in found],
    )
    for problem in problems:
        say(problem, "warning")
