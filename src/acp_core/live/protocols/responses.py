"""OpenAI's Responses API. A tool inside a namespace is written `namespace/tool`."""

import json
from collections.abc import Iterator

from acp_core.live.protocols import LAST_WORD, Call, Json, Turn, named_events, text_of


def turns(request: Json) -> Iterator[Turn]:
    # A request for structured output is housekeeping, though it quotes the prompt and lists tools.
    for item in () if (request.get("text") or {}).get("format") else request.get("input", ()):
        if "output" in item:
            yield "result", text_of(item["output"])
        elif item.get("role") != "assistant" and "content" in item:
            yield "text", text_of(item["content"])


def answer(path: str, request: Json, call: Call | None, name: str) -> tuple[str, str]:
    item: Json
    if call is None:
        content = [{"type": "output_text", "text": LAST_WORD}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call.input, str):
        item = {"type": "custom_tool_call", "call_id": name, "name": call.tool, "input": call.input}
    else:
        namespace, _, tool = call.tool.rpartition("/")
        item = {"type": "function_call", "call_id": name, "name": tool}
        item["arguments"] = json.dumps(call.input)
        item |= {"namespace": namespace} if namespace else {}
    item |= {"id": f"item_{name}", "status": "completed"}
    response = {"id": f"resp_{name}", "output": []}
    return named_events(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": {**response, "output": [item]}},
        ]
    )
