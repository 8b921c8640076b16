"""LangChain runnables and tools. Real subclasses, so that the base class sends every route here."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, Self

from langchain_core.messages import ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool

from acp_core.acs.calling import ASYNC, SYNC, Caller, finish
from acp_core.acs.control import AgentControl, layered
from acp_core.acs.guarded_call import Options, refuse_a_stream
from acp_core.acs.results import unmediated

_POINT = "pre_model_call"


def _quiet(config: RunnableConfig) -> RunnableConfig:
    """The caller's callbacks, and so `astream_events`, would see output before the policy does."""
    return {**config, "callbacks": []}


class BufferedRunnable(Runnable[Any, Any]):
    """A guarded runnable that gives its output only when all of it has been judged."""

    def __init__(self, control: AgentControl, inner: Runnable[Any, Any], options: Options) -> None:
        self._control, self._inner, self._options = control, inner, options
        self.name = inner.get_name()

    async def _turn(self, caller: Caller, given: Any, config: RunnableConfig, named: Any) -> Any:
        refuse_a_stream(named)
        method = self._inner.ainvoke if caller.waits else self._inner.invoke
        action = caller.action(_POINT, lambda request: method(request, _quiet(config), **named))
        options = layered(self._options, {"snapshot": {"model_options": named} if named else {}})
        return await self._control._guarded_call(caller, **options).model_run(given, action)

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        def run(given: Any, run_manager: object, config: RunnableConfig) -> Any:
            return finish(self._turn(SYNC, given, config, kwargs))

        return self._call_with_config(run, input, config)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        async def run(given: Any, run_manager: object, config: RunnableConfig) -> Any:
            return await self._turn(ASYNC, given, config, kwargs)

        return await self._acall_with_config(run, input, config)

    def __getattr__(self, name: str) -> Callable[..., BufferedRunnable]:
        """Offer the inner runnable's methods. Those that cannot be guarded raise when called."""
        if name.startswith("_") or not callable(method := getattr(self._inner, name)):
            raise AttributeError(name)

        def derive(*args: Any, **kwargs: Any) -> BufferedRunnable:
            if name not in ("bind_tools", "with_structured_output"):
                raise unmediated(_POINT, f"{self.name}.{name}")
            return type(self)(self._control, method(*args, **kwargs), self._options)

        return derive


class GuardedRunnable(BufferedRunnable):
    """A guarded runnable that refuses batches and streams."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise unmediated(_POINT, "Without buffer=True, a batch or a stream")

    batch = abatch = batch_as_completed = abatch_as_completed = stream = astream = _refuse


class GuardedTool(BaseTool):
    """It has no `func` or `coroutine`. The inner tool validates what the policy lets through."""

    _control: AgentControl
    _inner: BaseTool
    _options: Options

    @classmethod
    def around(cls, control: AgentControl, inner: BaseTool, options: Options) -> Self:
        """Return a tool that looks like `inner`, and runs it under `control`."""
        kept = ("name", "description", "return_direct", "tags", "metadata", "extras")
        schema = inner.get_input_schema() if inner.args_schema is None else inner.args_schema
        tool = cls(args_schema=schema, **{name: getattr(inner, name) for name in kept})
        tool._control, tool._inner, tool._options = control, inner, options
        return tool

    def _to_args_and_kwargs(self, tool_input: Any, tool_call_id: str | None) -> Any:
        return (tool_input, tool_call_id), {}

    def _run(self, given: Any, call_id: str | None, config: RunnableConfig) -> Any:
        return finish(self._call(SYNC, given, call_id, config))

    async def _arun(self, given: Any, call_id: str | None, config: RunnableConfig) -> Any:
        return await self._call(ASYNC, given, call_id, config)

    async def _call(
        self, caller: Caller, given: Any, call_id: str | None, config: RunnableConfig | None
    ) -> Any:
        """Run the inner tool between the two tool points."""
        inner, outputs = self._inner, []
        # A policy reads the same arguments, however the call was made. Injected ones are not the
        # model's, and are rarely JSON.
        key = next(iter(inner.args), "input")
        args = inner._filter_injected_args(given) if isinstance(given, dict) else {key: given}
        injected = (
            {k: v for k, v in given.items() if k not in args} if isinstance(given, dict) else {}
        )

        async def execute(new: Any) -> Any:
            if not isinstance(new, dict):
                raise unmediated("pre_tool_call", "A call whose arguments are no longer an object")
            is_text = not isinstance(given, dict) and new.keys() == {key}
            run = inner.arun if caller.waits else inner.run
            action = caller.action(
                "pre_tool_call",
                lambda value: run(value, config=_quiet(config or {}), tool_call_id=call_id),
            )
            outputs.append(await action(new[key] if is_text else {**new, **injected}))
            return outputs[0].content if isinstance(outputs[0], ToolMessage) else outputs[0]

        guarded = self._control._guarded_call(caller, **self._options)
        value = await guarded.tool(self.name, args, execute, call_id or None)
        if not isinstance(message := outputs[0], ToolMessage):
            return value
        if value is message.content:
            return message
        # The artifact is the same result in full, which the policy has not read.
        return ToolMessage(**{**dict(message), "content": value, "artifact": None})
