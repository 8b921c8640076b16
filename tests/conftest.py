import os
import textwrap

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ACP_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def guard(tmp_path):
    """Write a guard file from the body of its judge, and return its path."""

    def write(body="return Verdict.allow()", *, top="", name="guard.py"):
        file = tmp_path / "guards" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        header = "import os, re, signal, sys, time\nfrom acp_core import Verdict, redact\n"
        judge = "def judge(event):\n" + textwrap.indent(textwrap.dedent(body), "    ")
        file.write_text(f"{header}{textwrap.dedent(top)}\n{judge}\n", encoding="utf-8")
        return str(file)

    return write
