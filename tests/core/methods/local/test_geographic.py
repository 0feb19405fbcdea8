"""The figures marked mgwr are from version 2.2.1, on the data below:

GWR(places, y, x, 2.0, kernel="gaussian", fixed=True).fit()
Sel_BW(places, y, x, kernel="gaussian", fixed=True).search(bw_min=0.5, bw_max=10, tol=1e-9)
"""

import numpy as np
import pytest

from tests.support import column, notes, with_header
from xlregress.functions import REGFIT, REGLOCAL, CellError

ROW = np.arange(1, 81)
EAST, NORTH = 10 * (ROW * 0.6180339887 % 1), 10 * (ROW * 0.7548776662 % 1)
X = 2 * np.cos(ROW * ROW * 0.7)
Y = 1 + NORTH / 5 + EAST / 4 * X + np.sin(ROW * ROW) / 2


def local(options, y=Y, x=X, east=EAST, north=NORTH, model=None, weights=None):
    ranges = with_header(y=y), with_header(Ads=x), with_header(east=east, north=north)
    return REGLOCAL(*ranges, model, options, weights)


def test_agrees_with_mgwr():
    table = local("bandwidth=2; notes=no")
    assert table[0] == ["Intercept", "Ads"]
    assert np.ravel([table[1], table[40], table[80]]) == pytest.approx(
        [2.33696784311, 1.526566019592, 1.53020604208, 1.7683496985, 1.719941606666, 1.19860036011]
    )
    errors = local("bandwidth=2; show=Standard Error Intercept, Standard Error Ads")
    assert errors[0] + errors[39] == pytest.approx(
        [0.086485435515, 0.063922447888, 0.098429583701, 0.062587855131]
    )
    overall = local("bandwidth=2; show=AICc, Effective parameters, Standard Error, R Square of y")
    assert np.ravel(overall) == pytest.approx(
        [134.03390498554685, 11.26976182312456, 0.5019880181148805, 0.9596783433396033]
    )


def test_chooses_the_bandwidth_that_mgwr_does():
    assert local("show=Bandwidth") == pytest.approx(1.54, abs=0.01)
    assert "chosen by AICc" in notes(local(None))


def test_each_row_is_a_weighted_fit_on_the_models_own_scale():
    y, weights = np.exp(Y / 5), 1.0 + ROW % 3
    table = local("bandwidth=3", y, model="growth", weights=with_header(w=weights))
    near = np.exp(-((EAST - EAST[6]) ** 2 + (NORTH - NORTH[6]) ** 2) / 18)
    line = np.polyfit(X, np.log(y), 1, w=np.sqrt(near * weights))
    assert table[7] == pytest.approx(np.exp(line[::-1]))


def test_units_and_origins_do_not_matter():
    moved = local("notes=no", Y * 1e150, X * 1e150, EAST * 1e3 + 5e8, NORTH * 1e3 - 4e9)
    assert np.array(moved[1:]) / [1e150, 1] == pytest.approx(np.array(local("notes=no")[1:]), 1e-4)


def test_a_relation_that_is_the_same_everywhere_says_so():
    y = 1 + X + np.random.default_rng(1).normal(size=80)
    table = local(None, y)
    assert "no local fit is better" in notes(table)
    assert table[1] == pytest.approx(column(REGFIT(y.tolist(), X.tolist()), "Coefficient"), 1e-2)


def test_a_row_without_a_place_stays_blank_and_a_lonely_one_has_no_fit():
    east = [None, *EAST[1:-1], 1000.0]
    table = local("bandwidth=2", east=east)
    assert table[1] == ["", ""]
    assert table[80] == [CellError.NA] * 2
    assert isinstance(table[79][0], float)
    assert "1 place with too few near neighbours" in notes(table)


def test_limits_cover_coefficients_that_do_not_vary():
    random, hits = np.random.default_rng(2), []
    for _ in range(300):
        y = 1 + 2 * X + random.normal(size=80)
        slopes, errors = np.transpose(local("bandwidth=3; show=Ads, Standard Error Ads", y))
        hits.append(np.abs(slopes - 2) < 1.99 * errors)
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": "method=loess"}, 'cannot use "method"'),
        ({"options": "se=HC1"}, 'cannot use "se"'),
        ({"options": None, "model": "y = a*x"}, "cannot fit an equation"),
        ({"options": "bandwidth=1e-9"}, "no place has enough neighbours"),
        ({"options": None, "east": ROW * 0, "north": ROW * 0}, "the same coordinates"),
    ],
)
def test_refusals_name_the_cure(arguments, message):
    assert message in local(**arguments)[0][1]


def test_a_long_search_is_refused():
    x = np.arange(5_001.0)
    assert "give the bandwidth" in local(None, np.sin(x), x, x, x)[0][1]
