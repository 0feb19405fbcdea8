"""Which columns count as redundant, and what becomes of the rest."""

import numpy as np
import pytest

import xlregress
from tests.support import close
from xlregress.functions import REGFORECAST, REGRESID


@pytest.fixture
def random():
    return np.random.default_rng(11)


@pytest.mark.parametrize("rows", [12, 3000])
@pytest.mark.parametrize("offset", [0.0, 45_000.0, 1e9])
@pytest.mark.parametrize("unit", [1e-100, 1e-8, 1.0, 1e100])
def test_a_rounded_combination_is_redundant_in_any_units(random, rows, offset, unit):
    a, b, d, y = (random.normal(size=(4, rows)) + offset) * unit
    fit = xlregress.fit(y, {"A": a, "B": b, "C": a / 3 - 1.7 * b, "D": d})
    plain = xlregress.fit(y, {"A": a, "B": b, "D": d})
    assert np.isnan(fit.coefficients).tolist() == [False, False, False, True, False]
    assert np.delete(fit.std_errors, 3) == close(plain.std_errors)
    assert [fit.adj_r_squared, fit.f_p_value] == close([plain.adj_r_squared, plain.f_p_value])
    assert fit.notes == ("C is redundant and was left out: it repeats A and B.",)


def test_a_difference_of_large_columns_is_redundant(random):
    revenue = np.round(random.normal(1e6, 1e5, 20), 2)
    profit = np.round(random.normal(100, 30, 20), 2)
    x = {"Revenue": revenue, "Cost": np.round(revenue - profit, 2), "Profit": profit}
    assert np.isnan(xlregress.fit(random.normal(size=20), x).coefficients[3])


def test_a_column_that_varies_only_by_rounding_is_constant(random):
    fit = xlregress.fit(random.normal(size=8), {"A": np.arange(8), "B": [0.3, 0.1 + 0.2] * 4})
    assert fit.notes == ("B is redundant and was left out: it does not vary.",)


def test_a_huge_offset_is_not_redundancy():
    assert xlregress.fit([2, 4, 5, 4, 5], 1e15 + np.arange(5)).coefficients[1] == close(0.6, 1e-14)


def test_powers_of_a_rescaled_copy_are_redundant(random):
    year = 2000.0 + np.arange(20)
    fit = xlregress.fit(random.normal(size=20), {"A": year, "B": year / 3}, "cubic")
    assert np.isnan(fit.coefficients).tolist() == [False] * 4 + [True] * 3


def test_a_dropped_power_stays_dropped_when_a_higher_one_is_kept(random):
    a, y = 50.0 + np.arange(12), random.normal(size=12)
    fit = xlregress.fit(y, {"A": a, "B": a * a}, "quadratic")
    assert fit.coefficients[[0, 1, 2, 4]] == close(
        xlregress.fit(y, a, "x + x^2 + x^4").coefficients
    )


def test_the_logarithm_of_a_product_is_redundant(random):
    a, b, y = random.uniform(0.99, 1.01, (3, 15))
    assert np.isnan(xlregress.fit(y, {"A": a, "B": b, "C": a * b}, "power").coefficients[3])


def test_a_curve_that_is_exact_to_rounding_is_perfect():
    x = np.arange(1.0, 9.0)
    for y, model in ((0.1 * x + 0.7, "linear"), (np.exp(0.01 * x), "exponential")):
        assert xlregress.fit(y, x, model).is_perfect
        assert not xlregress.fit(y + 1e-12 * (-1) ** x, x, model).is_perfect


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e150, 1e150), (1e-150, 1e150), (1e150, 1e-150), (1e-160, 1e-160)]
)
def test_extreme_magnitudes(x_unit, y_unit):
    fit = xlregress.fit(np.array([2.0, 4, 5, 4, 5]) * y_unit, np.arange(1.0, 6) * x_unit)
    assert fit.coefficients == close([2.2 * y_unit, 0.6 * y_unit / x_unit], rel=1e-14)
    assert [fit.r_squared, fit.f_stat, fit.t_stats[1] ** 2] == close([0.6, 4.5, 4.5], rel=1e-13)


def test_a_constant_y_does_not_hide_a_constant_x():
    with pytest.raises(xlregress.RegressionError, match="2 distinct x"):
        xlregress.fit([3.0] * 4, [1.0] * 4)


@pytest.mark.parametrize("degree", [2, 10])  # one for each solver
def test_leverage_and_forecasts_over_many_blocks_of_rows(random, degree):
    x, y = random.uniform(0, 2, 30_001), random.normal(size=30_001)
    orthonormal = np.linalg.qr(np.polynomial.legendre.legvander(x - 1, degree))[0]
    leverage = REGRESID(y, x, f"poly{degree}", "show=Leverage")
    assert np.ravel(leverage) == pytest.approx(np.square(orthonormal).sum(axis=1), rel=1e-10)
    forecasts = REGFORECAST(y, x, x, f"poly{degree}")
    assert np.ravel(forecasts) == pytest.approx(orthonormal @ (y @ orthonormal), abs=1e-13)
