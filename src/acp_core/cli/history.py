"""What the commands that read the ledger share."""

import re
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import click

from acp_core.cli.output import UserError, progress, say
from acp_core.recorder import LedgerError, missing_extra

if TYPE_CHECKING:
    from acp_core.recorder.history import Filter
    from acp_core.recorder.store import Ledger

Command = TypeVar("Command", bound=Callable[..., Any])
_UNITS = {"m": 60, "h": 3600, "d": 86400}


def moment(text: str) -> float:
    if ago := re.fullmatch(r"(\d{1,4})([mhd])", text):
        return max(time.time() - int(ago[1]) * _UNITS[ago[2]], 0)
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not like 2026-01-31, 2026-01-31T09:00Z, 2h or 7d") from None


def _names(flag: str, metavar: str, text: str) -> Callable[[Command], Command]:
    """Return an option that takes a name, and may be repeated."""
    return click.option(
        f"--{flag}", f"{flag}s", metavar=metavar, multiple=True, help=f"{text} Repeatable."
    )


_RECORD_OPTIONS: tuple[Callable[[Any], Any], ...] = (
    _names("agent", "ID", "Only this agent."),
    click.option(
        "--conversation",
        metavar="ID",
        default="",
        help="Only the conversation whose id starts with this.",
    ),
    _names("project", "NAME", "Only the project whose top folder has this name."),
    _names("tool", "NAME", "Only this tool, such as Bash or 'mcp__github__*'."),
    _names("rule", "ID", "Only this rule, such as 'git.*', or a judge that names no rule."),
    click.option(
        "--decision",
        "decisions",
        type=click.Choice(["allow", "ask", "deny", "rewrite", "redact", "failed"]),
        multiple=True,
        help="Only events on which the judges said this. Repeatable.",
    ),
    click.option(
        "--blocked",
        is_flag=True,
        help="Only events that were blocked or withheld, even after an ask or a failure.",
    ),
    click.option("--asked", is_flag=True, help="Only calls that a person was asked about."),
    click.option(
        "--would-stop",
        is_flag=True,
        help="Only events that a judge in shadow would have blocked or asked about.",
    ),
    click.option(
        "--alerted", is_flag=True, help="Only events on which a rule fired and changed nothing."
    ),
    click.option(
        "--since",
        type=moment,
        metavar="WHEN",
        help="Only from this time on: a local date or time, or an age such as 30m, 2h or 7d.",
    ),
    click.option("--until", type=moment, metavar="WHEN", help="Only before this time."),
)
_PAYLOAD_OPTIONS: tuple[Callable[[Any], Any], ...] = (
    _names("file", "PATH", "Only calls that use this file, folder or pattern."),
    _names(
        "text",
        "TEXT",
        "Only events with this text in the input, the result or a reason, ignoring case.",
    ),
)
_OUTCOMES = ("blocked", "asked", "would_stop", "alerted")


def record_filters(command: Command) -> Command:
    """Add to a command the options that select records, and need no payload."""
    for option in reversed(_RECORD_OPTIONS):
        command = option(command)
    return command


def filters(command: Command) -> Command:
    """Add to a command all the options that select records."""
    for option in reversed(_PAYLOAD_OPTIONS):
        command = option(command)
    return record_filters(command)


def filter_of(given: dict[str, Any]) -> "Filter":
    """Return the filter that the options of `record_filters` ask for."""
    from acp_core.recorder.chain import timestamp
    from acp_core.recorder.history import Filter

    return Filter(
        agents=given["agents"],
        conversation=given["conversation"],
        decisions=given["decisions"],
        since="" if given["since"] is None else timestamp(given["since"]),
        until="" if given["until"] is None else timestamp(given["until"]),
        tools=given["tools"],
        projects=given["projects"],
        rules=given["rules"],
        outcomes=tuple(outcome for outcome in _OUTCOMES if given[outcome]),
    )


def refuse_filters_except(usable: Collection[str], given: dict[str, Any], why: str) -> None:
    """Raise a usage error if a filter is given whose parameter is not among the usable ones."""
    for option in click.get_current_context().command.params:
        if option.name not in usable and given.get(option.name or ""):
            raise click.UsageError(f"{option.opts[0]} {why}")


def selected(
    opened: "Ledger",
    lines: Iterable[tuple[int, str]],
    given: dict[str, Any],
    count: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield the events that pass all the filters, up to `count` of them.

    Afterwards, say on stderr how many events --file and --text could not look into.
    """
    from acp_core.recorder import history

    events = history.events(lines, filter_of(given))
    if not (given["files"] or given["texts"]):
        yield from islice(events, count)
        return
    from acp_core.recorder.read_ahead import ReadAheadVault
    from acp_core.recorder.search import Search

    search = Search(ReadAheadVault(opened), files=given["files"], texts=given["texts"])
    yield from islice(filter(search.matches, events), count)
    for cause, number in search.unsearched.items():
        noun = "event" if number == 1 else "events"
        say(f"Left out {number:,} {noun} that could not be searched {cause}.", "note", err=True)


def latest(opened: "Ledger", given: dict[str, Any], count: int) -> list[dict[str, Any]]:
    """Return the last `count` events that pass the filters, the oldest first."""
    lines = progress(opened.lines(backwards=True), "Searching", opened.head()["seq"])
    return list(selected(opened, lines, given, min(count, sys.maxsize)))[::-1]


@contextmanager
def explained(extra: str = "recorder") -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise _with_remedy(missing_extra(error, extra)) from None
    except LedgerError as error:
        raise _with_remedy(error) from None


def _with_remedy(error: LedgerError) -> UserError:
    return UserError(f"{error}. {error.remedy}" if error.remedy else str(error))


@contextmanager
def the_ledger() -> Iterator["Ledger"]:
    from acp_core.home import data_folder

    with explained():
        from acp_core.recorder.store import opened

        with opened(data_folder()) as ledger:
            yield ledger
