"""Run the specification's test data on both Rego engines.

usage: python -m scripts.acs_conformance_engines FOLDER

The cases hold no Rego, only the answer that a policy gives. Here each policy input and each answer
goes through a Rego query, and must come back unchanged. FOLDER is that of acs_conformance.py.
"""

import json
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

from acp_core.acs.opa import Opa
from acp_core.acs.posting import Poster
from acp_core.judges.manifest import find_opa
from scripts import acs_conformance


def run_on(engine: Opa, folder: Path) -> int:
    """Run every case on one engine, and return the exit code."""
    changed = []

    class RegoStubs(acs_conformance.Stubs):
        def evaluate(self, invocation: Any) -> Any:
            answer = super().evaluate(invocation)
            query = f"[{json.dumps(answer)}, json.unmarshal(json.marshal(input))]"
            given = invocation["canonical_input"]
            changed.append(True)  # until shown otherwise, since a case may expect a failure
            echoed = engine.evaluate({"query": query, "canonical_input": given})
            changed[-1] = echoed != [answer, json.loads(given)]
            return echoed[0]

    with patch.object(acs_conformance, "Stubs", RegoStubs):
        code = acs_conformance.main(folder)
    print(f"evaluations: {len(changed)}, of which {sum(changed)} failed or changed a value")
    return code or int(any(changed))


def main(folder: Path) -> int:
    print("OPA")
    on_opa = run_on(Opa(find_opa(None, {}), Poster()), folder)
    print("\nEmbedded")
    return run_on(Opa(None, Poster(), embedded=True), folder) or on_opa


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
