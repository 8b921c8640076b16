"""`acp policy check`."""

import os
from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import json_option, print_json, say
from acp_core.cli.policy import memory


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.root
@json_option
def check(paths: tuple[str, ...], root: Path | None, as_json: bool) -> None:
    """Validate rule files, and judge their examples. Exits 1 on a failure. Nothing is run.

    A PATH is a rule file, a settings file, a folder of either, or a project. A project's .acp is
    always checked as a whole. With no PATH, it checks all that the policy would load here.
    """
    from acp_core.effects.paths import project_root, slashed
    from acp_core.policy.checking import Report

    report = Report()
    for path in paths:
        report.add_path(slashed(os.path.expanduser(path)))
    if not paths:
        for policy in memory.whole_policies(root):
            report.add_config(policy.load().config(project_root(slashed("."))), policy.folder)
    if as_json:
        counts = {"rules": report.rule_count, "examples": report.example_count}
        print_json(
            {"files": report.files, **counts, "failures": report.failures, "notes": report.notes}
        )
    else:
        for text in report.failures:
            say(text, "error")
        for text in report.notes:
            say(text, "note")
        counts = {
            "file": len(report.files),
            "rule": report.rule_count,
            "example": report.example_count,
        }
        summary = ", ".join(f"{n:,} {word}{'' if n == 1 else 's'}" for word, n in counts.items())
        say(f"Checked {summary}.", *(() if report.failures else ("ok",)))
    raise SystemExit(1 if report.failures else 0)
