"""`acp doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say, table


@click.command()
@options.agents
@options.root
@json_option
def doctor(agents: tuple[str, ...], root: Path | None, as_json: bool) -> None:
    """Prove that the installed hooks run.

    Each entry is run as its agent would run it from this directory, the project's own entries
    too. Exits 1 on any finding.
    """
    from acp_adapters.registry import AGENT_IDS
    from acp_core.install.doctor import examine
    from acp_core.install.policies import notes_on_rules
    from acp_core.install.settings_paths import Machine

    machine = Machine((root or Path("/")).absolute())
    report = examine(machine, list(dict.fromkeys(agents or AGENT_IDS)), named=bool(agents))
    report.notes += notes_on_rules(machine, agents)
    if as_json:
        print_json(asdict(report))
        raise SystemExit(int(bool(report.findings)))
    faulty = {finding.agent for finding in report.findings}
    if any(finding.code == "data-folder" for finding in report.findings):
        faulty |= {checked.agent for checked in report.checked}
    rows = [
        (c.agent, "problem" if c.agent in faulty else "ok", f"{c.answered} of {c.entries}", c.file)
        for c in report.checked
    ]
    if rows:
        table(("Agent", "State", "Canaries", "File"), rows)
    if report.servers:
        click.echo()
        table(
            ("Warm server", "Calls", "Judges"),
            [(f"process {s.pid}", str(s.calls), ", ".join(s.judges)) for s in report.servers],
        )
    if report.engines:
        click.echo()
        table(
            ("Rego engine", "Runs on", "Manifest"),
            [(e.engine, e.runs_on, e.manifest) for e in report.engines],
        )
    for finding in report.findings:
        click.echo()
        say(f"{finding.agent}: {finding.problem}".removeprefix(": "), "problem")
        say(finding.fix, "fix")
    for note in report.notes:
        click.echo()
        say(f"{note.problem} {note.fix}".strip(), "warning" if note.code == "paused" else "note")
    raise SystemExit(int(bool(report.findings)))
