"""`--judge rules:PATH`: a file or a folder of rules as a judge, with no settings and no memory."""

from __future__ import annotations

import os
from contextlib import contextmanager

from acp_adapters.origin import project_start
from acp_contract import Decision, EventKind, Verdict
from acp_core import remedies
from acp_core.effects.analysis import Analysis
from acp_core.effects.paths import Paths, project_root, slashed
from acp_core.effects.tools import add_tool
from acp_core.home import data_folder
from acp_core.judges import ExternalJudge, JudgeError
from acp_core.judges.hook_home import account_data_folder
from acp_core.programs.catalogue import Catalogue
from acp_core.rules.keys import DECISIONS
from acp_core.rules.ruleset import RuleSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_contract import ToolCallEvent
    from acp_core.judges import LoadOptions
    from acp_core.judges.spec import RulesSpec
    from acp_core.rules.rule import Match

_SHOWN = 5


class Rules(ExternalJudge):
    """Some rules, as a judge. A mistake in one is a failure, and the others still apply."""

    only_reads_results = True

    def __init__(self, spec: RulesSpec, options: LoadOptions) -> None:
        if not spec.path:
            raise JudgeError("name a file or a folder of rules, as rules:PATH")
        self._path = slashed(os.path.expanduser(spec.path))
        # A grammar can make a program look harmless, so no variable chooses an installed hook's.
        fallback = account_data_folder() if options.installed and not options.home else None
        self._home = data_folder(options.home or fallback)
        self._rules = RuleSet()
        self._may_approve = options.may_approve
        folder, found, _ = f"{self._path}/".rpartition("/.acp/")
        is_projects = bool(found) and f"{folder}/.acp" != slashed(self._home)
        self._rules.add(self._path, may_approve=not is_projects)

    def check(self) -> None:
        """Raise if a file has a mistake, or if there is no rule at all."""
        if self._rules.mistakes:
            raise JudgeError("; ".join(self._rules.mistakes[:_SHOWN]), remedies.MEND_RULE_FILE)
        if not self._rules.own_rules():
            raise JudgeError(f"{self._path} holds no rule", remedies.MEND_RULE_FILE)

    @contextmanager
    def for_many_targets(self) -> Iterator[Rules]:
        with self._rules.for_many_targets():
            yield self

    def answers(self, event: ToolCallEvent) -> Iterator[Verdict]:
        if event.tool is None or event.event not in (EventKind.PRE_TOOL, EventKind.UNKNOWN):
            yield Verdict.allow()
            return
        root = project_root(slashed(project_start(event, os.environ)))
        analysis = Analysis(Paths(event.meta.cwd or root, root, os.environ), Catalogue(self._home))
        add_tool(analysis, event, one_target=True)
        guesses = self._rules.guesses(analysis)
        matches = list(self._rules.matches(analysis, guesses, event.tool, event.input, {}))
        yield from _verdicts(matches)
        for gap in (*analysis.gaps, *(guesses.gaps if guesses else ())):
            if gap.hides_commands:  # the part that was not read could match any rule
                reason = f"This call is too large to check: {gap.text}. Split it up."
                yield Verdict.deny(reason, rule="too-large")
                break
        self.check()
        if problems := analysis.catalogue.problems:
            raise JudgeError("; ".join(problems), remedies.MEND_PROGRAM_FILE)
        if self._may_approve and not matches and (rules := self._rules.approving({})):
            from acp_core.rules.approval.coverage import approval_of

            for rule in approval_of(rules, analysis, event.tool, event.input).rules:
                yield Verdict.allow(approve=True, rule=rule)


def _verdicts(matches: list[Match]) -> Iterator[Verdict]:
    """Yield the strictest decision with its messages, then a bare verdict for each other rule."""
    if not matches:
        yield Verdict.allow()
        return
    first, *others = sorted(matches, key=lambda match: DECISIONS.index(match.decision))
    lines = [f"{m.rule.id}: {m.message}" for m in matches if m.decision == first.decision]
    text = "\n".join(list(dict.fromkeys(lines))[:_SHOWN])
    if first.decision == "alert":
        yield Verdict.allow(user_message=text, rule=first.rule.id)
    else:
        yield Verdict(Decision(first.decision), text, rule=first.rule.id)
    named = {first.rule.id}
    for match in others:
        if match.rule.id not in named:
            named.add(match.rule.id)
            decision = Decision.ALLOW if match.decision == "alert" else Decision(first.decision)
            yield Verdict(decision, rule=match.rule.id)
