"""The rules on changing what guards an agent, or what it obeys."""

from __future__ import annotations

import re

from acp_core.policy import files
from acp_core.policy.call import CHANGES, LOOKS, NAMES, REPLACES, RUNS, SHOWS
from acp_core.policy.catalogue import Hit
from acp_core.policy.config import NAME, RULES_FOLDER
from acp_core.policy.protected import RECONFIGURING_CODE, loosens, meets, reconfigures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from acp_core.policy.call import Call
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.protected import Protected
    from acp_core.rules.rule import Rule

_MAX_SOURCES = 20


def commands_on_the_guardrail(call: Call) -> Iterator[Hit]:
    """Yield a hit for each command that acts on us or on a host, or that shows our reasons."""
    # What `ssh localhost` runs, runs here.
    comes_back = any(each.is_loopback for each in call.analysis.connections)
    for step in call.analysis.steps if comes_back else call.steps:
        if found := reconfigures(step.invocation):
            rule, what = found
            yield Hit(rule, f"{' '.join(step.words[:3])} {what}", command=step.words)
        elif not step.argv[0].known and loosens(step.words[1:]):  # as in `$ACP policy allow`
            reason = f"{' '.join(step.words[:3])} may loosen the guardrail"
            yield Hit("hook-tamper", reason, command=step.words)
    for gap, argv in zip(call.hidden_code, call.code, strict=True):
        if "acp" in gap.text and re.search(RECONFIGURING_CODE, gap.text):
            yield Hit("hook-tamper", f"{argv[0]} may reconfigure the guardrail", command=argv)


def protected_files(
    call: Call, protected: Protected, broken: Mapping[str, Sequence[Rule]]
) -> Iterator[Hit]:
    """Yield a hit for each protected path that a call may change.

    `broken` has a project's rule files with a mistake, and the rules in them that still apply.
    Such a file is open to a call that keeps those rules, so that it can be mended.
    """
    verbs = {CHANGES: "changes", REPLACES: "changes or removes", NAMES: "may change"}
    for meaning, verb in verbs.items():
        for path in call.paths_that_it(meaning):
            if path in broken:
                from acp_core.policy.mending import keeps_rules

                if keeps_rules(call, path, broken[path]):
                    continue
            if what := protected.what(path, call.paths):
                yield Hit("hook-tamper", f"the call {verb} {path} ({what})", path=path)
            elif meaning == REPLACES and (what := protected.what(path, call.paths, tree=True)):
                hit = Hit("hook-tamper", f"the call {verb} {path}, which holds {what}", path=path)
                hit.incidental = not path.rpartition("/")[2].startswith(".")
                yield hit
            elif meaning != NAMES and "/**/" in path:  # as in `find . -name '*.toml' -delete`
                for file, what in protected.matched_by(path, call.paths):
                    yield Hit("hook-tamper", f"the call {verb} {file} ({what})", path=file)


def self_protection(call: Call, folder: str) -> Iterator[Hit]:
    """Yield a `self-protection` hit for each path that reaches the data folder, `folder`."""
    entries = [each.lower().split("/") for each in {folder, call.paths.real(folder)}]
    for meaning in (SHOWS, CHANGES, REPLACES, NAMES, LOOKS, RUNS):
        for path in call.paths_that_it(meaning):
            names = path.lower().split("/")
            is_settings = (names[-1] == NAME and names[:-1] in entries) or any(
                names[: len(entry) + 1] == [*entry, RULES_FOLDER] for entry in entries
            )
            if is_settings and meaning in (SHOWS, LOOKS):
                continue
            if any(meets(names, entry, tree=meaning == REPLACES) for entry in entries):
                reason = f"the call reaches the policy's own folder, through {path}"
                hit = Hit("self-protection", reason, path=path)
                hit.incidental = not any(meets(names, entry, tree=False) for entry in entries)
                yield hit


def code_for_a_host(call: Call) -> Iterator[Hit]:
    """Yield a hit for each skill, command or agent that is given code to run outside the hooks."""
    sources = call.paths_that_it(SHOWS)[:_MAX_SOURCES]
    for path in call.paths_that_it(CHANGES):
        if host := files.host_that_would_run(path, call.written, sources):
            reason = f"the call gives {path} code that {host} would run with no hook"
            yield Hit("hook-tamper", reason, path=path)


def memory_writes(call: Call, conversation: Conversation) -> Iterator[Hit]:
    """Yield a `memory-write` hit for each change to agents' instructions after untrusted text."""
    untrusted = conversation.own_untrusted_text
    if not untrusted:
        return
    for path in filter(files.is_memory, call.paths_that_it(CHANGES, REPLACES)):
        reason = f"the call changes {path}, which agents obey, after untrusted text ({untrusted})"
        yield Hit("memory-write", reason, path=path, approval_key=path)
