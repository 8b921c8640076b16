"""What the commands that read the ledger share."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import click

from acp_core.cli.output import UserError, progress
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


def filters(command: Command) -> Command:
    """Add the options that select records to a command."""
    time_help = "A local date or time, or an age such as 30m, 2h or 7d."
    for option in (
        click.option("--until", type=moment, metavar="WHEN", help="Only what came before."),
        click.option("--since", type=moment, metavar="WHEN", help=time_help),
        click.option(
            "--decision",
            "decisions",
            type=click.Choice(["allow", "ask", "deny", "rewrite", "redact", "failed"]),
            multiple=True,
            help="What the judges said. Repeatable.",
        ),
        click.option("--conversation", metavar="ID", default="", help="The start of it will do."),
        click.option("--agent", "agents", metavar="ID", multiple=True, help="Repeatable."),
    ):
        command = option(command)
    return command


def filter_of(given: dict[str, Any]) -> "Filter":
    from acp_core.recorder.chain import timestamp
    from acp_core.recorder.history import Filter

    times = {key: "" if given[key] is None else timestamp(given[key]) for key in ("since", "until")}
    return Filter(given["agents"], given["conversation"], given["decisions"], **times)


def latest(opened: "Ledger", given: dict[str, Any], count: int) -> list[dict[str, Any]]:
    """Return the last `count` events that pass the filters, the oldest first."""
    from acp_core.recorder import history

    lines = progress(opened.lines(backwards=True), "Searching", opened.head()["seq"])
    return list(islice(history.events(lines, filter_of(given)), count))[::-1]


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
