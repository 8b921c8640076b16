"""The name of where a connection's data goes: a server, or one tenant of a shared service."""

from __future__ import annotations

import re

from acp_core.effects.services import SERVICES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.effects.addresses import Address

_MAX_LENGTH = 2048
_BUCKET_SCHEMES = ("s3", "gs")
# Clients and servers differ on where such a path leads, or the shell has yet to fill it in.
_UNCERTAIN_PATH = r"(?i)(?:^|/|%2f)\.(?:\.|/|$)|[\\$`{}\[\]*\x00-\x20]|%(?:5c|25|0|1)"


def destination_of(address: Address, *, keeps_path: bool = False) -> str | None:
    """Return the name of where data for an address goes, or None if that cannot be told.

    `keeps_path` is for a repository or an image, whose path is part of its name on any host.
    """
    host = address.host
    if host is None or not address.is_plain or address.scheme == "az":  # it omits the account
        return None
    if address.scheme in _BUCKET_SCHEMES:
        return f"{address.scheme}://{host}"
    rows = _rows_for(host)
    if rows is None and not keeps_path:
        return address.server
    path = _plain_path(address.path)
    if path is None:
        return None
    if rows is None:
        return address.server + path.rstrip("/").removesuffix(".git").rstrip("/")
    for pattern, template in rows:
        if found := re.match(f"(?:{pattern})(?:/|$)", host + path, re.ASCII):
            return template and template.format_map(_parts(found))
    return None


def _rows_for(host: str) -> Sequence[tuple[str, str | None]] | None:
    """Return the rows of the shared service that a host belongs to, or None if it is not one."""
    labels = host.split(".")[-8:]
    names = [host, *(".".join(["*", *labels[index:]]) for index in range(len(labels)))]
    return next((SERVICES[name] for name in names if name in SERVICES), None)


def _plain_path(text: str) -> str | None:
    """Return a URL's path without needless escapes, or None if it may lead to another path."""
    path = re.split("[?#]", text, maxsplit=1)[0]
    if len(path) > _MAX_LENGTH:
        return None
    if "%" in path:
        path = re.sub("%([0-9A-Fa-f]{2})", _unescaped, path)
    return None if re.search(_UNCERTAIN_PATH, path) else path


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    is_unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if is_unreserved else found[0].upper()


def _parts(found: re.Match[str]) -> dict[str, str]:
    """Return the groups of a row's pattern as they go into a name. See `services`."""
    parts = {name: text or "" for name, text in found.groupdict().items()}
    if "name" in parts:
        parts["name"] = parts["name"].replace("%2F", "/").lower().removesuffix(".git")
    if "secret" in parts:
        from hashlib import sha256

        parts["secret"] = "#" + sha256(parts["secret"].encode()).hexdigest()[:20]
    return parts
