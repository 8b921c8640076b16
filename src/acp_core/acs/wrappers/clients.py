"""The OpenAI and Anthropic clients, whose every HTTP call goes through `request`."""

import copy
import json
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, TypeVar, Unpack, cast

from acp_core.acs.calling import Caller, like, settled
from acp_core.acs.control import AgentControl
from acp_core.acs.passage import Options, Passage
from acp_core.acs.results import Blocked, Fault, Json, unbuffered, unmediated
from acp_core.acs.sse import Replay

Client = TypeVar("Client")
_POINT, _RAW_HEADER = "pre_model_call", "x-stainless-raw-response"


class _Routes(NamedTuple):
    turns: tuple[str, ...]
    streams: tuple[str, ...]
    """The turns whose stream is chat completion SSE."""
    sends: tuple[str, ...]
    """These send content out, and give no model output."""
    reads: str
    out_of_band: tuple[str, ...]
    """The fields that would keep part of a conversation from us."""
    raw: str
    """The value of the header that asks the SDK for a response that is not yet parsed."""


_OPENAI = _Routes(
    turns=("/chat/completions", "/responses", "/completions"),
    streams=("/chat/completions",),
    sends=("/embeddings", "/moderations", "/responses/input_tokens"),
    reads=r"/models(/\w[\w.:-]*)?",
    out_of_band=("background",),
    raw="true",
)
_ANTHROPIC = _Routes(
    turns=("/v1/messages", "/v1/complete"),
    streams=(),
    sends=("/v1/messages/count_tokens",),
    reads=r"/v1/models(/\w[\w.:-]*)?",
    out_of_band=("thread",),
    raw="raw",
)


def wrap_openai(control: AgentControl, client: Client, **options: Unpack[Options]) -> Client:
    """A guarded copy of a sync or async client. The one that you pass stays unguarded."""

    def websocket_base_url(self: object) -> NoReturn:
        raise unmediated(_POINT, "A WebSocket")  # each of them starts by reading this

    members = {"websocket_base_url": property(websocket_base_url)}
    return _wrap(control, client, options, _OPENAI, members)


def wrap_anthropic(control: AgentControl, client: Client, **options: Unpack[Options]) -> Client:
    """As `wrap_openai`. The tools of `beta.messages.tool_runner` pass the tool points."""

    def beta(self: Any) -> Any:
        resource = cast(Any, type(client)).beta.func(self)
        messages = resource.messages
        messages.tool_runner = _guarded_runner(control, messages.tool_runner, options)
        messages.thread = thread
        return resource

    def thread(**given: object) -> NoReturn:
        raise unmediated(_POINT, "A thread, whose messages the server holds,")

    members = {"beta": cached_property(beta), "_supports_message_threads": False}
    return _wrap(control, client, options, _ANTHROPIC, members)


def _wrap(
    control: AgentControl, client: Client, options: Options, routes: _Routes, members: Json
) -> Client:
    base: Any = type(client)
    if not all(hasattr(base, name) for name in ("request", "copy", "get_api_list")):
        raise unmediated(_POINT, f"{base.__name__}, which is no client of this SDK,")

    async def request(caller: Caller, /, self: Any, cast_to: Any, *args: Any, **how: Any) -> Any:
        def send(sent: Any) -> Any:
            return settled(base.request(self, cast_to, sent, **how))

        given = args[0] if args else how.pop("options")
        exchange = _Exchange(control._passage(caller, **options), routes, send, given)
        return await exchange.run(self, streams=bool(how.get("stream")))

    def guarded_copy(self: Any, **changes: Any) -> Any:
        plain = copy.copy(self)
        plain.__class__ = base  # the SDKs treat a subclass as another cloud's client
        return guard(plain.copy(**changes))

    def guard(fresh: Any) -> Any:
        fresh.__class__ = guarded
        return fresh

    own = {"request": like(base.request, request), "copy": guarded_copy}
    guarded = type(base.__name__, (base,), {**members, **own, "with_options": guarded_copy})
    return cast(Client, guard(cast(Any, client).copy()))


class _Exchange:
    """One request. What is sent is the JSON that the policy saw, and nothing beside it."""

    def __init__(
        self, passage: Passage, routes: _Routes, send: Callable[[Any], Any], given: Any
    ) -> None:
        self._passage, self._routes, self._send, self._given = passage, routes, send, given
        self._path = str(given.url).partition("?")[0]
        self._route = f"{given.method.upper()} {self._path}"
        self._headers = dict(given.headers or {})
        named = [name for name in self._headers if name.lower() == _RAW_HEADER]
        self._wants = [self._headers.pop(name) for name in named]
        self._replay = Replay()

    async def run(self, client: Any, *, streams: bool) -> Any:
        routes, given, self._streams = self._routes, self._given, streams
        if re.fullmatch(f"GET {routes.reads}", self._route):
            return await self._send(given)
        known = self._path in (*routes.turns, *routes.sends) and self._route.startswith("POST ")
        if not known or given.files or given.content is not None:
            raise unmediated(_POINT, self._route)
        if "stream" in self._wants:
            raise unbuffered("with_streaming_response")
        if hasattr(client, "_copy_and_prepare"):  # Anthropic reads files and iterators here
            given = await settled(client._copy_and_prepare(given))
        body = self._checked(_body(given, self._route))
        if self._path in routes.sends:
            body = await self._passage.through(_POINT, "model_request", model_request=body)
            return await self._send(self._with(body, given.headers))
        return await self._deliver(await self._passage.turn(body, self._fetch, buffers=True))

    def _checked(self, body: Json) -> Json:
        if not isinstance(body, dict):
            raise unmediated(_POINT, f"{self._route} with a body that is no object")
        for name in filter(body.get, self._routes.out_of_band):
            raise unmediated(_POINT, f"{self._route} with {name}")
        unreadable = self._streams and self._path not in self._routes.streams
        if unreadable or bool(body.get("stream")) != self._streams:
            raise unbuffered(f"A stream from {self._route}")
        return body

    def _with(self, body: Json, headers: object) -> Any:
        changes = {"json_data": body, "extra_json": None, "headers": headers}
        return self._given.model_copy(update=changes)

    async def _fetch(self, body: Json) -> Json:
        headers = {**self._headers, "X-Stainless-Raw-Response": self._routes.raw}
        self._raw = await self._send(self._with(self._checked(body), headers))
        response = self._response = getattr(self._raw, "http_response", self._raw)
        if self._streams:
            caller = self._passage.caller
            try:
                chunks = response.aiter_bytes() if caller.waits else response.iter_bytes()
                self._seen = await self._replay.take(caller, chunks)
            finally:
                await settled(response.aclose() if caller.waits else response.close())
        else:
            try:
                self._seen = response.json()
            except ValueError:
                fault = Fault("adapter_unsupported", "The response is not JSON.")
                raise Blocked("post_model_call", fault.result()) from None
        return self._seen

    async def _deliver(self, value: Json) -> Any:
        """Have the SDK parse what may go on, as it would have parsed the response."""
        raw, response = self._raw, self._response
        if self._streams or value is not self._seen:
            content = self._replay.give(value) if self._streams else json.dumps(value).encode()
            stale = ("content-length", "content-encoding", "transfer-encoding")
            headers = [pair for pair in response.headers.multi_items() if pair[0] not in stale]
            response = type(response)(
                response.status_code, headers=headers, content=content, request=response.request
            )
            response.elapsed = self._response.elapsed
        if raw is self._response:
            return response
        raw.http_response = response
        raw._parsed_by_type.clear()  # a middleware may have parsed it already
        return raw if self._wants else await settled(raw.parse())


def _body(given: Any, route: str) -> Json:
    """`extra_body` overrides the named arguments on the wire."""
    parts = [part for part in (given.json_data, given.extra_json) if part is not None]
    if not all(isinstance(part, Mapping) for part in parts):
        raise unmediated(_POINT, f"{route} with a body that is no object")
    merged = {key: value for part in parts for key, value in part.items()}
    return {k: v for k, v in merged.items() if type(v).__name__ not in ("Omit", "NotGiven")}


def _guarded_runner(control: AgentControl, start: Any, options: Options) -> Callable[..., Any]:
    def guard(tool: Any) -> Any:
        from anthropic.lib import tools

        if isinstance(tool, Mapping):  # only a definition: nothing runs here
            return tool
        kinds = (tools.BetaFunctionTool, tools.BetaAsyncFunctionTool)
        builtin = (tools.BetaBuiltinFunctionTool, tools.BetaAsyncBuiltinFunctionTool)
        if not isinstance(tool, kinds + builtin):
            raise unmediated("pre_tool_call", f"A {type(tool).__name__} in tool_runner")

        async def call(caller: Caller, input: object) -> Any:
            return (await control._tool(caller, tool.name, input, tool.call, **options)).value

        guarded: Any = copy.copy(tool)
        guarded.call = like(tool.call, call)
        return guarded

    def tool_runner(*, tools: Any, **more: Any) -> Any:
        runner = start(tools=list(map(guard, tools)), **more)
        add = runner.add_tools
        runner.add_tools = lambda *added: add(*map(guard, added))
        return runner

    return tool_runner
