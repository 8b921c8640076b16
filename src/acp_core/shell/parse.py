"""The public parsers: what one shell would run on this machine, as a `Script`."""

from acp_core.programs.catalogue import Catalogue
from acp_core.shell.script import Command, Redirection, Script, Unresolved
from acp_core.shell.walk import walk


def parse_shell(text: str) -> Script:
    """Work out what bash would do with `text`. This never runs anything, and never raises."""
    return _parse(text, "bash")


def parse_powershell(text: str) -> Script:
    """Work out what PowerShell would do with `text`. This never runs anything, and never raises."""
    return _parse(text, "powershell")


def parse_cmd(text: str) -> Script:
    """Work out what cmd.exe would do with `text`. This never runs anything, and never raises."""
    return _parse(text, "cmd")


def _parse(text: str, language: str) -> Script:
    found = walk(text, language, Catalogue(), for_effects=False)
    return Script(
        tuple(Command(step.argv, step.shell_directory, step.stdin.heredoc) for step in found.steps),
        tuple(
            Redirection(path, at.directory, sign != "<") for path, sign, at in found.redirections
        ),
        tuple(found.assignments),
        tuple(Unresolved(gap.kind, gap.text) for gap in found.gaps.values()),
    )
