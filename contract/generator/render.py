"""The table of templates and outputs, rendered to bytes in memory."""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from acp_core.policy import catalogue
from acp_core.rules import keys
from contract.generator import (
    claims,
    command_line,
    host_pages,
    json_data,
    languages,
    layout,
    packs,
    programs,
    pydantic_models,
    python,
    read_only,
    replies,
    rule_schema,
    secrets,
    tools,
    vectors,
)
from contract.generator.load import load
from contract.generator.model import Contract

NOTICE = "Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit."

# Each template in these folders gives the file of the same name, less `.j2`, in the other.
_FOLDERS = {
    "python": "generated/acp_contract",
    "distribution": "generated",
    "adapters": "adapters/acp_adapters",
    "core": "src/acp_core",
    "typescript": "generated/typescript",
    "go": "generated/go",
    "rust": "generated/rust",
    "schema": "schema/{id}",
    "docs": "docs",
}
# This one is rendered once for each published type.
_SCHEMA_TEMPLATE = "record.schema.json.j2"
# This one is rendered once for each host.
_HOST_TEMPLATE = "docs/hosts/ID.md.j2"
# This one is rendered last, since the commands that it describes import the generated modules.
_CLI_TEMPLATE = "docs/cli.md.j2"
# This one fills the space between two marks in the README, which is otherwise written by hand.
_README_TEMPLATE = "README.md.j2"
_README_TABLE = re.compile(r"<!-- The host table: .*?<!-- End of the host table. -->\n", re.DOTALL)


def render(root: Path) -> dict[str, bytes]:
    """Every generated file, by its path below `root`."""
    contract = load(root / "contract")
    jinja = _environment(root, contract)
    texts = {programs.OUTPUT: programs.program_lines(root / "contract/programs")}
    allowlist = root / "contract/packs/read-only/allowlist.toml"
    texts[read_only.OUTPUT] = read_only.allowlist_json(allowlist)
    texts[packs.OUTPUT] = packs.pack_lines(root / "contract/packs")
    for template in jinja.list_templates(extensions=["j2"]):
        if template not in (_SCHEMA_TEMPLATE, _HOST_TEMPLATE, _CLI_TEMPLATE, _README_TEMPLATE):
            folder, _, name = template.removesuffix(".j2").partition("/")
            path = f"{_FOLDERS[folder].format(id=contract.id)}/{name}"
            texts[path] = jinja.get_template(template).render()
    above, below = _README_TABLE.split((root / "README.md").read_text(encoding="utf-8"))
    texts["README.md"] = above + jinja.get_template(_README_TEMPLATE).render() + below
    for agent, host in contract.hosts.items():
        page = jinja.get_template(_HOST_TEMPLATE).render(agent=agent, host=host)
        texts[f"docs/hosts/{agent}.md"] = page
    for record in contract.published:
        name = f"{record.schema}.schema.json"
        schema = jinja.get_template(_SCHEMA_TEMPLATE).render(record=record)
        texts[f"schema/{contract.id}/{name}"] = schema
        texts[f"generated/typescript/schema/{name}"] = schema
        module = f"generated/acp_contract/pydantic/_{str(record.schema).replace('-', '_')}.py"
        texts[module] = pydantic_models.models(
            schema, header=NOTICE, refuse_unknown_keys=record.refuses_unknown_keys
        )
    cli = command_line.describe(root, texts)
    texts["docs/cli.md"] = jinja.get_template(_CLI_TEMPLATE).render(cli=cli)
    return {
        path: _formatted(text.encode()) if path.endswith(".py") else text.encode()
        for path, text in texts.items()
    }


def _environment(root: Path, contract: Contract) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(root / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.globals.update(contract=contract, notice=NOTICE, vectors=vectors.vectors)
    jinja.globals.update(python=python, languages=languages, json_data=json_data, replies=replies)
    jinja.globals.update(columns=claims.columns(contract), sections=host_pages.sections(contract))
    jinja.globals.update(marks=partial(host_pages.marks, contract))
    jinja.globals.update(moment_events=host_pages.moment_events)
    jinja.globals.update(default_section=partial(tools.default_section, root / "contract"))
    jinja.globals.update(known_secrets=partial(secrets.load, root / "contract"))
    jinja.globals.update(rule_keys=keys, rule_schema=rule_schema.rule_schema)
    jinja.globals.update(policy_rules=catalogue.RULES)
    jinja.globals.update(rule_packs=partial(packs.load, root / "contract/packs"))
    jinja.filters["example_in_words"] = packs.example_in_words
    jinja.filters["prose"] = packs.prose
    jinja.filters["help_text"] = command_line.markdown
    jinja.filters["option_text"] = command_line.option_markdown
    jinja.filters["tool_effect"] = tools.in_words
    jinja.filters["short_mark"] = host_pages.short_mark
    jinja.filters["condition_in_words"] = host_pages.condition_in_words
    jinja.filters["moved_links"] = partial(host_pages.moved_links, contract)
    # Jinja's own tojson is meant for HTML: it sorts keys and escapes apostrophes.
    jinja.filters["tojson"] = json.dumps
    for name in ("anchor", "cell", "code", "comment", "go_name", "jsdoc", "pascal", "pretty_json"):
        jinja.filters[name] = getattr(layout, name)
    return jinja


def _formatted(source: bytes) -> bytes:
    """Break long lines, which a template cannot do for data that it has not seen."""
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "--line-length=100", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, check=True).stdout
