"""The rules of a merged manifest, and the form in which an evaluation needs it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from acp_core.acs import paths
from acp_core.acs.results import POINTS, Json, ManifestError

VERSION = "agent_control_specification_version"
VERSIONS = ("0.3.1-beta", "0.3.0-alpha", "0.3.1-beta-agt", "0.3.0-alpha-agt")
TABLES = ("policies", "intervention_points", "tools", "annotators")
KEYS = (VERSION, *TABLES, "extends", "approval", "metadata")
NO_URLS = "URLs are not loaded. Keep a copy beside the manifest, and name that file"

_POINT_KEYS = ("policy_target", "policy", "policy_target_kind", "tool_name_from", "annotations")
_COUNTS = ("timeout_seconds", "fatigue_threshold", "fatigue_window_seconds")


class Annotation(NamedTuple):
    """One annotator as a point uses it."""

    source: paths.Path
    config: dict[str, Json]


class Point(NamedTuple):
    """One intervention point, as the manifest binds it."""

    target: str
    kind: str | None
    tool_name: paths.Steps | None
    annotations: dict[str, Annotation]
    """In the order of their names."""
    invocation: dict[str, Json]
    """What the policy dispatcher gets, less the input."""


class Manifest:
    """A manifest that has been checked, with its points ready to evaluate."""

    def __init__(self, data: dict[str, Json], files: Collection[str] = ()) -> None:
        self.files = list(files)
        """Every file and folder that decides what the manifest does."""
        self.tools, self.policies = table(data, "tools"), table(data, "policies")
        self._annotators = table(data, "annotators")
        for name in ("policies", "intervention_points"):
            if not data.get(name):
                raise ManifestError(f"{name} needs at least one entry")
        for name, policy in self.policies.items():
            _check_policy(policy, f"policies.{name}")
        for name, annotator in self._annotators.items():
            _word(annotator, "type", ("classifier", "llm", "endpoint"), f"annotators.{name}")
        _check_approval(mapping(data.get("approval", {}), "approval"))
        points = mapping(data["intervention_points"], "intervention_points", POINTS)
        self.points = {name: self._point(name, point) for name, point in points.items()}

    def require_rego(self) -> None:
        """Raise `ManifestError` if a policy is of any type but Rego."""
        for name, policy in self.policies.items():
            if policy["type"] != "rego":
                problem = f"a policy of type {policy['type']} needs a policy_dispatcher"
                raise ManifestError(f"policies.{name}: {problem}")

    def _point(self, name: str, point: Json) -> Point:
        """Check one entry of `intervention_points`, and return it."""
        place = f"intervention_points.{name}"
        mapping(point, place, _POINT_KEYS)
        _snapshot_path(point, "policy_target", place)
        tool_name = None
        if "tool_name_from" in point:
            if not name.endswith("_tool_call"):
                raise ManifestError(f"{place}: only a tool point takes tool_name_from")
            tool_name = _snapshot_path(point, "tool_name_from", place)
        wanted = table(point, "annotations", f"{place}.")
        return Point(
            point["policy_target"],
            _text(point, "policy_target_kind", place) if "policy_target_kind" in point else None,
            tool_name,
            {
                key: self._annotation(key, wanted[key], f"{place}.annotations.{key}")
                for key in sorted(wanted)
            },
            self._invocation(mapping(point.get("policy"), f"{place}.policy"), f"{place}.policy"),
        )

    def _annotation(self, name: str, binding: dict[str, Json], place: str) -> Annotation:
        """Check one of a point's annotations, and return it."""
        if name not in self._annotators or "annotator" in binding:
            raise ManifestError(f"{place}: the key itself must name one of annotators")
        source = _path(binding, "from", place)
        if source.root == "pi" and source.steps[:1] == ("annotations",):
            raise ManifestError(f"{place}.from: an annotator cannot read the annotations")
        config = {**self._annotators[name], **binding}
        if "system_prompt_url" in config:
            raise ManifestError(f"{place}: system_prompt_url: {NO_URLS}")
        return Annotation(source, config)

    def _invocation(self, binding: dict[str, Json], place: str) -> dict[str, Json]:
        """Return what a point sends to its policy: the policy's keys, under the point's own."""
        policy = self.policies[_word(binding, "id", self.policies, place)]
        rest = {**policy, **binding, "type": policy["type"]}
        del rest["id"]
        _check_policy(rest, place)
        if policy["type"] == "rego":
            _text(rest, "query", place)
        own = {"rego": ("query", "bundle"), "custom": ("adapter",)}.get(policy["type"], ())
        invocation = {key: rest.pop(key) for key in ("type", *own) if key in rest}
        return {**invocation, "adapter_config": rest} if rest else invocation


def data_paths(config: dict[str, Json]) -> list[Json]:
    """Return the paths under a policy's `data` and `data_paths`, as one list."""
    given = (config.get(key, []) for key in ("data", "data_paths"))
    return [path for each in given for path in (each if isinstance(each, list) else [each])]


def _check_policy(policy: dict[str, Json], place: str) -> None:
    """Raise `ManifestError` unless a policy has the keys that its type needs."""
    kind = _word(policy, "type", ("rego", "custom", "test", "cedar"), place)
    if kind == "custom":
        _text(policy, "adapter", place)
    if kind == "cedar" and ("policy_set" in policy) == ("policy_path" in policy):
        raise ManifestError(f"{place} needs either policy_set or policy_path")
    if kind != "rego":
        return
    if "bundle_url" in policy:
        raise ManifestError(f"{place}.bundle_url: {NO_URLS}")
    for key in policy.keys() & {"query", "bundle", "opa_url", "opa_token_env"}:
        _text(policy, key, place)
    if not all(isinstance(path, str) and path for path in data_paths(policy)):
        raise ManifestError(f"{place}: data and data_paths take a path or a list of paths")


def _check_approval(approval: dict[str, Json]) -> None:
    """Raise `ManifestError` for a mistake in the `approval` section."""
    mapping(approval, "approval", ("default_resolver", "resolvers", "on_timeout", *_COUNTS))
    for name, resolver in table(approval, "resolvers", "approval.").items():
        _text(resolver, "type", f"approval.resolvers.{name}")
    if "default_resolver" in approval:
        _text(approval, "default_resolver", "approval")
    if "on_timeout" in approval:
        _word(approval, "on_timeout", ("deny", "allow", "suspend"), "approval")
    for key in approval.keys() & _COUNTS:
        if type(approval[key]) is not int or approval[key] < 1:
            raise ManifestError(f"approval.{key} must be a whole number above 0")


def mapping(value: Json, place: str, keys: Collection[str] | None = None) -> dict[str, Json]:
    """Return `value` if it is a mapping with only these `keys`, or raise `ManifestError`."""
    if not isinstance(value, dict):
        raise ManifestError(f"{place} must be a mapping")
    if keys is not None and (unknown := [key for key in value if key not in keys]):
        raise ManifestError(f"{place} has no key {unknown[0]!r}, only {', '.join(keys)}")
    return value


def table(parent: dict[str, Json], key: str, place: str = "") -> dict[str, dict[str, Json]]:
    """A mapping from names to mappings."""
    entries = mapping(parent.get(key, {}), place + key)
    if "" in entries:
        raise ManifestError(f"{place}{key} has an entry with no name")
    return {name: mapping(entry, f"{place}{key}.{name}") for name, entry in entries.items()}


def _text(parent: dict[str, Json], key: str, place: str) -> str:
    value = parent.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ManifestError(f"{place} needs a text as its {key}")
    return value


def _word(parent: dict[str, Json], key: str, words: Collection[str], place: str) -> str:
    if (word := _text(parent, key, place)) not in words:
        raise ManifestError(f"{place}.{key} is {word!r}, not one of {', '.join(words)}")
    return word


def _path(parent: dict[str, Json], key: str, place: str) -> paths.Path:
    text = _text(parent, key, place)
    try:
        return paths.parse(text)
    except ValueError as error:
        raise ManifestError(f"{place}.{key}: {error}") from None


def _snapshot_path(parent: dict[str, Json], key: str, place: str) -> paths.Steps:
    path = _path(parent, key, place)
    if path.root != "snap":
        raise ManifestError(f"{place}.{key} must start at $snap")
    return path.steps
