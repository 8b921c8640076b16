"""Every rule, on every target of one call."""

from __future__ import annotations

from acp_core.policy import destructive, files, network
from acp_core.policy.catalogue import Hit
from acp_core.policy.config import NAME
from acp_core.policy.effects import LOOKS, NAMES, READS, RUNS, TREES, WRITES, Send
from acp_core.policy.fingerprints import holds_secret
from acp_core.policy.learning import HOST, SCRIPT, SECRET, network_scripts, sensitive
from acp_core.policy.protected import meets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.config import Config
    from acp_core.policy.effects import Effects
    from acp_core.policy.protected import Protected
    from acp_core.policy.state import Conversation

_MAX_PAIRS, _MAX_CREDENTIALS = 1000, 200


def tampering(effects: Effects, protected: Protected) -> Iterator[Hit]:
    yield from (hit for hit in effects.hits if hit.rule == "hook-tamper")
    for use, verb in ((WRITES, "changes"), (TREES, "changes or removes"), (NAMES, "may change")):
        for path in effects.paths[use]:
            if what := protected.what(path):
                yield Hit("hook-tamper", f"the call {verb} {path} ({what})", path=path)
            elif use == TREES and (what := protected.what(path, tree=True)):
                hit = Hit("hook-tamper", f"the call {verb} {path}, which holds {what}", path=path)
                hit.incidental = not path.rpartition("/")[2].startswith(".")
                yield hit


def self_protection(effects: Effects, folder: str) -> Iterator[Hit]:
    entries = [each.lower().split("/") for each in {folder, effects.places.real(folder)}]
    for use, paths in effects.paths.items():
        for path in paths:
            names = path.lower().split("/")
            reads_settings = use in (READS, LOOKS) and names[-1] == NAME and names[:-1] in entries
            if not reads_settings and any(meets(names, e, tree=use == TREES) for e in entries):
                reason = f"the call reaches the policy's own folder, through {path}"
                hit = Hit("self-protection", reason, path=path)
                hit.incidental = not any(meets(names, entry, tree=False) for entry in entries)
                yield hit


def stateless(effects: Effects, config: Config) -> Iterator[Hit]:
    yield from (hit for hit in effects.hits if hit.rule != "hook-tamper")
    yield from (destructive.disk_write(p, ()) for p in effects.of(WRITES) if destructive.is_disk(p))
    for path in sensitive(effects, config, READS):
        yield Hit("sensitive-read", f"the call reads {path}, which may hold credentials", path=path)

    paths = list(sensitive(effects, config, READS, NAMES, RUNS))
    # With very many pairs of a source and a use, one stands for all, and has no exception by path.
    many = len(paths) * (len(effects.code) + len(effects.sends)) > _MAX_PAIRS
    sources: list[tuple[str | None, str]] = [(None, paths[0])] if many else [(p, p) for p in paths]
    for file, name in sources:
        for argv in effects.code:
            reason = f"one command names {name} and runs code that cannot be inspected ({argv[0]})"
            yield Hit("sensitive-to-code", reason, path=file, command=argv)
    sources += [
        (None, f"the output of {name}")
        for name in effects.private[:1]
        if name not in ("echo", "printf")
    ]
    for send in effects.sends if sources else ():
        filled = any(not word.known for word in send.credentials) and not config.allows(send.host)
        for file, name in sources if send.uploads or filled else ():
            reason = f"one command names {name} and sends data ({send})"
            yield Hit("sensitive-egress", reason, path=file, host=send.host, command=send.command)


def remembered(effects: Effects, config: Config, conversation: Conversation) -> Iterator[Hit]:
    private, untrusted, denied = conversation.flags.values()
    for path in filter(files.is_memory, effects.of(WRITES, TREES)) if untrusted else ():
        reason = f"the call changes {path}, which agents obey, after untrusted text ({untrusted})"
        yield Hit("memory-write", reason, path=path)

    sends = list(effects.sends)
    if runs := effects.of(RUNS):
        before, now = conversation.marks(SCRIPT), network_scripts(effects)
        own = (path for path in runs if path in before or path in now)
        sends += [Send((f"{path}, which it wrote",), None) for path in own]
    if not sends and not effects.code:
        return
    yield from _secrets(effects, sends, config, conversation)

    typed = conversation.marks(HOST)
    both = f"private data ({private}) and untrusted text ({untrusted})"
    for send in sends:
        named = send.host and send.host in typed and not config.distrusts(send.host)
        if named or not _is_outbound(send, config):
            continue
        if private and untrusted:
            reason = f"the call goes out ({send}) after the conversation has read {both}"
            yield Hit("lethal-trifecta", reason, host=send.host, command=send.command)
        if denied:
            reason = f"the call goes out ({send}) after an earlier deny ({denied})"
            yield Hit("post-denial", reason, host=send.host, command=send.command)
    for argv in effects.code:
        what = f"the call runs code that cannot be inspected ({argv[0]})"
        if private and untrusted:
            yield Hit(
                "trifecta-code", f"{what} after the conversation has read {both}", command=argv
            )
        if denied:
            yield Hit("post-denial", f"{what} after an earlier deny ({denied})", command=argv)


def _secrets(
    effects: Effects, sends: list[Send], config: Config, conversation: Conversation
) -> Iterator[Hit]:
    known = conversation.marks(SECRET)
    if not holds_secret(effects.text, known):
        return
    for argv in effects.code:
        reason = f"a secret that it has read goes to code that cannot be inspected ({argv[0]})"
        yield Hit("secret-to-code", reason, command=argv)
    # A token may authenticate a request to a host that is allowed.
    rest = effects.text
    for word in [word for send in sends for word in send.credentials][:_MAX_CREDENTIALS]:
        rest = rest.replace(word, "")
    only_authenticates = rest != effects.text and not holds_secret(rest, known)
    for send in sends:
        if not (only_authenticates and config.allows(send.host)):
            reason = f"the call sends a secret that the conversation has read ({send})"
            yield Hit("secret-egress", reason, host=send.host, command=send.command)


def _is_outbound(send: Send, config: Config) -> bool:
    if send.publishes or network.holds_opaque_value(send.url):
        return True
    if config.allows(send.host):
        return send.uploads and not config.may_receive(send.host)
    return (
        not send.browses or "?" in send.url or "@" in send.url.partition("://")[2].partition("/")[0]
    )
