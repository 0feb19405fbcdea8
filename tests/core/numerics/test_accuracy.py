"""Correct digits, against NIST's certified values and against exact rational arithmetic."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest

import xlregress
from tests.nist import digits, nist_linear
from tests.support import column, figures, shared_data
from xlregress.core.numerics.solver import doubled
from xlregress.functions import REGFIT, REGSTATS


def exact_fit(y, columns, weights=None):
    """Coefficients and standard errors from exact normal equations, solved to 300 digits."""
    rows = [[*map(Fraction, column)] for column in (*columns, y)]
    w = [Fraction(1)] * len(y) if weights is None else [*map(Fraction, weights)]
    with mpmath.workdps(300):
        gram = mpmath.matrix(len(rows))
        for i, a in enumerate(rows):
            for j, b in enumerate(rows[: i + 1]):
                total = sum(p * q * r for p, q, r in zip(a, b, w, strict=True))
                gram[i, j] = gram[j, i] = mpmath.mpf(total.numerator) / total.denominator
        k = len(columns)
        inverse = gram[:k, :k] ** -1
        b = inverse * gram[:k, k]
        variance = (gram[k, k] - (gram[k, :k] * b)[0]) / (len(y) - k)
        errors = [float(mpmath.sqrt(abs(variance) * inverse[j, j])) for j in range(k)]
        return [float(value) for value in b], errors


def worst_digits(fit, exact):
    pairs = zip([*fit.coefficients, *fit.std_errors], [*exact[0], *exact[1]], strict=True)
    found = [digits(value, truth) for value, truth in pairs]
    assert not np.isnan(found).any()
    return min(found)


def test_nist_to_13_digits():
    problems = nist_linear(shared_data("nist/linear.json"))
    assert len(problems) == 11
    for name, arguments, coefficients, errors, certified in problems:
        table, stats = REGFIT(*arguments), figures(REGSTATS(*arguments))
        found = [*column(table, "Coefficient"), *column(table, "Standard Error")]
        found += [stats["R Square"], stats["Standard Error"]]
        truth = [
            *coefficients,
            *errors,
            float(certified["r_squared"]),
            float(certified["residual_sd"]),
        ]
        assert min(digits(a, b) for a, b in zip(found, truth, strict=True)) >= 13, name


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("start", "step", "degree"),
    [(1990, 1, 6), (1990, 1, 10), (45292, 7, 3), (45292, 1, 10), (0, 0.1, 10), (10, 0.7, 8),
     (-3000, 1.1, 5), (1.7e9, 60, 2), (1, 1, 2), (100, 1, 2)],
)  # fmt: skip
def test_polynomials(start, step, degree, seed):
    x, y = start + step * np.arange(35.0), np.random.default_rng(seed).normal(size=35).cumsum()
    powers = [[Fraction(value) ** k for value in x] for k in range(degree + 1)]
    assert worst_digits(xlregress.fit(y, x, f"poly{degree}"), exact_fit(y, powers)) >= 13


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("gap", [1e-1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 3e-13])
def test_near_twin_columns(gap, intercept, weighted):
    random = np.random.default_rng(7)
    a, other = random.normal(10, 3, (2, 25))
    x = np.column_stack([a, a + gap * random.normal(size=25), other])
    y, weights = x.sum(axis=1) + random.normal(size=25), 10 ** random.uniform(-3, 3, 25)
    weights = weights if weighted else None
    fit = xlregress.fit(y, x, weights=weights, intercept=intercept)
    assert worst_digits(fit, exact_fit(y, [np.ones(25)] * intercept + list(x.T), weights)) >= 13


def test_products_of_years():
    random = np.random.default_rng(3)
    year, price, y = 1990 + np.arange(30.0) * 1.1, random.normal(1e4, 1, 30), random.normal(size=30)
    product = [Fraction(a) * Fraction(b) for a, b in zip(year, price, strict=True)]
    fit = xlregress.fit(y, {"Year": year, "Price": price}, "Year + Price + Year*Price")
    assert worst_digits(fit, exact_fit(y, [np.ones(30), year, price, product])) >= 13


@pytest.mark.parametrize("seed", range(60))
def test_error_is_small_beside_the_coefficient_or_its_standard_error(seed):
    random = np.random.default_rng(seed)
    rows, width = int(random.choice([8, 40, 600, 1500])), int(random.integers(1, 4))
    x = random.normal(size=(rows, 1)) + random.normal(size=(rows, width)) * 10 ** random.uniform(
        -5, 0
    )
    x = (x + 10 ** random.uniform(0, 7, width)) * 10 ** random.uniform(-8, 8, width)
    slopes = random.choice([0.0, 1.0], width) / x.std(axis=0)
    y = x @ slopes + random.normal(size=rows) * 10 ** random.uniform(-6, 1)
    truth, errors = exact_fit(y, [np.ones(rows), *x.T])
    fit, allowed = xlregress.fit(y, x), 1e-13 if rows < 500 else 1e-10
    assert (np.abs(fit.coefficients - truth) <= allowed * np.maximum(np.abs(truth), errors)).all()
    assert fit.std_errors == pytest.approx(errors, rel=allowed)


@pytest.mark.parametrize("noise", [10.0, 1e-2, 1e-7])
def test_a_long_column_of_repeated_values(noise):
    random = np.random.default_rng(5)
    x = np.round(random.normal(50, 2, (20, 3)) + random.normal(0, 9, (20, 1)), 1)
    y = x @ [0.1, 0.0, 2.3] + noise * random.normal(size=20)
    truth = exact_fit(y, [np.ones(20), *x.T])[0]
    fit = xlregress.fit(np.repeat(y, 10_000), np.repeat(x, 10_000, axis=0))
    assert (
        np.abs(fit.coefficients - truth) <= 1e-10 * np.maximum(np.abs(truth), fit.std_errors)
    ).all()


def test_doubled_product_has_30_digits():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(3, 40)), random.normal(size=(40, 2))
    high, low = doubled.matmul(a, b)
    for i, j in np.ndindex(high.shape):
        exact = sum(Fraction(p) * Fraction(q) for p, q in zip(a[i], b[:, j], strict=True))
        assert abs(Fraction(high[i, j]) + Fraction(low[i, j]) - exact) < 1e-28
