"""The examples at the end of each command's help. docs/cli.md shows them too."""

import click

# For each command: what an example does, and its command line.
EXAMPLES: dict[str, dict[str, str]] = {
    "acp": {
        "See what the policy would have stopped in your past work": "acp replay --transcripts",
        "Guard every agent on this machine with the policy": "acp install",
        "See what is guarded, and what was stopped": "acp status",
        "Read the help of one command": "acp install --help",
    },
    "acp try": {
        "Ask the policy about a command": "acp try --judge policy --shell 'git push --force'",
        "Try your guard on one agent": "acp try --judge guard.py --agent claude --read .env",
        "Show what a command reads, writes and sends": "acp try --effects --shell 'cp .env /tmp'",
    },
    "acp init": {
        "Write a Python guard and its test": "acp init ~/guard",
        "Write a file of rules, with no code": "acp init --language rules ~/guard",
        "Write a guard in TypeScript": "acp init --language typescript ~/guard",
    },
    "acp install": {
        "Guard every agent on this machine with the policy": "acp install",
        "Run your guard after the policy": "acp install --judge policy --judge ~/guard/guard.py",
        "See what would change for one agent": "acp install --agent claude --dry-run",
    },
    "acp status": {
        "See what guards the agents in this directory": "acp status",
    },
    "acp doctor": {
        "Check every guard, from the project that you work in": "acp doctor",
        "Check one guard in one agent": "acp doctor --name team --agent codex",
    },
    "acp repair": {
        "Find out what is damaged": "acp repair --dry-run",
    },
    "acp verify": {
        "Prove that Claude Code obeys your guard": (
            "acp verify --judge ~/guard/guard.py --agent claude --denied 'rm -rf /'"
        ),
    },
    "acp uninstall": {
        "Remove the default guard from every agent": "acp uninstall",
        "Remove a named guard from one agent": "acp uninstall --name team --agent codex",
    },
    "acp policy": {
        "See why the latest call was stopped": "acp policy last",
    },
    "acp policy allow": {
        "Let the stopped call run once": "acp policy allow",
        "Allow calls like it from now on": "acp policy allow --always",
    },
    "acp policy check": {
        "Check everything that the policy would load here": "acp policy check",
        "Check one rule file": "acp policy check rules.toml",
    },
    "acp policy explain": {
        "See which rules fire on a force push": "acp policy explain 'git push --force'",
    },
    "acp policy last": {
        "Show the five latest stops and alerts": "acp policy last -n 5",
    },
    "acp policy pause": {
        "Pause for a quarter of an hour": "acp policy pause 15m",
        "End the pause early": "acp policy pause off",
    },
    "acp policy reset": {
        "Forget every conversation": "acp policy reset",
    },
    "acp policy rules": {
        "List every rule, on or off": "acp policy rules --all",
    },
    "acp programs": {
        "Check your own grammars": "acp programs",
        "Print the grammar of rm": "acp programs rm",
    },
    "acp ledger": {
        "List the latest recorded events": "acp ledger show",
    },
    "acp ledger anchor": {
        "Add the present head to a file of anchors": "acp ledger anchor >> /mnt/audit/heads.jsonl",
    },
    "acp ledger export": {
        "Save the chain": "acp ledger export > chain.jsonl",
        "Save the key that verifies it": "acp ledger export --public-key > key.pem",
    },
    "acp ledger purge": {
        "Count the conversations that have been idle for 30 days": (
            "acp ledger purge --before 30d --dry-run"
        ),
    },
    "acp ledger report": {
        "Write a page about the last week": "acp ledger report --since 7d --output week.html",
    },
    "acp ledger ship": {
        "Send to the collector in OTEL_EXPORTER_OTLP_ENDPOINT": "acp ledger ship",
    },
    "acp ledger show": {
        "List what was blocked in the last two hours": "acp ledger show --blocked --since 2h",
        "List the calls that used a file": "acp ledger show --file .env",
    },
    "acp ledger stats": {
        "Count the last week's calls and stops": "acp ledger stats --since 7d",
    },
    "acp ledger verify": {
        "Check this machine's ledger": "acp ledger verify",
        "Check an exported chain": "acp ledger verify chain.jsonl --key key.pem",
    },
    "acp replay": {
        "See what the policy would have stopped in your past work": "acp replay --transcripts",
        "See what a new guard would change in the ledger's last week": (
            "acp replay --judge guard.py --since 7d"
        ),
    },
    "acp schema": {
        "List the documents": "acp schema",
        "Print the schema of a verdict": "acp schema verdict",
    },
    "acp validate": {
        "Check a verdict that your program wrote": "acp validate --type verdict verdict.json",
    },
}


def add_examples(command: click.Command, path: str) -> None:
    """Put the examples at the end of the help of a command, and of each command below it."""
    if examples := EXAMPLES.get(path):
        # Click does not rewrap a paragraph that starts with \b, so a command can be copied.
        paragraphs = [f"\b\n# {purpose}\n{line}" for purpose, line in examples.items()]
        command.epilog = "\n\n".join(["Examples:", *paragraphs])
    if isinstance(command, click.Group):
        for name, subcommand in command.commands.items():
            add_examples(subcommand, f"{path} {name}")
