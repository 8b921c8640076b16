import subprocess
import sys

import pytest

from tests.support import ROOT, blocks

EXAMPLES = [*blocks("docs/acs.md", "python"), *blocks("docs/acs-reference.md", "python")]


@pytest.mark.parametrize("source", EXAMPLES)
def test_an_example_runs_and_prints_what_it_says(source):
    done = subprocess.run([sys.executable, "-c", source], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.strip() == source.partition("  # ")[2].strip()


def test_no_sdk_is_imported_until_it_is_wrapped():
    source = "import sys, acp_core.acs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert not {"openai", "anthropic", "langchain_core", "mcp", "asyncio", "ruamel.yaml"} & {
        *loaded
    }
