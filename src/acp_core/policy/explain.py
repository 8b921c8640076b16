"""The policy's view of one shell command, with no conversation behind it."""

import shlex
from contextlib import closing
from typing import Any

from acp_core.effects.analysis import Analysis
from acp_core.effects.lines import add_line
from acp_core.effects.paths import Paths, project_root, slashed
from acp_core.judges import LoadOptions
from acp_core.judges.spec import PolicySpec
from acp_core.policy.call import Call
from acp_core.policy.conversation import Conversation
from acp_core.policy.judge import Policy
from acp_core.policy.state import Store
from acp_core.programs.catalogue import Catalogue
from acp_core.shell.context import LOCAL
from acp_core.shell.steps import Step


def explained(
    line: str, cwd: str, *, flagged: bool = False, policy: Policy | None = None
) -> dict[str, Any]:
    """Return what `policy` makes of a command line. By default that is plain `--judge policy`."""
    if policy is None:
        policy = Policy(PolicySpec("policy"), LoadOptions(), manifest_files=lambda manifest: [])
    cwd = slashed(cwd)
    root = project_root(cwd)
    config, catalogue = policy.config(root), Catalogue(policy.environ["ACP_HOME"])
    analysis = Analysis(Paths(cwd, root, policy.environ), catalogue)
    add_line(analysis, line)
    with closing(Store(None)) as store:
        conversation = Conversation(store, "", None, root)
        if flagged:
            conversation.flag("private", "--flagged")
            conversation.flag("untrusted", "--flagged")
        call = Call(analysis, config, conversation)
        hits = policy.hits(call, config, conversation)
    approval = policy.approval(call, config)
    distinct = dict.fromkeys((hit.rule, hit.level, hit.reason) for hit in hits)
    return {
        "level": hits[0].level if hits else "allow",
        "hits": [{"rule": rule, "level": level, "reason": why} for rule, level, why in distinct],
        "approval": {
            "approved": bool(approval.rules),
            "rules": approval.rules,
            "reason": approval.reason,
        },
        "runs": [_shown(step) for step in analysis.steps],
        "unresolved": [f"{each.text} ({each.kind})" for each in analysis.gaps],
        "settings": [*config.files, *(file.path for file, _ in config.rules.files)],
        "note": config.notes(),
        "problems": [*config.problems, *config.rules.mistakes, *catalogue.problems],
    }


def _shown(step: Step) -> str:
    line = " ".join(shlex.quote(word) if word.known else word for word in step.argv)
    return line if step.context.place == LOCAL else f"{line} (not here: {step.context.place})"
