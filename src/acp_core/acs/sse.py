"""A buffered stream of chat completion chunks, as the one completion that a policy reads.

Whatever could carry text past the policy is refused. The conformance cases fix the messages.
"""

import json
from collections.abc import AsyncIterable, Iterator
from typing import Any

from acp_adapters.values import same
from acp_core.acs.calling import Caller, settled
from acp_core.acs.parsing import has_ambiguous_arguments, parse_json
from acp_core.acs.results import Blocked, Fault, Json

MAX_BYTES, MAX_EVENTS = 8 * 2**20, 10_000
_HEAD = ("id", "created", "model")


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Fault("streaming_unsupported", problem)


async def buffered(caller: Caller, stream: Any) -> bytes:
    """Read a whole stream, sync or async, within the size limit."""
    data = bytearray()

    def add(chunk: object) -> None:
        chunk = chunk.encode(errors="surrogatepass") if isinstance(chunk, str) else chunk
        if not isinstance(chunk, bytes | bytearray):
            raise Fault("streaming_unsupported", "A stream must be made of bytes or text.")
        data.extend(chunk)
        _require(len(data) <= MAX_BYTES, f"The stream is longer than {MAX_BYTES} bytes.")

    waits = caller.waits and isinstance(stream, AsyncIterable)
    try:
        if waits:
            async for chunk in stream:
                add(chunk)
        else:
            whole = isinstance(stream, str | bytes | bytearray) or not hasattr(stream, "__iter__")
            for chunk in [stream] if whole else stream:
                add(chunk)
    finally:
        await settled(getattr(stream, "aclose" if waits else "close", lambda: None)())
    return bytes(data)


def _events(stream: bytes) -> Iterator[bytes]:
    """Yield the data of each server-sent event."""
    data: list[bytes] = []
    for line in [*stream.removeprefix(b"\xef\xbb\xbf").splitlines(), b""]:
        name, _, value = line.partition(b":")
        _require(name in (b"", b"data", b"event", b"id", b"retry"), "The response is not SSE.")
        if name == b"data":
            data.append(value.removeprefix(b" "))
        elif not line and data:
            yield b"\n".join(data)
            data = []


def _chunks(stream: bytes) -> list[dict[str, Json]]:
    """Return the JSON chunks of a stream, which must end with `[DONE]`."""
    chunks, done = list[Json](), False
    try:
        stream.decode()
        for event in _events(stream):
            _require(not done, "Streaming response sent data after [DONE].")
            if not (done := event.strip() == b"[DONE]"):
                _require(len(chunks) < MAX_EVENTS, f"The stream has over {MAX_EVENTS} events.")
                chunks.append(parse_json(event.decode()))
                _require(isinstance(chunks[-1], dict), "Streaming SSE chunk must be a JSON object.")
    except ValueError:
        problem = "Streaming response contained malformed SSE JSON."
        raise Fault("streaming_unsupported", problem) from None
    _require(done, "Streaming response terminated before [DONE].")
    _require(chunks, "Streaming response contained no data chunks.")
    return chunks


def _only(value: Json, what: str, *known: str) -> dict[str, Json]:
    """The fields that are not null, all of which must be known."""
    _require(isinstance(value, dict), f"Streaming {what} must be an object.")
    given = {key: item for key, item in value.items() if item is not None}
    _require(given.keys() <= set(known), f"Streaming {what} carried unsupported fields.")
    return given


def assemble(stream: bytes) -> dict[str, Json]:
    """Return the chat completion that a stream spells out."""
    chunks = _chunks(stream)
    texts, calls, finish_reason = list[str](), dict[int, Json](), None
    for chunk in chunks:
        choices = chunk.get("choices") or []
        _require(isinstance(choices, list), "Streaming choices must be a list.")
        for each in choices:
            choice = _only(each, "choice", "index", "delta", "finish_reason")
            single = len(choices) == 1 and same(choice.get("index", 0), 0)
            _require(single, "Multi-choice streaming responses are not guarded.")
            delta = _only(choice.get("delta", {}), "delta", "role", "content", "tool_calls")
            texts.append(delta.get("content", ""))
            _require(isinstance(texts[-1], str), "Streaming delta content must be a string.")
            fragments = delta.get("tool_calls", [])
            _require(isinstance(fragments, list), "Streaming tool_calls must be a list.")
            for fragment in fragments:
                _add_fragment(
                    calls, _only(fragment, "tool_call", "index", "id", "type", "function")
                )
            finish_reason = choice.get("finish_reason", finish_reason)
    message: Json = {"role": "assistant", "content": "".join(texts)}
    if calls:
        message["tool_calls"] = [_call(calls[index]) for index in sorted(calls)]
        _require(not has_ambiguous_arguments(message), "A tool call's arguments repeat a key.")
    first = next((chunk for chunk in chunks if chunk.keys() & _HEAD), {})
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {**_head(first), "object": "chat.completion", "choices": [choice]}


def _head(chunk: dict[str, Json]) -> dict[str, Json]:
    return {key: chunk[key] for key in _HEAD if key in chunk}


def _add_fragment(calls: dict[int, Json], fragment: dict[str, Json]) -> None:
    """Add one streamed piece of a tool call to the calls so far."""
    index: Json = fragment.get("index")
    _require(type(index) is int, "Streaming tool_call fragments require an integer index.")
    function = _only(fragment.get("function", {}), "tool_call", "name", "arguments")
    call = calls.setdefault(index, {"arguments": []})
    call["arguments"].append(function.get("arguments", ""))
    _require(
        isinstance(call["arguments"][-1], str), "Streaming tool_call arguments must be strings."
    )
    for key, source in (("id", fragment), ("type", fragment), ("name", function)):
        # Some readers join the parts of a name and others keep one, so no reading would be safe.
        if value := source.get(key):
            _require(call.setdefault(key, value) == value, f"A tool call changed its {key}.")


def _call(parts: dict[str, Json]) -> dict[str, Json]:
    function = {"name": parts.get("name", ""), "arguments": "".join(parts["arguments"])}
    return {"id": parts.get("id"), "type": parts.get("type", "function"), "function": function}


def synthesise(response: Json, template: dict[str, Json]) -> bytes:
    """Return a stream of one chunk that holds a whole completion, and then the end mark."""
    try:
        (choice,) = response["choices"]
        message = choice["message"]
        delta = {"role": "assistant"} | {"content": message.get("content")}
        if delta["content"] is None:
            del delta["content"]
        if calls := message.get("tool_calls"):
            delta["tool_calls"] = [{**call, "index": at} for at, call in enumerate(calls)]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise Fault("transform_invalid", "the response is no longer one chat choice") from None
    choices = [{"index": 0, "delta": delta, "finish_reason": choice.get("finish_reason")}]
    chunk = {**_head(template), "object": "chat.completion.chunk", "choices": choices}
    return f"data: {json.dumps(chunk, separators=(',', ':'))}\n\ndata: [DONE]\n\n".encode()


class Replay:
    """Holds a stream while the policy reads its completion, and then gives out what may go."""

    async def take(self, caller: Caller, stream: object) -> dict[str, Json]:
        """Read a whole stream, and return the completion that its chunks make up."""
        try:
            self._bytes = await buffered(caller, stream)
            self._completion = assemble(self._bytes)
        except Fault as fault:
            raise Blocked("post_model_call", fault.result()) from None
        return self._completion

    def give(self, completion: Json) -> bytes:
        """Return the stream for a completion: the original bytes, unless it was changed."""
        if completion is self._completion:
            return self._bytes
        try:
            return synthesise(completion, self._completion)
        except Fault as fault:
            raise Blocked("post_model_call", fault.result()) from None
