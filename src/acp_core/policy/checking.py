"""Checking settings and rule files, and the examples in them, for `acp policy check`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from acp_core.effects.paths import slashed
from acp_core.home import data_folder
from acp_core.policy.catalogue import LOOSENING, TIGHTENING
from acp_core.policy.config import (
    NAME,
    PROJECT_FILE,
    PROJECT_RULES,
    RULES_FOLDER,
    Config,
    built_in_ids,
)
from acp_core.programs.catalogue import Catalogue
from acp_core.rules.examples import failures_of
from acp_core.rules.ruleset import RuleSet, is_rule_file_name
from acp_core.toml_file import read_toml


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
        if project := _project_of(path):
            return self._add_of_project(path, project)
        if _is_settings_file(path):
            return self.add_config(Config(path, None, required=True), data_folder())
        if os.path.lexists(f"{path}/{NAME}") or os.path.isdir(f"{path}/{RULES_FOLDER}"):
            return self.add_config(Config(f"{path}/{NAME}", None), data_folder())
        return self._add_rule_files(path)

    def _add_of_project(self, path: str, project: str) -> None:
        """Check all of a project's `.acp`, as the policy loads it: its limits span the files."""
        config = Config(None, project)
        self.add_config(config, data_folder())
        if not config.files and not config.problems and not config.rules.files:
            self._fail([f"{path} holds no rule"])

    def _add_rule_files(self, path: str) -> None:
        """Check a rule file, or a folder of them, that belongs to no project."""
        if path in self.files:
            return
        count = len(self._named.files)
        self._named.add(path)
        self._add_rules(self._named, data_folder())
        if not any(file.rules or file.mistakes for file, _ in self._named.files[count:]):
            self._fail([f"{path} holds no rule"])

    def add_config(self, config: Config, home: str) -> None:
        """Check some settings, and the rule files that go with them."""
        self.files += [file for file in config.files if file not in self.files]
        self._fail(config.problems)
        notes = [*config.ignored, *_not_loaded(config.rule_folders)]
        self.notes += [text for text in notes if text not in self.notes]
        self._add_rules(config.rules, home)

    def _add_rules(self, rules: RuleSet, home: str) -> None:
        """Report the mistakes in some rule files, and judge the examples of those that are new."""
        self._fail([*rules.mistakes, *rules.mistakes_of_projects])
        catalogue = Catalogue(home)
        for file, _ in rules.files:
            if file.path in self.files:
                continue
            self.files.append(file.path)
            for rule in file.rules:
                self.rule_count += 1
                self.example_count += sum(
                    len(rule.table[key]) for key in ("stops", "approves", "passes")
                )
                self._fail(list(failures_of(rule, catalogue)))
        self._fail(catalogue.problems)

    def _fail(self, failures: list[str]) -> None:
        self.failures += [text for text in failures if text not in self.failures]


def _project_of(path: str) -> str | None:
    """Return the project, if a path is one with `.acp` in it, or is what the policy loads there."""
    folder, name = os.path.split(path)
    if folder.endswith(f"/{PROJECT_RULES}") and is_rule_file_name(name):
        project = folder.removesuffix(f"/{PROJECT_RULES}")
    elif path.endswith(("/.acp", f"/{PROJECT_FILE}", f"/{PROJECT_RULES}")):
        project = path.rpartition("/.acp")[0]
    elif any(os.path.lexists(f"{path}/{each}") for each in (PROJECT_FILE, PROJECT_RULES)):
        project = path
    else:
        return None
    is_data_folder = f"{project}/.acp" == slashed(data_folder())
    return project if os.path.lexists(path) and not is_data_folder else None


def _is_settings_file(path: str) -> bool:
    """Return whether a file is a policy.toml, or an administrator's file of another name."""
    folder, name = os.path.split(path)
    if name == NAME:
        return os.path.basename(folder) != RULES_FOLDER
    try:
        data = read_toml(path)
    except ValueError:
        return False
    # A list of `[[rules]]` is a slip in a rule file.
    has_rules = "rule" in data or isinstance(data.get("rules"), list)
    has_settings = bool(data.keys() & {"rules", "packs", *TIGHTENING, *LOOSENING})
    return has_settings and not has_rules and os.path.basename(folder) != RULES_FOLDER


def _not_loaded(folders: Iterable[str]) -> Iterator[str]:
    """Yield a note on each entry of these folders that is not read, such as `team.yaml`."""
    for folder in folders:
        with suppress(OSError):  # loading the folder reports that
            for name in sorted(os.listdir(folder)):
                if not is_rule_file_name(name) and not name.startswith("."):
                    yield f"{folder}/{name} is not loaded: only the folder's own *.toml files are."
