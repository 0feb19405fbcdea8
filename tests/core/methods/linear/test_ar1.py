import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.signal import lfilter

from xlregress import RegressionError, fit
from xlregress.vocabulary.fields import Field


def wandering(random, rho, rows):
    return lfilter([1], [1, -rho], random.normal(size=rows + 100))[100:]


@pytest.mark.parametrize("rho", [-0.6, 0.3, 0.95])
@pytest.mark.parametrize("gaps", [[], [0, 7, 20, 21, 22, 24]])
def test_is_generalised_least_squares_at_its_own_rho(random, rho, gaps):
    x = random.normal(size=(60, 2))
    y = 5 + x @ [1, -2] + wandering(random, rho, 60)
    y[gaps] = np.nan
    result, times = fit(y, x, method="ar1"), np.flatnonzero(np.isfinite(y))
    found, errors = result.estimate.extras[Field.RHO], result.residuals

    earlier = np.flatnonzero(np.diff(times) == 1)
    assert found == pytest.approx(sm.OLS(errors[earlier + 1], errors[earlier]).fit().params[0])
    correlation = found ** abs(times[:, None] - times)
    expected = sm.GLS(y[times], sm.add_constant(x[times]), correlation).fit()
    assert_allclose(result.coefficients, expected.params, rtol=1e-10)
    assert_allclose(result.std_errors, expected.bse, rtol=1e-10)
    assert result.estimate.sigma == pytest.approx(np.sqrt(expected.scale))
    assert result.f_stat == pytest.approx(expected.f_test(np.eye(3)[1:]).fvalue)


def test_explosive_errors_are_refused():
    with pytest.raises(RegressionError, match="die away"):
        fit(1.5 ** np.arange(30), np.arange(30) % 2, method="ar1")


def test_limits_cover(coverage):
    def simulate(random):
        x = wandering(random, 0.7, 100)
        return fit(2 * x + wandering(random, 0.7, 100), x, method="ar1")

    assert 0.92 <= coverage(simulate, 2) <= 0.98
