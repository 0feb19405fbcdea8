"""A point has a forecast just where it lies in the row space of the data's design."""

import numpy as np
import pytest

import xlregress
from tests.support import close, column, notes, with_header
from xlregress.functions import REGFORECAST, REGSCALE, CellError

NA = CellError.NA
RANDOM = np.random.default_rng(4)
TV, RADIO = RANDOM.uniform(1, 9, (2, 30)).round(2)
Y = 20 + 2 * TV + RADIO + RANDOM.normal(size=30)
SALES = with_header(Sales=Y)
PROMO = with_header(TV=TV, Promo=[1.0, 1.0, None] * 10)
TOTAL = with_header(TV=TV, Radio=RADIO, Total=TV + RADIO)


def test_a_column_of_blanks_and_ones_says_nothing_of_zero():
    kept = np.arange(30) % 3 < 2
    table = REGFORECAST(SALES, PROMO, [[5.0, 1.0], [5.0, 0.0]], None, "show=all")
    assert table[1][0] == close(np.polyval(np.polyfit(TV[kept], Y[kept], 1), 5))
    assert table[2] == [NA] * 6 + [True]
    assert "1 new point where Promo differs" in notes(table)
    assert REGFORECAST(SALES, PROMO, [[5.0, 0.0]]) is NA


@pytest.mark.parametrize(
    "method", ["huber", "lad", "ar1", "percentage", "ridge", "lasso", "loess", "kernel", "bayes"]
)
def test_every_method_that_leaves_out_a_constant(method):
    x = with_header(TV=TV, Promo=np.ones(30))
    table = REGFORECAST(SALES, x, [[5.0, 1.0], [5.0, 0.0]], None, f"method={method}; show=all")
    assert column(table, "Forecast") == [pytest.approx(35, abs=3), NA]
    assert "Promo differs" in notes(table)


@pytest.mark.parametrize(
    ("model", "options"),
    [(None, "se=HC3"), (None, "intercept=no"), ("growth", ""), ("exponential", "method=nonlinear")],
)
def test_a_point_that_breaks_a_sum(model, options):
    new = [[2.1, 3.2, 5.3], [2.1, 3.2, 5.3001], [2.1, None, 9.0]]
    table = REGFORECAST(SALES, TOTAL, new, model, f"{options}; show=all")
    assert [cell is NA for cell in column(table, "Forecast")] == [False, True, True]
    assert "1 new point where Total does not follow TV and Radio" in notes(table)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-90, 0), (1e90, 0), (1, 1.7e9)])
def test_rounding_and_distance_break_no_tie(unit, offset, weighted):
    def columns(start, length):
        start = start * unit + offset
        end = start + length * unit
        return np.column_stack([start, end, length * unit])

    weights = TV**4 if weighted else np.ones(30)
    start, length = RANDOM.uniform(-1, 1, (2, 200)) * np.logspace(0, 4, 200)
    fit = xlregress.fit(Y, columns(TV, RADIO), weights=weights if weighted else None)
    roots = np.sqrt(weights)
    plane = np.linalg.lstsq((np.array([np.ones(30), TV, RADIO]) * roots).T, Y * roots)[0]
    expected = plane[0] + plane[1] * start + plane[2] * length
    assert fit.forecast(columns(start, length)) == pytest.approx(expected, abs=0.01)
    assert np.isnan(fit.forecast(columns(TV, RADIO) + np.array([0, 0, 0.01 * unit]))).all()


def test_a_pair_of_categories_that_never_occurs():
    x = with_header(A=list("ppqqpp"), B=list("uuuuvv"))
    new = [["p", "v"], ["q", "u"], ["q", "v"]]
    found = REGFORECAST(["y", 1.0, 3, 4, 6, 8, 10], x, new, "A + B + A*B")
    assert found == [[close(9)], [close(5)], [NA]]


def test_nobody_is_classed_against_an_unsupported_norm():
    table = REGSCALE(SALES, PROMO, [[5.0, 1.0], [5.0, 0.0]], [35.0, 35.0])
    assert column(table, "Class") == ["harmonious", NA]
    assert "Promo differs" in notes(table)
