"""Rego, on OPA as a program or as a server, or else on the embedded engine."""

import os
import subprocess
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from acp_core.acs import paths
from acp_core.acs.manifest import data_paths
from acp_core.acs.parsing import RepeatedKeyError, parse_json
from acp_core.acs.posting import Poster, secret
from acp_core.acs.results import Fault, Json
from acp_core.judges import JudgeError
from acp_core.judges.manifest import find_opa

_TIMEOUT_MS, _MAX_REPLY_BYTES = 5000, 64 * 2**20
_UNDEFINED = "is undefined for this input. Give the rule a default"


def _fault(problem: object) -> Fault:
    return Fault("policy_invocation_failed", str(problem))


def choose_opa(given: str | None, settings: Mapping[str, str], *, embedded: bool) -> str | None:
    """Return the OPA to run, or None for the embedded engine. Raise `JudgeError` for neither.

    OPA wins unless `embedded` is asked for. A path that was given never falls back.
    """
    has_embedded = bool(find_spec("regopy") and find_spec("re2"))
    if embedded and not has_embedded:
        raise JudgeError(
            "engine=embedded needs regopy and google-re2, which this Python lacks. Install the "
            "extra `acs`, or install OPA and run `acp install` again"
        )
    if embedded:
        return None
    try:
        return find_opa(given, settings)
    except JudgeError as error:
        if given is not None or settings.get("ACS_OPA_PATH"):
            raise
        if has_embedded:
            return None
        problem = f"{error}. The embedded engine needs regopy, from the extra `acs`, on Python 3.14"
        raise JudgeError(f"{problem} or older") from None


class OpaServer:
    """A policy dispatcher that asks an OPA server, which holds the policy and its data itself."""

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        ca_file: str | None = None,
        timeout_ms: int = _TIMEOUT_MS,
    ) -> None:
        self._url, self._token, self._timeout_ms = url, token, timeout_ms
        self._poster = Poster(ca_file=ca_file)

    def evaluate(self, invocation: dict[str, Json]) -> Json:
        """Return the server's answer to one invocation of a policy."""
        return _ask(self._poster, self._url, self._token, invocation, self._timeout_ms)


def _ask(poster: Poster, url: str, token: str | None, invocation: Json, timeout_ms: int) -> Json:
    """Return an OPA server's answer to an invocation."""
    if invocation["type"] != "rego":
        raise _fault(f"OPA cannot run a policy of type {invocation['type']}")
    query = invocation["query"].strip()
    try:
        steps = paths.parse("$." + query).steps
    except ValueError:
        steps = ()
    if tuple(steps[:1]) != ("data",):
        raise _fault(f"a server takes a query of the form data.package.rule, not {query}")
    url = "/".join((url.rstrip("/"), "v1", *(quote(str(step), safe="") for step in steps)))
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    body = '{"input":' + invocation["canonical_input"] + "}"
    reply = poster.post(url, body, headers, timeout_ms, _MAX_REPLY_BYTES)
    if not isinstance(reply, dict) or "result" not in reply:
        raise _fault(f"{query} {_UNDEFINED}, or load it into the server")
    return reply["result"]


class Opa:
    """The default dispatcher: the server in a policy's `opa_url`, `opa eval`, or else regopy."""

    def __init__(
        self, path: str | os.PathLike[str] | None, poster: Poster, *, embedded: bool = False
    ) -> None:
        self._embedded = embedded
        self._path, self._poster = None if path is None else os.fspath(path), poster

    @property
    def _settings(self) -> Mapping[str, str]:
        """An installed hook takes none from the environment, which a project can set."""
        return {} if self._poster.installed else os.environ

    def evaluate(self, invocation: dict[str, Json]) -> Json:
        """Return the policy's answer, from its OPA server or else from an engine here."""
        config = invocation.get("adapter_config", {})
        if "opa_url" in config:
            token = secret(config["opa_token_env"]) if "opa_token_env" in config else None
            return _ask(self._poster, config["opa_url"], token, invocation, self._timeout_ms())
        if program := self._program():
            values = self._eval(program, invocation, invocation["canonical_input"])
        else:
            values = self._eval_embedded(invocation, invocation["canonical_input"])
        if not values:
            raise _fault(f"{invocation['query']} {_UNDEFINED}")
        if len(values) != 1:
            raise _fault(f"{invocation['query']} has more than one result")
        return values[0]

    def check(self, invocation: dict[str, Json]) -> None:
        """Raise if there is no engine or the policy does not compile. A server is not asked."""
        if "opa_url" in invocation.get("adapter_config", {}):
            return
        if program := self._program():
            self._eval(program, {**invocation, "query": "true"}, "{}")
        else:
            self._eval_embedded(invocation, None)

    def _program(self) -> str | None:
        try:
            return choose_opa(self._path, self._settings, embedded=self._embedded)
        except JudgeError as error:
            raise _fault(error) from None

    def _timeout_ms(self) -> int:
        value = self._settings.get("ACS_OPA_TIMEOUT_MS", "").strip() or str(_TIMEOUT_MS)
        if not value.isdecimal() or not 0 < int(value) < 2**31:
            raise _fault(f"ACS_OPA_TIMEOUT_MS is {value!r}, not a whole number above 0")
        return int(value)

    def _eval_embedded(self, invocation: dict[str, Json], text: str | None) -> list[Json]:
        """Return the query's values on the embedded engine. With no input, only compile."""
        from acp_core.acs.embedded import PolicyError, engine

        query, bundle = invocation["query"], invocation.get("bundle")
        data = data_paths(invocation.get("adapter_config", {}))
        try:
            return engine.evaluate(query, bundle, data, text, self._timeout_ms())
        except PolicyError as error:
            raise _fault(error) from None

    def _eval(self, program: str, invocation: dict[str, Json], text: str) -> list[Json]:
        """Run `opa eval` on an input, and return the query's values."""
        argv = [program, "eval", "--format=json", "--stdin-input"]
        # As URLs, since OPA reads a colon in a path as a prefix and a comma as a list.
        sources = [("--bundle", invocation["bundle"])] if "bundle" in invocation else []
        sources += [("--data", path) for path in data_paths(invocation.get("adapter_config", {}))]
        argv += [f"{flag}={Path(path).absolute().as_uri()}" for flag, path in sources]
        timeout_ms = self._timeout_ms()
        try:
            done = subprocess.run(
                [*argv, "--", invocation["query"]],
                input=text.encode(),
                capture_output=True,
                timeout=timeout_ms / 1000,
                # OPA takes any flag from such a variable, --ignore among them.
                env={k: v for k, v in os.environ.items() if not k.upper().startswith("OPA_")},
            )
        except subprocess.TimeoutExpired:
            raise _fault(f"OPA did not answer within {timeout_ms} ms") from None
        except OSError as error:
            raise _fault(f"{argv[0]} cannot be started: {error.strerror}") from None
        try:
            reply = parse_json(done.stdout)
        except RepeatedKeyError:
            raise _fault(f"the output of {argv[0]} repeats a key") from None
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            said = done.stderr.decode(errors="replace").strip()[:500]
            raise _fault(f"{argv[0]} gave no JSON, and status {done.returncode}: {said}")
        if done.returncode:
            raise _fault("OPA failed: " + "; ".join(map(_problem, reply.get("errors", ())[:3])))
        return [each["value"] for found in reply.get("result", []) for each in found["expressions"]]


def _problem(error: dict[str, Json]) -> str:
    place = error.get("location")
    return (f"{place['file']}:{place['row']}: " if place else "") + str(error.get("message"))[:500]
