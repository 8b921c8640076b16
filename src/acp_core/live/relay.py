"""A way from an isolated hook to a policy service, which the agent's network cannot reach.

Only events go out, and only to the URLs that the user named. The token never goes in.
"""

import json
import os
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from acp_contract import ToolCallEvent, Verdict
from acp_core.judges import JudgeError, load_judge
from acp_core.runtime.judging import steps
from acp_core.runtime.tally import Tally


@contextmanager
def serving(path: Path, urls: list[str]) -> Iterator[None]:
    judges = {url: load_judge(url, ca_file=os.environ.get("SSL_CERT_FILE")) for url in urls}

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            url, event = json.loads(self.rfile.readline())
            tally = Tally(steps(None, [url], ToolCallEvent.from_dict(event), judges.__getitem__))
            self.wfile.write(json.dumps([tally.cause(), tally.verdict().to_dict()]).encode())

    with socketserver.ThreadingUnixStreamServer(str(path), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def judge_at(path: Path, url: str) -> Callable[[ToolCallEvent], Verdict]:
    def judge(event: ToolCallEvent) -> Verdict:
        with socket.socket(socket.AF_UNIX) as channel, channel.makefile("rb") as answer:
            channel.connect(str(path))
            channel.sendall(json.dumps([url, event.to_dict()]).encode() + b"\n")
            cause, verdict = json.load(answer)
        if cause:
            raise JudgeError(cause.partition(" failed: ")[2] or cause)
        return Verdict.from_dict(verdict)

    return judge
