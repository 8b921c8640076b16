"""Code that is not bash. All that can be done is to look in it for paths and for words."""

from __future__ import annotations

import re

from acp_core.policy import network
from acp_core.policy.catalogue import Hit
from acp_core.policy.effects import NAMES, READS, Effects, Send
from acp_core.shell.script import UnknownWord, Word

_WRITES = (
    r"(?i)write|dump\(|unlink|remove|rename|replace|rmtree|truncate|chmod|copy|move|system|spawn"
    r"""|subprocess|exec|['"][wax]\+?b?['"]|r\+|>|\b(?:rm|mv|cp|del|ri|set|add|out|clear|new)\b"""
)
_RECONFIGURES = (
    r"""\bacp['", ]+(?:(?:un)?install|policy['", ]+(?:reset|last)|ledger['", ]+purge)"""
    r"|acp_core\.(?:cli|recorder)"
)
_MAX_PATHS = 5000


def unresolved(effects: Effects, argv: tuple[str, ...]) -> None:
    effects.code.append(argv)
    reason = f"What {argv[0]} would run cannot be told. Write the commands out."
    effects.hits.append(Hit("unresolved-code", reason, command=argv))


def analyse(effects: Effects, argv: tuple[str, ...], code: str, directory: Word | None) -> None:
    unresolved(effects, argv)
    paths = _paths(code)
    if len(paths) > _MAX_PATHS:
        return effects.too_large(f"more than {_MAX_PATHS:,} paths")
    effects.use(READS, paths, directory)
    effects.use(NAMES, paths if re.search(_WRITES, code) else (), directory)
    if re.search(network.NETWORK_CODE, code):
        effects.sends.append(send := Send(argv, None))  # it need not connect to a URL that it names
        send.uploads = True
        effects.untrusted.append(argv[0])
    if re.search(_RECONFIGURES, code):
        reason = f"{argv[0]} may reconfigure the guardrail"
        effects.hits.append(Hit("hook-tamper", reason, command=argv))


def _paths(code: str) -> list[Word]:
    """`process.env` and `self.key` are no files, so a bare name needs quotes or a leading dot."""
    found = re.findall(r"""(?<![\w.)\]])(?:['"]([\w.-]++)['"]|(\.[\w.-]++))""", code)
    names = {name for pair in found for name in pair}
    words = dict.fromkeys(re.findall(r"[\w~$.@/-]++(?::/[\w./-]++)?", code))
    return [UnknownWord(word) for word in words if "/" in word or word in names]
