"""The manual's links lead somewhere, and its lists are those of the code."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
DOCS = sorted(ROOT.glob("docs/*.md"))
CONTRIBUTING = (ROOT / "docs/contributing.md").read_text("utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    found = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [link for link in found if link and "://" not in link]


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed = tokens(page)
    titles = (parsed[n + 1].content for n, each in enumerate(parsed) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *DOCS], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert set(DOCS) <= {ROOT / link for link in links(ROOT / "README.md")}


def test_every_page_that_the_source_names_exists():
    sources = (p for top in ("autograder", "course") for p in (ROOT / top).rglob("*.py"))
    named = {n for p in sources for n in re.findall(r"docs/[\w-]+\.md", p.read_text("utf-8"))}
    assert named and {ROOT / name for name in named} <= set(DOCS)


def test_every_make_target_is_listed():
    lines = re.findall(r"^\.PHONY:(.*)", (ROOT / "Makefile").read_text("utf-8"), re.M)
    assert set(" ".join(lines).split()) == set(re.findall(r"`make ([a-z-]+)`", CONTRIBUTING))


def test_every_file_of_the_sandbox_is_described():
    table = CONTRIBUTING.partition("| In `autograder/sandbox/` |")[2].partition("\n\n")[0]
    modules = {path.stem for path in ROOT.glob("autograder/sandbox/[!_]*.py")}
    assert set(re.findall(r"`(\w+)`", table)) == modules
