import numpy as np
import pytest

from tests.cases import X, Y
from xlregress import functions as f
from xlregress.core.fitting.fit import Fit
from xlregress.functions import REGEFFECTS, CellError
from xlregress.sheet.data import cache


@pytest.fixture
def fits(monkeypatch):
    made = []
    cache.clear()
    monkeypatch.setattr(cache, "Fit", lambda *given: made.append(given) or Fit(*given))
    return made


def test_many_formulas_over_one_range_share_a_fit(fits):
    for function in (f.REGFIT, f.REGSTATS, f.REGSIGMA, f.FTEST, f.REGANOVA, f.REGRESID, f.REGCHECK):
        function(list(Y), list(X), None, "level=90")
    forecasts = [f.REGFORECAST(Y, X, float(x)) for x in range(1000)]
    assert forecasts == pytest.approx(2.2 + 0.6 * np.arange(1000))
    assert len(fits) == 1


@pytest.mark.parametrize("edited", range(3))
def test_an_edit_anywhere_is_seen(fits, edited):
    columns = np.random.default_rng(0).uniform(1, 2, (3, 100)).tolist()
    f.REGFIT(*columns[:2], None, None, columns[2])
    columns[edited][50] += 1.0
    slope = f.REGFIT(*columns[:2], None, "show=x, Coefficient", columns[2])
    assert slope == pytest.approx(np.polyfit(columns[1], columns[0], 1, w=np.sqrt(columns[2]))[0])


def test_the_cache_is_bounded_in_bytes(fits, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3 * 2**20)
    for first in (1.0, 2.0, 3.0, 4.0, 1.0):
        f.REGFIT([first, *Y[1:]], X)
    f.REGFIT(np.random.default_rng(0).normal(size=100_000).tolist())
    assert len(fits) == 6
    assert cache.held_bytes() == 3 * 2**20


@pytest.mark.parametrize("first", [float, bool])
def test_a_column_of_booleans_does_not_share_the_fit_of_its_twin_of_numbers(first):
    def elasticity(kind):
        return REGEFFECTS(
            [2.0, 4.0, 5.0, 4.0], list(map(kind, [0, 1, 1, 0])), "x", "show=Elasticity"
        )

    cache.clear()
    elasticity(first)
    assert elasticity(bool) is CellError.NA
    assert elasticity(float) == pytest.approx(1.5 * 0.5 / 3.75)
