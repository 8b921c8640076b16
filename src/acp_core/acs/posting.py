"""One JSON request, for an annotator or an OPA server."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from acp_core.acs.parsing import RepeatedKeyError, parse_json
from acp_core.acs.results import Fault, Json
from acp_core.judges import JudgeError
from acp_core.judges.spec import parse_spec


@dataclass(frozen=True)
class Poster:
    """Sends JSON requests. Redirects are not followed, and plain http is for loopback only."""

    installed: bool = False
    ca_file: str | None = None

    def post(
        self, url: str, body: str, headers: Mapping[str, str], timeout_ms: float, max_bytes: int
    ) -> Json:
        """Return the JSON reply, within `timeout_ms`. No error quotes what was sent or received."""
        from contextlib import closing
        from http.client import HTTPException

        from acp_core.judges.connection import connection_to
        from acp_core.runtime.isolation import call_with_timeout

        label = parse_spec(url).label

        def exchange() -> tuple[int, bytes]:
            connection, target = connection_to(url, self.installed, self.ca_file)
            connection.timeout = timeout_ms / 1000
            sent = {"Content-Type": "application/json", "Accept": "application/json", **headers}
            with closing(connection):
                connection.request("POST", target, body.encode(), sent)
                with connection.getresponse() as response:
                    return response.status, response.read(max_bytes + 1)

        def fault(problem: object) -> Fault:
            return Fault("policy_invocation_failed", f"{label}: {problem}")

        try:
            reply = call_with_timeout(timeout_ms / 1000, exchange)
        except TimeoutError:
            reply = None
        except (HTTPException, ValueError) as error:
            raise fault(f"the request failed: {type(error).__name__}") from None
        except (OSError, JudgeError) as error:
            raise fault(error) from None
        if reply is None:
            raise TimeoutError(f"{label} did not answer within {timeout_ms} ms")
        status, data = reply
        if not 200 <= status < 300:
            raise fault(f"it answered with HTTP status {status}")
        if len(data) > max_bytes:
            raise fault(f"its reply is larger than {max_bytes} bytes")
        try:
            return parse_json(data)
        except RepeatedKeyError:
            raise fault("its reply repeats a key") from None
        except ValueError:
            raise fault("its reply is not JSON") from None


def secret(variable: str) -> str:
    """Return the value of an environment variable, or raise `Fault` if it is unset or empty."""
    if not (value := os.environ.get(variable, "").strip()):
        raise Fault("policy_invocation_failed", f"the variable {variable} is not set")
    return value
