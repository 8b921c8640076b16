"""The table of `acp ledger show`, for a terminal and for a pipe."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import click

from acp_adapters.reply import plain
from acp_core.cli.output import table
from acp_core.recorder.history import in_place_of_rule, is_notable, lacks_rule
from acp_core.recorder.judgement import Judgement, judgements

Row = tuple[dict[str, Any], list[str]]
"""A record, and the lines of its command or other subject."""

_FIRST_LINES, _LAST_LINES = 8, 4
_FIRST_CHARACTERS, _LAST_CHARACTERS, _MAX_CHARACTERS = 240, 120, 400
_PIPE_HEADERS = (
    *("Record", "Time (UTC)", "Agent", "Conversation", "Event", "Judge", "Host", "What"),
    *("Rule", "Shadow", "Project"),
)
_TERMINAL_HEADERS = ("Record", "Time", "Event", "Outcome", "Rule")
_GAP, _MIN_COLUMNS = "  ", 60
_IN_SHADOW = {
    "runs": "would run",
    "asks": "would ask",
    "blocked": "would block",
    "withheld": "would withhold",
    "rewritten": "would rewrite",
    "redacted": "would redact",
}
_DELIVERED_AS_SAID = {
    "deny": ("blocked", "withheld"),
    "ask": ("asks",),
    "rewrite": ("rewritten",),
    "redact": ("redacted",),
}
_COLOURS = {
    "runs": "green",
    "asks": "yellow",
    "blocked": "red",
    "withheld": "red",
    "rewritten": "cyan",
    "redacted": "cyan",
    "shadow:": "magenta",
}


def excerpt(text: str, *, is_full: bool, wanted: Sequence[str]) -> list[str]:
    """Return the lines of a text that are not blank, and a note wherever something is left out.

    Of many lines, the first and the last are kept, and the first that hold a wanted text.
    """
    lines = [_one_line(line) for line in plain(text).split("\n") if line.strip()]
    if is_full:
        return lines
    hits = [
        index
        for index, line in enumerate(lines)
        if any(each.casefold() in line.casefold() for each in wanted)
    ]
    kept = {
        *range(_FIRST_LINES),
        *range(len(lines) - _LAST_LINES, len(lines)),
        *hits[:_FIRST_LINES],
    }
    shown: list[str] = []
    for is_kept, group in groupby(range(len(lines)), kept.__contains__):
        indexes = list(group)
        if is_kept or len(indexes) == 1:
            shown += [_ends_of(lines[index]) for index in indexes]
        else:
            shown.append(f"... ({len(indexes):,} more lines: see --full)")
    return shown


def _ends_of(line: str) -> str:
    """Return a line, or the start and the end of a long one."""
    if len(line) <= _MAX_CHARACTERS:
        return line
    left_out = len(line) - _FIRST_CHARACTERS - _LAST_CHARACTERS
    note = f"... ({left_out:,} more characters: see --full) ..."
    return f"{line[:_FIRST_CHARACTERS]} {note} {line[-_LAST_CHARACTERS:]}"


def print_events(rows: Sequence[Row]) -> None:
    """Print events. In a pipe each is one line, in which `\\n` stands for a line break."""
    if sys.stdout.isatty():
        _print_on_terminal(rows)
    else:
        table(_PIPE_HEADERS, [_cells_in_pipe(record, lines) for record, lines in rows])


def _cells_in_pipe(record: dict[str, Any], lines: list[str]) -> list[str]:
    found = judgements(record)
    rules = [
        f"shadow: {cause}" if judgement.is_shadow else cause
        for judgement in found
        for cause in _rules_of(judgement)
    ]
    in_shadow = [_would(each) for each in found if each.is_shadow and is_notable(each)]
    return [
        str(record["seq"]),
        record["ts"][:19].replace("T", " "),
        record["agent"],
        record["session_id"],
        _event_name(record),
        f"failed: {record['failure']}" if "failure" in record else record["decision"],
        record["delivered"],
        " \\n ".join(lines),
        ", ".join(rules),
        ", ".join(in_shadow),
        str(record.get("project", "")),
    ]


class _Outcome(NamedTuple):
    """What one group of judges did with an event, and the rules behind that."""

    text: str
    causes: list[str]


def _outcomes(record: dict[str, Any]) -> list[_Outcome]:
    """Return what the host was told, and what judges in shadow would have told it."""
    outcomes = []
    for judgement in judgements(record):
        causes = _rules_of(judgement)
        if judgement.failure:
            causes.append(f"failed: {judgement.failure}")
        if not judgement.is_shadow:
            outcomes.append(_Outcome(_did(judgement), causes))
        elif is_notable(judgement):
            outcomes.append(_Outcome(f"shadow: {_would(judgement)}", causes))
    return outcomes or [_Outcome(record["delivered"], [])]


def _did(judgement: Judgement) -> str:
    """Return what the host was told, with what the judges said if that was something else."""
    usual = _DELIVERED_AS_SAID.get(judgement.decision)
    if usual and judgement.delivered not in usual:
        return f"{judgement.delivered} (said {judgement.decision})"
    return judgement.delivered


def _would(judgement: Judgement) -> str:
    return _IN_SHADOW.get(judgement.delivered, f"said {judgement.decision}")


def _rules_of(judgement: Judgement) -> list[str]:
    rules = [in_place_of_rule(judgement.judge)] if lacks_rule(judgement) else judgement.rules
    return [*rules, *(f"alert: {rule}" for rule in judgement.alerts)]


def _event_name(record: dict[str, Any]) -> str:
    name = str(record.get("tool_name") or record.get("event", ""))
    return f"{name} result" if record["event_kind"] == "post_tool" else name


def _heading(row: Row) -> str:
    """Return what a run of events has in common."""
    record = row[0]
    parts = [f"{record['ts'][:10]} UTC", record["agent"]]
    if "project" in record:
        parts.append(f"in {record['project']}")
    if "guard" in record:
        parts.append(f"guard {record['guard']}")
    return _GAP.join(map(_one_line, [*parts, record["session_id"]]))


def _print_on_terminal(rows: Sequence[Row]) -> None:
    """Print each event's columns, and below them its subject at the full width of the terminal."""
    columns = max(shutil.get_terminal_size().columns, _MIN_COLUMNS)
    widths = _widths([record for record, _ in rows], columns)
    margin = " " * widths[0] + _GAP
    _print_cells([[header] for header in _TERMINAL_HEADERS], widths)
    for heading, group in groupby(rows, _heading):
        _echo("")
        for line in _wrapped(heading, columns):
            _echo(click.style(line, bold=True))
        for record, lines in group:
            start = [[str(record["seq"])], [record["ts"][11:19]], [_event_name(record)]]
            for outcome in _outcomes(record):
                _print_cells([*start, [outcome.text], outcome.causes], widths)
                start = [[], [], []]
            # The bar keeps an agent's text from passing for a row of the table.
            for line in lines:
                for part in _wrapped(line, columns - len(margin) - 2, indent="    "):
                    _echo(f"{margin}{click.style('|', dim=True)} {part}")


def _widths(records: list[dict[str, Any]], columns: int) -> list[int]:
    """Return the width of each column. A long name of a tool gives way to the rules."""
    outcomes = [outcome for record in records for outcome in _outcomes(record)]
    number = max(len("Record"), *(len(str(record["seq"])) for record in records))
    time = len("00:00:00")
    event = max(len("Event"), *(len(_event_name(record)) for record in records))
    outcome = min(max(len("Outcome"), *(len(each.text) for each in outcomes)), columns // 3)
    rule = max((len(cause) for each in outcomes for cause in each.causes), default=len("Rule"))
    room = columns - number - time - outcome - 4 * len(_GAP)
    event = min(event, max(room - rule, room // 3, 1))
    return [number, time, event, outcome, max(room - event, 1)]


def _print_cells(cells: list[list[str]], widths: list[int]) -> None:
    """Print one row. A cell is a list of texts, each of which starts a line."""
    wrapped = [
        [line for text in cell for line in _wrapped(_one_line(text), width)]
        for cell, width in zip(cells, widths, strict=True)
    ]
    outcome = _TERMINAL_HEADERS.index("Outcome")
    colour = _COLOURS.get(cells[outcome][0].partition(" ")[0])
    for parts in zip_longest(*wrapped, fillvalue=""):
        padded = [part.ljust(width) for part, width in zip(parts, widths, strict=True)]
        padded[outcome] = click.style(padded[outcome], fg=colour)
        _echo(_GAP.join(padded).rstrip())


def _wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Break a text into lines that fit a width, even if every character takes two columns."""
    if not text.isascii() and any(east_asian_width(char) in "WF" for char in set(text)):
        width = max(width // 2, len(indent) + 1)
    return textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False)


def _one_line(text: str) -> str:
    return " ".join(plain(text).split())


def _echo(line: str) -> None:
    """Print a line that may be styled, with escapes for what the terminal cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(line.encode(encoding, "backslashreplace").decode(encoding))
