"""Series that drift together by chance, and predictors that are dates."""

import numpy as np
import pytest

from tests.support import column, rows_by_label, with_header
from xlregress.functions import REGCHECK, REGCOMPARE, REGEFFECTS, REGEXPLAIN, CellError


def walk(random, drift=0.5):
    return random.normal(drift, 1, 120).cumsum()


def is_called_spurious(y, x, options=None):
    row = rows_by_label(REGCHECK(with_header(y=y), with_header(x=x), None, options))["Independence"]
    return row["Verdict"] == "Problem" and "spurious" in row["Advice"]


def noisy_trend(random):
    return np.arange(120) / 8 + random.normal(size=120)


@pytest.mark.parametrize("options", [None, "se=newey-west"])
@pytest.mark.parametrize("series", [walk, noisy_trend])
def test_unrelated_series_are_called_spurious(series, options):
    random = np.random.default_rng(1)
    found = [is_called_spurious(series(random), series(random), options) for _ in range(100)]
    assert np.mean(found) > 0.85


def test_series_that_are_tied_together_are_not():
    random = np.random.default_rng(2)
    walks = [walk(random) for _ in range(100)]
    assert not any(is_called_spurious(2 * x + random.normal(size=120), x) for x in walks)


def test_nor_is_a_curve_sorted_by_x_or_a_trend_in_time():
    random = np.random.default_rng(3)
    x = np.sort(random.uniform(0, 10, 120))
    assert not is_called_spurious(x * x + random.normal(size=120), x)
    assert not is_called_spurious(walk(random), np.arange(120.0), "se=newey-west")


def test_the_warning_comes_first_and_no_grade_is_given():
    random = np.random.default_rng(5)
    first, *rest = column(
        REGEXPLAIN(with_header(y=walk(random)), with_header(x=walk(random))), "Findings"
    )
    assert "spurious" in first and '"DIFF(y) ~ DIFF(x)"' in first
    assert not any("good fit" in finding or "significant" in finding for finding in rest)


def test_a_date_has_a_slope_per_year_and_no_elasticity_or_logarithm():
    days = 43_831 + 30.0 * np.arange(48)
    y = with_header(Sales=100 + (days - days[0]) * 12 / 365.25 + np.tile([1, -1, -1, 1], 12))
    x = with_header(Date=days)
    assert "Each year later in Date goes with Sales being 12 higher" in str(REGEXPLAIN(y, x))
    assert column(REGEFFECTS(y, x), "Elasticity") == [CellError.NA]
    assert "zero is arbitrary" in rows_by_label(REGCOMPARE(y, x))["power"]["Equation"]
