"""Read contract.yaml, check it, and build the model."""

import json
import keyword
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from contract.generator.model import (
    PRIMITIVES,
    Condition,
    Contract,
    Field,
    Record,
    Rule,
    Vocabulary,
)

_MEMBERS = ("native", "to_dict", "from_dict", "self", "cls")


class InvalidContractError(ValueError):
    """A mistake in contract.yaml. The message names the entry."""


def load(folder: Path) -> Contract:
    """Load `folder/contract.yaml`."""
    try:
        data = YAML(typ="safe", pure=True).load(folder / "contract.yaml")
    except YAMLError as error:
        raise InvalidContractError(str(error)) from None
    shape = Draft202012Validator(json.loads((folder / "contract.schema.json").read_bytes()))
    mistakes = [
        f"{'.'.join(map(str, error.absolute_path)) or 'top level'}: {error.message}"
        for error in shape.iter_errors(data)
    ]
    if mistakes:
        raise InvalidContractError("\n".join(sorted(mistakes)))

    vocabularies = {name: Vocabulary(name, **entry) for name, entry in data["vocabularies"].items()}
    contract = Contract(
        **data["wire"],
        packages=data["packages"],
        vocabularies=vocabularies,
        records={},
        tools=data["tools"],
        abilities=data["abilities"],
        hosts={},
    )
    for name, entry in data["types"].items():
        contract.records[name] = _record(contract, name, entry)
    for name, entry in contract.abilities.items():
        _check_needs(contract, f"abilities.{name}.needs", entry.get("needs", {}))
    for name, entry in data["hosts"].items():
        contract.hosts[name] = _host(contract, name, entry, data["hosts"])
    return contract


def _one_of(where: str, value: object, known: Collection[object]) -> None:
    if value not in known:
        raise InvalidContractError(f"{where}: {value!r} is not one of {list(known)}")


def _record(contract: Contract, name: str, entry: dict[str, Any]) -> Record:
    where = f"types.{name}"
    fields = {
        key: _field(contract, f"{where}.fields.{key}", key, value)
        for key, value in entry["fields"].items()
    }
    rules = tuple(
        Rule(
            rule["description"],
            _condition(f"{where}.rules.{index}.if", rule["if"], fields),
            _condition(f"{where}.rules.{index}.then", rule["then"], fields),
        )
        for index, rule in enumerate(entry.get("rules", ()))
    )
    if "constructors" in entry:
        choices = [key for key, field in fields.items() if field.vocabulary]
        _one_of(f"{where}.constructors", entry["constructors"], choices)
        if sum(not field.optional for field in fields.values()) != 1 or len(fields) < 2:
            raise InvalidContractError(
                f"{where}.constructors: there must be other fields, and all of them optional"
            )
    return Record(
        name=name,
        description=entry["description"],
        fields=tuple(fields.values()),
        rules=rules,
        refuses_unknown_keys=entry["unknown_keys"] == "refuse",
        holds_native=entry.get("holds_native", False),
        schema=entry.get("schema"),
        constructors=fields.get(entry.get("constructors")),
    )


def _field(contract: Contract, where: str, name: str, entry: dict[str, Any]) -> Field:
    if keyword.iskeyword(name) or name in _MEMBERS:
        raise InvalidContractError(f"{where}: the name {name!r} is reserved in Python")
    kind = entry["type"]
    _one_of(f"{where}.type", kind, [*PRIMITIVES, *contract.vocabularies, *contract.records])
    if entry.get("nullable") and (entry.get("optional") or kind != "string"):
        raise InvalidContractError(f"{where}: only a required string can be nullable")
    if entry.get("content") and not entry.get("optional"):
        raise InvalidContractError(f"{where}: a content field must be optional")
    return Field(
        name, **entry, vocabulary=contract.vocabularies.get(kind), record=contract.records.get(kind)
    )


def _condition(where: str, entry: dict[str, Any], fields: dict[str, Field]) -> Condition:
    path = []
    for step in entry["field"].split("."):
        _one_of(f"{where}.field", step, fields)
        field = fields[step]
        path.append(field)
        fields = {f.name: f for f in field.record.fields} if field.record else {}
    if any(step.optional for step in path[:-1]):
        raise InvalidContractError(f"{where}.field: a rule cannot look inside an optional field")
    if "is" in entry:
        values: list[object] = list(field.vocabulary.values) if field.vocabulary else []
        values += [True, False] if field.type == "boolean" else []
        _one_of(f"{where}.is", entry["is"], [*values, None] if field.nullable else values)
    elif not field.optional:
        raise InvalidContractError(f"{where}.present: {field.name} is always present")
    return Condition(tuple(path), entry.get("present"), entry.get("is"))


def _check_needs(contract: Contract, where: str, needs: dict[str, Any]) -> None:
    known = {
        "event": contract.vocabularies["EventKind"].values,
        "coverage": contract.vocabularies["CallClass"].values,
        "carries": dict.fromkeys(contract.content_fields, ""),
    }
    for key in known.keys() & needs.keys():
        _one_of(f"{where}.{key}", needs[key], known[key])


def _host(
    contract: Contract, name: str, entry: dict[str, Any], hosts: Collection[str]
) -> dict[str, Any]:
    where = f"hosts.{name}"
    words = {key: vocabulary.values for key, vocabulary in contract.vocabularies.items()}
    _one_of(f"{where}.integration_mode", entry["integration_mode"], words["IntegrationMode"])
    for call_class, status in entry["coverage"].items():
        _one_of(f"{where}.coverage", call_class, words["CallClass"])
        _one_of(f"{where}.coverage.{call_class}", status, words["Coverage"])
    if missing := [key for key in words["CallClass"] if key not in entry["coverage"]]:
        raise InvalidContractError(f"{where}.coverage: no entry for {missing}")
    for tool, alias in entry["aliases"].items():
        _one_of(f"{where}.aliases.{tool}.tool", alias["tool"], contract.tools)
    if "guest_of" in entry:
        _one_of(f"{where}.guest_of.host", entry["guest_of"]["host"], hosts)
    releases = entry.get("releases", [])
    for holder in (entry, *releases):
        for key in ("lacks", "unused"):
            for ability in holder.get(key, ()):
                _one_of(f"{where}.{key}", ability, contract.abilities)

    kinds: dict[str, str] = {}
    for kind, event in entry["events"].items():
        _one_of(f"{where}.events", kind, [key for key in words["EventKind"] if key != "unknown"])
        for field in event.get("carries", ()):
            _one_of(f"{where}.events.{kind}.carries", field, contract.content_fields)
        for native in event["names"]:
            if kinds.setdefault(native, kind) != kind:
                raise InvalidContractError(
                    f"{where}.events.{kind}.names: {native!r} is already a {kinds[native]} event"
                )
    for native in entry["settings"]["register"]:
        _one_of(f"{where}.settings.register", native, kinds)
    events = {
        kind: {"vetoable": False, "carries": [], **event} for kind, event in entry["events"].items()
    }
    unrendered = {
        kind: [
            field
            for field in contract.content_fields
            if kind not in events or field not in events[kind]["carries"]
        ]
        for kind in words["EventKind"]
    }
    defaults: dict[str, object] = {
        "releases": [],
        "measured_on": ", ".join(release["version"] for release in releases) or None,
        "needs_account": False,
        "lacks": {},
        "unused": {},
        "enforces_from": None,
        "guest_of": None,
        "promptless_modes": [],
        "on_failure": "allow",
    }
    return {**defaults, **entry, "events": events, "event_kinds": kinds, "unrendered": unrendered}
