"""Reading an address: its host, port and path, and whether it names this machine."""

from __future__ import annotations

import re

BUCKETS = ("s3://", "gs://", "az://")  # what follows is a bucket's name, and no host
_AUTHORITY = r"(?:[^@\\\s]*@)?(?:\[([\da-fA-F:]+)\]|([\w.-]+))(?::([^@]*))?"
_DEFAULT_PORTS = {
    "http": 80,
    "https": 443,
    "ws": 80,
    "wss": 443,
    "ftp": 21,
    "ssh": 22,
    "sftp": 22,
    "scp": 22,
    "git": 9418,
    "rsync": 873,
    "postgres": 5432,
    "postgresql": 5432,
    "mysql": 3306,
    "redis": 6379,
    "rediss": 6379,
    "mongodb": 27017,
}


class Address:
    """The parts of a URL, a `user@host:port/path` or a bare name.

    `port` and `default_port` are those of the program, for an address that has none.
    """

    def __init__(self, text: str, port: str = "", default_port: int | None = None) -> None:
        scheme = re.match(r"([A-Za-z][\w+.-]*)://", text)
        self.scheme = scheme[1].lower() if scheme else ""
        rest = text[scheme.end() :] if scheme else text
        authority = re.split("[/?#]", rest, maxsplit=1)[0]
        self.path = rest[len(authority) :]
        """All that follows the host and the port."""
        found = re.fullmatch(_AUTHORITY, "[::1]" if text == "::1" else authority)
        self.host = (found[1] or found[2]).lower().rstrip(".") if found else None
        """The host, if every client would agree on it."""
        port = (found[3] if found else "") or port
        self.default_port = _DEFAULT_PORTS.get(self.scheme) if self.scheme else default_port
        self.port = port_in(port) if port else self.default_port
        self.is_plain = bool(self.host) and not (port and self.port is None)
        """Whether the host and the port are certain. `localhost:$PORT` may be `localhost:@a`."""
        # A database's URL can name another server in its query.
        if not self.scheme.startswith(("http", "ws")) and "?" in self.path:
            self.is_plain &= not re.search(r"(?i)host|service|port|proxy|socket|%", self.path)

    @property
    def is_loopback(self) -> bool:
        """Whether the host is this machine, as far as its name tells."""
        host = self.host or ""
        if host in ("localhost", "::1", "0.0.0.0") or host.endswith(".localhost"):
            return True
        first, *others = host.split(".")
        is_number = all(each.isascii() and each.isdigit() and len(each) <= 3 for each in others)
        return first == "127" and len(others) == 3 and is_number and max(map(int, others)) < 256

    @property
    def server(self) -> str:
        """The host, with the port unless that is the default."""
        host = f"[{self.host}]" if ":" in (self.host or "") else self.host
        return f"{host}" if self.port == self.default_port else f"{host}:{self.port}"


def host_of(address: str) -> str | None:
    """Return the host of a URL, a `user@host:path` or a bare name, if every client would agree."""
    return None if address.startswith(BUCKETS) else Address(address).host


def port_in(text: str) -> int | None:
    """Return the port that a text is, or None if it is no number of a port."""
    is_number = text.isascii() and text.isdigit() and len(text) <= 5
    return int(text) if is_number and 0 < int(text) < 65536 else None


def as_ssh_url(text: str) -> str:
    """Return scp's `user@host:path` as a URL. Any other text is returned as it is."""
    found = re.match(r"((?:[^/:@]*@)?(?:\[[^/\]]*\]|[^/:]+)):(?!//)/?", text)
    return f"ssh://{found[1]}/{text[found.end() :]}" if found else text
