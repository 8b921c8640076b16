"""Evaluating a query with rego-cpp, whose calls of built-in functions are answered here."""

import json
import os
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec

from acp_core.acs.embedded import PolicyError, UnsupportedError, functions, translation
from acp_core.acs.embedded.sources import Sources
from acp_core.acs.embedded.symbols import Symbols
from acp_core.acs.embedded.syntax import parse_query
from acp_core.acs.embedded.values import from_json, without_sets
from acp_core.acs.results import Json

_WORKER = os.path.join(os.path.dirname(__file__), "worker.py")


def evaluate(
    query: str, bundle: str | None, data_paths: list[str], text: str | None, timeout_ms: int
) -> list[Json]:
    """Return the values of a query for an input in JSON. With no input, only compile the policy."""
    symbols = Symbols()
    try:
        with _started(timeout_ms) as worker:
            sources = Sources(bundle, data_paths)
            worker.send(translation.translate(sources, parse_query(query), symbols))
            if worker.failure:
                raise UnsupportedError(f"this policy or this machine ({worker.failure})")
            if text is None:
                return []
            given, stored = symbols.encode(from_json(text)), symbols.encode(sources.data)
            return _results(worker, symbols, {"given": given, "stored": stored})
    except RecursionError:
        raise UnsupportedError("nesting as deep as this") from None


class _Worker:
    """The caller's end of `worker.py`."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self.failure: str | None = None
        """Why the last request failed, if it did."""

    def send(self, request: Json) -> list[str]:
        """Send a module or an input, and return the lines that rego-cpp printed."""
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        with suppress(OSError):  # a worker that has ended may have said why
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        printed: list[str] = []
        for data in self._process.stdout:
            line = data.decode(errors="replace").strip()
            word, _, reason = line.partition(" ")
            if word in ("done", "failed"):
                self.failure = None if word == "done" else reason
                return printed
            printed.append(line)
        raise PolicyError(f"the embedded Rego engine ended with status {self._process.wait()}")


@contextmanager
def _started(timeout_ms: int) -> Iterator[_Worker]:
    """Start a worker, and end it after the block or at the deadline."""
    package = find_spec("regopy")
    if package is None or package.origin is None:
        raise PolicyError("the embedded Rego engine is not installed")
    folder, seconds = os.path.dirname(os.path.dirname(package.origin)), timeout_ms / 1000
    argv = [sys.executable, "-I", "-S", _WORKER, folder, str(seconds + 1), translation.QUERY]
    pipe = subprocess.PIPE
    process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        process.kill()

    timer = threading.Timer(seconds, expire)
    try:
        timer.start()
        yield _Worker(process)
    except PolicyError:
        if not expired.is_set():
            raise
        raise PolicyError(
            f"the embedded Rego engine did not answer within {timeout_ms} ms. OPA is faster"
        ) from None
    finally:
        timer.cancel()
        process.kill()
        with suppress(OSError), process:  # closes the pipes, and waits
            pass


def _results(worker: _Worker, symbols: Symbols, documents: dict[str, Json]) -> list[Json]:
    """Evaluate again and again, each time with the answers to the calls that were printed.

    A call with no answer is undefined, so only an evaluation that prints no call counts. An
    earlier one may take a wrong turn, and so may fail, or make a call that we refuse.
    """
    answers: dict[str, dict[str, dict[str, Json]]] = defaultdict(lambda: defaultdict(dict))
    seen: set[str] = set()
    refusals: dict[str, PolicyError] = {}
    while True:
        printed = worker.send({**documents, "answers": answers})
        calls = dict(line.split(" ", 2)[1:] for line in printed if line.startswith("call "))
        if not calls:
            break
        if calls.keys() <= seen:
            raise refusals.get(next(iter(calls))) or UnsupportedError("a call in this policy")
        for digest in calls.keys() - seen:
            seen.add(digest)
            name, *arguments = symbols.read(calls[digest])
            try:
                answer = symbols.encode_answer(functions.call(name, arguments))
            except PolicyError as error:
                refusals[digest] = error
            else:
                answers[digest[0]][digest[1]][digest] = answer
    if worker.failure or len(printed) != 1 or not printed[0].startswith("results "):
        raise PolicyError(f"the embedded Rego engine failed: {worker.failure or 'no result'}")
    return [without_sets(each) for each in symbols.read(printed[0].removeprefix("results "))]
