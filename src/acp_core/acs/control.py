"""`AgentControl`: a manifest, its dispatchers, and the calls that they guard."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from acp_core.acs import loading
from acp_core.acs.annotators import HttpAnnotators
from acp_core.acs.approval import Resolver
from acp_core.acs.calling import ASYNC, SYNC, Caller, finish, like
from acp_core.acs.evaluation import Runtime
from acp_core.acs.guarded_call import GuardedCall, Observer, Options
from acp_core.acs.manifest import Manifest
from acp_core.acs.opa import Opa
from acp_core.acs.posting import Poster
from acp_core.acs.results import (
    MODES,
    InterventionPointResult,
    Json,
    Limits,
    RunResult,
)
from acp_core.acs.sse import Replay

if TYPE_CHECKING:
    from acp_contract import ToolCallEvent, Verdict
    from acp_core.judges import Judge

Execute = Callable[[Any], Any]


class Behaviour(TypedDict, total=False):
    """The options of a control that say how it acts on a verdict."""

    approval_resolver: Resolver | None
    mode: str
    on_result: Observer | None
    """Called with each point and result of a guarded call, before the result is acted on."""


class Setup(Behaviour, total=False):
    """The options of a control that is made from a manifest."""

    policy_dispatcher: Any
    """An object with `evaluate(invocation)`, or that function. By default, OPA."""
    annotator_dispatcher: Any
    """An object with `dispatch(name, config, policy_input)`, or that function."""
    opa_path: str | os.PathLike[str] | None


class AgentControl:
    """Make one with `from_path`, `from_native` or `from_judge`. It can be shared between threads.

    Each method that waits has an async twin, with an `a` in front of its name.
    """

    def __init__(
        self,
        _manifest: Manifest,
        _limits: Limits,
        *,
        policy_dispatcher: Any = None,
        annotator_dispatcher: Any = None,
        opa_path: str | os.PathLike[str] | None = None,
        approval_resolver: Resolver | None = None,
        mode: str = "enforce",
        on_result: Observer | None = None,
    ) -> None:
        if mode not in MODES:
            raise ValueError(f"mode is {mode!r}, not {' or '.join(MODES)}")
        if policy_dispatcher is None:
            _manifest.require_rego()
            policy_dispatcher = Opa(opa_path, Poster())
        if annotator_dispatcher is None:
            annotator_dispatcher = HttpAnnotators(Poster())
        policy = getattr(policy_dispatcher, "evaluate", policy_dispatcher)
        annotator = getattr(annotator_dispatcher, "dispatch", annotator_dispatcher)
        self._runtime = Runtime(_manifest, _limits, policy, annotator)
        self._resolver, self._mode, self._observer = approval_resolver, mode, on_result

    @classmethod
    def from_path(
        cls, path: str | os.PathLike[str], *, limits: Limits | None = None, **setup: Unpack[Setup]
    ) -> Self:
        """Return a control for the manifest in a file, merged with those that it extends."""
        limits = limits or Limits()
        return cls(loading.from_path(path, limits), limits, **setup)

    @classmethod
    def from_native(
        cls,
        manifest: str | bytes | Mapping[str, Json],
        *,
        limits: Limits | None = None,
        **setup: Unpack[Setup],
    ) -> Self:
        """Make a control from YAML, JSON or a mapping. Its paths start at the working directory."""
        limits = limits or Limits()
        return cls(loading.from_native(manifest, limits), limits, **setup)

    @classmethod
    def from_judge(
        cls,
        *judges: Judge | str,
        aliases: Mapping[str, str | tuple[str, str]] | None = None,
        timeout_ms: int = 10_000,
        effects: bool = False,
        **behaviour: Unpack[Behaviour],
    ) -> Self:
        """Make a control whose policy is judges: functions, or SPECs as `--judge` takes them.

        `aliases` shows your tools under the names that judges know: `{"shell": "Bash"}`, or
        `{"shell": ("Bash", "cmd")}` if the argument with the command has another name too. With
        `effects`, the judges get `event.effects`, as under a hook's `--effects`.
        """
        from acp_core.acs.judged import LIMITS, MANIFEST, JudgePolicy

        policy = JudgePolicy(judges, aliases or {}, timeout_ms, effects)
        return cls.from_native(MANIFEST, limits=LIMITS, policy_dispatcher=policy, **behaviour)

    def as_judge(self) -> Callable[[ToolCallEvent], Verdict]:
        """A guard for coding agents, like `--judge acs:FILE`, with this object's dispatchers."""
        from acp_core.acs.hooks import verdict_for

        def judge(event: ToolCallEvent) -> Verdict:
            return verdict_for(self._guarded_call(SYNC), event)[0]

        return judge

    def _guarded_call(
        self,
        caller: Caller,
        *,
        snapshot: Mapping[str, Json] | None = None,
        mode: str | None = None,
        approval_resolver: Resolver | None = None,
    ) -> GuardedCall:
        """Start one guarded call. Its own options beat the control's."""
        resolver = approval_resolver or self._resolver
        mode = self._mode if mode is None else mode
        return GuardedCall(self._runtime, caller, self._observer, snapshot, mode, resolver)

    def evaluate_intervention_point(
        self, point: str, snapshot: Mapping[str, Json], mode: str | None = None
    ) -> InterventionPointResult:
        """Return the policy's result at one point. A failure is a deny, and is never raised."""
        return finish(self._runtime.evaluate(SYNC, point, snapshot, mode or self._mode))

    async def aevaluate_intervention_point(
        self, point: str, snapshot: Mapping[str, Json], mode: str | None = None
    ) -> InterventionPointResult:
        """The async form of `evaluate_intervention_point`."""
        return await self._runtime.evaluate(ASYNC, point, snapshot, mode or self._mode)

    async def _run(
        self, caller: Caller, given: Any, execute: Execute, options: Options
    ) -> RunResult[Any]:
        guarded = self._guarded_call(caller, **options)
        return guarded.done(await guarded.run(given, caller.action("input", execute)))

    def run(self, input: Any, execute: Execute, **options: Unpack[Options]) -> RunResult[Any]:
        """Call `execute(input)`, between the points `input` and `output`."""
        return finish(self._run(SYNC, input, execute, options))

    async def arun(
        self, input: Any, execute: Execute, **options: Unpack[Options]
    ) -> RunResult[Any]:
        """The async form of `run`."""
        return await self._run(ASYNC, input, execute, options)

    async def _tool(
        self,
        caller: Caller,
        name: str,
        args: Any,
        execute: Execute,
        tool_call_id: str | None = None,
        **options: Unpack[Options],
    ) -> RunResult[Any]:
        guarded = self._guarded_call(caller, **options)
        action = caller.action("pre_tool_call", execute)
        return guarded.done(await guarded.tool(name, args, action, tool_call_id))

    def run_tool(
        self,
        name: str,
        args: Any,
        execute: Execute,
        *,
        tool_call_id: str | None = None,
        **options: Unpack[Options],
    ) -> RunResult[Any]:
        """Call `execute(args)`, between the two tool points."""
        return finish(self._tool(SYNC, name, args, execute, tool_call_id, **options))

    async def arun_tool(
        self,
        name: str,
        args: Any,
        execute: Execute,
        *,
        tool_call_id: str | None = None,
        **options: Unpack[Options],
    ) -> RunResult[Any]:
        """Do as `run_tool` does, for async code."""
        return await self._tool(ASYNC, name, args, execute, tool_call_id, **options)

    def protect_tool(self, name: str, execute: Execute, **options: Unpack[Options]) -> Any:
        """Return `run_tool` as a function of `args` and options. It is async if `execute` is."""

        async def protected(caller: Caller, args: Any, **more: Any) -> RunResult[Any]:
            return await self._tool(caller, name, args, execute, **layered(options, more))

        return like(execute, protected)

    async def _model(
        self, caller: Caller, request: Any, execute: Execute, options: Options
    ) -> RunResult[Any]:
        guarded = self._guarded_call(caller, **options)
        return guarded.done(await guarded.model(request, caller.action("pre_model_call", execute)))

    def run_model(
        self, request: Any, execute: Execute, **options: Unpack[Options]
    ) -> RunResult[Any]:
        """Call `execute(request)`, between the two model points."""
        return finish(self._model(SYNC, request, execute, options))

    async def arun_model(
        self, request: Any, execute: Execute, **options: Unpack[Options]
    ) -> RunResult[Any]:
        """The async form of `run_model`."""
        return await self._model(ASYNC, request, execute, options)

    def protect_model(self, execute: Execute, **options: Unpack[Options]) -> Any:
        """Return `run_model` as a function of `request` and options, async if `execute` is."""

        async def protected(caller: Caller, request: Any, **more: Any) -> RunResult[Any]:
            return await self._model(caller, request, execute, layered(options, more))

        return like(execute, protected)

    async def _stream(
        self, caller: Caller, request: Any, execute: Execute, options: Options
    ) -> RunResult[bytes]:
        """Guard a model call whose response is a stream, which is held until it has been judged."""
        guarded, replay = self._guarded_call(caller, **options), Replay()

        async def completion(request: Any) -> Json:
            return await replay.take(
                caller, await caller.action("pre_model_call", execute)(request)
            )

        return guarded.done(replay.give(await guarded.model(request, completion, buffers=True)))

    def run_model_stream(
        self, request: Any, execute: Execute, **options: Unpack[Options]
    ) -> RunResult[bytes]:
        """Do as `run_model` does, for an `execute` that gives chat completion SSE as bytes."""
        return finish(self._stream(SYNC, request, execute, options))

    async def arun_model_stream(
        self, request: Any, execute: Execute, **options: Unpack[Options]
    ) -> RunResult[bytes]:
        """The async form of `run_model_stream`."""
        return await self._stream(ASYNC, request, execute, options)

    def session(self, agent: Json, **options: Unpack[Options]) -> Session:
        """Return a context that passes `agent_startup`, then `agent_shutdown` unless it raised."""
        return Session(self, agent, options)


class Session:
    """Set `summary` for `agent_shutdown` to read. It and `agent` take any transform."""

    def __init__(self, _control: AgentControl, _agent: Json, _options: Options) -> None:
        self.agent = _agent
        self.summary: Json = {}
        self.results: dict[str, InterventionPointResult] = {}
        self._control, self._options = _control, _options

    async def _pass(self, caller: Caller, point: str, subject: str) -> Self:
        guarded = self._control._guarded_call(caller, **self._options)
        guarded.results = self.results
        keys = {"agent": self.agent, subject: getattr(self, subject)}
        setattr(self, subject, await guarded.enforce_point(point, subject, **keys))
        return self

    def __enter__(self) -> Self:
        return finish(self._pass(SYNC, "agent_startup", "agent"))

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if kind is None:
            finish(self._pass(SYNC, "agent_shutdown", "summary"))

    async def __aenter__(self) -> Self:
        return await self._pass(ASYNC, "agent_startup", "agent")

    async def __aexit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if kind is None:
            await self._pass(ASYNC, "agent_shutdown", "summary")


def layered(options: Options, more: Mapping[str, Any]) -> Any:
    """A call's options over a wrapper's. Their snapshots are joined."""
    snapshot = {**(options.get("snapshot") or {}), **(more.get("snapshot") or {})}
    return {**options, **more, "snapshot": snapshot}
