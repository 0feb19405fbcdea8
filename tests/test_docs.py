"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import pytest

from docs import refresh
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_formula_shows_its_result():
    stale = [path.name for path, text in refresh.pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run: python -m docs.refresh"


def test_python_examples():
    failed, attempted = doctest.testfile(
        str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8",
        optionflags=doctest.NORMALIZE_WHITESPACE,
    )  # fmt: skip
    assert attempted > 5
    assert failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
