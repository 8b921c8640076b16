"""docs/versioning.md names each thing that a release must keep, or else calls it private."""

import ast
import re

from tests.support import ROOT
from tests.test_imports import PACKAGES, sources

PAGE = (ROOT / "docs/versioning.md").read_text("utf-8")


def names_under(heading):
    """Return what stands in backticks between a heading and the next one."""
    (section,) = re.findall(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", PAGE, re.DOTALL | re.MULTILINE)
    return set(re.findall(r"`([^`]+)`", section))


def has_all(source):
    names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
    return any(name.id == "__all__" and isinstance(name.ctx, ast.Store) for name in names)


def test_each_module_with_an_all_is_either_public_or_private():
    found = {
        name.removesuffix(".__init__")
        for name, source in sources(PACKAGES).items()
        if has_all(source)
    }
    public, private = (
        {name for name in names_under(heading) if re.match("acp_(core|contract|adapters)", name)}
        for heading in ("Public modules", "Private modules")
    )
    assert public & private == set()
    assert public | private == found | {"acp_adapters"}


def test_each_published_document_is_named():
    documents = {file.name for file in (ROOT / "schema/control-plane/v1").iterdir()}
    assert "verdict.schema.json" in documents
    assert documents - names_under("The wire format") == set()


def test_each_table_of_a_database_is_named():
    code = "\n".join(sources(PACKAGES).values())
    tables = set(re.findall(r"CREATE TABLE (?:IF NOT EXISTS )?(\w+) \(", code))
    assert "records" in tables
    assert tables - names_under("The data folder") == set()
