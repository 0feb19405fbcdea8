"""Formulas that worked in format version 1 keep their names, labels, shapes and figures.

A deliberate change edits these files and CHANGELOG.md together.
"""

import json
from pathlib import Path

import pytest

from tests.released.calls import frozen, result_of
from xlregress.functions import DECLARATIONS
from xlregress.sheet.language.options import OPTIONS
from xlregress.workbooks import template

NAMES = json.loads((Path(__file__).parent / "names.json").read_text("utf-8"))


def nearly(stored):
    if isinstance(stored, list):
        return list(map(nearly, stored))
    return pytest.approx(stored, rel=1e-6, abs=1e-9) if isinstance(stored, float) else stored


@pytest.mark.parametrize("name", NAMES["functions"])
def test_results(name):
    assert frozen(name)
    for call, stored in frozen(name):
        assert result_of(DECLARATIONS[name], call) == nearly(stored), call


@pytest.mark.parametrize(("name", "arguments"), NAMES["functions"].items())
def test_arguments_keep_their_order(name, arguments):
    assert [argument.name for argument in DECLARATIONS[name].arguments] == arguments


def test_every_option_is_still_known():
    assert set(NAMES["options"]) <= set(OPTIONS)


@pytest.mark.parametrize(("name", "defined"), NAMES["templates"].items())
def test_templates_keep_their_defined_names(name, defined):
    assert set(defined) <= set(template(name).names)
