"""Read contract.yaml, check it, and build the model."""

import keyword
from pathlib import Path
from typing import Any

from contract.generator.documents import InvalidContractError, check_one_of, check_shape, read_yaml
from contract.generator.hosts import load_hosts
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


def load(folder: Path) -> Contract:
    """Load `folder/contract.yaml`, and the file of each host that it lists."""
    data = read_yaml(folder / "contract.yaml")
    check_shape(data, folder / "contract.schema.json")

    vocabularies = {name: Vocabulary(name, **entry) for name, entry in data["vocabularies"].items()}
    contract = Contract(
        **data["wire"],
        packages=data["packages"],
        vocabularies=vocabularies,
        records={},
        tools=data["tools"],
        moments=data["moments"],
        abilities=data["abilities"],
        hosts={},
    )
    for name, entry in data["types"].items():
        contract.records[name] = _record(contract, name, entry)
    _check_accessors(contract)
    for name, entry in contract.abilities.items():
        _check_needs(contract, f"abilities.{name}.needs", entry.get("needs", {}))
    contract.hosts.update(load_hosts(contract, folder, data["hosts"]))
    return contract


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
        check_one_of(f"{where}.constructors", entry["constructors"], choices)
        if sum(not field.optional for field in fields.values()) != 1 or len(fields) < 2:
            raise InvalidContractError(
                f"{where}.constructors: there must be other fields, and all of them optional"
            )
        choice = contract.vocabularies[fields[entry["constructors"]].type]
        for key, field in fields.items():
            if field.only_with:
                check_one_of(f"{where}.fields.{key}.only_with", field.only_with, choice.values)
    return Record(
        name=name,
        description=entry["description"],
        fields=tuple(fields.values()),
        rules=rules,
        refuses_unknown_keys=entry["unknown_keys"] == "refuse",
        holds_native=entry.get("holds_native", False),
        accessors=entry.get("accessors", False),
        lazy=entry.get("lazy", False),
        schema=entry.get("schema"),
        constructors=fields.get(entry.get("constructors")),
    )


def _field(contract: Contract, where: str, name: str, entry: dict[str, Any]) -> Field:
    if keyword.iskeyword(name) or name in _MEMBERS:
        raise InvalidContractError(f"{where}: the name {name!r} is reserved in Python")
    kind = entry["type"]
    check_one_of(f"{where}.type", kind, [*PRIMITIVES, *contract.vocabularies, *contract.records])
    if entry.get("nullable") and (entry.get("optional") or kind != "string"):
        raise InvalidContractError(f"{where}: only a required string can be nullable")
    if entry.get("many") and (entry.get("optional") or kind not in contract.records):
        raise InvalidContractError(f"{where}: `many` needs a required field of a type from above")
    if entry.get("assumed_empty") and kind != "strings":
        raise InvalidContractError(f"{where}: only a list of strings can be assumed empty")
    if kind == "string_lists" and entry.get("optional"):
        raise InvalidContractError(f"{where}: string_lists cannot be optional; send an empty one")
    if entry.get("content") and not entry.get("optional"):
        raise InvalidContractError(f"{where}: a content field must be optional")
    return Field(
        name, **entry, vocabulary=contract.vocabularies.get(kind), record=contract.records.get(kind)
    )


def _condition(where: str, entry: dict[str, Any], fields: dict[str, Field]) -> Condition:
    path = []
    for step in entry["field"].split("."):
        check_one_of(f"{where}.field", step, fields)
        field = fields[step]
        path.append(field)
        fields = {f.name: f for f in field.record.fields} if field.record else {}
    if any(step.optional or step.many for step in path[:-1]):
        raise InvalidContractError(
            f"{where}.field: a rule cannot look inside an optional field or a list"
        )
    if "is" in entry:
        values: list[object] = list(field.vocabulary.values) if field.vocabulary else []
        values += [True, False] if field.type == "boolean" else []
        check_one_of(f"{where}.is", entry["is"], [*values, None] if field.nullable else values)
    elif not field.optional:
        raise InvalidContractError(f"{where}.present: {field.name} is always present")
    return Condition(tuple(path), entry.get("present"), entry.get("is"))


def _check_accessors(contract: Contract) -> None:
    """Refuse a key of a tool whose property would hide another member of the event."""
    records = [record for record in contract.records.values() if record.accessors]
    taken = {*_MEMBERS, "prompt", *(field.name for record in records for field in record.fields)}
    for accessor in contract.accessors:
        if accessor.name in taken or keyword.iskeyword(accessor.name):
            raise InvalidContractError(
                f"tools.{accessor.tools[0]}: {accessor.name!r} cannot be a property of the event, "
                "because the name is taken"
            )
        taken.add(accessor.name)


def _check_needs(contract: Contract, where: str, needs: dict[str, Any]) -> None:
    known = {
        "event": contract.vocabularies["EventKind"].values,
        "coverage": contract.vocabularies["CallClass"].values,
        "continues": dict.fromkeys(contract.continuing_moments, ""),
        "carries": dict.fromkeys(contract.content_fields, ""),
    }
    for key in known.keys() & needs.keys():
        check_one_of(f"{where}.{key}", needs[key], known[key])
