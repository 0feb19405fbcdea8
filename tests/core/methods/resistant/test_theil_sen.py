import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kendalltau, theilslopes

from xlregress import RegressionError, fit

SHAPES = {
    "continuous": lambda x, y: (x, y),
    "tied": lambda x, y: ((3 * x).round(), y.round()),
    "yes or no": lambda x, y: (x.round(1), 1.0 * (y > 1)),
    "skewed": lambda x, y: (np.exp(5 * x) * 1e100, y * 1e-50),
    "mostly exact": lambda x, y: (d := 45_000.0 + np.arange(len(x)), 0.1 * d + (x > 1) * y),
}


@pytest.mark.parametrize("rows", [14, 15, 200, 901, 1_200])
@pytest.mark.parametrize("shape", SHAPES)
def test_agrees_with_scipy(random, rows, shape):
    x = random.normal(size=rows)
    x, y = SHAPES[shape](x, x + random.standard_cauchy(rows))
    result, expected = fit(y, x, method="theil-sen"), theilslopes(y, x, 0.9, method="joint")
    assert result.coefficients[1] == pytest.approx(expected.slope, rel=1e-11, abs=0)
    assert result.coefficients[0] == pytest.approx(expected.intercept, abs=1e-10 * abs(y).max())
    assert_allclose(result.conf_int(0.9)[1], expected[2:], rtol=1e-11)


def test_half_the_slopes_of_a_long_series_lie_on_each_side(random):
    x = random.normal(size=250_000)
    y = 2 * x + random.standard_cauchy(len(x))
    slope = fit(y, x, method="theil-sen").coefficients[1]
    # Tau is the share of the slopes that are above the trial one, less the share below.
    lower, higher = (kendalltau(x, y - (slope + step) * x).statistic for step in (-1e-9, 1e-9))
    assert lower > 0 > higher


def test_too_few_rows_have_no_limits():
    # The widest limits of 4 rows miss with probability 2/4!, which is over 5%.
    assert np.isnan(fit([1, 3, 2, 5], method="theil-sen").conf_int()).all()
    assert fit([1, 3, 2, 5, 7], method="theil-sen").conf_int()[1].tolist() == [-1, 3]


def test_limits_cover(coverage):
    def simulate(random):
        x = random.normal(size=30)
        return fit(2 * x + random.standard_cauchy(30), x, method="theil-sen")

    assert 0.93 <= coverage(simulate, 2) <= 0.98


def test_refusals(stackloss):
    with pytest.raises(RegressionError, match="one slope, but the model has 3"):
        fit(*stackloss, method="theil-sen")
    with pytest.raises(RegressionError, match="needs an intercept"):
        fit([1, 3, 2], method="theil-sen", intercept=False)
    with pytest.raises(RegressionError, match="at most 2,000,000 rows"):
        fit(np.zeros(2_000_001), method="theil-sen")
