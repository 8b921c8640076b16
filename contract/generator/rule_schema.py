"""The JSON Schema of a rule file, made from the table of keys that the reader checks against."""

from collections.abc import Mapping
from typing import Any

from acp_core.rules import keys
from acp_core.rules.keys import Key

Schema = dict[str, Any]


def rule_schema() -> Schema:
    """Return the schema. It is draft 7, the latest that every TOML editor reads."""
    rule = _table(keys.RULE)
    rule["properties"]["id"]["pattern"] = f"^{keys.ID}$"
    rule["properties"]["message"]["maxLength"] = keys.MAX_MESSAGE
    rule["required"] = ["id", "message"]
    rule["allOf"] = [_has_a_condition(), *_needed_keys(), *_not_given_twice()]
    example = _table(keys.EXAMPLE)
    example["oneOf"] = [{"required": [action]} for action in keys.ACTIONS]
    del example["properties"]["input"]["minProperties"]
    pack = {"title": "string", "description": "string", "default": "boolean"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Generated from acp_core/rules/keys.py by `nox -s gen -- --write`.",
        "title": "A file of rules",
        "type": "object",
        "properties": {
            "$schema": {"description": "Where an editor finds this schema."},
            "pack": {
                "description": "Only for the packs that come with acp.",
                **_object({name: {"type": kind} for name, kind in pack.items()}),
                "required": list(pack),
            },
            "defaults": _table(keys.DEFAULTS),
            "rule": {"type": "array", "items": _ref("rule")},
        },
        "additionalProperties": False,
        "if": {"required": ["defaults"], "properties": {"defaults": {"required": ["decision"]}}},
        "else": {"properties": {"rule": {"items": {"required": ["decision"]}}}},
        "allOf": [_by_decision()],
        "definitions": {
            "approving": _approving(),
            "stopping": _stopping(),
            "rule": rule,
            "any": _table(keys.ALTERNATIVE),
            "unless": {**_table(keys.EXEMPTION), "minProperties": 1},
            "example": {"anyOf": [_text(()), example]},
            "texts": _one_or_more(_text(())),
        },
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _table(table: Mapping[str, Key]) -> Schema:
    return _object(
        {name: {"description": k.meaning, **_value(name, k)} for name, k in table.items()}
    )


def _value(name: str, key: Key) -> Schema:
    if key.kind == keys.TEXT:
        return _text(key.values)
    if key.kind == keys.BOOLEAN:
        return {"type": "boolean"}
    if key.kind == keys.TEXTS:  # draft 7 ignores a description that stands beside a `$ref`
        return _one_or_more(_text(key.values)) if key.values else {"allOf": [_ref("texts")]}
    if key.kind == keys.OPTIONS:
        return {"type": "object", "minProperties": 1, "additionalProperties": _ref("texts")}
    if key.kind == keys.TABLES:
        return _one_or_more(_ref(name))
    return {"anyOf": [_ref("example"), {"type": "array", "items": _ref("example")}]}


def _text(values: tuple[str, ...]) -> Schema:
    if values:
        return {"enum": list(values)}
    return {"type": "string", "pattern": r"\S", "maxLength": keys.MAX_TEXT}


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]}


def _each_alternative(schema: Schema) -> Schema:
    """Return that each table of `any` fits a schema, whether there is a list or a single one."""
    return {
        "properties": {"any": {"if": {"type": "array"}, "then": {"items": schema}, "else": schema}}
    }


def _by_decision() -> Schema:
    """Return that each rule fits its decision, which `[defaults]` may give."""
    approves = {"properties": {"decision": {"const": keys.APPROVE}}}
    says_so = {**approves, "required": ["decision"]}

    def rules(is_approving: Schema) -> Schema:
        each = {"if": is_approving, "then": _ref("approving"), "else": _ref("stopping")}
        return {"properties": {"rule": {"items": each}}}

    by_default = {"required": ["defaults"], "properties": {"defaults": says_so}}
    return {"if": by_default, "then": rules(approves), "else": rules(says_so)}


def _approving() -> Schema:
    allowed: Schema = {key: False for key in keys.CONDITIONS if key not in keys.OF_AN_APPROVAL}
    conditions = {"properties": {**allowed, "only_reads": {"const": True}}}
    subject = {"anyOf": [{"required": [key]} for key in keys.SUBJECTS_OF_AN_APPROVAL]}
    has_subject = {"if": subject, "else": {"required": ["any"], **_each_alternative(subject)}}
    examples: Schema = {"properties": {"stops": {"const": []}}}
    return {"allOf": [conditions, _each_alternative(conditions), has_subject, examples]}


def _stopping() -> Schema:
    conditions = {"properties": {"only_reads": False}}
    examples: Schema = {"properties": {"approves": {"const": []}}}
    return {"allOf": [conditions, _each_alternative(conditions), examples]}


def _has_a_condition() -> Schema:
    some = {"not": {"propertyNames": {"not": {"enum": list(keys.CONDITIONS)}}}}
    return {"if": some, "else": {"required": ["any"], **_each_alternative(some)}}


def _needed_keys() -> list[Schema]:
    """Return that a key such as `use` has its `files`, in the rule or in each table of `any`."""
    found = []
    for needed in dict.fromkeys(keys.NEEDS.values()):
        needing = [key for key, value in keys.NEEDS.items() if value == needed]
        in_each = {"required": ["any"], **_each_alternative({"required": [needed]})}
        otherwise = {
            "dependencies": dict.fromkeys(needing, in_each),
            **_each_alternative({"dependencies": {key: [needed] for key in needing}}),
        }
        found.append({"if": {"required": [needed]}, "else": otherwise})
    return found


def _not_given_twice() -> list[Schema]:
    """Return that a condition of the whole rule is in none of its tables of `any`."""
    absent = {key: {"properties": {key: False}} for key in keys.CONDITIONS}
    both_forms = {key: {"properties": {"any": {**s, "items": s}}} for key, s in absent.items()}
    return [{"dependencies": both_forms}]
