"""`push-guard install`, `push-guard doctor` and `push-guard uninstall`."""

import argparse
import sys

from acp_core.install import Changes, IncompleteError, SetupError, doctor, install, uninstall

NAME = "push-guard"


def main() -> int:
    """Run the command, and return its exit code."""
    parser = argparse.ArgumentParser(prog=NAME, description="Keep agents from running git push.")
    parser.add_argument("command", choices=["install", "doctor", "uninstall"])
    parser.add_argument("--agent", action="append", default=[], help="by default, all")
    arguments = parser.parse_args()
    agents = arguments.agent
    try:
        if arguments.command == "doctor":
            return check(agents)
        if arguments.command == "install":
            show(install(name=NAME, judges=["push_guard.guard"], protect=True, agents=agents))
        else:
            show(uninstall(name=NAME, agents=agents))
    except IncompleteError as error:
        show(error.changes)
        return 1
    except SetupError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


def show(changes: Changes) -> None:
    """Print what was done. A notice can matter: Codex runs no hook until the user trusts it."""
    for result in changes.results:
        print(f"{result.agent}: {result.error or result.status}")
        for notice in result.notices:
            print(f"  {notice}")
    for warning in changes.warnings:
        print(f"warning: {warning}")


def check(agents: list[str]) -> int:
    """Print what the doctor finds, with this product's command in each fix."""
    report = doctor(name=NAME, agents=agents)
    for checked in report.checked:
        print(f"{checked.agent}: {checked.answered} of {checked.entries} hooks answer")
    for finding in report.findings:
        fix = finding.fix.replace(f"acp install --name {NAME}", f"{NAME} install")
        print(f"problem: {finding.problem} {fix}")
    return 0 if report.ok else 1
