"""Checking settings and rule files, and the examples in them, for `acp policy check`."""

import os

from acp_core.home import data_folder
from acp_core.policy.config import NAME, RULES_FOLDER, Config, built_in_ids
from acp_core.programs.catalogue import Catalogue
from acp_core.rules.examples import failures_of
from acp_core.rules.ruleset import RuleSet


class Report:
    """What has been checked, and what is wrong with it."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.failures: list[str] = []
        self.notes: list[str] = []
        self.rule_count = self.example_count = 0
        self._named = RuleSet(reserved_ids=built_in_ids())
        """The rule files that were named one by one. They may not share an id either."""

    def add_path(self, path: str) -> None:
        """Check a rule file, a policy.toml, or a folder that holds either."""
        if os.path.basename(path) == NAME:
            return self.add_config(Config(path, None, required=True), data_folder())
        folders = (path, f"{path}/.acp") if os.path.isdir(path) else ()
        for folder in folders:
            if os.path.lexists(f"{folder}/{NAME}") or os.path.isdir(f"{folder}/{RULES_FOLDER}"):
                return self.add_config(Config(f"{folder}/{NAME}", None), data_folder())
        if path in self.files:
            return None
        count = len(self._named.files)
        self._named.add(path)
        self._add_rules(self._named, data_folder())
        if not any(file.rules or file.mistakes for file, _ in self._named.files[count:]):
            self.failures.append(f"{path} holds no rule")
        return None

    def add_config(self, config: Config, home: str) -> None:
        """Check some settings, and the rule files that go with them."""
        self.files += [file for file in config.files if file not in self.files]
        self._fail(config.problems)
        self.notes += [text for text in config.ignored if text not in self.notes]
        self._add_rules(config.rules, home)

    def _add_rules(self, rules: RuleSet, home: str) -> None:
        self._fail([*rules.mistakes, *rules.mistakes_of_projects])
        catalogue = Catalogue(home)
        for file, _ in rules.files:
            if file.path in self.files:
                continue
            self.files.append(file.path)
            for rule in file.rules:
                self.rule_count += 1
                self.example_count += len(rule.table["stops"]) + len(rule.table["passes"])
                self._fail(list(failures_of(rule, catalogue)))
        self._fail(catalogue.problems)

    def _fail(self, failures: list[str]) -> None:
        self.failures += [text for text in failures if text not in self.failures]
