"""The table of templates and outputs, rendered to bytes in memory."""

import json
import subprocess
import sys
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from contract.generator import json_data, python
from contract.generator.load import load
from contract.generator.model import Contract

NOTICE = "Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit."

_OUTPUTS = {
    "python/__init__.py.j2": "generated/acp_contract/__init__.py",
    "python/_vocabulary.py.j2": "generated/acp_contract/_vocabulary.py",
    "python/_checks.py.j2": "generated/acp_contract/_checks.py",
    "python/_types.py.j2": "generated/acp_contract/_types.py",
    "python/_hosts.py.j2": "generated/acp_contract/_hosts.py",
    "python/py.typed.j2": "generated/acp_contract/py.typed",
    "schema/tool-input-keys.json.j2": "schema/{id}/tool-input-keys.json",
    "schema/agents.json.j2": "schema/{id}/agents.json",
    "docs/contract.md.j2": "docs/contract.md",
    "docs/hosts.md.j2": "docs/hosts.md",
}


def render(root: Path) -> dict[str, bytes]:
    """Every generated file, by its path below `root`."""
    contract = load(root / "contract")
    jinja = _environment(root, contract)
    texts = {
        path.format(id=contract.id): jinja.get_template(template).render()
        for template, path in _OUTPUTS.items()
    }
    schema = jinja.get_template("schema/record.schema.json.j2")
    for record in contract.published:
        texts[f"schema/{contract.id}/{record.schema}.schema.json"] = schema.render(record=record)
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
    jinja.globals.update(contract=contract, notice=NOTICE, python=python, json_data=json_data)
    # Jinja's own tojson is meant for HTML: it sorts keys and escapes apostrophes.
    jinja.filters["tojson"] = json.dumps
    jinja.filters["code"] = lambda names: ", ".join(f"`{name}`" for name in names)
    jinja.filters["cell"] = lambda text: " ".join(text.split()).replace("|", "\\|")
    return jinja


def _formatted(source: bytes) -> bytes:
    """Break long lines, which a template cannot do for data that it has not seen."""
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "--line-length=100", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, check=True).stdout
