"""Reading manifests, and merging those that extend others."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from acp_adapters.values import same
from acp_core.acs.manifest import KEYS, NO_URLS, TABLES, VERSION, VERSIONS, Manifest, mapping, table
from acp_core.acs.results import RESERVED, Json, Limits, ManifestError
from acp_core.acs.values import TooLargeError, as_json

_TOO_MUCH = RESERVED + "resource_limit_exceeded"
_OMAP = "tag:yaml.org,2002:omap"
_JSON = (".json", ".jsonc")
_STRING_OR_COMMENT = rb'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)'
_POLICY_PATHS = ("bundle", "data", "data_paths", "policy_path", "entities_path", "schema_path")


def from_native(source: str | bytes | Mapping[str, Json], limits: Limits) -> Manifest:
    """Return the manifest in a text or a mapping, which may not use `extends`."""
    data = _document(source, limits)
    if data.get("extends"):
        raise ManifestError("extends needs a file to start from: use from_path")
    return Manifest(data)


def from_path(path: str | os.PathLike[str], limits: Limits) -> Manifest:
    """Return the manifest in a file, merged with those that it extends."""
    tree = _Tree(os.path.realpath(path), limits)
    try:
        return Manifest(_bounded(tree.merged, limits), tree.files)
    except ManifestError as error:
        raise ManifestError(f"{tree.top}: {error}", error.reason) from None


class _Tree:
    """A manifest and its parents. A parent that is reached twice is merged once."""

    def __init__(self, top: str, limits: Limits) -> None:
        self.top, self._limits = top, limits
        self.merged: dict[str, Json] = {}
        self.files: list[str] = []
        self._done: set[str] = set()
        self._add(top, ())

    def _add(self, file: str, children: tuple[str, ...]) -> None:
        """Merge in a file, after the files that it extends."""
        try:
            text = self._read(file)
            data = _document(_bare(text) if file.endswith(_JSON) else text, self._limits)
            parents = [self._parent(entry, (*children, file)) for entry in data.pop("extends", ())]
            self.files += [file, *_anchor(data, os.path.dirname(file))]
        except ManifestError as error:
            raise ManifestError(f"{file}: {error}", error.reason) from None
        for parent in parents:
            if parent not in self._done:
                self._add(parent, (*children, file))
        if conflict := next(_merge(self.merged, data, ()), None):
            raise ManifestError(f"{file}: {conflict} differs from that of a manifest before it")
        self._done.add(file)

    def _read(self, file: str) -> bytes:
        try:
            with open(file, "rb") as stream:
                return stream.read(self._limits.max_merged_manifest_bytes + 1)
        except OSError as error:
            raise ManifestError(str(error.strerror)) from None

    def _parent(self, entry: Json, chain: tuple[str, ...]) -> str:
        """Return the path of an entry of `extends`, or raise if it may not be loaded."""
        if isinstance(entry, dict) or re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", str(entry)):
            raise ManifestError(f"extends: {NO_URLS}")
        if not isinstance(entry, str) or "\0" in entry:
            raise ManifestError(f"extends: {entry!r} is not a path")
        parent = os.path.realpath(os.path.join(os.path.dirname(chain[-1]), entry))
        if not parent.startswith(os.path.join(os.path.dirname(self.top), "")):
            raise ManifestError(f"extends: {entry} lies outside the folder of {self.top}")
        if parent in chain:
            raise ManifestError(f"extends: {entry} leads back to this file")
        if len(chain) > (most := self._limits.max_extends_depth):
            raise ManifestError(f"extends goes more than {most} levels deep", _TOO_MUCH)
        return parent


def _document(source: str | bytes | Mapping[str, Json], limits: Limits) -> dict[str, Json]:
    """Parse one manifest within the limits, and check its top level."""
    if isinstance(source, str | bytes):
        if len(source) > (most := limits.max_merged_manifest_bytes):
            raise ManifestError(f"the manifest is larger than {most} bytes", _TOO_MUCH)
        source = _parsed(source)
    data = mapping(_bounded(source, limits), "the manifest", KEYS)
    # A section whose entries are all commented out reads as null.
    data = {key: value for key, value in data.items() if value is not None}
    if data.get(VERSION) not in VERSIONS:
        raise ManifestError(f"{VERSION} is {data.get(VERSION)!r}, not one of {', '.join(VERSIONS)}")
    if not isinstance(data.get("extends", []), list):
        raise ManifestError("extends must be a list")
    mapping(data.get("metadata", {}), "metadata")
    return data


def _bare(text: bytes) -> bytes:
    """Blank out the comments in JSON, which YAML does not know. Lines keep their numbers."""
    return re.sub(_STRING_OR_COMMENT, lambda m: m[1] or re.sub(rb"[^\r\n]", b" ", m[0]), text)


def _parsed(text: str | bytes) -> Json:
    """Parse YAML 1.2, which takes JSON too. A repeated key is refused: it would lose a rule."""
    try:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError
    except ImportError:
        raise ManifestError(
            "ruamel.yaml is missing, so no manifest can be read: reinstall this package"
        ) from None
    try:
        yaml = YAML(typ="safe", pure=True)
        root = yaml.compose(text)
        _refuse_repeated_keys(root)
        return None if root is None else yaml.constructor.construct_document(root)
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or " ".join(str(error).split())
        raise ManifestError(f"line {mark.line + 1}: {problem}" if mark else problem) from None


def _refuse_repeated_keys(root: Any) -> None:
    """Raise if a mapping below this YAML node has the same key twice.

    The library makes this check too, but not in a mapping that has or is a merge (`<<`).
    """
    pending, visited = [root], set[int]()
    while pending:
        node = pending.pop()
        if node is None or node.id == "scalar" or id(node) in visited:  # an alias shares its node
            continue
        visited.add(id(node))
        if node.id == "mapping":
            pairs = node.value
        elif node.tag == _OMAP:  # written as a list of mappings with one key each
            pairs = [pair for item in node.value if item.id == "mapping" for pair in item.value]
        else:
            pending += node.value
            continue
        pending += [value for _, value in pairs]
        names = set[str]()
        for key in (key for key, _ in pairs if key.id == "scalar"):
            if key.value in names:
                line = key.start_mark.line + 1
                raise ValueError(f"line {line}: found duplicate key {key.value!r}")
            names.add(key.value)


def _bounded(data: object, limits: Limits) -> Json:
    try:
        return as_json(data, limits.max_merged_manifest_bytes)
    except TooLargeError as error:
        raise ManifestError(f"the manifest {error}", _TOO_MUCH) from None
    except ValueError as error:
        raise ManifestError(f"the manifest {error}") from None


def _anchor(data: dict[str, Json], folder: str) -> list[str]:
    """Make the paths of one document absolute, and return them."""
    found: list[str] = []

    def absolute(value: Json) -> Json:
        if isinstance(value, list):
            return list(map(absolute, value))
        if not isinstance(value, str) or not value:
            return value
        found.append(os.path.normpath(os.path.join(folder, value)))
        return found[-1]

    policies = [p for p in table(data, "policies").values() if p.get("type") in ("rego", "cedar")]
    annotators = list(table(data, "annotators").values())
    for name, point in table(data, "intervention_points").items():
        policies.append(mapping(point.get("policy", {}), f"intervention_points.{name}.policy"))
        annotators += table(point, "annotations", f"intervention_points.{name}.").values()
    for entries, keys in ((policies, _POLICY_PATHS), (annotators, ("system_prompt_file",))):
        for entry in entries:
            entry.update({key: absolute(entry[key]) for key in keys if key in entry})
    return found


def _merge(into: dict[str, Json], more: dict[str, Json], place: tuple[str, ...]) -> Iterator[str]:
    """Add `more`, and name each place where it would change what is there."""
    for key, value in more.items():
        here = (*place, key)
        if key not in into:
            into[key] = value
        elif _is_open(here) and isinstance(into[key], dict) and isinstance(value, dict):
            yield from _merge(into[key], value, here)
        elif not same(into[key], value):
            yield ".".join(here)


def _is_open(place: tuple[str, ...]) -> bool:
    """Whether a child may add keys here."""
    if place[0] == "intervention_points":
        return place[2:] in ((), ("annotations",))
    return place[0] not in TABLES or len(place) == 1
