import numpy as np
import pytest
from scipy.optimize import curve_fit

import xlregress
from tests.support import rows_by_label
from xlregress.functions import REGANOVA, REGEQUATION

ROW = np.arange(1, 31)
X, Z, W = ROW / 5, 1 + ROW * 0.618 % 1, 1.0 + ROW % 3
Y = 0.5 * np.exp(0.6 * X) * Z + 1.5 * np.sin(ROW * ROW)  # some are below 0
CURVES = {
    "exponential": lambda x, a, b, c: a * np.exp(b * x[0] + c * x[1]),
    "growth": lambda x, a, b, c: a * b ** x[0] * c ** x[1],
    "power": lambda x, a, b, c: a * x[0] ** b * x[1] ** c,
}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("model", CURVES)
def test_agrees_with_scipy(model, sign):
    tight = {"xtol": 1e-14, "ftol": 1e-14}
    values, covariance = curve_fit(CURVES[model], [X, Z], sign * Y, [sign, 1, 1], W**-0.5, **tight)
    fit = xlregress.fit(sign * Y, np.column_stack([X, Z]), model, method="nonlinear", weights=W)
    assert fit.coefficients == pytest.approx(values, rel=1e-6)
    assert fit.std_errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    assert fit.forecast([7, 2]) == pytest.approx(CURVES[model]([7, 2], *values), rel=1e-6)


@pytest.mark.parametrize("se", ["classical", "HC2"])
def test_is_the_typed_equation(se):
    named = xlregress.fit(Y, X, "exponential", method="nonlinear", se=se)
    typed = xlregress.fit(Y, X, "y = a*EXP(b*x)", se=se)
    assert named.conf_int() == pytest.approx(typed.conf_int())


@pytest.mark.parametrize("a", [2.5, -2.5])
def test_the_equation_is_written_out(a):
    text = REGEQUATION((a * X**1.5).tolist(), X.tolist(), "power", "method=nonlinear")
    assert text == f"y = {a}*x^1.5"


def test_a_growth_term_is_tested_against_a_base_of_one():
    fit = xlregress.fit(Y, X, "growth", method="nonlinear")
    table = rows_by_label(REGANOVA(Y.tolist(), X.tolist(), "growth", "method=nonlinear"))
    assert table["x"]["F"] == pytest.approx(((fit.coefficients[1] - 1) / fit.std_errors[1]) ** 2)


def test_dates_lose_only_a():
    near = xlregress.fit(Y, X, "exponential", method="nonlinear")
    far = xlregress.fit(Y, X + 45_000, "exponential", method="nonlinear")
    assert np.isnan(far.coefficients[0])
    assert "beyond what a cell can hold" in far.notes[0]
    assert far.t_stats[1] == pytest.approx(near.t_stats[1])
    assert far.forecast([45_007]) == pytest.approx(near.forecast([7]))


def test_categories_and_a_redundant_column():
    x = {"x": X, "twice": 2 * X, "group": ["a", "b"] * 15}
    y = 2 * np.exp(0.3 * X + 0.5 * (ROW % 2 == 0))
    fit = xlregress.fit(y, x, "exponential", method="nonlinear")
    assert fit.coefficients == pytest.approx([2, 0.3, np.nan, 0.5], nan_ok=True)


def test_a_linear_model_is_already_fitted_on_y():
    fit = xlregress.fit(Y, X, "quadratic", method="nonlinear")
    assert fit.coefficients == pytest.approx(np.polyfit(X, Y, 2)[::-1])


@pytest.mark.parametrize("y", [0 * X, 1.0 * (ROW == 30)])
def test_no_closest_curve_is_an_error(y):
    with pytest.raises(xlregress.RegressionError, match="did not converge"):
        xlregress.fit(y, X, "exponential", method="nonlinear")
