import csv
from pathlib import Path

import numpy as np
import pytest

import xlregress
from tests.support import column, figures, notes, with_header
from xlregress.functions import REGFIT, REGFORECAST, REGRESID, REGSTATS, CellError

with (Path(__file__).parent / "r_loess.csv").open() as file:
    FROM_R = {case: list(map(float, values)) for case, *values in csv.reader(file)}
ROW = np.arange(1.0, 401)
U, V = 10 * (ROW * 0.6180339887 % 1) ** 2, 3 * (ROW * 0.7548776662 % 1)
Y = np.sin(U) + V**2 / 4 + np.sin(ROW * ROW) / 3
NEW = with_header(u=[0.5, 4, 9, 11], v=[0.2, 1.5, 2.5, 1])


def by_definition(x, y, at, span, weights=1.0):
    values = []
    for point in at:
        gaps = np.abs(x - point)
        radius = np.sort(gaps)[int(len(x) * span + 1e-5) - 1]
        roots = np.sqrt(np.clip(1 - (gaps / radius) ** 3, 0, 1) ** 3 * weights)
        terms = np.vander((x - point) / radius, 3) * roots[:, None]
        values.append(np.linalg.lstsq(terms, y * roots, rcond=1e-15)[0][-1])
    return values


@pytest.mark.parametrize(
    ("case", "model", "rows", "span"),
    [
        ("small", "u", 30, 0.75),
        ("large", "u", 400, 0.75),
        ("narrow", "u", 400, 0.1),
        ("wide", "u", 400, 2),
        ("two", "u + v", 200, 0.5),
        ("two wide", "u + v", 200, 2),
    ],
)
def test_agrees_with_r(case, model, rows, span):
    data = with_header(y=Y[:rows]), with_header(u=U[:rows], v=V[:rows])
    options = f"method=loess; span={span}; show="
    table = REGFORECAST(*data, NEW, model, options + "all")
    sigma = REGSTATS(*data, model, options + "Standard Error")
    mean_errors = np.sqrt(np.square(column(table, "Standard Error")) - sigma**2)
    trace = REGSTATS(*data, model, options + "Effective parameters")
    assert [trace, sigma, *column(table, "Forecast"), *mean_errors] == pytest.approx(
        FROM_R[case], rel=1e-9
    )


def test_weighted_curve_agrees_with_r_and_its_sigma_with_algebra():
    weights = 1 + ROW % 3
    fit = xlregress.fit(Y, U, method="loess", span=0.3, weights=weights)
    assert fit.forecast([0.5, 4, 9, 11]) == pytest.approx(FROM_R["weighted"][2:6], rel=1e-9)
    x, y, weights = U[:40], Y[:40], weights[:40]
    left = np.eye(40) - np.transpose([by_definition(x, e, x, 0.5, weights) for e in np.eye(40)])
    expected_squares = (weights[:, None] * left**2 / weights).sum()
    fit = xlregress.fit(y, x, method="loess", span=0.5, weights=weights)
    assert fit.estimate.sigma**2 == pytest.approx(weights @ (left @ y) ** 2 / expected_squares)


@pytest.mark.parametrize("span", [0.02, 0.3, 0.75, 1])
@pytest.mark.parametrize("shape", ["even", "skewed", "clusters", "dates", "rounded", "outlier"])
def test_running_sums_lose_no_digits_that_matter(shape, span):
    random = np.random.default_rng(3)
    z = random.normal(size=1500)
    x = {
        "even": np.arange(1500.0),
        "skewed": np.exp(3 * z),
        "clusters": z + 1000 * (np.arange(1500) % 2),
        "dates": 1.7e9 + 100 * z,
        "rounded": random.integers(0, 900, 1500) / 10,
        "outlier": np.append(z[1:], 1e3),
    }[shape]
    y = np.sin(z) + random.normal(size=1500)
    fitted = xlregress.fit(y, x, method="loess", span=span).fitted
    assert fitted[::25] == pytest.approx(by_definition(x, y, x[::25], span), abs=1e-8)


def test_a_long_series_and_scattered_forecasts_follow_the_definition():
    random = np.random.default_rng(4)
    x, weights = random.gamma(2, size=60_000), random.uniform(0.5, 2, 60_000)
    y = np.sin(x) + random.normal(size=len(x))
    fit = xlregress.fit(y, x, method="loess", weights=weights)
    expected = by_definition(x, y, x[::3000], 0.75, weights)
    assert fit.fitted[::3000] == pytest.approx(expected, abs=1e-9)
    assert fit.forecast(x[::3000]) == pytest.approx(expected, abs=1e-9)


def test_a_quadratic_surface_is_reproduced_with_a_column_of_two_values():
    flag = 1.0 * (ROW % 2)
    y = 3 + U - U * U / 5 + flag * (2 + U)
    fit = xlregress.fit(y, np.column_stack([U, flag]), method="loess", span=0.2)
    assert fit.fitted == pytest.approx(y, abs=1e-8)


@pytest.mark.parametrize("repeats", [6, 20_000])
def test_ties_that_fill_a_neighbourhood_give_their_mean(repeats):
    x = np.repeat([1.0, 2.0, 3.0, 4.0], repeats)
    y = x * x + np.resize([-1.0, 1.0], len(x))
    fit = xlregress.fit(y, x, method="loess", span=0.25)
    assert fit.fitted == pytest.approx(x * x)
    assert fit.forecast([1.5]) == pytest.approx([2.5])


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_units_do_not_matter(unit):
    plain = xlregress.fit(Y, np.column_stack([U, V]), method="loess")
    scaled = xlregress.fit(Y * unit, np.column_stack([U * unit, V / unit]), method="loess")
    assert scaled.fitted / unit == pytest.approx(plain.fitted)
    assert scaled.estimate.sigma / unit == pytest.approx(plain.estimate.sigma)


def test_limits_cover_a_curve_that_the_span_can_follow():
    random, x, at = np.random.default_rng(5), np.linspace(0, 3, 60).tolist(), [0.2, 1.5, 2.5]
    hits = []
    for _ in range(400):
        y = np.sin(x) + random.normal(0, 0.3, 60)
        limits = np.array(
            REGFORECAST(y.tolist(), x, at, None, "method=loess; show=Mean Lower, Mean Upper")
        )
        hits.append((limits[:, 0] < np.sin(at)) & (np.sin(at) < limits[:, 1]))
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


def test_nothing_is_borrowed_from_least_squares():
    y, x = Y.tolist(), U.tolist()
    statistics = figures(REGSTATS(y, x, None, "method=loess"))
    for label in ("R Square", "F", "AIC"):
        assert statistics[label] is CellError.NA
    residuals = np.array(column(REGRESID(y, x, None, "method=loess"), "Residual"))
    assert statistics["R Square of y"] == pytest.approx(1 - residuals @ residuals / Y.var() / 400)
    assert "no coefficients" in notes(REGFIT(y, x, None, "method=loess"))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (U[:4], {}, "at least 5 complete rows"),
        (U[:20], {"span": 0.1}, "Use span=0.25 or more"),
        (np.ones(20), {}, "No predictor varies"),
        (U[:20], {"intercept": False}, "Remove intercept=no"),
        (U.reshape(80, 5), {}, "at most 4 predictors"),
        ({"u": U[:20], "g": ["a", "b"] * 10}, {}, "g holds categories"),
        (np.arange(40_002.0).reshape(-1, 2), {}, "20,000 with several"),
    ],
)
def test_refusals_name_the_cure(x, options, message):
    y = np.resize(Y, 20 if isinstance(x, dict) else len(x))
    with pytest.raises(xlregress.RegressionError, match=message):
        xlregress.fit(y, x, method="loess", **options)
