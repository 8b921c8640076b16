"""`acp ledger stats`."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from acp_adapters.reply import plain
from acp_core.cli.history import filter_of, record_filters, the_ledger
from acp_core.cli.output import json_option, print_json, progress, say, say_wrapped, so_many, table

_HEADERS = {
    "calls": "Calls",
    "stops": "Stops",
    "would_stop": "Would stop",
    "per_1000_calls": "Per 1,000",
    "alerts": "Alerts",
    "failures": "Failures",
    "other": "Other",
}


@click.command()
@record_filters
@json_option
def stats(as_json: bool, **given: Any) -> None:
    """Count calls and stops by rule, agent and day. It decrypts nothing.

    A stop is a block or an ask. --rule, --decision and the flags for what became of a call narrow
    what is counted of the calls, so a rate is still one of all the calls.
    """
    with the_ledger() as opened:
        from acp_core.recorder import history
        from acp_core.recorder.stats import statistics

        wanted = filter_of(given)
        lines = progress(opened.lines(), "Counting", opened.head()["seq"])
        counted = statistics(history.all_events(lines), wanted)
    if as_json:
        return print_json(counted)
    if not counted["days"]:
        return say("No event matches." if any(given.values()) else "No event is recorded yet.")
    rules = [
        (row["rule"] or history.in_place_of_rule(row["judge"]), row) for row in counted["rules"]
    ]
    agents = [(row["agent"], row) for row in counted["agents"]]
    days = [(row["day"], row) for row in counted["days"]]
    say_wrapped(_totals(counted))
    for heading, rows in (("Rule", rules), ("Agent", agents), ("Day (UTC)", days)):
        if rows:
            say("")
            _print_table(heading, rows)


def _totals(counted: dict[str, Any]) -> str:
    """Return the totals in a sentence."""
    calls, stops, would_stop = (counted[key] for key in ("calls", "stops", "would_stop"))
    text = f"{so_many(calls, 'call')}, {so_many(stops, 'stop')}"
    text += f" and {so_many(would_stop, 'would-be stop')} in shadow"
    if calls:
        text += f": {_figure(counted['per_1000_calls'])} per 1,000 calls"
    return f"{text}."


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.2f}" if 0 < value < 0.1 else f"{value:,.1f}"


def _print_table(heading: str, rows: Sequence[tuple[str, dict[str, Any]]]) -> None:
    """Print named rows of figures. On a terminal, the headers take two lines to leave room."""
    keys = [key for key in _HEADERS if key in rows[0][1]]
    headers = [_HEADERS[key] for key in keys]
    cells = [[name, *(_figure(row[key]) for key in keys)] for name, row in rows]
    if not sys.stdout.isatty():
        bare = [[name, *(cell.replace(",", "") for cell in rest)] for name, *rest in cells]
        return table([heading, *headers], bare)
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    figures = (Column(each.replace(" ", "\n"), justify="right", no_wrap=True) for each in headers)
    grid = Table(Column(heading, overflow="fold"), *figures, box=None, pad_edge=False)
    for row in cells:
        grid.add_row(*(Text(" ".join(plain(cell).split())) for cell in row))
    Console(highlight=False).print(grid)
