"""Read the files in contract/hosts, apply `extends` and the defaults, and check the result."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from contract.generator.documents import (
    InvalidContractError,
    check_one_of,
    check_shape,
    read_yaml,
)
from contract.generator.install import install_section
from contract.generator.live import live_section
from contract.generator.model import Contract
from contract.generator.replies import carried_fields, check_approval, check_replies
from contract.generator.sections import completed, placeholders_in
from contract.generator.tools import mcp_section, tools_section

Host = dict[str, Any]

# The placeholders of `samples` that only a tool call has.
_CALL_PLACEHOLDERS = {"tool", "input", "result", "result_as_json"}
# What can stand before and after a key of YAML or JSON. An edit shows only a piece of a file, and
# a command can spell a line break as \n, so this does not look for the bounds of the frontmatter.
_BEFORE_KEY = r"""(?m)(?:^|[{,"']|\\n)[ \t]*+"""
_AFTER_KEY = r"""["']?[ \t]*+:"""


def load_hosts(contract: Contract, folder: Path, agents: list[str]) -> dict[str, Host]:
    """Return the description of each host, complete with what it inherits and its defaults."""
    for file in sorted(folder.glob("hosts/*.yaml")):
        if file.stem not in agents:
            raise InvalidContractError(f"hosts: {file.stem} has a file, and is not in the list")
    schema_file = folder / "host.schema.json"
    written: dict[str, Host] = {}
    hosts = {}
    for agent in agents:
        where = f"hosts.{agent}"
        own = read_yaml(folder / f"hosts/{agent}.yaml")
        written[agent] = _extended(where, own, written)
        check_shape(written[agent], schema_file, where)
        host = hosts[agent] = completed(written[agent], schema_file, where)
        _add_lookup_tables(host)
        _check_names(contract, where, host, agents)
        _check_events(contract, where, host)
        _check_settings(where, host)
        _check_payload(where, host)
        _check_origin(where, host)
        _check_custom_module(where, host, folder.parent)
        check_replies(where, host)
        check_approval(where, host)
        _check_simulation(where, host)
        _add_what_replies_carry(contract, host)
        _turn_keys_into_patterns(host)
        host["tools"] = tools_section(agent, host, folder)
        host["mcp"] = mcp_section(agent, host, folder)
        host["install"] = install_section(agent, host, folder)
        host["bare_block"] = _bare_block(where, host)
        host["live"] = live_section(agent, host, folder, contract.abilities)
    return hosts


def _extended(where: str, own: Host, earlier: dict[str, Host]) -> Host:
    """Return a host's file together with the sections that it takes from earlier hosts.

    If the host has such a section too, each key in it replaces the inherited key as a whole, and
    a key that is null removes it.
    """
    host = dict(own)
    extends = host.pop("extends", {})
    if not isinstance(extends, dict) or not all(isinstance(v, list) for v in extends.values()):
        raise InvalidContractError(f"{where}.extends: must map a host to a list of its sections")
    for parent, sections in extends.items():
        check_one_of(f"{where}.extends", parent, earlier)
        for section in sections:
            check_one_of(f"{where}.extends.{parent}", section, earlier[parent])
            inherited = earlier[parent][section]
            if section not in host:
                host[section] = inherited
            elif isinstance(inherited, dict) and isinstance(host[section], dict):
                merged = inherited | host[section]
                host[section] = {key: value for key, value in merged.items() if value is not None}
            else:
                raise InvalidContractError(f"{where}.{section}: only a mapping can be extended")
    return host


def _add_lookup_tables(host: Host) -> None:
    """Add the tables that follow from `events`, `moments` and `releases`."""
    events = host["events"]
    host["measured_on"] = ", ".join(release["version"] for release in host["releases"]) or None
    host["main_events"] = {kind: event["names"][0] for kind, event in events.items()}
    host["event_kinds"] = {name: kind for kind in events for name in events[kind]["names"]}
    host["vetoable_kinds"] = [kind for kind in events if events[kind].get("vetoable")]
    host["main_moment_events"] = {}
    for name, moment in host["moments"].items():
        host["main_moment_events"].setdefault(moment, name)
    host["deny_exit_codes"] = {
        kind: event["deny_exit_code"] for kind, event in events.items() if "deny_exit_code" in event
    }


def _add_what_replies_carry(contract: Contract, host: Host) -> None:
    """Add `carries` to each kind of event, and its complement as the table `unrendered`."""
    host["events"] = {kind: {"vetoable": False, **event} for kind, event in host["events"].items()}
    host["unrendered"] = {}
    for kind in contract.vocabularies["EventKind"].values:
        carried = carried_fields(host, kind) if kind in host["events"] else set()
        host["unrendered"][kind] = [each for each in contract.content_fields if each not in carried]
        if kind in host["events"]:
            host["events"][kind]["carries"] = [f for f in contract.content_fields if f in carried]


def _bare_block(where: str, host: Host) -> dict[str, Any] | None:
    """Return the reply that blocks when nothing can be rendered. None if exit 2 does that."""
    if not host["ignores_exit_2"]:
        return None
    if not host["install"]["if_hook_cannot_start"]:
        raise InvalidContractError(f"{where}.ignores_exit_2: it needs install.if_hook_cannot_start")
    reply: dict[str, Any] = host["install"]["if_hook_cannot_start"]["fail_closed"]
    return reply


def _turn_keys_into_patterns(host: Host) -> None:
    """Leave each row of `runs_code_from` with only `folders` and `patterns`."""
    for row in host["settings"].get("runs_code_from", ()):
        if keys := "|".join(map(re.escape, row.pop("keys"))):
            row["patterns"] = [f"{_BEFORE_KEY}(?:{keys}){_AFTER_KEY}", *row["patterns"]]


def _check_names(contract: Contract, where: str, host: Host, agents: Collection[str]) -> None:
    """Raise if a description names a word, a tool, a host or an ability that does not exist."""
    words = {key: vocabulary.values for key, vocabulary in contract.vocabularies.items()}
    check_one_of(f"{where}.integration_mode", host["integration_mode"], words["IntegrationMode"])
    for call_class, status in host["coverage"].items():
        check_one_of(f"{where}.coverage", call_class, words["CallClass"])
        check_one_of(f"{where}.coverage.{call_class}", status, words["Coverage"])
    if missing := [key for key in words["CallClass"] if key not in host["coverage"]]:
        raise InvalidContractError(f"{where}.coverage: no entry for {missing}")
    for tool, alias in host["aliases"].items():
        for each in (alias, *alias.get("variants", ())):
            check_one_of(f"{where}.aliases.{tool}.tool", each["tool"], contract.tools)
    if host["guest_of"]:
        for other in host["guest_of"]["hosts"]:
            check_one_of(f"{where}.guest_of.hosts", other, agents)
    for holder in (host, *host["releases"]):
        for key in ("lacks", "unused"):
            for ability in holder.get(key, ()):
                check_one_of(f"{where}.{key}", ability, contract.abilities)


def _check_events(contract: Contract, where: str, host: Host) -> None:
    """Raise if a native event has two kinds, or if `special_events` names an unknown one."""
    known_kinds = [kind for kind in contract.vocabularies["EventKind"].values if kind != "unknown"]
    kinds: dict[str, str] = {}
    for kind, event in host["events"].items():
        check_one_of(f"{where}.events", kind, known_kinds)
        for native in event["names"]:
            if kinds.setdefault(native, kind) != kind:
                raise InvalidContractError(
                    f"{where}.events.{kind}.names: {native!r} is already a {kinds[native]} event"
                )
    for native, moment in host["moments"].items():
        check_one_of(f"{where}.moments.{native}", moment, contract.moments)
        if native in kinds:
            raise InvalidContractError(f"{where}.moments: {native!r} is a {kinds[native]} event")
    lifecycle = [*host["settings"].get("lifecycle", []), *host["moments"]]
    for native in host["special_events"]:
        check_one_of(f"{where}.special_events", native, [*kinds, *lifecycle])


def _check_settings(where: str, host: Host) -> None:
    """Raise unless an install would find the user's file, and would guard the host's tool calls."""
    settings = host["settings"]
    if settings["user"][-1].startswith("$"):
        raise InvalidContractError(f"{where}.settings.user: the last file must need no variable")
    for native in settings["register"]:
        check_one_of(f"{where}.settings.register", native, host["event_kinds"])
    if host["main_events"]["pre_tool"] not in settings["register"]:
        raise InvalidContractError(f"{where}.settings.register: it lacks the main pre_tool event")


def _check_payload(where: str, host: Host) -> None:
    """Raise if `payload` does not say where something is that the host's events must have."""
    payload = host["payload"]
    if not payload["event"] and (len(host["event_kinds"]) > 1 or host["guest_of"]):
        raise InvalidContractError(f"{where}.payload: a guest, or several events, need `event`")
    if host["guest_of"] and host["integration_mode"] != "external_hook":
        raise InvalidContractError(f"{where}.guest_of: only an external_hook can be a guest")
    if "prompt_submit" in host["events"] and not (payload["prompt"] or payload["prompt_parts"]):
        raise InvalidContractError(f"{where}.payload: prompt_submit needs `prompt`")
    if "post_tool" in host["vetoable_kinds"]:
        special = host["special_events"].get(host["main_events"]["post_tool"], {})
        table = payload | special.get("payload", {})
        if not (table["result"] or table["result_fields"]):
            raise InvalidContractError(f"{where}.payload: a vetoable post_tool needs `result`")


def _check_origin(where: str, host: Host) -> None:
    """Raise if `origin` names an event of the wrong kind, or an answer that nobody can give."""
    answers = host["origin"]["person_answers"]
    if answers is None:
        return
    if not host["native_ask_tier"] or host["needs_account"]:
        raise InvalidContractError(f"{where}.origin.person_answers: no ask can be proved here")
    if promptless := sorted(set(answers["modes"]) & set(host["promptless_modes"])):
        raise InvalidContractError(f"{where}.origin.person_answers: {promptless} never ask")
    for native in answers["events"]:
        check_one_of(f"{where}.origin.person_answers", native, host["events"]["pre_tool"]["names"])
    results = host["events"].get("post_tool", {}).get("names", [])
    for row in host["origin"]["has_run"]:
        for native in row["events"]:
            check_one_of(f"{where}.origin.has_run", native, results)


def _check_custom_module(where: str, host: Host, checkout: Path) -> None:
    """Raise if `custom` names a module that is not there, which would crash every hook call."""
    modules = sorted(file.stem for file in checkout.glob("adapters/*/custom/*.py"))
    if host["custom"]:
        check_one_of(f"{where}.custom", host["custom"], modules)


def _check_simulation(where: str, host: Host) -> None:
    """Raise unless `samples` and `effects` can stand in for the host on each of its events."""
    samples = host["samples"]
    for name, payload in samples["payloads"].items():
        check_one_of(
            f"{where}.samples.payloads",
            name,
            [*host["events"], *host["event_kinds"], *host["main_moment_events"]],
        )
        is_call = host["event_kinds"].get(name, name) in ("pre_tool", "post_tool")
        misplaced = placeholders_in([payload, samples["environment"]]) & _CALL_PLACEHOLDERS
        if misplaced and not is_call:
            raise InvalidContractError(
                f"{where}.samples.payloads.{name}: ${min(misplaced)} is only for a tool call"
            )
    if "turn_end" in host["main_moment_events"] and "turn_end" not in samples["payloads"]:
        raise InvalidContractError(f"{where}.samples.payloads: no entry for turn_end")
    if host["approval"] and "approval" not in host["effects"]:
        raise InvalidContractError(f"{where}.effects: no entry for approval")
    for kind in host["events"]:
        if kind not in samples["payloads"]:
            raise InvalidContractError(f"{where}.samples.payloads: no entry for {kind}")
        if kind in host["vetoable_kinds"] and kind not in host["effects"]:
            raise InvalidContractError(f"{where}.effects: no entry for {kind}, which is vetoable")
