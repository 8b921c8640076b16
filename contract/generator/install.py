"""Prepare a host's `install` section, and refuse one that the installer could not carry out."""

from pathlib import Path, PurePosixPath
from typing import Any

from contract.generator.documents import InvalidContractError, check_one_of
from contract.generator.sections import completed, placeholders_in

Section = dict[str, Any]
# The formats that the installer writes in only some layouts, by the suffix of their files.
_LAYOUTS = {".js": ["flat"], "": ["flat"], ".toml": ["grouped", "tagged"]}


def install_section(agent: str, host: dict[str, Any], folder: Path) -> Section:
    """Return the `install` section of a host that fits its schema, with its defaults."""
    where = f"hosts.{agent}.install"
    install = completed(host["install"], folder / "install.schema.json", where)
    if install["custom"] not in (None, agent.replace("-", "_")):
        raise InvalidContractError(
            f"{where}.custom: {install['custom']!r} is another host's module. Set it to null."
        )
    for key in ("entry", "windows_entry"):
        if install[key]:
            _check_command(f"{where}.{key}", install[key], install)
            _check_timeout(f"{where}.{key}", install[key], install["timeout"])
    if "program" in placeholders_in(install["entry"]):
        raise InvalidContractError(f"{where}.entry: $program is only for windows_entry")
    _check_layout(where, install, host["settings"])
    _check_exit_codes(where, install, host)
    if install["plugin"]:
        plugins = sorted(file.name for file in folder.parent.glob("adapters/*/plugins/*.js"))
        check_one_of(f"{where}.plugin", install["plugin"], plugins)
    if install["guest_scopes"] and not host.get("guest_of"):
        raise InvalidContractError(f"{where}.guest_scopes: the host is no other's guest")
    return install


def _check_command(where: str, entry: Section, install: Section) -> None:
    """Raise unless the installer can find our command in an entry again, to check or remove it."""
    command = next((entry[key] for key in install["command_keys"] if key in entry), None)
    values, used = list(entry.values()), placeholders_in(entry)
    if used & {"command", "digest"} and "$command" not in values:
        raise InvalidContractError(f"{where}: $command must be the whole value of a field")
    if install["plugin"]:
        if entry.get("argv") != "$argv":
            raise InvalidContractError(f"{where}: a plugin's entry needs `argv: $argv`")
    elif command == "$program":
        if "$arguments" not in values:
            raise InvalidContractError(f"{where}: $program needs a field that is $arguments")
        # With no wrapper, only the host can block a call when the program is missing.
        if not install["fail_closed"]:
            raise InvalidContractError(f"{where}: $program needs the key fail_closed")
    elif command != "$command" and not install["custom"]:
        raise InvalidContractError(
            f"{where}: one of the command_keys {install['command_keys']} must be $command"
        )
    if install["hook_checks"] == "strict" and not {"type", "command"} <= entry.keys():
        raise InvalidContractError(f"{where}: `hook_checks: strict` needs a type and a command")


def _check_exit_codes(where: str, install: Section, host: dict[str, Any]) -> None:
    """Raise if the shell wrapper in `$command` would mistake one of our answers for a crash."""
    exit_codes = {*host.get("exit_codes", {}).values(), *host.get("deny_exit_codes", {}).values()}
    if "command" in placeholders_in(install["entry"]) and exit_codes - {0, 2}:
        raise InvalidContractError(
            f"{where}.entry: $command takes any other exit code than 0 and 2 to mean that the "
            "hook could not start, so the host's replies may use only those two"
        )


def _check_timeout(where: str, entry: Section, timeout: Section) -> None:
    """Raise unless an entry has $timeout exactly where the host's timeout is read."""
    host_has_timeout = timeout["default_ms"] is not None
    if host_has_timeout and entry.get(timeout["key"]) != "$timeout":
        raise InvalidContractError(f"{where}: needs `{timeout['key']}: $timeout`")
    if not host_has_timeout and "timeout" in placeholders_in(entry):
        raise InvalidContractError(f"{where}: $timeout needs `timeout`, with its key and unit")


def _check_layout(where: str, install: Section, settings: Section) -> None:
    """Raise unless the installer can write this layout into each of the host's files."""
    events = [*settings["register"], *settings.get("lifecycle", ())]
    if install["layout"] == "list" and (len(events) > 1 or not install["hooks_at"]):
        raise InvalidContractError(f"{where}.layout: `list` needs one event, and a key in hooks_at")
    if (install["layout"] == "tagged") != ("$event" in install["entry"].values()):
        raise InvalidContractError(f"{where}.layout: `tagged` goes with a field that is $event")
    names = [*settings["user"], *settings.get("managed", {}).values()]
    names += [settings["project"]] if "project" in settings else []
    # A name that is only a variable says nothing about the format.
    for name in (name for name in names if "/" in name or not name.startswith("$")):
        suffix = PurePosixPath(name).suffix
        check_one_of(f"{where}: the format of {name}", suffix, _suffixes(install))
        layouts = _LAYOUTS.get(suffix)
        if layouts and (install["layout"] not in layouts or install["hooks_at"] != ["hooks"]):
            raise InvalidContractError(
                f"{where}.layout: {name} must be {' or '.join(layouts)}, below `hooks`"
            )
        if suffix == ".toml":
            _check_toml_keys(where, install)


def _suffixes(install: Section) -> list[str]:
    """Return how the name of a host's settings file may end."""
    if install["script"]:
        return ["", ".sh"]
    return [".js"] if install["plugin"] else [".json", ".toml", ".yaml"]


def _check_toml_keys(where: str, install: Section) -> None:
    """Raise unless what goes beside the hooks in a TOML file is one key in one table."""
    switch = install["managed_switch"]
    if install["file_keys"] or (switch and switch["setting"].count(".") != 1):
        raise InvalidContractError(
            f"{where}: a TOML file takes no file_keys, and a managed_switch only as TABLE.KEY"
        )
