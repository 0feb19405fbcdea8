import numpy as np
import pytest
from numpy.testing import assert_allclose

from xlregress import RegressionError, fit


def principal_axis(y, x, ratio, intercept):
    """Orthogonal regression, once y is scaled to have x's error variance."""
    data = np.column_stack([x, y / np.sqrt(ratio)])
    across, up = np.linalg.svd(data - intercept * data.mean(axis=0))[2][0]
    slope = up / across * np.sqrt(ratio)
    return [y.mean() - slope * x.mean(), slope] if intercept else [slope]


@pytest.mark.parametrize("ratio", [0.01, 1, 4])
@pytest.mark.parametrize("intercept", [True, False])
def test_is_the_principal_axis_with_jackknife_errors(random, ratio, intercept):
    truth = random.uniform(5, 20, 25)
    x, y = truth + random.normal(size=25), 4 - 1.5 * truth + random.normal(size=25)
    result = fit(y, x, method="deming", ratio=ratio, intercept=intercept)
    assert_allclose(result.coefficients, principal_axis(y, x, ratio, intercept), rtol=1e-11)
    fits = [principal_axis(np.delete(y, i), np.delete(x, i), ratio, intercept) for i in range(25)]
    assert_allclose(result.std_errors, np.std(fits, axis=0) * np.sqrt(24), rtol=1e-9)
    assert result.f_p_value == pytest.approx(result.p_values[-1])


def test_an_exact_x_gives_least_squares(stackloss):
    y, x = stackloss[0], stackloss[1][:, 0]
    result = fit(y, x, method="deming", ratio=1e30)
    assert_allclose(result.coefficients, np.polyfit(x, y, 1)[::-1], rtol=1e-12)


def test_a_vertical_line_is_refused():
    with pytest.raises(RegressionError, match="vertical"):
        fit([9, 0, 0, 9], [1, 2, 3, 4], method="deming")


def test_limits_cover(coverage):
    def simulate(random):
        truth = random.uniform(0, 10, 40)
        x, y = truth + random.normal(size=40), 2 * truth + 2 * random.normal(size=40)
        return fit(y, x, method="deming", ratio=4)

    assert 0.92 <= coverage(simulate, 2) <= 0.98
