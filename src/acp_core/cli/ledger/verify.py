"""`acp ledger verify`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TextIO

import click

from acp_core.cli.history import explained, the_ledger
from acp_core.cli.output import UserError, json_option, print_json, progress, say

if TYPE_CHECKING:
    from acp_core.recorder.store import Ledger
    from acp_core.recorder.verify import Result


_TEXT = click.File(encoding="utf-8-sig", errors="replace")
_MAX_LINE = 2**24
anchors_option = click.option(
    "--anchor", "anchor_file", type=_TEXT, help="Heads saved by acp ledger anchor, one on a line."
)


@click.command()
@click.argument("file", type=_TEXT, required=False)
@anchors_option
@click.option("--key", "key_file", type=_TEXT, help="The public key that must have signed it.")
@json_option
def verify(
    file: TextIO | None, anchor_file: TextIO | None, key_file: TextIO | None, as_json: bool
) -> None:
    """Check the ledger with its payloads, or an exported FILE. Exits 1 if it is broken."""
    with explained():
        from acp_core.recorder import verify as checks

    key = checks.public_key(key_file.read(_MAX_LINE)) if key_file else None
    if key_file and not key:
        raise UserError(f"{key_file.name} is not an Ed25519 public key in PEM form")
    anchors = read_anchors(anchor_file)
    if file:
        lines = progress(iter(lambda: file.readline(_MAX_LINE), ""), "Verifying", None)
        result = checks.verify(lines, key=key, anchors=anchors)
    else:
        with the_ledger() as opened:
            result = verified(opened, anchors, key)
    if as_json:
        print_json(asdict(result))
        raise SystemExit(int(not result.ok))
    for finding in result.findings:
        say(finding.text, finding.kind)
    for label, problems in (("error", result.errors), ("warning", result.warnings)):
        for each in problems:
            where = f"line {each['line']}: " if each["line"] else ""
            say(f"{where}{checks.MEANINGS[each['code']]} [{each['code']}]", label)
    if result.stopped:
        say(f"Checking stopped after {checks.MAX_ERRORS:,} errors.")
    say(f"{result.records:,} records, key {result.key_id}", "ok" if result.ok else "broken")
    if result.ok and not anchors:
        say("Only --anchor shows a cut-off tail, or a rewrite by someone with the key.", "note")
    raise SystemExit(int(not result.ok))


def read_anchors(file: TextIO | None) -> list[dict[str, Any]]:
    """Return the anchors in a file, which holds one or more JSON objects."""
    if file is None:
        return []
    text, found, end = file.read().strip(), list[dict[str, Any]](), 0
    try:
        while end < len(text) or not found:
            head, end = json.JSONDecoder().raw_decode(text, text.index("{", end))
            found.append({"seq": int(head["seq"]), "hash": str(head["hash"])})
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise UserError(
            f"{file.name}: anchor {len(found) + 1} is not JSON in UTF-8 with a seq and a hash"
        ) from None
    return found


def verified(opened: "Ledger", anchors: list[dict[str, Any]], key: Any = None) -> "Result":
    from acp_core.recorder import verify as checks
    from acp_core.recorder.read_ahead import ReadAheadVault

    head = opened.head()
    lines = (line for _, line in progress(opened.lines(), "Verifying", head["seq"]))
    key = key or opened.keys.signing.public_key()
    return checks.verify(lines, key=key, anchors=[*anchors, head], vault=ReadAheadVault(opened))
