"""One body of code for sync and async callers.

Everything is written as a coroutine that waits only through a `Caller`. For a sync caller nothing
ever suspends, so the coroutine runs to its end in one step, with no event loop.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from acp_core.acs.results import unmediated

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

T = TypeVar("T")
Action = Callable[[Any], Awaitable[Any]]


class Caller:
    """Whether the user's code is sync or async, so that one coroutine can serve both."""

    def __init__(self, *, waits: bool) -> None:
        self.waits = waits

    def start(self, work: Coroutine[Any, Any, Any]) -> Any:
        """The result for a sync caller, and the coroutine for an async one."""
        return work if self.waits else finish(work)

    async def consult(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call a dispatcher or a resolver. Either kind serves either caller."""
        if self.waits and not is_async(function):
            import asyncio

            return await settled(await asyncio.to_thread(function, *arguments))
        answer = function(*arguments)
        if self.waits or not inspect.isawaitable(answer):
            return await settled(answer)
        import asyncio

        return asyncio.run_coroutine_threadsafe(settled(answer), _loop(os.getpid())).result()

    def action(self, point: str, function: Callable[[Any], Any]) -> Action:
        """The guarded function itself runs where the caller does."""

        async def act(argument: object) -> Any:
            value = function(argument)
            if inspect.isawaitable(value) and not self.waits:
                getattr(value, "close", lambda: None)()
                raise unmediated(point, "An async action under a sync call")
            return await settled(value)

        return act


SYNC, ASYNC = Caller(waits=False), Caller(waits=True)


def finish(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that never waits to its end, with no event loop, and return its value."""
    try:
        work.send(None)
    except StopIteration as end:
        value: T = end.value
        return value
    work.close()
    raise RuntimeError("a sync call tried to wait")


async def settled(value: Any) -> Any:
    """Return a value, after awaiting it if it is awaitable."""
    return await value if inspect.isawaitable(value) else value


def is_async(function: Callable[..., Any]) -> bool:
    """Return whether a function is async, also behind a decorator, a `partial` or `__call__`."""
    while isinstance(function, partial):
        function = function.func
    forms = (function, inspect.unwrap(function), type(function).__call__)
    return any(map(inspect.iscoroutinefunction, forms))


def like(function: Callable[..., Any], work: Callable[..., Coroutine[Any, Any, Any]]) -> Any:
    """Return `work(caller, ...)` as a function that is async if `function` is."""

    async def waiting(*args: Any, **kwargs: Any) -> Any:
        return await work(ASYNC, *args, **kwargs)

    def blocking(*args: Any, **kwargs: Any) -> Any:
        return finish(work(SYNC, *args, **kwargs))

    return waiting if is_async(function) else blocking


@cache
def _loop(process: int) -> AbstractEventLoop:
    """Return this process's one event loop, so that an async dispatcher can keep a client open."""
    import asyncio
    import threading

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
