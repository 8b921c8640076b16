"""Finding secrets in text.

Every pattern starts with fixed text and cannot backtrack, so the time is linear. Each is compiled
only once its start has been seen: a hook that compiled them all would pay for it on every call.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from acp_core.secrets.values import confidence_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_ALNUM, _URL_SAFE = "[A-Za-z0-9]", "[A-Za-z0-9_-]"
# Not from inside a run, or each start in it would scan the rest.
_JWT_START = r"(?:(?<![\w-]eyJ)|(?<=\\[nt]eyJ)|(?<=%\w\weyJ))"
# The kind, its prefixes, and what follows one. These are the formats that the issuers publish.
_TOKENS = (
    ("aws-access-key", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALNUM + "{36,}+"),
    ("github-token", "github_pat_", r"\w{50,}+"),
    ("gitlab-token", "glpat- glrt- gldt- glptt-", r"[\w-]{20,}+(?:\.\w++){0,2}+"),
    ("anthropic-key", "sk-ant-", _URL_SAFE + "{32,}+"),
    ("openai-key", "sk-proj- sk-svcacct- sk-admin-", _URL_SAFE + "{32,}+"),
    ("api-key", "sk- sk-or-v1-", _ALNUM + "{32,}+"),
    ("stripe-key", "sk_live_ sk_test_ rk_live_ whsec_", _ALNUM + "{20,}+"),
    ("slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"\d[A-Za-z0-9-]{18,}+"),
    ("slack-webhook", "hooks.slack.com/services/", r"T\w{6,20}+/B\w{6,20}+/\w{20,}+"),
    ("google-key", "AIza", _URL_SAFE + "{35}"),
    ("google-token", "ya29. GOCSPX-", _URL_SAFE + "{28,}+"),
    ("npm-token", "npm_", _ALNUM + "{36,}+"),
    ("pypi-token", "pypi-AgE", _URL_SAFE + "{50,}+"),
    ("hugging-face-token", "hf_", _ALNUM + "{34,}+"),
    ("docker-token", "dckr_pat_", _URL_SAFE + "{27,}+"),
    ("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", "[a-f0-9]{64}"),
    ("shopify-token", "shpat_ shpss_ shpca_", "[a-fA-F0-9]{32}"),
    ("sendgrid-key", "SG.", _URL_SAFE + r"{22}\." + _URL_SAFE + "{43}"),
    ("vault-token", "hvs. hvb.", _URL_SAFE + "{24,}+"),
    ("groq-key", "gsk_", _ALNUM + "{52}"),
    ("xai-key", "xai-", _ALNUM + "{80}"),
    ("age-key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    ("wallet-key", "xprv yprv zprv", _ALNUM + "{107}"),
    ("jwt", "eyJ", _JWT_START + r"[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}+"),
)
_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}?PRIVATE KEY(?: BLOCK)?-----((?:[^-]++|-(?!----))*+)"
    r"(-----END [A-Z0-9 ]{1,40}+-----)?"
)
_BASE64 = "[A-Za-z0-9+/=]"
# A name counts if it ends in one of these.
_NAMES = (
    *("secret", "token", "password", "passwd", "passphrase", "_pass", "_pwd", "credential"),
    *("key", "secret_key_base", "_auth"),
)
_KEY_KINDS = "api access secret private account auth client signing encryption master license app"
# What `find_in_each` puts between texts. Every pattern stops at it as at the end of a text.
_SEPARATOR = "\n-----\n"
_ASSIGNED = (
    r"""s?(?:_?\d{1,3})?\\?["']?(?P<sign>[ \t]{0,8}+(?::=|=>|[:=])[ \t]{0,8}+)\\?"""
    r"""(?:"(?P<double>[^"\n\\]{8,4096}+)|'(?P<single>[^'\n]{8,4096}+)|"""
    # An & is part of a password, unless the next field of a query or the next command follows.
    r"""(?P<bare>(?!=)(?:[^\s"'`,;&\\]|&(?![&\s]|amp;|[\w.\[\]-]{1,40}+=)|"""
    rf"&(?={_SEPARATOR})){{8,}}+))"
)
_LABELLED = (
    ("url-password", "://", r"""[^\s:/@"]{0,100}+:([^\s/@"]{3,200}+)@"""),
    ("bearer-token", "bearer ", r"([\w.~+/-]{20,}+=*+)"),
    ("basic-auth", "authorization: basic ", r"([\w+/]{12,}+=*+)"),
    *(
        (
            "seed-phrase",
            label,
            r"""["']?[ \t]?[:=][ \t]?["']?((?:[a-z]{3,8}+ ){11,23}+[a-z]{3,8}+)""",
        )
        for label in ("mnemonic", "seed phrase", "seed_phrase", "recovery phrase")
    ),
)
_PLACEHOLDER = (
    r"(?i)^\$\(|\$\{|\{\{|^<.*>$|^https?:|xxxx|\*\*\*|\.\.\.|example|change.?me|your[_ -]"
    r"|placeholder|redacted|^(?:password|passwd|secret|pass|pwd)$"
)
# How a variable, a path or a template starts. So does one generated secret in ten.
_REFERENCE = r"^[$%<{(\[/~.@*]|\$\("

KINDS = frozenset(row[0] for row in (*_TOKENS, *_LABELLED)) | {"private-key", "assignment"}
"""Every value of `Secret.kind`."""


@dataclass(frozen=True)
class Secret:
    """A secret, and where it stands in the text that was searched."""

    kind: str
    start: int
    end: int
    value: str = field(repr=False)
    """`text[start:end]`."""
    confidence: str = field(default="high", compare=False)
    """It is "high" for a known format or a private key, "medium" for a labelled value that may well be
    real, and "low" for one that reads as made up."""


def find_secrets(text: str) -> list[Secret]:
    """Return the known tokens, private keys and secret-looking assignments, in order and apart."""
    # One character for each of the text's, so that positions carry over.
    plain = text if text.isascii() else text.encode("ascii", "replace").decode()
    spans = [(*span, "high") for span in (*_tokens(plain), *_private_keys(plain))]
    for start, end, kind in _labelled(plain, plain.lower()):
        spans.append((start, end, kind, _confidence(plain, start, end, kind)))
    found: list[Secret] = []
    for start, end, kind, confidence in sorted(spans, key=lambda span: span[0]):
        if found and start < found[-1].end:
            last = found.pop()
            start, end, kind = last.start, max(end, last.end), last.kind
            confidence = max(confidence, last.confidence, key=("low", "medium", "high").index)
        found.append(Secret(kind, start, end, "", confidence))
    return [Secret(s.kind, s.start, s.end, text[s.start : s.end], s.confidence) for s in found]


def _confidence(text: str, start: int, end: int, kind: str) -> str:
    if kind in ("seed-phrase", "basic-auth"):
        return "medium"
    value, label = text[start:end], text[max(start - 20, 0) : start].lower()
    is_local = kind == "url-password" and text.startswith(("@localhost", "@127.0.0.1"), end)
    if is_local and not _is_generated(value):
        return "low"
    is_password = kind == "url-password" or any(word in label for word in ("pass", "pwd", "secret"))
    return confidence_of(value, is_password=is_password)


def find_in_each(texts: list[str]) -> dict[int, list[Secret]]:
    """The secrets of each text that has any, by the text's index.

    The texts are searched as one, since to start a search costs as much as to scan a kilobyte.
    """
    found: dict[int, list[Secret]] = {}
    index = offset = 0
    for secret in find_secrets(_SEPARATOR.join(texts)):
        while secret.start >= offset + len(texts[index]):
            offset += len(texts[index]) + len(_SEPARATOR)
            index += 1
        start, end = secret.start - offset, secret.end - offset
        moved = Secret(secret.kind, start, end, secret.value, secret.confidence)
        found.setdefault(index, []).append(moved)
    return found


def possible_labels(names: Iterable[str]) -> set[str]:
    """The names, such as the keys of a JSON object, that may mark their value as a secret."""
    holds_a_name = re.compile("|".join(_NAMES)).search
    return {name for name in names if holds_a_name(name.lower())}


def redact_secrets(text: str) -> str:
    """Return `text` with `[redacted KIND]` in the place of each secret."""
    return with_markers(text, find_secrets(text))


def with_markers(text: str, secrets: list[Secret]) -> str:
    """Return `text` with `[redacted KIND]` in the place of each of these `secrets`."""
    pieces, done = list[str](), 0
    for secret in secrets:
        pieces += (text[done : secret.start], f"[redacted {secret.kind}]")
        done = secret.end
    return "".join([*pieces, text[done:]])


def _after(start: str, rest: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(re.escape(start) + rest, text) if start in text else iter(())


def _tokens(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the kind of each token of a known format."""
    for kind, prefixes, rest in _TOKENS:
        for prefix in prefixes.split():
            for found in _after(prefix, rest, text):
                # "task-" ends in "sk-". An escape such as \n or %3D is no part of a word.
                before = text[max(found.start() - 3, 0) : found.start()]
                in_a_word = before[-1:].isalnum() and before[-2:-1] != "\\" and before[-3:-2] != "%"
                if not (in_a_word and prefix in ("sk-", "hf_", "SG.", "ASIA", "ACCA", "ABIA")):
                    yield *found.span(), kind


def _private_keys(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the kind of each private key."""
    if "PRIVATE KEY" not in text:
        return
    for found in re.finditer(_KEY, text):
        start, end = found.span(1)
        # Code that handles keys has the header too, and no key after it.
        if not re.search(_BASE64 + "{40}", text[start : min(start + 400, end)]):
            continue
        if not found[2]:  # the output was cut short
            lines = re.finditer(_BASE64 + "{16,}+", text[start : min(start + 8192, end)])
            end = start + max(line.end() for line in lines)
        yield found.start(), found.end() if found[2] else end, "private-key"


def _labelled(text: str, lower: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the kind of each value whose label says that it is secret."""
    for kind, label, rest in _LABELLED:
        for found in _after(label, rest, lower):
            value = text[slice(*found.span(1))]
            if not _stands_in(value) and (kind != "bearer-token" or _has_digit(value)):
                yield *found.span(1), kind
    kinds = "|".join(f"(?<={kind}key)|(?<={kind}[_.-]key)" for kind in _KEY_KINDS.split())
    for name in _NAMES:
        rest = f"(?:{kinds}){_ASSIGNED}" if name == "key" else _ASSIGNED
        for found in _after(name, rest, lower):
            start, end = found.span(found.lastgroup or 0)
            before = lower[max(found.start() - 14, 0) : found.start()].rstrip("_-")
            if name == "token" and before.endswith(("page", "next", "continuation", "sync")):
                continue
            is_variable = (
                found["sign"] == "=" and text[found.start() : found.start("sign")].isupper()
            )
            if _is_secret(text[start:end], found, is_variable=is_variable):
                yield start, end, "assignment"


def _is_secret(value: str, found: re.Match[str], *, is_variable: bool) -> bool:
    """Return whether an assigned value looks secret.

    Of `NAME=value` nearly any value counts. In code, most are names, calls or messages.
    """
    if _stands_in(value):
        return False
    quoted = not found["bare"]
    is_code = r"^&?[\w:]++<|^Uint8Array|^[a-z]++\d++[A-Z][a-z]{2,}+$"
    if not quoted and not is_variable and re.search(is_code, value[:100]):
        return False
    if re.match(r"[\^~]?\d++\.\d++\.\d++(?:$|-)", value):  # a version
        return False
    if not quoted and re.search(r"[(\[]", value):
        # Minified code has no space at the sign, and other code closes its brackets.
        is_setting = " " in found["sign"] and len(value) >= 32 and value[-1] not in "()[]{}:"
        return (is_variable or is_setting) and _is_generated(value)
    if is_variable:
        return not (value.isdigit() and len(value) < 12)
    is_a_name = re.fullmatch(
        r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)++[):]*+|[A-Z_0-9]*_[A-Z_0-9]*+", value[:200]
    )
    mixed = _has_digit(value) and not value.rstrip(")").isdigit()
    return " " not in value and not is_a_name and (mixed or (quoted and _is_random(value)))


def _stands_in(value: str) -> bool:
    start = value[:100]
    if re.search(_PLACEHOLDER, start):
        return True
    return re.search(_REFERENCE, start) is not None and not _is_generated(start)


def _is_generated(value: str) -> bool:
    """Whether letters, digits and signs take turns as they do in a random draw."""
    start = value[:100]
    if len(start) < 16 or " " in start:
        return False
    if re.fullmatch(r"[$@~]?[\w./-]++", start):  # a path or a name may do so too, in one case
        rarer = min(len(re.findall(case, start)) for case in ("[a-z]", "[A-Z]"))
        if 5 * rarer < len(start):
            return False
    return len(re.findall(r"[a-z]++|[A-Z]++|\d++|[\W_]++", start)) > 0.45 * len(start)


def _has_digit(value: str) -> bool:
    return re.search(r"\d", value) is not None


def _is_random(value: str) -> bool:
    """Whether the case changes more often than it does in a name."""
    return len(re.findall("[a-z][A-Z]", value)) * 5 > len(value)
