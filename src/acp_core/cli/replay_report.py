"""The report of `acp replay --transcripts`, for a person to read."""

from typing import Any

from acp_core.cli.output import say, so_many, table

_RULES, _CONVERSATIONS, _CAUSES = 20, 10, 5
_FIGURES = ("Asks", "Denies", "In 1,000")
Json = dict[str, Any]


def print_report(report: Json) -> None:
    """Print a report, which is given as `--json` prints it."""
    if report["stops"]:
        _print_examples(report["by_rule"][:_RULES])
        _print_conversations([each for each in report["by_conversation"] if each["stops"]])
        rows = [[_name(rule), *_figures(rule)] for rule in report["by_rule"]]
        _print_table(("Rule", *_FIGURES), rows, _RULES)
    _print_totals(report)
    _print_unread(report["unread"])
    for failure in report["failures"][:_CAUSES]:
        say(f"On {so_many(failure['events'], 'event')}, {failure['cause']}", "error")
    if report["failed"]:
        say(f"A judge failed on {so_many(report['failed'], 'event')} in all.", "error")
    if report["interrupted"]:
        say("The replay was interrupted. These figures are for the part that it reached.", "note")


def _print_examples(rules: list[Json]) -> None:
    rows = [
        [_name(rule), stop["decision"], f"{stop['tool']} {stop['call']}", stop["reason"]]
        for rule in rules
        for stop in rule["examples"]
    ]
    _print_table(("Example of", "Verdict", "Call", "Why"), rows, len(rows))


def _print_conversations(conversations: list[Json]) -> None:
    rows = [
        [
            f"{each['agent']} {each['id'][:13]}",
            each["started"][:10],
            each["project"],
            f"{each['calls']:,}",
            *_figures(each),
        ]
        for each in conversations
    ]
    _print_table(("Conversation", "Started", "Project", "Calls", *_FIGURES), rows, _CONVERSATIONS)


def _print_table(headers: tuple[str, ...], rows: list[list[str]], most: int) -> None:
    table(headers, rows[:most])
    if len(rows) > most:
        say(f"and {len(rows) - most:,} more, which --json lists")
    say("")


def _print_totals(report: Json) -> None:
    rates = report["per_1000"]
    say(
        f"{report['stops']:,} of {so_many(report['calls'], 'call')} in "
        f"{so_many(report['conversations'], 'conversation')} would have been stopped: "
        f"{rates['stops']:.1f} in 1,000."
    )
    say(
        f"Asks: {report['asks']:,} ({rates['asks']:.1f} in 1,000). "
        f"Denies: {report['denies']:,} ({rates['denies']:.1f} in 1,000)."
    )
    if approvals := report.get("approvals"):
        shares = [
            _share(
                approvals["approved_shell_commands"], approvals["shell_commands"], "shell command"
            ),
            _share(approvals["approved_calls"], approvals["calls"], "call"),
        ]
        say(f"Approved: {', and '.join(shares)}.")
    say("A replay assumes a yes to each ask.", "note")
    if report["nobody_to_ask"]:
        blocks = f"{report['nobody_to_ask']:,} of the asks"
        say(f"{blocks} would have been blocks, as nobody could be asked.", "note")
    for key, noun in (("stopped_prompts", "prompt"), ("stopped_results", "result")):
        if report[key]:
            say(f"A judge also objected to {so_many(report[key], noun)}.", "note")


def _print_unread(unread: Json) -> None:
    if unread["lines"]:
        first = "line {line} of {file}: {cause}".format(**unread["first_lines"][0])
        say(
            f"{so_many(unread['lines'], 'line')} could not be read. The first is {first}.",
            "warning",
        )
    if unread["files"]:
        first = "{file}: {cause}".format(**unread["files"][0])
        files = so_many(len(unread["files"]), "file")
        say(f"{files} could not be read. The first is {first}.", "warning")
    if unread["other_files"]:
        say(f"{so_many(unread['other_files'], 'other JSON file')} held no conversation.", "note")


def _share(part: int, whole: int, noun: str) -> str:
    return f"{part:,} of {so_many(whole, noun)} ({part / max(whole, 1):.1%})"


def _name(rule: Json) -> str:
    return str(rule["rule"] or f"{rule['judge']}: {rule['reason']}")


def _figures(group: Json) -> list[str]:
    return [f"{group['asks']:,}", f"{group['denies']:,}", f"{group['per_1000']['stops']:.1f}"]
