"""The examples in the README and the manual."""

import doctest
import re

import pytest

from .support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_PACKAGES = [ROOT / "docs/packages.md"]
WITH_MODELS = [ROOT / "README.md", ROOT / "docs/models.md"]
NEED_EXTRAS = ("dask.md", "gpu.md", *[page.name for page in WITH_PACKAGES + WITH_MODELS])
WITH_EXAMPLES = [
    page for page in PAGES if "```pycon" in page.read_text() and page.name not in NEED_EXTRAS
]


def check_examples(page):
    text = page.read_text().replace("```", "\n")
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page):
    check_examples(page)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
