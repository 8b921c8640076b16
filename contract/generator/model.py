"""The contract as objects. One instance feeds every template."""

from dataclasses import dataclass
from typing import Any

PRIMITIVES = (
    "string",
    "boolean",
    "integer",
    "object",
    "json",
    "strings",
    "string_lists",
    "version",
)


@dataclass(frozen=True)
class Vocabulary:
    name: str
    description: str
    values: dict[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    description: str
    type: str
    optional: bool = False
    nullable: bool = False
    many: bool = False
    assumed_empty: bool = False
    content: bool = False
    only_with: str | None = None
    vocabulary: Vocabulary | None = None
    record: "Record | None" = None


@dataclass(frozen=True)
class Condition:
    """A test of the last field of `path`: of its presence if `present` is set, else its value."""

    path: tuple[Field, ...]
    present: bool | None
    value: str | bool | None


@dataclass(frozen=True)
class Rule:
    description: str
    when: Condition
    then: Condition


@dataclass(frozen=True)
class Record:
    name: str
    description: str
    fields: tuple[Field, ...]
    rules: tuple[Rule, ...]
    refuses_unknown_keys: bool
    holds_native: bool
    accessors: bool
    lazy: bool
    schema: str | None
    constructors: Field | None

    @property
    def nested(self) -> list["Record"]:
        """The records inside this one, innermost first."""
        found = [r for f in self.fields if f.record for r in (*f.record.nested, f.record)]
        return list({record.name: record for record in found}.values())

    @property
    def argument(self) -> Field:
        """The field that constructors take by position: the first optional one."""
        return next(field for field in self.fields if field.optional)

    def arguments_of(self, constructor: str) -> list[Field]:
        """Return the fields that one Python constructor takes."""
        optional = [field for field in self.fields if field.optional]
        return [field for field in optional if field.only_with in (None, constructor)]


@dataclass(frozen=True)
class Accessor:
    """A property of an event that reads one key of its input, for the tools that publish it."""

    name: str
    tools: tuple[str, ...]
    list_of: str | None
    """For a list of targets, the key that holds one target."""


@dataclass(frozen=True)
class Contract:
    name: str
    version: int
    packages: dict[str, str]
    vocabularies: dict[str, Vocabulary]
    records: dict[str, Record]
    tools: dict[str, dict[str, str]]
    moments: dict[str, dict[str, Any]]
    abilities: dict[str, dict[str, Any]]
    hosts: dict[str, dict[str, Any]]
    """Each host's entry, with every default filled in."""

    @property
    def id(self) -> str:
        return f"{self.name}/v{self.version}"

    @property
    def content_fields(self) -> list[str]:
        return [f.name for record in self.records.values() for f in record.fields if f.content]

    @property
    def continuing_moments(self) -> list[str]:
        """The moments at which an agent can be sent back to work."""
        return [name for name, moment in self.moments.items() if moment.get("continues")]

    @property
    def tool_input_keys(self) -> dict[str, str]:
        return {name: tool["key"] for name, tool in self.tools.items() if "key" in tool}

    @property
    def accessors(self) -> list[Accessor]:
        """One accessor for each `key` and each `list` in the table of tools."""
        tools_by_key: dict[tuple[str, str | None], list[str]] = {}
        for name, tool in self.tools.items():
            if "key" in tool:
                tools_by_key.setdefault((tool["key"], None), []).append(name)
            if "list" in tool:
                tools_by_key.setdefault((tool["list"], tool["key"]), []).append(name)
        return [Accessor(key, tuple(tools), one) for (key, one), tools in tools_by_key.items()]

    @property
    def published(self) -> list[Record]:
        return [record for record in self.records.values() if record.schema]

    @property
    def lazy_records(self) -> list[Record]:
        """The records that Python loads on first use, innermost first."""
        lazy = [record for record in self.records.values() if record.lazy]
        found = [inner for record in lazy for inner in (*record.nested, record)]
        return list({record.name: record for record in found}.values())

    @property
    def eager_records(self) -> list[Record]:
        """The records that every hook process loads."""
        lazy = {record.name for record in self.lazy_records}
        return [record for name, record in self.records.items() if name not in lazy]

    @property
    def wire_records(self) -> list[Record]:
        """The records that a judge reads or writes, innermost first."""
        found = [inner for record in self.published for inner in (*record.nested, record)]
        return list({record.name: record for record in found}.values())

    @property
    def wire_vocabularies(self) -> list[Vocabulary]:
        used = {field.type for record in self.wire_records for field in record.fields}
        return [vocabulary for name, vocabulary in self.vocabularies.items() if name in used]
