"""`acp doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from acp_core import install as api
from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say, table
from acp_core.install.api import doctor_without_status
from acp_core.runtime.settings import DEFAULT_NAME


@click.command()
@click.option("--name", metavar="NAME", help="Check only this guard, which must be installed.")
@options.agents
@options.root
@json_option
def doctor(name: str | None, agents: tuple[str, ...], root: Path | None, as_json: bool) -> None:
    """Prove that the installed hooks run.

    Each entry is run as its agent would run it from this directory, the project's own entries
    too. Exits 1 on any finding.
    """
    if as_json:
        report = api.doctor(name=name, agents=agents, root=root)
        print_json(asdict(report))
    else:
        report = doctor_without_status(name, agents, root)
        _print(report)
    raise SystemExit(int(not report.ok))


def _print(report: api.Report) -> None:
    """Print a report. It names the guards unless the default guard is the only one."""
    names = {checked.name for checked in report.checked} | {f.name for f in report.findings}
    shows_names = bool(names - {DEFAULT_NAME, ""})

    def labelled(label: str, name: str) -> str:
        return f"{label} ({name})" if shows_names and name else label

    rows = [
        (labelled(c.agent, c.name), _state(c, report), f"{c.answered} of {c.entries}", c.file)
        for c in report.checked
    ]
    if rows:
        table(("Agent", "State", "Canaries", "File"), rows)
    if report.servers:
        click.echo()
        table(
            ("Warm server", "Calls", "Judges"),
            [
                (labelled(f"process {s.pid}", s.name), str(s.calls), ", ".join(s.judges))
                for s in report.servers
            ],
        )
    if report.engines:
        click.echo()
        table(
            ("Rego engine", "Runs on", "Manifest"),
            [(e.engine, e.runs_on, e.manifest) for e in report.engines],
        )
    for finding in report.findings:
        click.echo()
        subject = labelled(finding.agent, finding.name).strip()
        say(f"{subject}: {finding.problem}".removeprefix(": "), "problem")
        say(finding.fix, "fix")
    for note in report.notes:
        click.echo()
        text = f"{labelled('', note.name)} {note.problem} {note.fix}".strip()
        say(text, "warning" if note.code in ("paused", "shadow") else "note")


def _state(checked: api.Checked, report: api.Report) -> str:
    """Return `problem` if a finding concerns this guard on this agent, else `shadow` or `ok`."""
    for finding in report.findings:
        concerns_agent = finding.agent == checked.agent or finding.code == "data-folder"
        if concerns_agent and finding.name in ("", checked.name):
            return "problem"
    return "shadow" if checked.shadow else "ok"
