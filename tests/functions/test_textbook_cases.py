"""Textbook examples and the problems that people run into, each with its right answer."""

import numpy as np
import pytest

from tests.cases import URAL_X, URAL_Y, X, Y
from tests.support import (
    close,
    column,
    failure,
    figures,
    notes,
    printed,
    rows_by_label,
    with_header,
)
from xlregress import functions as f
from xlregress.functions import CellError

NA = CellError.NA
URAL = {
    "linear": (76.877085, -0.3459266, 0.353257, 8.140901, 0.712919, 0.712919),
    "power": (190.032791, -0.2984241, 0.373967, 8.049450, 0.654375, 0.812949),
    "exponential": (77.240284, -0.00534183, 0.353668, 8.078010, 0.571569, 0.714815),
    "growth": (77.240284, 0.99467241, 0.353668, 8.078010, 0.571569, 0.714815),
    "hyperbolic": (38.435337, 1054.669864, 0.392246, 8.063610, 0.909166, 0.909166),
    "logarithmic": (134.679058, -19.200821, 0.372785, 8.106438, 0.806989, 0.806989),
}


def coefficients(*arguments):
    return column(f.REGFIT(*arguments), "Coefficient")


@pytest.mark.parametrize("model", URAL)
def test_ural_models(model):
    a, b, index, error, f_stat, textbook_f = URAL[model]
    stats, test = (figures(g(URAL_Y, URAL_X, model)) for g in (f.REGSTATS, f.FTEST))
    assert coefficients(URAL_Y, URAL_X, model) == close([a, b], rel=1e-6)
    assert [stats["Correlation index"], stats["Approximation error %"]] == printed([index, error])
    assert [test["F"], test["F from correlation index"]] == printed([f_stat, textbook_f])
    row = rows_by_label(f.REGCOMPARE(URAL_Y, URAL_X, ", ".join(URAL)))[model]
    assert [row["Correlation index"], row["F"]] == printed([index, f_stat])


def test_ural_line():
    data = (URAL_Y, URAL_X)
    test, stats = figures(f.REGFTEST(*data)), figures(f.REGSTATS(*data))
    assert [test["F critical"], test["P-value"]] == printed([6.607891, 0.437000])
    assert test["Significant"] is False
    assert [stats["Standard Error"], stats["R Square"]] == printed([6.351507, 0.124791])
    assert f.REGCORREL(*data) == printed(-0.353257)
    assert f.REGSIGMA(*data) == printed(5.798106)
    assert f.REGEFFECTS(*data, None, "show=Elasticity") == printed(-0.328084)
    assert f.REGSTATS(*data, "exponential", "show=AIC") == pytest.approx(49.300, abs=5e-4)
    forecast, _, *limits, extrapolated = f.REGFORECAST(*data, 60.0, None, "show=all")[1]
    assert [forecast, *limits] == printed([56.121489, 37.859394, 74.383583, 47.940359, 64.302619])
    assert extrapolated is False


def test_scale_of_five_year_old_boys():
    boys = (19.0, 0.8, 109.0, 4.4, 0.9)
    table = f.REGNORMS(*boys, [100.0, 110.0, 120.0])
    assert column(table, "Expected") == printed([17.527273, 19.163636, 20.8])
    assert [column(table, "Slope")[0], column(table, "Sigma")[0]] == printed([0.163636, 0.348712])
    assert f.REGSIGMA(0.8, 0.9) == printed(0.348712)
    assert column(f.REGNORMS(*boys, 110.0, [19.3, 19.7, 18.2]), "Class") == [
        "harmonious",
        "disharmonious, excess",
        "sharply disharmonious, deficit",
    ]


def test_scale_of_colds_and_temperature():
    table = f.REGNORMS(20.0, 8.65, -7.0, 4.6, -0.96, [-6.0, -9.0])
    assert column(table, "Lower 1") == printed([15.772783, 21.188435])
    assert column(table, "Upper 1") == printed([20.616783, 26.032435])
    assert [column(table, "Slope")[1], column(table, "Sigma")[1]] == printed([-1.805217, 2.422])


@pytest.mark.parametrize(("n", "each", "predictors"), [(1000, 5, 4), (243, 3, 5), (242, 3, 4)])
def test_rule_of_thumb_for_predictors(n, each, predictors):
    assert f.REGSAMPLESIZE(n, None, f"per_variable={each}; show=Rule, Predictors") == predictors


def test_plain_line():
    slope = rows_by_label(f.REGFIT(Y, X))["x"]
    assert coefficients(Y, X) == close([2.2, 0.6], rel=1e-15)
    assert [slope["Standard Error"], slope["P-value"]] == printed([0.282843, 0.124027])
    assert f.REGFIT(Y) == f.REGFIT(Y, X)


@pytest.mark.parametrize(
    ("y", "x", "model", "needed"),
    [
        (list(range(10)), [3.0] * 10, None, 2),
        (Y, [1.0, 2.0, 1.0, 2.0, 1.0], "quadratic", 3),
        (Y[:4], X[:4], "poly4", 5),
    ],
)
def test_too_few_distinct_x(y, x, model, needed):
    assert f"{needed} distinct x are needed" in failure(f.REGFIT(y, x, model), CellError.NUM)


def test_as_many_points_as_parameters():
    table = f.REGFIT([1.0, 4.0, 9.0], X[:3], "quadratic")
    assert [row[1:] for row in table[1:4]] == [[b, *[NA] * 5] for b in (0.0, 0.0, 1.0)]
    assert "exact" in notes(table)


def test_more_than_16_predictors():
    x = np.vstack([np.zeros(17), np.eye(17), np.ones(17)])
    assert coefficients((1 + x @ np.arange(1, 18)).tolist(), x.tolist()) == [1, *range(1, 18)]


def test_columns_that_are_not_adjacent():
    x = with_header(A=X, B=["a", None, "see above", 3.0, CellError.REF], C=[1.0, 0, 3, 1, 4])
    assert coefficients(["y", 6.0, 5, 16, 12, 23], x, "A + C") == [1, 2, 3]


@pytest.mark.parametrize("gap", [None, "", "  ", NA, "NA", "n/a", False])
def test_a_gap(gap):
    y = [2.0, 4.0, gap, 4.0, 5.0]
    stats = figures(f.REGSTATS(y, X))
    assert coefficients(y, X) == close([1.95, 0.6])
    assert (stats["Observations"], stats["Rows dropped"]) == (4, 1)
    assert "row 3" in notes(f.REGFIT(y, X))


def test_an_error_among_the_data():
    assert "Row 3 of y" in failure(
        f.REGFIT([2.0, 4.0, CellError.DIV0, 4.0, 5.0], X), CellError.DIV0
    )


def test_no_power_is_silently_dropped():
    x, y = [1000.0 + i for i in range(6)], [float(i**3) for i in range(6)]
    assert coefficients(y, x, "cubic") == [-1e9, 3e6, -3e3, 1]
    assert f.REGFORECAST(y, x, 1006.0, "cubic") == close(216, rel=1e-14)


def test_two_r_squares_through_the_origin():
    stats = figures(f.REGSTATS(Y, X, None, "intercept=no"))
    labels = ("R Square", "Adjusted R Square", "Significance F", "R Square of y")
    assert coefficients(Y, X, None, "intercept=no") == close([1.2])
    assert [stats[label] for label in labels] == printed([0.920930, 0.901163, 0.002409, -0.133333])
    assert stats["Correlation index"] is NA


def test_the_printed_equation_reproduces_a_fit_on_dates():
    x, y = [45292.0, 45299.0, 45313.0, 45322.0], [10.0, 10.8, 12.3, 13.0]
    assert coefficients(y, x) == close([-4564.51403, 0.10100182], rel=1e-7)
    a, b = map(float, f.REGEQUATION(y, x).removeprefix("y = ").removesuffix("*x").split(" + "))
    assert [a + b * day for day in x] == close(column(f.REGRESID(y, x), "Fitted"), rel=1e-6)


def test_tiny_x():
    assert coefficients(Y, [value * 1e-8 for value in X]) == close([2.2, 6e7], rel=1e-14)


def test_a_perfect_fit():
    table = f.REGFIT([-value for value in X[:4]], X[:4])
    assert [row[1:5] for row in table[1:3]] == [[0, 0, NA, NA], [-1, 0, NA, NA]]
    assert "perfect" in notes(table)


@pytest.mark.parametrize("other", ["", False])
def test_a_subset_by_if(other):
    assert coefficients([*Y[:3], other, other], X) == printed([0.666667, 1.5])


def test_a_totals_row():
    table = f.REGFIT([*URAL_Y, 405.2], [*URAL_X, 384.3])
    assert table[:3] == f.REGFIT(URAL_Y, URAL_X)
    assert "Row 8 was left out as a total" in notes(table)
    assert coefficients([*URAL_Y, 405.2], [*URAL_X, 384.3], None, "totals=keep")[1] > 1


def test_categories():
    y, groups = [10.0, 12.0, 20.0, 22.0, 15.0, 17.0], list("AABBCC")
    dummies = [[float(group == level) for level in "ABC"] for group in groups]
    assert coefficients(y, groups) == close([11, 10, 5])
    for x in (groups, dummies):
        stats = figures(f.REGSTATS(y, x))
        assert [stats["Adjusted R Square"], stats["Significance F"]] == printed([0.90566, 0.013467])


def test_a_prediction_interval():
    forecast, _, *limits, extrapolated = f.REGFORECAST(Y, X, 6.0, None, "show=all")[1]
    assert [forecast, *limits] == printed([5.8, 1.675078, 9.924922, 2.814601, 8.785399])
    assert extrapolated is True


@pytest.mark.parametrize("weights", ["1/x^2", [1 / value**2 for value in X]])
def test_weights(weights):
    assert coefficients(Y, X, None, None, weights) == printed([1.198522, 0.986008])


def test_which_tail():
    test = figures(f.REGVARTEST(X, [2 * value for value in X]))
    assert [test["F"], test["P(F<=f) one-tail"], test["P two-tail"]] == close([0.25, 0.104, 0.208])


@pytest.mark.parametrize("constant", [0.1, 0.0, 1 / 3, -7.0, 1e15 / 7, 1e-200])
def test_constant_y(constant):
    assert coefficients([constant] * 5, X) == [constant, 0]
    assert f.REGSTATS([constant] * 5, X, None, "show=R Square") is NA
