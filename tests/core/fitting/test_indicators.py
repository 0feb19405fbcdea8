"""A column of 0s and 1s in a family of curves."""

import numpy as np
import pytest

import xlregress
from xlregress.core.fitting.fit import Fit
from xlregress.core.model.indicators import family_for
from xlregress.core.model.settings import DEFAULTS
from xlregress.core.model.table import Sample, Table

X, PROMO = np.arange(1.0, 9.0), np.array([0.0, 1, 1, 0, 1, 0, 0, 1])
Y = np.array([2.0, 5.1, 6.3, 4.4, 8.9, 5.2, 6.0, 11.5])


def fitted(name, **columns):
    table = Table(tuple(columns), np.column_stack(list(columns.values())))
    sample = Sample(Y[: len(table.matrix)], table)
    with np.errstate(all="ignore"):
        return Fit(sample, family_for(name, table.names, sample, DEFAULTS), DEFAULTS)


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [("power", np.log(X), np.log(Y)), ("logarithmic", np.log(X), Y), ("hyperbolic", 1 / X, Y)],
)
def test_it_enters_as_it_is(name, x, y):
    expected = np.linalg.lstsq(np.column_stack([np.ones(8), x, PROMO]), y)[0]
    assert fitted(name, X=X, Promo=PROMO).estimate.coefficients == pytest.approx(expected)


def test_a_polynomial_drops_its_powers_only_where_they_would_stop_the_fit():
    assert fitted("cubic", Promo=PROMO).coefficients == pytest.approx(np.polyfit(PROMO, Y, 1)[::-1])
    assert fitted("quadratic", X=X[:4], Promo=PROMO[:4]).terms[1:] == ["X", "X^2", "Promo"]
    assert fitted("quadratic", X=X, Promo=PROMO).terms[1:] == ["X", "X^2", "Promo", "Promo^2"]


@pytest.mark.parametrize("name", ["power", "logarithmic", "hyperbolic"])
def test_it_is_fitted_as_true_and_false_are(name):
    numbers, truths = (xlregress.fit(Y, {"X": X, "Promo": p}, name) for p in (PROMO, PROMO == 1))
    assert numbers.terms == truths.terms
    assert numbers.forecast([3.0, 0.0]) == pytest.approx(truths.forecast([3.0, 0.0]))


def test_a_count_that_starts_at_zero_is_still_refused():
    with pytest.raises(ValueError, match="needs values above 0"):
        fitted("power", X=X - 1)
