import os
import textwrap

import pytest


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
