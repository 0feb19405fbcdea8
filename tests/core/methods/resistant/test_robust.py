import re

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from xlregress import fit

NORMS = {"huber": sm.robust.norms.HuberT(), "bisquare": sm.robust.norms.TukeyBiweight()}
pytestmark = pytest.mark.parametrize("method", NORMS)


def assert_as_statsmodels(y, x, method, weights=None):
    roots = np.ones(len(y)) if weights is None else np.sqrt(weights)
    model = sm.RLM(y * roots, sm.add_constant(x) * roots[:, None], NORMS[method])
    expected = model.fit(conv="coefs", tol=1e-13, maxiter=2_000)
    result = fit(y, x, method=method, weights=weights)
    assert_allclose(result.coefficients, expected.params, rtol=1e-7)
    assert_allclose(result.std_errors, expected.bse, rtol=1e-7)
    assert result.estimate.sigma == pytest.approx(expected.scale, rel=1e-7)


def test_stackloss(stackloss, method):
    assert_as_statsmodels(*stackloss, method)
    assert_as_statsmodels(*stackloss, method, np.linspace(1, 3, 21))


@pytest.mark.parametrize("rows", [15, 40, 3_000])
def test_heavy_tails(random, method, rows):
    for _ in range(5):
        x = random.normal(size=(rows, 2))
        assert_as_statsmodels(3 + x.sum(axis=1) + random.standard_t(2, rows), x, method)


def test_names_the_rows_it_distrusts(stackloss, method):
    assert re.search(
        "less than half weight: rows? 21", " ".join(fit(*stackloss, method=method).notes)
    )


def test_most_rows_on_a_line_leave_no_scale(method):
    x = np.arange(20.0)
    y = 1 + 2 * x
    y[[3, 11]] += 40
    result = fit(y, x, method=method)
    assert_allclose(result.coefficients, [1, 2], rtol=1e-10)
    assert np.isnan(result.std_errors).all()
    assert "no scale" in " ".join(result.notes)


def test_limits_cover_with_outliers(coverage, method):
    def simulate(random):
        x, wild = random.normal(size=50), random.random(50) < 0.1
        return fit(2 * x + random.normal(size=50) * (1 + 9 * wild), x, method=method)

    assert 0.92 <= coverage(simulate, 2) <= 0.98


def test_a_category_of_two_far_rows_has_errors_only_if_they_keep_some_weight(random, method):
    y = np.append(random.normal(size=20), [-50, 50])
    result = fit(y, {"group": ["a"] * 20 + ["b"] * 2}, method=method)
    assert np.isnan(result.std_errors).all() == (method == "bisquare")
    assert ("set aside" in " ".join(result.notes)) == (method == "bisquare")


def test_an_outlier_does_not_take_its_category_with_it(random, method):
    y = np.repeat([0.0, 10], [80, 20]) + random.normal(size=100)
    y[-1] = 5_000
    result = fit(y, {"group": ["a"] * 80 + ["b"] * 20}, method=method)
    assert result.coefficients[1] == pytest.approx(10, abs=1)
