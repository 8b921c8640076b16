"""A new pack takes one TOML file and the generator."""

import shutil
import subprocess
import sys

from contract.generator.__main__ import main
from tests.support import ROOT

PACK = """\
[pack]
title = "Ships"
description = "Ships | boats."
default = true

[[rule]]
id = "ships.sink"
decision = "ask"
message = "Use `a | b` on <NAME>*."
command = "ship sink"
stops = ["echo `id` | ship sink"]
passes = [{ write = "a", content = "b" }]
"""
JUDGE = """\
from acp_core.programs.catalogue import Catalogue
from acp_core.rules import examples, packs, ruleset
rules = ruleset.RuleSet([name for name, is_on in packs.defaults().items() if is_on])
print(*(match.rule.id for match in examples.matches_on({"shell": "ship sink"}, rules, Catalogue())))
"""


def test_a_new_pack_is_in_force_and_in_the_manual(tmp_path):
    for name in ("adapters", "contract", "templates", "src"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "contract/packs/ships.toml").write_text(PACK)
    assert main(["--write", "--root", str(tmp_path)]) == 0

    judged = subprocess.check_output([sys.executable, "-c", JUDGE], cwd=tmp_path / "src", text=True)
    assert judged == "ships.sink\n"
    page = (tmp_path / "docs/packs.md").read_text(encoding="utf-8").splitlines()
    assert r"| [`ships`](#ships) | on | 1 | Ships \| boats. |" in page
    assert page[page.index("### `ships.sink`") :][1:8] == [
        "",
        "Default level: **ask**. The model is told:",
        "",
        r"> Use `a | b` on \<NAME>\*.",
        "",
        "- Stops: `` echo `id` | ship sink ``",
        "- Passes: write `a` with content `b`",
    ]
