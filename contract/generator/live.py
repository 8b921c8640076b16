"""Prepare a host's `live` section, and refuse one that the live harness could not carry out."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from contract.generator.documents import InvalidContractError, check_one_of
from contract.generator.sections import completed, placeholders_in

Section = dict[str, Any]


def live_section(
    agent: str, host: dict[str, Any], folder: Path, abilities: Collection[str]
) -> Section | None:
    """Return the `live` section of a host that fits its schema, with its defaults, or None."""
    if "live" not in host:
        return None
    where = f"hosts.{agent}.live"
    live = completed(host["live"], folder / "live.schema.json", where)
    for ability in live["probes"]:
        check_one_of(f"{where}.probes", ability, abilities)
    older = live["older"] or {}
    in_a_terminal = [row for row in live["arguments"] if row["when"] != "headless"]
    if live["types_prompt_after"] and "prompt" in placeholders_in(in_a_terminal):
        raise InvalidContractError(
            f"{where}: with types_prompt_after, a row with $prompt needs `when: headless`"
        )
    for row in (*live["environment"], *live["arguments"], *older.get("arguments", ())):
        used = placeholders_in(row)
        if "approval_mode" in used and not live["approval_mode"]:
            raise InvalidContractError(f"{where}: $approval_mode needs the key approval_mode")
        if used & {"mcp_name", "mcp_program_json", "mcp_arguments"} and row["when"] != "mcp":
            raise InvalidContractError(
                f"{where}: a row that names the MCP server needs `when: mcp`"
            )
    return live
