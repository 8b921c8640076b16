"""Finding the secrets that their place gives away: in a URL, a header, a command line or .netrc."""

from __future__ import annotations

import re

from acp_core.secrets import known, values
from acp_core.secrets.spans import GAP, matches_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.secrets.spans import Span

_URL = r"""([^\s:/@"]{0,100}+):([^\s/@"]{3,200}+)@(?=([\w.-]{0,100}+))"""
_LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0", "host.docker.internal")
_SIGN = r"""\\?["']?[:=] {0,2}+\\?["']?"""
# The kind, the label in lower case, and what follows the label.
_HEADERS = (
    ("bearer-token", "bearer ", r"([\w.~+/-]{20,}+=*+)"),
    ("basic-auth", "authorization", _SIGN + r"basic ([\w+/]{10,}+=*+)"),
    # Another scheme, such as `token`, or none.
    ("bearer-token", "authorization", _SIGN + r"(?:[a-z-]{3,12}+ )?([\w~+/-]{20,}+=*+)(?![.(])"),
    ("basic-auth", '"auth', r"""\\?": ?\\?"([a-z0-9+/]{12,}+=*+)\\?\""""),
)
_SEED_LABELS = ("mnemonic", "seed phrase", "seed_phrase", "recovery phrase")
_SEED = r"""["']?[ \t]?[:=][ \t]?["']?((?:[a-z]{3,8}+ ){11,23}+[a-z]{3,8}+)"""
_NETRC = (
    rf"(?P<host>\w[\w.:-]{{0,200}}+){GAP}(?:(?:login|account|port){GAP}(?P<user>\w\S{{0,200}}+){GAP}){{0,3}}+"
    rf"password{GAP}(?!-----)\"?(?P<password>[^\s\"\\]{{4,4096}}+)"
)
# The rest of one command, which a backslash may continue on the next line.
_COMMAND = (
    r"""(?:[^\n;|&\\"']|"[^"\n]{0,500}+"|'[^'\n]{0,500}+'|\\\r?\n(?!-----)|[\\"']){0,2000}+"""
)
_ARGUMENT = r"""(?:\\?"([^"\n\\]{4,500}+)|'([^'\n]{4,500}+)|([^\s"'`;|\\]{4,500}+))"""


def find(text: str, lower: str) -> Iterator[Span]:
    """Yield each such secret in a text. `lower` is the text in lower case."""
    yield from _in_urls(text)
    yield from _in_headers(text, lower)
    yield from _seed_phrases(text, lower)
    if "password" in lower:
        yield from _in_netrc(text)
    for commands, options, value in known.OPTIONS:
        for command in commands:
            yield from _in_commands(text, command, options, value)


def _password_confidence(user: str, password: str) -> str | None:
    """Return the confidence in the password of a user, or None if the two are an example."""
    if user == password or f"{user}:{password}" in known.PUBLISHED:
        # Some services take a token as both.
        return "medium" if values.looks_generated(password) else None
    if password.isdigit():  # which under a name would be a count
        return "low" if password in "01234567890" else "medium"
    return values.confidence_of(password, is_password=True)


def _in_urls(text: str) -> Iterator[Span]:
    """Yield the password of each URL that has one."""
    for found in matches_after("://", _URL, text):
        user, password, host = found.groups()
        if user.endswith("["):  # as in a manual's `user[:password]@host`
            continue
        if confidence := _password_confidence(user, password):
            # A host with no dot is most often a container beside the application.
            is_local = host in _LOOPBACK or ("." not in host and password.isalpha())
            if is_local and not values.looks_generated(password):
                confidence = "low"
            yield *found.span(2), "url-password", confidence


def _in_headers(text: str, lower: str) -> Iterator[Span]:
    """Yield the value of each `Authorization` header, and of each `auth` in Docker's settings."""
    for kind, label, rest in _HEADERS:
        for found in matches_after(label, rest, lower):
            start, end = found.span(1)
            if confidence := _header_confidence(text[start:end], kind):
                yield start, end, kind, confidence


def _header_confidence(value: str, kind: str) -> str | None:
    """Return the confidence in the credentials of a header, or None if they are a name."""
    if kind == "basic-auth" and value not in known.PUBLISHED and (pair := _decoded_pair(value)):
        user, password = pair
        # An API key often stands in the place of the user. Encoded, even an example is masked.
        if values.looks_generated(user) or not password:
            return "medium"
        return _password_confidence(user, password) or "low"
    if re.search(r"\d", value) or not values.reads_as_words(value):
        return values.confidence_of(value, is_password=False)
    return None


def _decoded_pair(value: str) -> tuple[str, str] | None:
    """Return the user and the password that a value holds in base64, if it does."""
    import binascii

    try:
        decoded = binascii.a2b_base64(value[:400] + "==").decode("ascii")
    except ValueError:
        return None
    user, colon, password = decoded.partition(":")
    return (user, password) if colon else None


def _seed_phrases(text: str, lower: str) -> Iterator[Span]:
    """Yield each labelled phrase from which a wallet's keys are made."""
    for label in _SEED_LABELS:
        for found in matches_after(label, _SEED, lower):
            if found[1] not in known.PUBLISHED:
                # The test vectors repeat one word.
                confidence = "medium" if len(set(found[1].split())) > 6 else "low"
                yield *found.span(1), "seed-phrase", confidence


def _in_netrc(text: str) -> Iterator[Span]:
    """Yield the password of each machine in a .netrc file."""
    for found in matches_after("machine ", _NETRC, text):
        is_prose = not found["user"] and "." not in found["host"]
        confidence = _password_confidence(found["user"] or "", found["password"])
        if confidence and not is_prose:
            yield *found.span("password"), "assignment", confidence


def _in_commands(text: str, command: str, options: list[str], value: str) -> Iterator[Span]:
    """Yield the passwords that one entry of contract/secrets/options.toml describes."""
    # The pattern of the option is compiled only for a command that has it.
    end = 0
    while (start := text.find(command, end)) >= 0:
        whole = re.compile(_COMMAND).match(text, start)
        end = whole.end() if whole else start + 1
        for option in options:
            if text.find(f" {option}", start, end) < 0:
                continue
            gap = "" if value == "attached" else "(?:=| {0,4}+)"
            pattern = re.compile(f" {option}(?!-){gap}(?!-){_ARGUMENT}")
            for found in pattern.finditer(text, start, end):
                yield from _in_argument(found, is_pair=value == "user:password")


def _in_argument(found: re.Match[str], *, is_pair: bool) -> Iterator[Span]:
    """Yield the password in an argument that `_ARGUMENT` matched."""
    group = found.lastindex or 0
    (start, end), user, password = found.span(group), "", found[group]
    if is_pair:
        user, colon, password = password.partition(":")
        if colon and _is_key(user) and len(password) < 16:  # as in `-u KEY:` or `-u KEY:X`
            yield start, start + len(user), "assignment", "medium"
        start += len(user) + 1
        if quoted := re.compile(_ARGUMENT).match(found.string, start) if not password else None:
            (start, end), password = (
                quoted.span(quoted.lastindex or 0),
                quoted[quoted.lastindex or 0],
            )
    # A port, as in `docker run mysql -p3306:3306`, or a word that stands for the password.
    is_port = re.fullmatch(r"[\d.]++:[\d:]++|\d{1,5}", password)
    is_name = re.fullmatch(r"[A-Za-z_-]++", password) and values.has_code_word(password)
    if (
        len(password) < 4
        or is_port
        or user.startswith("<")
        or (is_name and not values.is_made_up(password))
    ):
        return
    if confidence := _password_confidence(user, password):
        yield start, end, "assignment", confidence


def _is_key(user: str) -> bool:
    is_word = re.fullmatch(r"[\w-]++", user) is not None
    return is_word and values.looks_generated(user) and not values.is_no_secret(user)
