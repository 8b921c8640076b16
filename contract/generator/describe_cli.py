"""Print the `acp` commands and the hook's help as JSON. command_line.py runs this as a script."""

import inspect
import json
from typing import Any

import click

from acp_core.cli import TASKS, main
from acp_core.cli.examples import EXAMPLES
from acp_core.cli.options import SPEC_FORMS
from acp_core.runtime.settings import HELP


def describe(command: click.Command, name: str, parent: click.Context | None) -> dict[str, Any]:
    """Return what `--help` says about a command and its subcommands."""
    context = click.Context(command, info_name=name, parent=parent)
    options = [each for each in command.params if isinstance(each, click.Option)]
    records = [option.get_help_record(context) for option in options]
    subcommands = command.commands if isinstance(command, click.Group) else {}
    paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    return {
        "path": context.command_path,
        "usage": " ".join([context.command_path, *command.collect_usage_pieces(context)]),
        "paragraphs": [" ".join(paragraph.split()) for paragraph in paragraphs],
        "options": [record for record in records if record],
        "examples": EXAMPLES.get(context.command_path, {}),
        "subcommands": {key: describe(each, key, context) for key, each in subcommands.items()},
    }


if __name__ == "__main__":
    tasks = {task: [command.name for command in commands] for task, commands in TASKS.items()}
    acp = describe(main, "acp", None)
    print(json.dumps({"acp": acp, "tasks": tasks, "spec_forms": SPEC_FORMS, "hook_help": HELP}))
