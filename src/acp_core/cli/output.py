"""Output for a terminal, a pipe or a script. Text from an agent or a file stays text."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click

from acp_adapters.reply import plain

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")

_STYLES = {
    **dict.fromkeys(("blocked", "withheld", "deny", "failed", "error", "problem"), "red"),
    **dict.fromkeys(("broken", "damaged"), "red"),
    **dict.fromkeys(("asks", "ask", "unguarded", "shadow", "warning"), "yellow"),
    **dict.fromkeys(("rewritten", "rewrite", "redacted", "redact", "fix", "note"), "cyan"),
    **dict.fromkeys(("runs", "allow", "installed", "updated", "removed", "ok"), "green"),
}


def so_many(count: int, noun: str) -> str:
    """Return a number with its noun: "1 record", or "1,200 records"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def say(text: str, label: str = "", *, err: bool = False) -> None:
    """Print one message. In a pipe it has no colour."""
    head = click.style(f"{label}: ", fg=_STYLES.get(label), bold=True) if label else ""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(head + plain(text).encode(encoding, "backslashreplace").decode(encoding), err=err)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table. In a pipe, each row is one line, with a tab between cells."""
    cells = [[" ".join(plain(cell).split()) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in (headers, *cells):
            say("\t".join(row))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(header, overflow="fold") for header in headers)
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells:
        grid.add_row(*(Text(cell, _STYLES.get(cell.partition(":")[0], "")) for cell in row))
    Console(highlight=False).print(grid)


def grouped_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table. On a terminal, rows that differ only in their first cell become one row."""
    if sys.stdout.isatty():
        groups: dict[tuple[str, ...], list[str]] = {}
        for name, *rest in rows:
            groups.setdefault(tuple(rest), []).append(name)
        rows = [(", ".join(names), *rest) for rest, names in groups.items()]
    table(headers, rows)


def say_wrapped(text: str) -> None:
    """Print a message. On a terminal, a long one is broken between words."""
    import shutil
    import textwrap

    if not sys.stdout.isatty():
        say(text)
        return
    for line in textwrap.wrap(text, shutil.get_terminal_size().columns, break_on_hyphens=False):
        say(line)


def progress(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    """Yield the items, and show slow progress on stderr: in place, or now and then in a log."""
    in_place, shown = sys.stderr.isatty(), ""
    pause, due = 0.2 if in_place else 5, time.monotonic() + 1
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                shown = f"{label}: {done:,}" + (f" of {max(total, done):,}" if total else "")
                click.echo(f"{shown}\r" if in_place else shown, err=True, nl=not in_place)
                due = time.monotonic() + pause
            yield item
    finally:
        if shown and in_place:
            click.echo(" " * len(shown) + "\r", err=True, nl=False)


class UserError(click.ClickException):
    """Something that the user can put right. Nothing was done."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(plain(message))
