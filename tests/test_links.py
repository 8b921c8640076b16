"""The links of every Markdown file, and the manual's index.

A link to the web is not followed, since the tests use no network.
"""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT

# Folders that tools fill. So are those whose names start with a dot.
NOT_OURS = {"node_modules", "target", "dist"}


def markdown_files(root):
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in NOT_OURS and name[0] != "."]
        yield from (Path(folder, name) for name in files if name.endswith(".md"))


@cache
def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def links_in(page):
    """Return the target of each link and image. Text in a code block or span is no link."""
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    attributes = {"link_open": "href", "image": "src"}
    return [token.attrs[attributes[token.type]] for token in inline if token.type in attributes]


def anchors_in(page):
    """Return the anchor that GitHub gives each heading. A repeated one gets a number."""
    tokens, seen, anchors = tokens_of(page), Counter(), set()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            parts = tokens[index + 1].children
            title = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
            anchor = re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            anchors.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return anchors


def broken_links(page):
    broken = []
    for link in links_in(page):
        url = urlsplit(link)
        if url.scheme in ("http", "https"):
            continue
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        if not target.exists():
            broken.append(link)
        elif url.fragment:
            anchors = anchors_in(target) if target.suffix == ".md" else set()
            if unquote(url.fragment) not in anchors:
                broken.append(link)
    return broken


PAGES = sorted(markdown_files(ROOT))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_pages_are_found_outside_the_manual_too():
    assert {ROOT / "README.md", ROOT / "tests/conversations/README.md"} <= set(PAGES)


def test_a_broken_link_is_found_in_any_form(tmp_path):
    (tmp_path / "other.md").write_text("# `acp try`\n## Twice\n## Twice\n```sh\n# comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Top\n"
        "[a](#top) [b](other.md#acp-try) [c](other.md#twice-1) [d](https://example.com/#x)\n"
        "`[code](nowhere.md)` [e](#gone) [f](other.md#comment) ![g](gone.svg) [h][name]\n\n"
        "| Cell |\n|---|\n| [i](other.md#twice-2) |\n\n"
        "[name]: gone.md\n"
    )
    assert broken_links(tmp_path / "page.md") == [
        "#gone",
        "other.md#comment",
        "gone.svg",
        "gone.md",
        "other.md#twice-2",
    ]


@pytest.mark.parametrize(("index", "pages"), [("README.md", "*.md"), ("hosts.md", "hosts/*.md")])
def test_the_index_lists_every_page(index, pages):
    docs = ROOT / "docs"
    listed = {urlsplit(link).path for link in links_in(docs / index)}
    present = {page.relative_to(docs).as_posix() for page in docs.glob(pages)}
    assert present - listed - {index} == set()


def test_every_page_is_in_a_folder_that_has_an_index():
    assert {page.parent for page in markdown_files(ROOT / "docs")} == {
        ROOT / "docs",
        ROOT / "docs/hosts",
    }
