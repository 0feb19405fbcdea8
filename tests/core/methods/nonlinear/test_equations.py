import numpy as np
import pytest
from scipy.optimize import curve_fit

import xlregress
from tests.support import column, figures, notes, with_header
from xlregress import functions
from xlregress.functions import REGFIT, REGFORECAST, REGRESID, REGSTATS, CellError

ROW = np.arange(1, 17)
X, W = ROW / 2, 1.0 + ROW % 3
Y = 10 * X / (2 + X) + np.sin(ROW * ROW) / 3
DATA = with_header(Rate=Y), with_header(Dose=X)


def test_agrees_with_r():
    # f <- nls(y ~ v*x/(k+x), start=list(v=10, k=2), weights=w); summary(f); AIC(f); BIC(f)
    given = *DATA, "michaelis-menten"
    table = REGFIT(*given, "show=Coefficient, Standard Error", with_header(w=W))
    assert np.ravel(table) == pytest.approx([10.068792938, 0.3222226475, 2.063652242, 0.1993511648])
    overall = REGSTATS(*given, "show=Standard Error, AIC, BIC", with_header(w=W))
    assert np.ravel(overall) == pytest.approx([0.3883832219, 9.3531785271, 11.6709446938])
    # sqrt(diag(sandwich::sandwich(f))), without the weights
    assert np.ravel(REGFIT(*given, "se=HC0; show=Standard Error")) == pytest.approx(
        [0.2659023429, 0.1534727527]
    )


def test_forecast_errors_follow_from_scipys_covariance():
    (v, k), covariance = curve_fit(lambda x, v, k: v * x / (k + x), X, Y, [10, 2], xtol=1e-14)
    table = REGFORECAST(*DATA, [3.0], "michaelis-menten", "show=all")
    slopes = np.array([3 / (k + 3), -3 * v / (k + 3) ** 2])
    variance = slopes @ covariance @ slopes + np.square(Y - v * X / (k + X)).sum() / 14
    assert table[1][:2] == pytest.approx([3 * v / (k + 3), variance**0.5], rel=1e-5)


@pytest.mark.parametrize("se", ["classical", "HC3", "newey-west"])
@pytest.mark.parametrize("function", [REGFIT, REGRESID])
def test_an_equation_that_is_linear_gives_least_squares(function, se):
    options = f"se={se}; notes=no"
    typed = function(*DATA, "y = a + b*x + c*x^2", options, with_header(w=W))
    named = function(*DATA, "quadratic", options, with_header(w=W))
    assert [c for row in typed[1:] for c in row[1:]] == pytest.approx(
        [c for row in named[1:] for c in row[1:]]
    )


@pytest.mark.parametrize("model", ["y = a + b*x", "y = a*EXP(b*x)", "y = a*b^x", "y = a*x^b"])
def test_f_compares_with_the_mean_where_that_is_a_regular_case(model):
    fit = xlregress.fit(Y, X, model)
    squares, total = fit.residuals @ fit.residuals, Y.var() * 16
    assert fit.r_squared == pytest.approx(1 - squares / total)
    assert fit.f_stat == pytest.approx((total - squares) / (squares / 14))


@pytest.mark.parametrize("model", ["y = a + b*EXP(c*x)", "y = a*x + b*x^2", "logistic-curve"])
def test_elsewhere_f_is_not_available(model):
    table = REGSTATS(*DATA, model)
    assert figures(table)["F"] is CellError.NA
    assert "F is #N/A" in notes(table)


def test_limits_cover_what_they_say():
    random, x = np.random.default_rng(7), np.repeat([0, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 3)
    truth, hits = np.array([5, 95, 1.5, 1.2]), []
    curve = 5 + 90 * x**1.2 / (1.5**1.2 + x**1.2)
    for _ in range(300):
        y, again = curve + random.normal(0, 3, (2, len(x)))
        given, start = (y.tolist(), x.tolist()), "start=bottom:5, top:95, ec50:1, hill:1; show="
        lower, upper = np.transpose(REGFIT(*given, "4pl", start + "Lower, Upper"))
        low, high = np.transpose(REGFORECAST(*given, x.tolist(), "4pl", start + "Lower, Upper"))
        hits.append([*((lower < truth) & (truth < upper)), np.mean((low < again) & (again < high))])
    assert np.mean(hits, axis=0) == pytest.approx([0.95] * 5, abs=0.03)


def test_a_perfect_fit_has_no_tests():
    table = REGFIT((3 * np.exp(-X / 7)).tolist(), X.tolist(), "y = a*EXP(-x/t)")
    assert column(table, "Coefficient") == pytest.approx([3, 7], rel=1e-13)
    assert column(table, "P-value") == [CellError.NA] * 2


def test_an_exact_polynomial_in_years_is_still_fitted():
    years = X * 2 + 2000
    fit = xlregress.fit((years - 2005) ** 3 + 7, years, "y = a + b*x + c*x^2 + d*x^3")
    assert fit.coefficients == pytest.approx([7 - 2005**3, 3 * 2005**2, -3 * 2005, 1], rel=1e-6)


def test_notes_name_the_parameters_and_raise_doubts():
    assert "Parameters: a and Doze. Columns of the data: Dose." in notes(
        REGFIT(*DATA, "y = a*Dose + Doze")
    )
    assert "barely determine vmax and km" in " ".join(
        xlregress.fit(X - X * X / 300 + np.sin(ROW * ROW) / 2, X, "michaelis-menten").notes
    )
    assert "divides by 0" in " ".join(xlregress.fit(1 / (X - 3.2) + Y / 99, X, "y = a/(x-b)").notes)


@pytest.mark.parametrize(
    ("y", "x", "model", "options", "message"),
    [
        (Y, X, "y = a*b*x + c", {}, "do not determine a and b:"),
        (Y, X, "y = a*EXP(b*x + c)", {}, "do not determine a and c:"),
        (2 * X, X, "michaelis-menten", {}, "do not determine vmax and km"),
        (X * X, X, "y = a*(1 - EXP(-b*x^3))", {"start": {"z": 1}}, 'start names "z"'),
        (0 * X + 3, X, "4pl", {}, "do not determine"),
        (1.0 * (X > 4), X, "logistic-curve", {}, "do not determine|did not converge"),
        (1.0 * (X == 8), X, "4pl", {}, "do not determine|did not converge"),
        (np.eye(14)[-1], np.linspace(1, 10, 14), "4pl", {}, "do not determine|did not converge"),
        (Y, X % 1, "gompertz", {}, "do not determine"),
        (Y[:3], X[:3], "4pl", {}, "at least 4 complete rows"),
        (Y, X - 1, "y = a*LN(x) + b", {}, r"LN\(x\) cannot be computed in row 1"),
        (Y, X - 0.5, "y = LN(a*x)", {}, "see row 1, where x is 0"),
        (Y, X, "y = a*x", {"intercept": False}, "intercept=no does not apply"),
        (Y, X, "y = (x>a)", {}, "no slope to follow"),
        (Y, {"g": ["a", "b"] * 8}, "y = a*g", {}, "holds categories"),
    ],
)
def test_what_cannot_be_fitted_says_why(y, x, model, options, message):
    with pytest.raises(xlregress.RegressionError, match=message):
        xlregress.fit(y, x, model, **options)


def test_too_much_work_is_refused():
    model, x = "y = " + "+".join(f"a{j}*SIN(b{j}*x)" for j in range(25)), np.arange(700_000.0)
    with pytest.raises(xlregress.RegressionError, match="limited to 100,000,000"):
        xlregress.fit(x, x, model)


@pytest.mark.parametrize(
    ("model", "method"),
    [("gompertz", "ols"), ("power", "nonlinear"), ("power", "loess"), ("linear", "kernel")],
)
@pytest.mark.parametrize("unit", [1, 1e150])
def test_every_function_gives_a_table(model, method, unit):
    y, x = (Y * unit).tolist(), (X * unit).tolist()
    names = "FIT STATS FTEST RESID ANOVA SUMMARY EQUATION COMPARE EFFECTS CHECK EXPLAIN"
    calls = dict.fromkeys(names.split(), ()) | {"FORECAST": (x,), "INVERSE": (y,)}
    for name, more in calls.items():
        table = getattr(functions, f"REG{name}")(y, x, *more, model, f"method={method}; show=all")
        assert isinstance(table[0][0], str), table
