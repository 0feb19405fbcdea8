import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from tests.support import figures
from xlregress import RegressionError, fit
from xlregress.functions import REGFTEST
from xlregress.vocabulary.fields import Field


@pytest.mark.parametrize("se", ["classical", "HC3"])
def test_is_the_regression_of_ones_on_x_over_y(stackloss, se):
    y, x = stackloss
    model = sm.OLS(np.ones(21), sm.add_constant(x) / y[:, None])
    expected = model.fit(cov_type="nonrobust" if se == "classical" else se)
    result = fit(y, x, method="percentage", se=se)
    assert_allclose(result.coefficients, expected.params, rtol=1e-11)
    assert_allclose(result.std_errors, expected.bse, rtol=1e-11)
    assert result.estimate.extras[Field.RELATIVE_SIGMA] == pytest.approx(np.sqrt(expected.scale))
    nested = REGFTEST(y.tolist(), x.tolist(), None, f"method=percentage; against=x1; se={se}")
    assert figures(nested)["F"] == pytest.approx(expected.f_test(np.eye(4)[2:]).fvalue)


def test_refusals():
    with pytest.raises(RegressionError, match="is 0 in row 2"):
        fit([1, 0, 3], method="percentage")
    with pytest.raises(RegressionError, match="fitted on ln y"):
        fit([1, 2, 4], None, "power", method="percentage")


def test_limits_cover(coverage):
    def simulate(random):
        x = random.uniform(1, 100, 30)
        return fit((5 + 2 * x) * random.normal(1, 0.03, 30), x, method="percentage")

    assert 0.92 <= coverage(simulate, 2) <= 0.98
