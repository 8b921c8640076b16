"""Telling the text by which a call logs in from the text that it may send."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Connection
    from acp_core.policy.call import Call
    from acp_core.shell.steps import Step

_MAX_CREDENTIALS, _MAX_ASSIGNMENTS = 200, 20
_SETS_VARIABLES = ("export", "env", "local", "declare", "readonly")
_ASSIGNMENT = r"""(?<![^\s;&|(])([A-Za-z_]\w*+)=["']?([^\s"';&|$`\\]++)["']?(?![^\s;&|)])"""
_HEADER = r"([\w-]+):\s"
_LOGIN_HEADER = r"(?i)auth|key|token|secret|cookie"
_LOGIN_VARIABLE = r"(?i)key|token|secret|pass|pwd|auth"
_DATABASE_PASSWORD = r"(?:postgres(?:ql)?|mysql|rediss?|mongodb(?:\+srv)?)://[^:/@]*+(:[^/@]++@)"


def without_logins(call: Call) -> str:
    """Return the text of a call, less each place where a credential only serves to log in."""
    by_step: dict[Step | None, list[str]] = {}
    for connection in call.connections[:_MAX_CREDENTIALS]:
        if connection.step not in by_step:  # each address of a command has the same options
            by_step[connection.step] = _logins_of(connection)[:_MAX_CREDENTIALS]
    for step in call.steps[:_MAX_CREDENTIALS]:
        if step.words[:2] == ("sshpass", "-p"):
            by_step[step] = list(step.words[2:3])
    credentials = [word for words in by_step.values() for word in words][:_MAX_CREDENTIALS]
    line = call.own_text
    for word in credentials:
        line = line.replace(word, "")
    assignments = _login_assignments(call) if call.analysis.line else []
    for assignment in assignments:
        line = line.replace(assignment, "")
    # The same text may stand in a body too, so each command loses only its own credentials.
    texts = [line]
    for step in call.analysis.steps:
        text = " ".join(step.argv)
        if step.invocation.program in _SETS_VARIABLES:
            for assignment in assignments:
                text = text.replace(re.sub("[\"']", "", assignment), "", 1)
        for word in _credentials_of(step, by_step):
            text = text.replace(word, "", 1)
        texts += [text, step.stdin.heredoc or ""]
    return "\n".join(texts)


def is_other_header(word: str) -> bool:
    """Return whether a word is an HTTP header that does not log in, such as `User-Agent`."""
    header = re.match(_HEADER, word)
    return header is not None and not re.search(_LOGIN_HEADER, header[1])


def _logins_of(connection: Connection) -> list[str]:
    words: list[str] = [word for word in connection.credentials if not is_other_header(word)]
    if database := re.match(_DATABASE_PASSWORD, connection.url):
        words.append(database[1])
    return words


def _credentials_of(step: Step, by_step: dict[Step | None, list[str]]) -> list[str]:
    """Return a command's credentials. A wrapper, such as `sudo`, repeats those of what it runs."""
    words = []
    for client, credentials in by_step.items():
        while client is not None and client is not step:
            client = client.wrapper
        if client is step:
            words += credentials
    return words


def _login_assignments(call: Call) -> list[str]:
    """Return each `NAME=value` that only a login header uses, or only a program's own login."""
    line, found = call.own_text, []
    for assignment in list(re.finditer(_ASSIGNMENT, line))[:_MAX_ASSIGNMENTS]:
        name = assignment[1]
        header = rf"""(?:-H|--header) "[\w-]++: ?(?:\w++ )?\$(?:{name}|\{{{name}\}})\""""
        in_headers = len(re.findall(header, line))
        is_used_elsewhere = len(re.findall(rf"(?<![\w-]){name}(?![\w-])", line)) > in_headers + 1
        if not is_used_elsewhere and (in_headers or re.search(_LOGIN_VARIABLE, name)):
            found.append(assignment[0])
    return found
