"""`acp replay`."""

import math
import os
from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from acp_core.cli import options
from acp_core.cli.history import filters, refuse_filters_except, selected, the_ledger
from acp_core.cli.output import UserError, json_option, print_json, progress, say, table
from acp_core.cli.replay_report import print_report

if TYPE_CHECKING:
    from acp_core.judges.spec import Spec
    from acp_core.transcripts.finding import Conversation
    from acp_core.transcripts.records import Unread

_INTERRUPTED = 130  # what a shell reports for Ctrl-C


@click.command()
@click.option(
    "--transcripts",
    is_flag=True,
    help="Replay the conversations that agents keep on disk: in each PATH, or their usual folders.",
)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.judges_if_any
@options.protect
@options.effects
@click.option(
    "--may-approve", is_flag=True, help="With --transcripts, also count the approved calls."
)
@filters
@options.timeout
@json_option
def replay(
    transcripts: bool,
    paths: tuple[str, ...],
    judges: tuple[str, ...],
    protect: bool,
    effects: bool,
    may_approve: bool,
    timeout_ms: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Run judges on past calls, and show what they would stop.

    By default the calls come from the ledger, and the decisions that would change are listed.

    With --transcripts, report what the judges, by default the policy, would have stopped in past
    conversations. That needs no hook and no ledger.

    The judges really run. No tool does, and nothing is recorded. Exits 1 if a judge failed.
    """
    if transcripts:
        specs = _specs(judges or ("policy",), protect)
        raise SystemExit(
            _replay_transcripts(paths, specs, effects, may_approve, timeout_ms, as_json, given)
        )
    if may_approve:
        raise click.UsageError("--may-approve needs --transcripts.")
    if paths:
        raise click.UsageError(f"A PATH, such as {paths[0]!r}, needs --transcripts.")
    if not judges:
        raise click.UsageError(
            "Missing option '--judge'. To replay your agents' past conversations and not the "
            "ledger, run `acp replay --transcripts`."
        )
    raise SystemExit(_replay_ledger(_specs(judges, protect), effects, timeout_ms, as_json, given))


def _specs(judges: tuple[str, ...], protect: bool) -> list["Spec"]:
    from acp_core.judges.spec import PROTECT, parse_spec
    from acp_core.testing.specs import anchored

    specs = [parse_spec(anchored(judge).spec) for judge in judges]
    return [PROTECT, *specs] if protect else specs


def _replay_transcripts(
    paths: tuple[str, ...],
    specs: list["Spec"],
    effects: bool,
    may_approve: bool,
    timeout_ms: int,
    as_json: bool,
    given: dict[str, Any],
) -> int:
    """Print what the judges would have stopped in transcripts, and return the exit code."""
    from tempfile import TemporaryDirectory

    from acp_core.transcripts import ReplayError
    from acp_core.transcripts.judges import Judges
    from acp_core.transcripts.replay import Period, replay
    from acp_core.transcripts.report import Approvals, Report

    usable = ("agents", "conversation", "since", "until")
    refuse_filters_except(usable, given, "selects records of the ledger. A transcript has none.")
    since, until = given["since"], given["until"]
    period = Period(-math.inf if since is None else since, math.inf if until is None else until)
    report = Report(approvals=Approvals() if may_approve else None)
    try:
        conversations = _conversations(paths, given, report.unread)
        with (
            TemporaryDirectory() as memory,
            closing(
                Judges(
                    specs,
                    effects=effects,
                    seconds=timeout_ms / 1000,
                    memory=memory,
                    may_approve=may_approve,
                )
            ) as judges,
            closing(replay(conversations, judges, period, report)) as calls,
        ):
            judges.check()
            for _ in progress(
                calls, f"Replaying {len(conversations):,} conversations. Calls", None
            ):
                pass
    except ReplayError as error:
        raise UserError(str(error)) from None
    except KeyboardInterrupt:
        report.interrupted = True
    (print_json if as_json else print_report)(report.to_dict())
    return _INTERRUPTED if report.interrupted else int(bool(report.failures))


def _conversations(
    paths: tuple[str, ...], given: dict[str, Any], unread: "Unread"
) -> list["Conversation"]:
    """Return the conversations that the paths and the filters select. Raises if there is none."""
    from acp_adapters.transcripts.formats import READERS
    from acp_core.transcripts.finding import conversations_of, transcripts_in, usual_folders

    agents = given["agents"] or tuple(READERS)
    for agent in agents:
        if agent not in READERS:
            raise UserError(
                f"--agent {agent}: only transcripts of {', '.join(READERS)} can be read"
            )
    for path in paths:
        if not os.path.exists(path):
            raise UserError(f"{path}: there is no such file or folder")
    places = list(paths) or usual_folders(agents, os.environ)
    files = transcripts_in(filter(os.path.exists, places), unread)
    found = conversations_of(progress(files, "Finding transcripts", None))
    if not found:
        causes = "".join(f" {each['file']}: {each['cause']}." for each in unread.files[:3])
        message = f"No transcript was found in {', '.join(places[:10])}.{causes}"
        if not paths:
            message += (
                f"\nOnly transcripts of {', '.join(READERS)} can be read. If yours are elsewhere, "
                "run `acp replay --transcripts FOLDER`."
                "\nTo judge one command, run `acp try --judge policy --shell 'git push -f'`."
            )
        raise UserError(message)
    chosen = [c for c in found if c.agent in agents and c.id.startswith(given["conversation"])]
    if not chosen:
        raise UserError(f"--agent and --conversation leave none of {len(found):,} conversations.")
    return chosen


def _replay_ledger(
    specs: list["Spec"], effects: bool, timeout_ms: int, as_json: bool, given: dict[str, Any]
) -> int:
    """Print the recorded decisions that the judges would change, and return the exit code."""
    counts = Counter(replayed=0, changed=0, failed=0, skipped=0)
    with the_ledger() as opened:
        from acp_core.hook import analyse, load_judge
        from acp_core.recorder.replay import changes
        from acp_core.recorder.vault import Vault

        lines = progress(opened.lines(), "Replaying", opened.head()["seq"])
        records = selected(opened, lines, given)
        analyser, seconds = analyse if effects else None, timeout_ms / 1000
        found = list(changes(records, Vault(opened), specs, load_judge, analyser, seconds, counts))
    if as_json:
        print_json({**counts, "changes": found})
    else:
        if found:
            table(("Record", "Agent", "Event", "Was", "Now", "What", "Why"), list(map(_row, found)))
        say(f"{counts['changed']:,} of {counts['replayed']:,} decisions would change.")
        if counts["skipped"]:
            say(f"{counts['skipped']:,} more are purged or could not be read.", "note")
        if counts["failed"]:
            say(f"A judge failed on {counts['failed']:,}.", "error")
    return int(counts["failed"] > 0)


def _row(change: dict[str, Any]) -> list[str]:
    event = f"{change['event_kind']} {change['tool_name'] or ''}"
    rest = (change[key][:300] for key in ("was", "now", "summary", "why"))
    return [str(change["seq"]), change["agent"], event, *rest]
