"""Prepare a host's `tools` and `mcp` sections, and refuse those that contradict the rest."""

import json
from pathlib import Path
from typing import Any

from contract.generator.documents import InvalidContractError
from contract.generator.sections import completed

Section = dict[str, Any]

_VERBS = {
    "read": "reads",
    "write": "writes",
    "delete": "deletes",
    "list": "lists",
    "run": "runs",
    "unknown": "uses",
}


def tools_section(agent: str, host: dict[str, Any], folder: Path) -> Section:
    """Return the `tools` section of a host, with its defaults."""
    where = f"hosts.{agent}.tools"
    tools = completed(host.get("tools", {}), folder / "tools.schema.json", where)
    described = {*tools["does"], *host["aliases"]}
    for key in ("inert", "undescribed"):
        if twice := sorted(described.intersection(tools[key])):
            raise InvalidContractError(f"{where}.{key}: {twice[0]!r} is already described")
        described.update(tools[key])
    return tools


def mcp_section(agent: str, host: dict[str, Any], folder: Path) -> Section:
    """Return the `mcp` section of a host, with its defaults."""
    where = f"hosts.{agent}.mcp"
    mcp = completed(host.get("mcp", {}), folder / "mcp.schema.json", where)
    if not mcp["prefix"] and not mcp["separator"]:
        raise InvalidContractError(f"{where}: a name needs a prefix or a separator")
    marked = host["payload"]["mcp"].get("prefix", mcp["prefix"])
    if marked != mcp["prefix"]:
        raise InvalidContractError(f"{where}.prefix: payload.mcp says that it is {marked!r}")
    return mcp


def default_section(folder: Path, name: str) -> Section:
    """Return what the section `tools` or `mcp` is for a host that leaves it out."""
    return completed({}, folder / f"{name}.schema.json", name)


def in_words(row: Section) -> str:
    """Return one row of `tools.does` as a phrase for the host's page."""
    phrase = _effect_in_words(row)
    for name, conjunction in (("when", "if"), ("unless", "unless")):
        conditions = [
            f"`{key}` is " + " or ".join(map(_value_in_words, values))
            for key, values in row.get(name, {}).items()
        ]
        if conditions:
            phrase += f" {conjunction} {' and '.join(conditions)}"
    return phrase


def _effect_in_words(row: Section) -> str:
    if "use" in row:
        places = _keys(row["paths"]) if "paths" in row else _default_in_words(row)
        filters = f", filtered by {_keys(row['filters'])}" if "filters" in row else ""
        verb = "replaces" if "replaces" in row else _VERBS[row["use"]]
        return f"{verb} {places}{filters}" + (" (showing no content)" if "quiet" in row else "")
    if "command" in row:
        return f"runs `{row['command']}`" + (f" as {row['language']}" if "language" in row else "")
    if "urls" in row:
        return f"fetches {_keys(row['urls'])}"
    if "sends_to" in row:
        return f"sends to {row['sends_to'] or 'a host that cannot be told'}"
    if "server" in row:
        return f"calls the MCP server in `{row['server']}`"
    return "is opaque"


def _default_in_words(row: Section) -> str:
    folder = "the working directory" if row["default"] == "." else f"`{row['default']}`"
    return f"`{row['named_after']}` in {folder}" if "named_after" in row else folder


def _keys(keys: list[str]) -> str:
    return " or ".join(f"`{key}`" for key in keys)


def _value_in_words(value: object) -> str:
    return "absent" if value is None else f"`{json.dumps(value)}`"
