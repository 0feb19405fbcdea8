"""With no start, the search must find the curve that made the data, under its usual names."""

import numpy as np
import pytest

import xlregress
from xlregress.core.model.expression import Parameter, evaluate
from xlregress.sheet.language.models import read_model

X = np.linspace(0, 10, 120)
CURVES = [
    ("4pl", {"bottom": 5, "top": 90, "ec50": 2, "hill": 2}),
    ("4pl", {"bottom": 5, "top": 90, "ec50": 2, "hill": -2}),
    ("logistic-curve", {"a": 50, "b": -1.5, "c": 6}),
    ("gompertz", {"a": 50, "b": 8, "c": 0.7}),
    ("michaelis-menten", {"vmax": 12, "km": 0.8}),
    ("y = a + b*LN(x + c)", {"a": 3, "b": 2, "c": 0.5}),
    ("y = a*x^h/(k^h + x^h)", {"a": 3, "h": 2.5, "k": 4}),
    ("y = a*(EXP(-b*x) - EXP(-c*x))", {"a": 9, "b": 0.3, "c": 2}),
    ("y = a*EXP(-b*x) + c*EXP(-d*x)", {"a": 9, "b": 0.3, "c": 20, "d": 3}),
    ("y = a*SIN(b*x + c) + d", {"a": 2, "b": 17, "c": -2, "d": 5}),
    ("y = a*EXP(-k*x)*COS(2*PI()*x/p + c)", {"a": 2, "k": 0.2, "p": 0.9, "c": 2.5}),
    (
        "y = a/(1 + ((x-m)/s)^2) + b/(1 + ((x-n)/t)^2)",
        {"a": 3, "m": 4, "s": 0.3, "b": 5, "n": 6, "t": 0.7},
    ),
    ("y = a + b*x + c*MAX(x - k, 0)", {"a": 3, "b": 1, "c": -2, "k": 6.5}),
]


def made_by(model, parameters, x, noise=0.001):
    equation = read_model(model, ("x",), "y").equation
    with np.errstate(all="ignore"):
        y = evaluate(equation, lambda n: parameters[n.name] if isinstance(n, Parameter) else x)
    return y + np.random.default_rng(0).normal(0, noise * np.ptp(y), len(x))


@pytest.mark.parametrize(("model", "parameters"), CURVES)
def test_finds_the_true_curve(model, parameters):
    fit = xlregress.fit(made_by(model, parameters, X), X, model)
    assert dict(zip(fit.terms, fit.coefficients, strict=True)) == pytest.approx(parameters, 0.02)


@pytest.mark.parametrize(("model", "parameters"), CURVES[:5])
@pytest.mark.parametrize(("y_unit", "x_unit"), [(1e150, 1e150), (1e-150, 1e150), (1e9, 1e-150)])
def test_units_do_not_matter(model, parameters, y_unit, x_unit):
    y = made_by(model, parameters, X, 0.02)
    plain, scaled = xlregress.fit(y, X, model), xlregress.fit(y * y_unit, X * x_unit, model)
    assert scaled.t_stats == pytest.approx(plain.t_stats, rel=1e-6)


def test_a_logistic_curve_in_dates():
    y = made_by("logistic-curve", {"a": 900, "b": 1.2, "c": 45_005}, X + 45_000)
    fit = xlregress.fit(y, X + 45_000, "logistic-curve")
    assert fit.coefficients - [0, 0, 45_000] == pytest.approx([900, 1.2, 5], rel=0.01)


def test_a_narrow_peak_among_many_rows():
    model, x = "y = d + a*EXP(-(((x-m)/s)^2))", np.linspace(0, 1000, 30_000)
    y = made_by(model, {"d": 1, "a": 4, "m": 617, "s": 0.8}, x, 0.02)
    assert xlregress.fit(y, x, model).coefficients == pytest.approx([1, 4, 617, 0.8], rel=0.02)


@pytest.mark.parametrize("rows", [30, 20_000])
@pytest.mark.parametrize("start", [None, {"k": 1, "a": 0, "b": 0}])
def test_a_jump_is_put_at_the_best_split_and_has_no_standard_error(rows, start):
    x = np.linspace(0, 10, rows)
    y = 3.0 * (x > 6.1) + np.random.default_rng(1).normal(0, 0.3, rows)
    fit = xlregress.fit(y, x, "y = IF(x<k, a, b)", start=start)
    assert (x < fit.coefficients[0]).tolist() == (x <= 6.1).tolist()
    assert fit.coefficients[1:] == pytest.approx([y[x <= 6.1].mean(), y[x > 6.1].mean()])
    assert np.isnan(fit.std_errors).tolist() == [True, False, False]
    assert "jumps at k" in " ".join(fit.notes)


def test_a_minimum_at_a_corner_is_reached_and_noted():
    x = np.arange(11.0)
    y = 2 * np.maximum(x - 5, 0) - (x == 5)
    fit = xlregress.fit(y, x, "y = a + b*MAX(x - k, 0)", start={"a": 1, "b": 1, "k": 3.3})
    slope, level = np.polyfit(np.maximum(x - 5, 0), y, 1)
    assert fit.coefficients == pytest.approx([level, slope, 5], abs=1e-6)
    assert "corner" in " ".join(fit.notes)


def test_a_start_chooses_among_equal_curves():
    model, parameters = CURVES[8]
    fit = xlregress.fit(made_by(model, parameters, X), X, model, start={"b": 5, "d": 0.1})
    assert fit.coefficients == pytest.approx([20, 3, 9, 0.3], rel=0.02)


def test_a_useless_start_is_replaced_with_a_note():
    y = made_by("y = a + b*LN(x + c)", {"a": 3, "b": 2, "c": 0.5}, X)
    fit = xlregress.fit(y, X, "y = a + b*LN(x + c)", start={"a": 1, "b": 1, "c": -50})
    assert fit.coefficients == pytest.approx([3, 2, 0.5], rel=0.02)
    assert "found by a search" in " ".join(fit.notes)


def test_the_same_data_gives_the_same_bits():
    model, parameters = CURVES[9]
    first, second = (xlregress.fit(made_by(model, parameters, X), X, model) for _ in range(2))
    assert first.coefficients.tolist() == second.coefficients.tolist()
