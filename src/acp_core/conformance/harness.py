"""Running every rule against an adapter and its fixtures."""

from collections.abc import Mapping
from typing import Any

from acp_adapters.base import Adapter
from acp_core.conformance import rules
from acp_core.conformance.suite import Suite


class ConformanceError(ValueError):
    """An adapter breaks the contract. `violations` holds each (rule, what was seen) pair."""

    def __init__(self, violations: list[tuple[str, str]]) -> None:
        super().__init__(violations)
        self.violations = tuple(violations)

    def __str__(self) -> str:
        return "\n".join(f"[{rule}] {detail}" for rule, detail in self.violations)


_RULES = {
    "declarations": rules.declarations,
    "fixtures": rules.fixtures,
    "parse": rules.parse,
    "render": rules.render,
    "scenarios": rules.scenarios,
    "content-fields": rules.content_fields,
    "advisory-deny": rules.advisory_deny,
    "ask-tier": rules.ask_tier,
    "enforced": rules.enforced,
    "call-class": rules.call_class,
    "aliases": rules.aliases,
}


def run_adapter_conformance(adapter: Adapter, fixtures: Mapping[str, Any]) -> None:
    """Check an adapter, and raise `ConformanceError` naming every rule that it breaks.

    `fixtures` is `{agent, cases: [{name, call_class?, native, event, render}]}`, where `render`
    maps the name of a scenario to `{verdict, native}`.
    """
    suite = Suite(adapter, fixtures)
    violations = []
    for name, rule in _RULES.items():
        try:
            for detail in rule(suite):
                violations.append((name, detail))  # noqa: PERF401 - kept if the rule then raises
        except Exception as error:
            violations.append((name, f"checking it raised {type(error).__name__}: {error}"))
    if violations:
        raise ConformanceError(list(dict.fromkeys(violations)))
