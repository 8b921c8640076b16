"""Every rule of our packs gets its own examples right, and no pack stops another's `passes`."""

from pathlib import Path

import pytest

from acp_core.programs.catalogue import Catalogue
from acp_core.rules import packs
from acp_core.rules.examples import failures_of, matches_on, shown
from acp_core.rules.reading import RuleFile
from acp_core.rules.ruleset import RuleSet

FOLDER = Path(__file__).parents[2] / "contract/packs"
RULES = [
    pytest.param(file.stem, rule, id=f"{file.stem}-{rule.id}")
    for file in sorted(FOLDER.glob("*.toml"))
    for rule in RuleFile(str(file), is_pack=True).rules
]


@pytest.mark.parametrize(("pack", "rule"), RULES)
def test_the_examples(pack, rule):
    assert list(failures_of(rule, Catalogue())) == []


@pytest.mark.parametrize(("pack", "rule"), RULES)
def test_the_generated_index_finds_the_rule(pack, rule):
    for example in rule.table["stops"]:
        matches = matches_on(example, RuleSet([pack]), Catalogue())
        assert rule.id in [match.rule.id for match in matches], shown(example)


@pytest.mark.parametrize(("pack", "rule"), RULES)
def test_what_a_rule_passes_is_stopped_by_no_default_pack(pack, rule):
    defaults = RuleSet([name for name, is_on in packs.defaults().items() if is_on])
    for example in rule.table["passes"]:
        matches = matches_on(example, defaults, Catalogue())
        assert [match.rule.id for match in matches] == [], shown(example)
