"""Showing what an action does, for `acp try --effects`."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

import click

from acp_core.cli.output import say_wrapped, table

if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_contract import CommandEffect, Effects, FileEffect, NetworkEffect
    from acp_core.testing import Outcome

Row = tuple[str, str, str]
_UNKNOWN = "(cannot be told)"
_SHOWN = 300


def show_effects(outcomes: Iterable[Outcome]) -> bool:
    """Print a table for each group of agents with the same effects. Return whether any has them."""
    groups: dict[tuple[Row, ...], list[str]] = {}
    for outcome in outcomes:
        if outcome.effects is not None:
            groups.setdefault(tuple(_rows(outcome.effects)), []).append(outcome.agent)
    for number, (rows, agents) in enumerate(groups.items()):
        if number:
            click.echo()
        say_wrapped(f"Effects on {', '.join(agents)}:" + ("" if rows else " none."))
        if rows:
            table(("Kind", "What", "Details"), rows)
    return bool(groups)


def _rows(effects: Effects) -> list[Row]:
    rows = [*map(_command, effects.commands), *map(_file, effects.files)]
    rows += map(_network, effects.network)
    if mcp := effects.mcp:
        server = _UNKNOWN if mcp.server is None else _words(mcp.server)
        rows.append(("mcp", _words(mcp.tool), f"server {server}"))
    return rows + [("opaque", _words(each.text), each.kind) for each in effects.opaque]


def _command(command: CommandEffect) -> Row:
    lists = {
        "subcommand": command.subcommand,
        "flags": command.flags,
        "options": [f"{name}={each}" for name, all_ in command.options.items() for each in all_],
        "operands": command.operands,
    }
    details = [f"{name} {_words(*words)}" for name, words in lists.items() if words]
    if command.stdin is not None:
        details.append(f"stdin {_words(command.stdin)}")
    details.append(f"in {_words(command.directory)}")
    if command.place != "local":
        details.append(f"place {command.place}")
    if not command.exact:
        details.append("not exact")
    return "command", _words(command.program, *command.args), "; ".join(details)


def _file(file: FileEffect) -> Row:
    details = [file.use]
    if file.recursive:
        details.append("recursive")
    if not file.exact:
        details.append("not exact")
    return "file", _words(file.path), "; ".join(details)


def _network(use: NetworkEffect) -> Row:
    details = ["sends data" if use.sends else "sends no data"]
    if use.url is not None:
        details.append(f"url {_words(use.url)}")
    return "network", _UNKNOWN if use.host is None else _words(use.host), "; ".join(details)


def _words(*words: str) -> str:
    """Return words for one cell. A word that could pass for several is shown as a JSON string.

    A table would show a line break as a space, and so hide that a second command follows.
    """
    text = " ".join(
        word if re.fullmatch(r'[^\s";()]+', word) else json.dumps(word, ensure_ascii=False)
        for word in words
    )
    if len(text) > _SHOWN:
        return f"{text[:_SHOWN]}... ({len(text) - _SHOWN:,} more characters in --json)"
    return text
