"""Finding the values in a settings file over which a host drops all of its hooks."""

from collections.abc import Iterable, Iterator
from typing import Any

from acp_core.install.hosts.entry import Hook
from acp_core.install.json_values import as_dict, as_list, dig, is_number
from acp_core.install.jsonc import JsonPath

Mistake = tuple[JsonPath, str]
"""Where a value is, and what is wrong with it."""

_TYPES = {
    "object": ((dict,), "an object"),
    "list": ((list,), "a list"),
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "number": ((int, float), "a number"),
}


def mistakes(
    description: dict[str, Any], value: dict[str, Any], hooks: Iterable[Hook]
) -> Iterator[Mistake]:
    """Yield what a host's `hook_checks` and `setting_types` find in a parsed file."""
    top, layout = tuple(description["hooks_at"]), description["layout"]
    checks, timeout_key = description["hook_checks"], description["timeout"]["key"]
    yield from expect(value, top, "list" if layout in ("list", "tagged") else "object")
    if checks != "none":
        events = value
        if not top:  # the events stand at the top of the file, among other settings
            settings = description["setting_types"]
            events = {key: item for key, item in value.items() if key not in settings}
        yield from event_mistakes(events, top, is_grouped=layout == "grouped")
    for hook in hooks:
        if checks == "strict":
            yield from _strict_mistakes(hook, timeout_key)
        elif checks == "types":
            yield from expect(value, hook.path, "object")
            yield from expect(value, (*hook.path, timeout_key), "number")
    for setting, allowed in description["setting_types"].items():
        path = tuple(setting.split("."))
        if isinstance(allowed, str):
            yield from expect(value, path, allowed)
        elif dig(value, *path) not in (None, *allowed):
            yield path, f"must be one of {', '.join(allowed)}"


def event_mistakes(value: dict[str, Any], top: JsonPath, *, is_grouped: bool) -> Iterator[Mistake]:
    """Check the list of each event below `top`, and the groups in it."""
    for event, items in as_dict(dig(value, *top)).items():
        yield from expect(value, (*top, event), "list")
        if is_grouped:
            for index in range(len(as_list(items))):
                yield from expect(value, (*top, event, index), "object")
                yield from expect(value, (*top, event, index, "matcher"), "string")
                yield from expect(value, (*top, event, index, "hooks"), "list")


def _strict_mistakes(hook: Hook, timeout_key: str) -> Iterator[Mistake]:
    fields = as_dict(hook.fields)
    timeout: Any = fields.get(timeout_key)
    if not isinstance(fields.get("type"), str):
        yield hook.path, "must be an object with a type"
    elif fields["type"] == "command" and not isinstance(fields.get("command"), str):
        yield hook.path, "needs a command"
    elif timeout_key in fields and not (is_number(timeout) and timeout > 0):
        yield (*hook.path, timeout_key), "must be a positive number"


def expect(value: dict[str, Any], path: JsonPath, json_type: str) -> Iterator[Mistake]:
    """Yield a mistake if the value at `path` is of another type. It may be missing, or null."""
    classes, words = _TYPES[json_type]
    found = dig(value, *path)
    if found is not None and type(found) not in classes:
        yield path, f"must be {words}"
