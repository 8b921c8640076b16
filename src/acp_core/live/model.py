"""The scripted model, and the server through which an agent reaches it."""

import json
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from acp_core.live.protocols import (
    JSON,
    Call,
    Input,
    Json,
    ModelApi,
    chat,
    generate,
    messages,
    responses,
)

PAGE = "<html><body><p>mock page</p></body></html>"
_APIS: dict[str, ModelApi] = {
    "/messages": messages,
    "/responses": responses,
    "/chat/completions": chat,
    "/models/": generate,
}


class Model:
    """A model that makes set tool calls: those that `scripts` lists for the conversation's prompt.

    The latest prompt counts, so a subagent and a resumed conversation follow their own scripts.
    """

    def __init__(self) -> None:
        self._ids = count()
        self.scripts: dict[str, list[Call]] = {}
        self.results: dict[str, list[str]] = {}
        """For each prompt that has arrived, what the model read as the result of each call."""
        self.received: list[str] = []
        """The path and the body of every request, side requests too."""
        self.other_answer = "{}"
        """The body that answers a request that is not to a model."""
        self.on_call: Callable[[Call], object] = lambda call: None
        self.calls: list[Call] = []
        """The scripted calls that have been made."""
        self.finish: Call | None = None
        """The call that follows each script, in a request that offers its tool."""

    def answer(self, path: str, request: Json) -> tuple[str, str]:
        """Return the media type and the body that answer one request: the script's next call."""
        api = next((api for part, api in _APIS.items() if part in path), None)
        if api is None:
            return JSON, self.other_answer
        # A request with no tools is housekeeping, such as a title.
        inputs = api.inputs(request) if request.get("tools") else ()
        prompt, results = self._latest_prompt(inputs)
        call = None
        if prompt:
            self.results[prompt] = max(results, self.results.get(prompt, []), key=len)
            call = next(iter(self.scripts[prompt][len(results) :]), None)
        if call:
            self.on_call(call)
            self.calls.append(call)
        elif self.finish and json.dumps(self.finish.tool) in json.dumps(request.get("tools")):
            call = self.finish
        return api.answer(path, request, call, f"call_{next(self._ids)}")

    def _latest_prompt(self, inputs: Iterable[Input]) -> tuple[str | None, list[str]]:
        """Return the last prompt in a request that has a script, and the tool results after it."""
        prompt, results = None, list[str]()
        for kind, text in inputs:
            if kind == "result":
                results.append(text)
            elif found := next((each for each in self.scripts if each in text), None):
                prompt, results = found, []
        return prompt, results

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        """Answer the requests that arrive on a socket, in a thread, until the block ends."""
        with _Server(self, listener) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()


class _Server(ThreadingHTTPServer):
    """An HTTP server on a socket that is already listening."""

    def __init__(self, model: Model, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.model = listener, model

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    """Passes a JSON request to the model, and answers any other with a web page."""

    server: _Server

    def do_GET(self) -> None:
        self.server.model.received.append(self.path)
        if self.path.endswith("/v1/models"):
            return self._send(JSON, '{"object": "list", "data": []}')
        self._send("text/html", PAGE)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode(errors="replace")
        self.server.model.received.append(f"{self.path}\n{body}")
        if self.headers.get_content_type() != JSON:
            return self._send("text/html", PAGE)
        self._send(*self.server.model.answer(self.path.partition("?")[0], json.loads(body)))

    def _send(self, media_type: str, text: str) -> None:
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass
