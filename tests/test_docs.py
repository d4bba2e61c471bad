"""The examples in the README and the manual."""

import doctest
import re

import pytest

from .support import ROOT

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_PACKAGES = [ROOT / "docs/packages.md"]
NEED_EXTRAS = ("README.md", "dask.md", "gpu.md", *[page.name for page in WITH_PACKAGES])
WITH_EXAMPLES = [
    page for page in PAGES if "```pycon" in page.read_text() and page.name not in NEED_EXTRAS
]


def check_examples(page, until=None):
    """Run a page's examples, or only those that come before some words."""
    text = page.read_text().replace("```", "\n")
    text = text[: text.index(until)] if until else text
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page):
    check_examples(page)


def test_the_readme_starts_with_an_example_that_needs_no_other_package():
    check_examples(README, until="numbatensor stand-in")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)
