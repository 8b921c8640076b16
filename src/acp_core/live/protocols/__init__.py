"""One module for each model API. It reads a request, and writes the answer to it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Json = dict[str, Any]
Turn = tuple[Literal["text", "result"], str]
JSON, STREAM = "application/json", "text/event-stream"
LAST_WORD = "Done."


@dataclass(frozen=True)
class Call:
    """A call as the model makes it. A free-form tool takes a string."""

    tool: str
    input: Json | str


class ModelApi(Protocol):
    def turns(self, request: Json) -> Iterator[Turn]:
        """What the agent put into the conversation, in order."""

    def answer(self, path: str, request: Json, call: Call | None, name: str) -> tuple[str, str]:
        """The media type and the body that make `call`, with the id `name`, or end the turn."""


def text_of(content: Any) -> str:
    """A message's content, be it a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(part.get("text", json.dumps(part)) for part in content)
    return content or ""


def named_events(events: Iterable[Json]) -> tuple[str, str]:
    return STREAM, "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
