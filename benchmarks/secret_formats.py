"""How many of the examples in gitleaks' rule sources `find_secrets` finds.

    python benchmarks/secret_formats.py GITLEAKS_CHECKOUT [--list]

The examples are built by Go code, so this needs Go. It runs the checkout's rule generator with
the function that validates a rule replaced by one that prints its examples. The checkout is not
changed. Many examples are drawn at random, so the figures move a little between runs.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from acp_core.secrets import find_secrets

GENERATOR = "cmd/generate/config"
PRINTER = """package utils

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/zricethezav/gitleaks/v8/config"
)

func Validate(rule config.Rule, secret []string, harmless []string) *config.Rule {
	if rule.Regex == nil {
		return &rule
	}
	bare := []string{}
	for _, text := range secret {
		if groups := rule.Regex.FindStringSubmatch(text); groups != nil {
			value := groups[0]
			if len(groups) > 1 && 2*len(groups[1]) > len(value) {
				value = groups[1]
			}
			bare = append(bare, value)
		}
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{
		"name": rule.RuleID, "pattern": rule.Regex.String(), "bare": bare,
		"secret": append([]string{}, secret...), "harmless": append([]string{}, harmless...),
	})
	return &rule
}

func ValidateWithPaths(rule config.Rule, secret, harmless map[string]string) *config.Rule {
	texts := slices.Collect(maps.Values(secret))
	return Validate(rule, texts, slices.Collect(maps.Values(harmless)))
}
"""
# A rule that needs a label starts with room for the start of the label's name.
LABEL_STARTS = (r"(?i)[\w.-]{0,50}?", r"[\w.-]{0,50}?")
# These match a command, a setting or a URL around a value, and not a token.
NOT_FORMATS = {
    "curl-auth-header",
    "curl-auth-user",
    "freemius-secret-key",
    "kubernetes-secret-yaml",
    "nuget-config-password",
    "sidekiq-sensitive-url",
}


@dataclass(frozen=True)
class Rule:
    """One of gitleaks' rules, with the examples that it is validated on."""

    name: str
    pattern: str
    secret: list[str]
    harmless: list[str]
    bare: list[str]
    """What the rule matches in each of the `secret` examples."""

    @property
    def is_format(self) -> bool:
        return not self.pattern.startswith(LABEL_STARTS) and self.name not in NOT_FORMATS


def rules_of(checkout: Path) -> list[Rule]:
    """Run the rule generator of a gitleaks checkout, and return the rules that it validates."""
    generator = checkout.resolve() / GENERATOR
    with tempfile.TemporaryDirectory() as name:
        printer, overlay = Path(name, "printer.go"), Path(name, "overlay.json")
        printer.write_text(PRINTER)
        replacements = {str(generator / "utils/validate.go"): str(printer)}
        overlay.write_text(json.dumps({"Replace": replacements}))
        command = ["go", "run", "-overlay", str(overlay), ".", str(Path(name, "rules.toml"))]
        done = subprocess.run(command, cwd=generator, stdout=subprocess.PIPE, check=True)
    return [Rule(**json.loads(line)) for line in done.stdout.splitlines()]


def is_private(text: str) -> bool:
    return any(secret.confidence != "low" for secret in find_secrets(text))


def share(label: str, count: int, total: int) -> None:
    print(f"| {label} | {count} of {total} | {count / total:.0%} |")


def report(rules: list[Rule]) -> None:
    """Print the table of figures."""
    print("| Measure | Found | Share |\n|---|---|---|")
    formats = [[bool(find_secrets(text)) for text in rule.bare] for rule in rules if rule.is_format]
    share("Formats with no label, some example", sum(map(any, formats)), len(formats))
    whole = sum(any(found) and all(found) for found in formats)
    share("Formats with no label, every example", whole, len(formats))
    secret = [text for rule in rules for text in rule.secret]
    share("True examples", sum(bool(find_secrets(text)) for text in secret), len(secret))
    share("True examples, above low confidence", sum(map(is_private, secret)), len(secret))
    harmless = [text for rule in rules for text in rule.harmless]
    share("False examples", sum(bool(find_secrets(text)) for text in harmless), len(harmless))
    share("False examples, above low confidence", sum(map(is_private, harmless)), len(harmless))


def list_differences(rules: list[Rule]) -> None:
    """Print the true examples that are missed, and the false ones that are found."""
    for rule in rules:
        for text in dict.fromkeys(rule.secret + (rule.bare if rule.is_format else [])):
            if not find_secrets(text):
                print(f"missed {rule.name}: {text[:150]!r}")
        for text in filter(is_private, rule.harmless):
            print(f"found {rule.name}: {text[:150]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure find_secrets on gitleaks' examples.")
    parser.add_argument("checkout", type=Path, help="a checkout of gitleaks")
    parser.add_argument("--list", action="store_true", help="show each example that we differ on")
    options = parser.parse_args()
    if not (options.checkout / GENERATOR).is_dir():
        parser.error(f"{options.checkout} is not a checkout of gitleaks: it has no {GENERATOR}")
    rules = rules_of(options.checkout)
    if options.list:
        list_differences(rules)
    report(rules)


if __name__ == "__main__":
    main()
