"""The process that holds rego-cpp: `python -I -S worker.py FOLDER SECONDS QUERY`.

Native code cannot be interrupted, may crash, and prints to stdout, so it does not share the
caller's process. Each line of stdin is JSON: first the module, then one input for each
evaluation. After each, stdout has what the module printed, and then `done` or `failed REASON`.
"""

import faulthandler
import json
import sys
from collections.abc import Iterator, Set


class _Members(Set[object]):
    """A set for regopy to read. Its members are distinct already, and need not be hashable."""

    def __init__(self, members: list[object]) -> None:
        self._members = members

    def __contains__(self, value: object) -> bool:
        return value in self._members

    def __iter__(self) -> Iterator[object]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)


def _object_or_set(members: dict[str, list[object]]) -> object:
    return _Members(members["set"]) if "set" in members else members


def main(folder: str, seconds: str, query: str) -> None:
    """Compile the policy on stdin's first line, then evaluate it on each further line."""
    # This ends native code too, and does not need the caller to be still alive.
    faulthandler.dump_traceback_later(float(seconds), exit=True)
    sys.path.append(folder)
    try:
        import regopy
        from regopy import rego_shared

        interpreter = regopy.Interpreter()
        interpreter.log_level = regopy.LogLevel.NONE
        interpreter.add_module("policy", json.loads(sys.stdin.buffer.readline()))
        bundle = interpreter.build(query)
        if not bundle.ok():
            raise ValueError("the policy does not compile")
        print("done", flush=True)
        for line in sys.stdin.buffer:
            interpreter.set_input(json.loads(line, object_hook=_object_or_set))
            # `Interpreter.query_bundle` would parse an error as JSON, and lose it.
            output = rego_shared.rego_bundle_query(interpreter._impl, bundle._impl)
            is_ok = rego_shared.rego_output_ok(output)
            print("done" if is_ok else "failed a rule has conflicting values, or a limit was met")
            sys.stdout.flush()
    except Exception as error:
        print("failed", ascii(str(error))[:300], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
