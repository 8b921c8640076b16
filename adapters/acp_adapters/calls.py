"""Translating a tool's arguments to their canonical keys, and a rewrite back to the host's."""

from __future__ import annotations

from acp_adapters.paths import at_home, resolve
from acp_adapters.values import same
from acp_contract import TOOL_INPUT_KEYS
from acp_contract._vocabulary import TARGET_LIST_KEYS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    Readings = Callable[[str, str | None], list[str]]

# The canonical keys that each form of alias computes. The host has no such argument.
_DERIVED: dict[str | None, tuple[str, ...]] = {
    None: (),
    "patch": ("file_path", "new_string"),
    "path_list": ("file_path", "url"),
    "url_text": ("url",),
    "edit_list": ("new_string",),
    "command_list": ("command",),
    "memory": ("file_path",),
}


class AliasedCall:
    """One call of an aliased tool. `input` is None if no string can be had for its published key.

    `alias` is the tool's entry under `aliases` in the host's description. `readings` gives the
    files that the host may take a path to mean, the likeliest first.
    """

    def __init__(
        self,
        alias: Mapping[str, Any],
        arguments: dict[str, Any],
        cwd: str | None,
        readings: Readings,
        memory_file: str | None = None,
        home: str | None = None,
    ) -> None:
        self._alias, self._arguments, self._base = alias, arguments, cwd
        self._readings, self._memory_file, self._home = readings, memory_file, home
        self._form: str | None = alias.get("form")
        self._sources: list[str] = [key for key in alias.get("source", ()) if key in arguments]
        self._native_keys: dict[str, list[str]] = {}
        self.tool: str = alias["tool"]
        self._key = TOOL_INPUT_KEYS.get(self.tool)
        directory = next(filter(None, self._strings(alias.get("directory", ()))), None)
        self.cwd = resolve(at_home(directory, home), cwd) if directory else cwd
        self.texts: dict[str, str] = {}
        """For a patch, the text that it adds to each file."""
        self.input = self._read()

    @classmethod
    def arguments_for(cls, alias: Mapping[str, Any], data: dict[str, Any]) -> dict[str, Any]:
        """Return the native arguments behind a canonical input, for an event with no payload."""
        ours = {TARGET_LIST_KEYS.get(alias["tool"])}
        if "source" not in alias or any(key in data for key in alias["source"]):
            ours.update(_DERIVED[alias.get("form")])
        keys = alias.get("keys", {})
        return {keys.get(key, [key])[0]: value for key, value in data.items() if key not in ours}

    def _strings(self, keys: list[str]) -> list[str]:
        """Return the native arguments under `keys` that are strings."""
        return [value for key in keys if isinstance(value := self._arguments.get(key), str)]

    def _paths(self, name: str) -> list[str]:
        return self._readings(at_home(name, self._home), self.cwd)

    def _read(self) -> dict[str, Any] | None:
        """Return the canonical input, and note which native keys each canonical key came from."""
        data = dict(self._arguments)
        for key, natives in self._alias.get("keys", {}).items():
            # The host's key beats a stray argument under our name, which the host would ignore.
            present = [name for name in (*natives, key) if name in data]
            present.sort(key=lambda name: data[name] is None)
            own = [name for name in present if name in natives]
            self._native_keys[key] = own or present or natives[:1]
            if present:
                data[key] = data.pop(present[0])
        if self._key is None:
            return data
        if self._form == "command_list":
            commands = listed_commands(self._alias, self._arguments)
            return {**data, "command": "\n".join(commands)} if commands else None
        if self.tool not in TARGET_LIST_KEYS:
            data[self._key] = _command_line(data.get(self._key))
            return data if data[self._key] is not None else None

        targets = list(dict.fromkeys(self._targets(data)))
        if not targets:
            return None
        data[self._key] = targets[0]
        # A list that the model made up must not decide what is judged.
        data.pop(TARGET_LIST_KEYS[self.tool], None)
        if len(targets) > 1 or self._form in ("patch", "path_list", "url_text"):
            data[TARGET_LIST_KEYS[self.tool]] = targets
        if self._form == "patch":
            data = self.for_target(data, targets[0])
        elif self._form == "edit_list" and (texts := self._edits()):
            data["new_string"] = "\n".join(texts)
        return data

    def for_target(self, data: dict[str, Any], path: str) -> dict[str, Any]:
        """Return `data` with the `new_string` that a patch adds to the file at `path`."""
        data = {key: value for key, value in data.items() if key != "new_string"}
        return {**data, "new_string": self.texts[path]} if path in self.texts else data

    def _targets(self, data: dict[str, Any]) -> list[str]:
        """Return every file or URL that the call may touch."""
        if self._form == "patch":
            return self._patched_files()
        if self._form == "memory":
            return [self._memory_file] if self._memory_file else []
        if self._form == "path_list":
            names = [
                _item_value(self._alias, item) for item in _items(self._alias, self._arguments)
            ]
        else:
            # Releases of a host differ on which key they read, so each one present is a target.
            names = [data.get(self._key or "")]
            names += self._strings(self._alias.get("keys", {}).get(self._key, []))
        names = [name for name in names if isinstance(name, str)]
        if self._key == "file_path":
            return [path for name in names for path in self._paths(name)]
        if self._form == "url_text":
            from acp_adapters import urls

            names += [url for text in self._strings(self._sources) for url in urls.find(text)]
        return names

    def _patched_files(self) -> list[str]:
        """Return the files that a patch touches, and set `texts`."""
        from acp_adapters import patches

        added: dict[str, list[str]] = {}
        for patch in self._strings(self._sources):
            for name, text in patches.files(patch):
                for path in self._paths(name):
                    added.setdefault(path, []).extend([] if text is None else [text])
        self.texts = {path: "".join(texts) for path, texts in added.items() if texts}
        return list(added)

    def _edits(self) -> list[str]:
        """Return the new text of each edit in a list of edits."""
        key, edits = self._alias.get("item_key", "new_string"), _items(self._alias, self._arguments)
        texts = (edit.get(key) for edit in edits if isinstance(edit, dict))
        return [text for text in texts if isinstance(text, str)]

    def with_arguments(self, arguments: dict[str, Any]) -> AliasedCall:
        """Return a call of the same tool with other native arguments."""
        return AliasedCall(
            self._alias, arguments, self._base, self._readings, self._memory_file, self._home
        )

    def native_arguments(self, wanted: dict[str, Any]) -> dict[str, Any] | None:
        """Return the host's arguments for the canonical input `wanted`, or None if there are none.

        Only what differs from `input` is translated, so a value left alone goes back as it came.
        """
        shown = self.input
        if shown is None:
            return wanted
        if same(shown, wanted):
            return dict(self._arguments)
        list_key = TARGET_LIST_KEYS.get(self.tool, "")
        if list_key and len(shown.get(list_key, ())) > 1:
            return None
        ours = {*_DERIVED[self._form], *([list_key] if list_key else [])}
        changed = {k: v for k, v in wanted.items() if k not in shown or not same(v, shown[k])}

        arguments = dict(self._arguments)
        for key in shown.keys() - wanted.keys() - ours - set(self._sources):
            for name in self._native_keys.get(key, [key]):
                arguments.pop(name, None)
        for key in (key for key in changed if key not in ours):
            arguments |= dict.fromkeys(self._native_keys.get(key, [key]), changed[key])
        asked = {key: value for key, value in changed.items() if key in ours}
        if self._gives(arguments, asked):
            return arguments
        arguments = self._derive(arguments, shown, asked)
        return arguments if self._gives(arguments, asked) else None

    def _gives(self, arguments: dict[str, Any], asked: dict[str, Any]) -> bool:
        """Return whether the host would read `arguments` as a call with the values in `asked`."""
        result = self.with_arguments(arguments).input
        if result is None:
            return False
        for key, value in asked.items():
            allowed = [value]
            if isinstance(value, str) and key == "file_path":
                allowed = [resolve(value, self.cwd)]
            elif isinstance(value, str) and key == "new_string" and self._form == "patch":
                allowed.append(value + "\n")  # a patch holds whole lines
            if result.get(key) not in allowed:
                return False
        return True

    def _derive(
        self, arguments: dict[str, Any], shown: dict[str, Any], asked: dict[str, Any]
    ) -> dict[str, Any]:
        """Write the values in `asked` into the arguments that they were derived from."""
        new = {key: value for key, value in asked.items() if isinstance(value, str)}
        result = dict(arguments)
        if "url" in new and "url" in result:
            result["url"] = new["url"]
        for key in self._sources:
            value = result[key]
            if self._form == "path_list" and self._key in new and value:
                first = value[0] if isinstance(value, list) else value
                if isinstance(first, dict):
                    result[key] = [{**first, self._alias["item_key"]: new[self._key]}]
                else:
                    result[key] = [new[self._key]]
            elif self._form == "command_list" and "command" in new:
                result[key] = [new["command"]] if isinstance(value, list) else new["command"]
            elif self._form == "url_text" and "url" in new and isinstance(value, str):
                result[key] = value.replace(shown["url"], new["url"])
            elif self._form == "patch" and isinstance(value, str):
                from acp_adapters import patches

                result[key] = patches.edited(value, new.get("file_path"), new.get("new_string"))
        return result


def listed_commands(alias: Mapping[str, Any], arguments: Mapping[str, Any]) -> list[str]:
    """Return each command of a call that runs several, and none if one cannot be read.

    An item is a command line, or an object with a program under `item_key` and a list of `args`.
    """
    commands = []
    for item in _items(alias, arguments):
        command = _item_value(alias, item)
        if isinstance(item, dict) and isinstance(item.get("args"), list):
            command = _command_line([command, *item["args"]])
        if not isinstance(command, str):
            return []
        commands.append(command)
    return commands


def _items(alias: Mapping[str, Any], arguments: Mapping[str, Any]) -> list[Any]:
    """Return the items of the lists that an alias reads. Any other value is one item."""
    values = [arguments[key] for key in alias["source"] if key in arguments]
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _item_value(alias: Mapping[str, Any], item: Any) -> Any:
    """Return an item itself or, if it is an object, its value under the alias's `item_key`."""
    return item.get(alias.get("item_key")) if isinstance(item, dict) else item


def _command_line(value: object) -> str | None:
    """Return a command as one line, whether it is a string or an argv list. Else return None."""
    if isinstance(value, list) and value and all(isinstance(word, str) for word in value):
        import shlex

        return shlex.join(value)
    return value if isinstance(value, str) else None
