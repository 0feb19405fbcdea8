"""intercept=no on the log scale: LOGEST's const=FALSE, whose rate is Σx·ln y / Σx²."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.support import close, column, figures, notes, printed, with_header
from xlregress.functions import REGEQUATION, REGFIT, REGFORECAST, REGSTATS

X, Y = [0.0, 2.0, 4.0, 6.0], [1.0, 0.83, 0.66, 0.54]
RATE = np.dot(X, np.log(Y)) / np.dot(X, X)
PEER = sm.OLS(np.log(Y), np.array(X)).fit()
MODELS = ["exponential", "growth", "LN(y) ~ x"]


@pytest.mark.parametrize("model", MODELS)
def test_coefficients_and_statistics(model):
    table = REGFIT(Y, X, model, "intercept=no")
    written = np.array([RATE, *PEER.conf_int()[0]])
    assert printed(-0.102354) == RATE
    assert column(table, "Term") == ["x"]
    assert [table[1][1], *table[1][5:]] == close(np.exp(written) if model == "growth" else written)
    assert "through y = 1" in notes(table)
    stats = figures(REGSTATS(Y, X, model, "intercept=no"))
    assert [stats["R Square"], stats["F"]] == close([PEER.rsquared, PEER.fvalue])
    misfit = ((Y - np.exp(PEER.fittedvalues)) ** 2).mean()
    assert stats["R Square of y"] == close(1 - misfit / np.var(Y))


@pytest.mark.parametrize("model", MODELS)
def test_forecasts(model):
    table = REGFORECAST(Y, X, [0.0, 8.0], model, "intercept=no; show=all")
    limits = PEER.get_prediction(np.array([[0.0], [8.0]])).conf_int(obs=True)
    assert column(table, "Forecast") == close([1, np.exp(8 * RATE)])
    assert column(table, "Lower 95%") == close(np.exp(limits[:, 0]))


def test_the_equation_has_no_a():
    rate = REGEQUATION(Y, X, "exponential", "intercept=no").removeprefix("y = EXP(")
    base = REGEQUATION(Y, X, "growth", "intercept=no").removeprefix("y = ")
    assert float(rate.removesuffix("*x)")) == printed(RATE)
    assert float(base.removesuffix("^x")) == printed(np.exp(RATE))


def test_categories_bring_their_own_constants():
    x = with_header(t=X, Batch=list("pqpq"))
    table = REGFIT(["y", *Y], x, "exponential", "intercept=no")
    design = np.column_stack([X, [1, 0, 1, 0], [0, 1, 0, 1]])
    assert column(table, "Coefficient") == close(np.linalg.lstsq(design, np.log(Y))[0])
    assert "through" not in notes(table)
