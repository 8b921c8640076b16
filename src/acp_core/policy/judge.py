"""The policy as a judge: it applies the rules to an event, answers, and then learns from it."""

from __future__ import annotations

import os
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress

from acp_adapters.origin import origin_of
from acp_contract import Decision, EventKind, Verdict
from acp_contract._settings import SETTINGS
from acp_core import remedies
from acp_core.effects.analysis import Analysis
from acp_core.effects.paths import Paths, project_root, slashed
from acp_core.effects.tools import add_tool
from acp_core.home import SHADOW_FOLDER, data_folder
from acp_core.judges import ExternalJudge, JudgeError
from acp_core.policy import approvals, destructive, exfiltration, learning, state, tampering
from acp_core.policy.call import Call
from acp_core.policy.catalogue import ARMING, LEVELS
from acp_core.policy.config import NAME, RULES_FOLDER, Config
from acp_core.policy.conversation import Conversation, try_a_conversation
from acp_core.policy.protected import Protected
from acp_core.policy.state import Store
from acp_core.policy.verdicts import verdict_for, with_rules
from acp_core.programs.catalogue import Catalogue
from acp_core.runtime import canary
from acp_core.storage import faults

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from contextlib import AbstractContextManager

    from acp_adapters.origin import Origin
    from acp_contract import ToolCallEvent
    from acp_core.judges import LoadOptions
    from acp_core.judges.spec import ManifestSpec, PolicySpec
    from acp_core.policy.catalogue import Hit
    from acp_core.policy.stops import Stop
    from acp_core.rules.approval.coverage import Approval

_CALLS = (EventKind.PRE_TOOL, EventKind.UNKNOWN)  # a payload that names no event may be a call
_MAX_MISTAKES = 5
_UNTRUSTED_CONTENT = "untrusted-content"
"""The alert that marks, in the ledger, the event that first brought untrusted text in."""

_Problems = dict[str, str]
"""The cause of each failure, with its remedy."""


class Policy(ExternalJudge):
    """The built-in policy, as a judge.

    A broken database or settings file is a failure. The rules are applied all the same.
    """

    only_reads_results = True
    on_hits: Callable[[list[Hit]], None] | None = None
    """If set, it is given the hits behind each verdict on a call, just before that verdict."""

    def __init__(
        self,
        spec: PolicySpec,
        options: LoadOptions,
        manifest_files: Callable[[ManifestSpec], list[str]],
    ) -> None:
        """`manifest_files` lists the files of a manifest among the judges, to protect them."""
        self._spec, self._options = spec, options
        self._folder = slashed(data_folder(options.home))
        self._memory = options.memory or self._folder
        if options.shadow:
            self._memory = f"{self._folder}/{SHADOW_FOLDER}/{options.shadow}"
        self._is_folder_named = options.home is not None
        self._assumes_yes = options.assumes_yes
        self._only_tampering = spec.only_tampering
        self._named = spec.file is not None
        self._file = (
            slashed(os.path.expanduser(spec.file)) if spec.file else f"{self._folder}/{NAME}"
        )
        self.environ = {**os.environ, "ACP_HOME": self._folder}
        rules_folder = f"{os.path.dirname(self._file)}/{RULES_FOLDER}"
        self._protected = Protected(
            (self._folder, self._file, rules_folder), options.beside, manifest_files, self.environ
        )

    @contextmanager
    def for_many_targets(self) -> Iterator[ExternalJudge]:
        with ExitStack() as stack:
            yield _PolicyForOneCall(self, stack)

    def config(self, root: str | None) -> Config:
        """Return the policy's settings in the project at `root`."""
        if self._only_tampering:
            return Config(None, None)
        return Config(self._file, root, required=self._named)

    def check(self) -> None:
        """Raise if the settings have a mistake, or if a data folder that was named is unusable."""
        config = self.config(None)
        problems = dict.fromkeys(config.problems, remedies.MEND_POLICY_FILE)
        problems |= dict.fromkeys(config.rules.mistakes[:_MAX_MISTAKES], remedies.MEND_RULE_FILE)
        if self._is_folder_named and not self._only_tampering:
            try:
                try_a_conversation(self._memory)
            except faults.ERRORS as error:
                problems |= self._memory_problem(error)
        _raise_any(problems)

    def _memory_problem(self, error: Exception) -> _Problems:
        remedy = faults.remedy_for(error)
        if self._options.shadow and remedy == remedies.REPAIR:  # `acp repair` leaves this one alone
            remedy = f"The user can delete {self._memory}. A new one is then started."
        return {faults.describe(error, f"{self._memory}/{state.NAME}"): remedy}

    def answers(self, event: ToolCallEvent) -> Iterator[Verdict]:
        if event.event is EventKind.UNKNOWN and event.tool is None:
            yield Verdict.allow()
            return
        origin = origin_of(event, self.environ)
        if self._assumes_yes:  # a replay counts the rule's own verdict, whatever the host can do
            origin.can_ask = True
        if self._options.shadow:  # nobody is asked, so a result is no sign of a yes
            origin.person_answers = False
        if self._only_tampering:
            yield from self._protect(event, origin)
            return
        problems: _Problems = {}
        has_answered = False
        try:
            with self._store_for(event) as store:
                for verdict in self._judge(event, origin, store, problems):
                    has_answered = True
                    yield verdict
        except faults.ERRORS as error:
            problems |= self._memory_problem(error)
        if not has_answered:  # the rules that need no memory can still say no
            with self._store_in(None) as store:
                yield from self._judge(event, origin, store, problems)
        _raise_any(problems)

    def _store_for(self, event: ToolCallEvent) -> AbstractContextManager[Store]:
        """Return the memory for an event. Neither a canary nor `acp try` leaves a trace in it."""
        if canary.session_of(event):
            return state.dry_run(self._memory)
        if canary.is_trial(event):
            return self._store_in(None)
        return self._store_in(self._memory)

    def _store_in(self, folder: str | None) -> AbstractContextManager[Store]:
        return closing(Store(folder))

    def _protect(self, event: ToolCallEvent, origin: Origin) -> Iterator[Verdict]:
        """Apply only the tampering rules, for `--protect`. They use the disk only to say why."""
        if event.event not in _CALLS:
            yield Verdict.allow()
            return
        with self._store_in(None) as store:
            conversation, config = self.conversation(event, origin, store), self.config(None)
            hits = self.hits(self.call(event, conversation, config), config, conversation)
            verdict, reasons = verdict_for(hits, origin, conversation)
        yield from with_rules(verdict, hits)
        if hits:
            with suppress(*faults.ERRORS), self._store_for(event) as store:
                conversation = self.conversation(event, origin, store)
                self._stop(event, origin, store, conversation).record(verdict, hits, reasons)

    def _judge(
        self, event: ToolCallEvent, origin: Origin, store: Store, problems: _Problems
    ) -> Iterator[Verdict]:
        """Yield the verdict on one event, then record it and learn from it.

        The verdict comes before anything is written, so that a full disk cannot undo it.
        """
        is_call = event.event in _CALLS
        conversation = self.conversation(event, origin, store)
        config = self.config(conversation.root)
        problems |= dict.fromkeys(config.problems, remedies.MEND_POLICY_FILE)
        if event.tool is None:
            starts = event.event is EventKind.SESSION_START
            yield Verdict.allow(user_message="\n".join(config.notes() if starts else ()) or None)
            if event.event is EventKind.PROMPT_SUBMIT:
                learning.from_prompt(conversation, str(event.input.get("prompt", "")), origin)
            return
        call = self.call(event, conversation, config)
        problems |= dict.fromkeys(call.analysis.catalogue.problems, remedies.MEND_PROGRAM_FILE)
        hits = self.hits(call, config, conversation) if is_call else []
        if is_call:
            problems |= dict.fromkeys(
                config.rules.mistakes[:_MAX_MISTAKES], remedies.MEND_RULE_FILE
            )
        stop = self._stop(event, origin, store, conversation) if hits else None
        if stop:
            stop.lift(hits, config)
        verdict, reasons = verdict_for(hits, origin, conversation)
        yield from with_rules(stop.with_advice(verdict, hits, config) if stop else verdict, hits)
        may_approve = self._options.may_approve and is_call and not problems
        if may_approve:
            for rule in self.approval(call, config).rules:
                yield Verdict.allow(approve=True, rule=rule)
        if stop:
            stop.record(verdict, hits, reasons)
        elif origin.has_run and store.awaits_result(origin.call_id):
            self._stop(event, origin, store, conversation).note_result()
        for hit in hits:
            if hit.level == "deny" and hit.rule in ARMING:
                conversation.flag("denied", hit.rule)
        was_trusted = conversation.own_untrusted_text is None
        if not is_call:
            self._learn_from_result(event, call, config, conversation)
        self._learn_approval(event, origin, conversation, verdict, hits)
        # An ask may be refused. Its result will tell, on a host that shows results.
        if verdict.decision is Decision.ALLOW or (
            verdict.decision is Decision.ASK and not origin.shows_results
        ):
            learning.from_call(conversation, call, origin)
        if self._options.records and was_trusted and conversation.own_untrusted_text:
            yield Verdict.allow(rule=_UNTRUSTED_CONTENT)

    def _learn_approval(
        self,
        event: ToolCallEvent,
        origin: Origin,
        conversation: Conversation,
        verdict: Verdict,
        hits: list[Hit],
    ) -> None:
        is_ask = verdict.decision is Decision.ASK
        if is_ask and self._assumes_yes:
            approvals.assume_yes(conversation, hits)
        elif is_ask and origin.call_id and origin.person_answers:
            approvals.await_answer(conversation, origin.call_id, event, hits)
        elif origin.call_id and origin.has_run:
            approvals.take_answer(conversation, origin.call_id, event)

    def _stop(
        self, event: ToolCallEvent, origin: Origin, store: Store, conversation: Conversation
    ) -> Stop:
        from acp_core.policy.stops import Stop

        return Stop(event, origin, store, conversation, self._spec, self._options, self._file)

    def _learn_from_result(
        self, event: ToolCallEvent, call: Call, config: Config, conversation: Conversation
    ) -> None:
        learning.from_result(conversation, event.response, call, config)

    def conversation(self, event: ToolCallEvent, origin: Origin, store: Store) -> Conversation:
        """Return the memory of the conversation that an event belongs to."""
        agent = event.meta.agent
        variable = SETTINGS.get(agent, {}).get("project_variable", "")
        start = origin.workspace or slashed(os.environ.get(variable) or ".")
        session = f"{agent}:{event.meta.session_id or start}"
        parent = origin.parent_session and f"{agent}:{origin.parent_session}"
        return Conversation(store, session, parent, project_root(start))

    def call(self, event: ToolCallEvent, conversation: Conversation, config: Config) -> Call:
        """Return a tool call with its effects, sorted by what they mean for security."""
        paths = Paths(event.meta.cwd or conversation.root, conversation.root, self.environ)
        analysis = Analysis(paths, Catalogue(self._folder))
        add_tool(analysis, event, one_target=True)
        call = Call(analysis, config, conversation, event)
        if analysis.mcp is not None:
            from acp_core.policy.servers import add_server

            add_server(call, event, config, conversation)
        return call

    def approval(self, call: Call, config: Config) -> Approval:
        """Return whether the approve rules cover a call, once `hits` has seen it."""
        from acp_core.rules.approval.coverage import Approval, approval_of

        if call.fired:
            return Approval(reason=f"the rule {call.fired[0]} fires")
        rules = config.rules.approving(config.levels)
        return approval_of(rules, call.analysis, call.tool, call.input, config.is_sensitive)

    def hits(self, call: Call, config: Config, conversation: Conversation) -> list[Hit]:
        """Return the rules that fire on this call, the strictest first."""
        commands = tampering.commands_on_the_guardrail(call)
        groups: list[Iterable[Hit]]
        if self._only_tampering:
            groups = [
                (hit for hit in commands if hit.rule == "hook-tamper"),
                tampering.protected_files(call, self._protected, {}),
                tampering.code_for_a_host(call),
                destructive.too_large(call.analysis),  # the unread part could hide anything
            ]
        else:
            from acp_core.policy import written_rules

            groups = [
                commands,
                tampering.protected_files(
                    call, self._protected, config.rules.broken_files_of_projects
                ),
                tampering.code_for_a_host(call),
                tampering.self_protection(call, self._folder),
                written_rules.hits(call, config),
                destructive.hits(call),  # after those, which may find the call too large
                exfiltration.sensitive_reads(call),
                tampering.memory_writes(call, conversation),
                exfiltration.going_out(call, config, conversation),
            ]
        found = {}
        for hit in (hit for group in groups for hit in group):
            if config.levels.get(hit.rule, hit.level) != "off":
                call.fired.append(hit.rule)
            hit.level = config.level(hit)
            if hit.level != "off" and not approvals.is_approved(conversation, hit):
                found[hit.rule, hit.reason, hit.level, hit.destination, hit.command] = hit
        hits = sorted(found.values(), key=lambda hit: -LEVELS.index(hit.level))
        if self.on_hits:
            self.on_hits(hits)
        return hits


class _PolicyForOneCall(Policy):
    """The policy for a call with many targets, such as a patch of thousands of files.

    It opens the memory, reads the settings and searches the result once, not once for each target.
    """

    def __init__(self, policy: Policy, stack: ExitStack) -> None:
        vars(self).update(vars(policy))  # start as a copy of `policy`
        self._stack = stack
        self._stores: dict[str | None, Store] = {}
        self._configs: dict[str | None, Config] = {}
        self._conversations: dict[Store, Conversation] = {}
        self._has_read_result = False
        self._memory_error: Exception | None = None
        self._first_target: ToolCallEvent | None = None
        self._stops: dict[Store, Stop] = {}

    def answers(self, event: ToolCallEvent) -> Iterator[Verdict]:
        self._first_target = self._first_target or event
        return super().answers(event)

    def _stop(
        self, event: ToolCallEvent, origin: Origin, store: Store, conversation: Conversation
    ) -> Stop:
        if store not in self._stops:
            first = self._first_target or event
            self._stops[store] = super()._stop(first, origin, store, conversation)
        return self._stops[store]

    def _memory_problem(self, error: Exception) -> _Problems:
        self._memory_error = error
        return super()._memory_problem(error)

    def _store_for(self, event: ToolCallEvent) -> AbstractContextManager[Store]:
        # To wait for a lock again for each target would leave the later targets unjudged.
        if self._memory_error:
            raise self._memory_error.with_traceback(None)
        return super()._store_for(event)

    def _store_in(self, folder: str | None) -> AbstractContextManager[Store]:
        if folder not in self._stores:
            self._stores[folder] = self._stack.enter_context(super()._store_in(folder))
        return nullcontext(self._stores[folder])

    def config(self, root: str | None) -> Config:
        if root not in self._configs:
            config = self._configs[root] = super().config(root)
            self._stack.enter_context(config.rules.for_many_targets())
        return self._configs[root]

    def conversation(self, event: ToolCallEvent, origin: Origin, store: Store) -> Conversation:
        if store not in self._conversations:
            self._conversations[store] = super().conversation(event, origin, store)
        return self._conversations[store]

    def _learn_from_result(
        self, event: ToolCallEvent, call: Call, config: Config, conversation: Conversation
    ) -> None:
        if not self._has_read_result:
            super()._learn_from_result(event, call, config, conversation)
            self._has_read_result = True


def _raise_any(problems: _Problems) -> None:
    if problems:
        raise JudgeError("; ".join(problems), " ".join(dict.fromkeys(problems.values())))
