"""A judge's name for a record or a status, whose reader must learn no token, password or folder."""

import re
import shlex

from acp_core.judges.spec import (
    ClaudeHookSpec,
    ClaudeHooksSpec,
    ManifestSpec,
    PolicySpec,
    ProgramSpec,
    PythonSpec,
    RulesSpec,
    ServiceSpec,
    Spec,
)

_HIDDEN = "..."


def public_name(spec: Spec) -> str:
    """Return a judge's kind, with the last part of its file or program, or its URL's host."""
    match spec:
        case PolicySpec():
            return f"policy:{_last_part(spec.file)}" if spec.file else spec.text
        case RulesSpec():
            return f"rules:{_last_part(spec.path)}"
        case ManifestSpec():
            return f"acs:{_last_part(spec.file)}"
        case ClaudeHooksSpec():
            return spec.PREFIX + _last_part(spec.file)
        case ClaudeHookSpec():
            return spec.PREFIX + _program(spec.command)
        case ProgramSpec():
            return f"exec:{_program(spec.command)}"
        case ServiceSpec():
            return _origin(spec.url)
        case PythonSpec():
            if not spec.is_file:
                return spec.source
            # Any text that fits no other form comes here, such as a URL with a typing mistake.
            return _last_part(spec.source) if spec.source.endswith(".py") else _HIDDEN


def _last_part(path: str) -> str:
    """Return the name of a file, unless the path may be something else, such as a URL."""
    name = re.split(r"[/\\]", path.rstrip("/\\"))[-1]
    return name if "://" not in path and re.fullmatch(r"[\w.+-]{1,100}", name) else _HIDDEN


def _program(command: str) -> str:
    """Return the name of a command's program. After `NAME=value`, any word may be the value's."""
    try:
        words = shlex.split(command.replace("\\", "/"))
    except ValueError:
        return _HIDDEN
    return _last_part(words[0]) if words and "=" not in words[0] else _HIDDEN


def _origin(url: str) -> str:
    """Return a URL's scheme, host and port. With an `@` past the host, that may be a password."""
    scheme, _, rest = url.partition("://")
    authority = re.split(r"[/?#\s]", rest)[0]
    host = authority.rpartition("@")[2]
    is_plain = re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?", host)
    return f"{scheme}://{host if is_plain and '@' not in rest[len(authority) :] else _HIDDEN}"
