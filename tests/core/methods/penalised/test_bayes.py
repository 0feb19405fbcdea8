import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from xlregress import RegressionError, fit


def posterior(y, design, weights, sigma, means, sds):
    prior = np.diag(np.array(sds, dtype=float) ** -2)
    covariance = np.linalg.inv(design.T * weights @ design / sigma**2 + prior)
    centre = covariance @ (design.T * weights @ y / sigma**2 + prior @ means)
    return centre, np.sqrt(covariance.diagonal())


@pytest.mark.parametrize("weights", [np.ones(21), np.arange(1.0, 22)])
@pytest.mark.parametrize(
    ("options", "means", "sds"),
    [
        ({"prior_sd": 0.3}, [0, 0, 0, 0], [np.inf, 0.3, 0.3, 0.3]),
        ({"prior_mean": [1, 2, 0], "prior_sd": [1, 0.2, 3]}, [0, 1, 2, 0], [np.inf, 1, 0.2, 3]),
        ({"prior_mean": [-30, 1, 1, 0], "prior_sd": [5, 1, 1, 2]}, [-30, 1, 1, 0], [5, 1, 1, 2]),
    ],
)
def test_is_the_precision_weighted_mean(stackloss, weights, options, means, sds):
    y, x = stackloss
    design = sm.add_constant(x)
    sigma = np.sqrt(sm.WLS(y, design, weights).fit().scale)
    result = fit(y, x, method="bayes", weights=weights, **options)
    expected = posterior(y, design, weights, sigma, means, sds)
    assert_allclose((result.coefficients, result.std_errors), expected, rtol=1e-9)


@pytest.mark.parametrize("options", [{}, {"prior_sd": 1e12}])
def test_a_flat_or_wide_prior_is_least_squares(stackloss, options):
    y, x = stackloss
    result, expected = fit(y, x, method="bayes", **options), sm.OLS(y, sm.add_constant(x)).fit()
    assert_allclose(result.conf_int(), expected.conf_int(), rtol=1e-9)
    assert result.estimate.sigma == pytest.approx(np.sqrt(expected.scale))
    assert "contradict" not in " ".join(result.notes)


def test_a_firm_prior_fixes_its_coefficient_and_a_wrong_one_is_noted(stackloss):
    y, x = stackloss
    result = fit(y, x, method="bayes", prior_mean=[0, 7, 0], prior_sd=[1e9, 1e-30, 1e9])
    rest = sm.OLS(y - 7 * x[:, 1], sm.add_constant(x[:, [0, 2]])).fit()
    assert_allclose(result.coefficients, np.insert(rest.params, 2, 7), rtol=1e-9)
    assert result.estimate.sigma == pytest.approx(np.sqrt(rest.scale))
    assert "contradict" in " ".join(result.notes)


def test_the_prior_is_on_the_reported_powers(random):
    x = random.uniform(20, 24, 30)
    y, design = 0.1 * x * x + random.normal(size=30), np.vander(x, 3, increasing=True)
    sigma = np.sqrt(sm.OLS(y, design).fit().scale)
    result = fit(y, x, "quadratic", method="bayes", prior_sd=[0.5, 0.1])
    expected = posterior(y, design, 1.0, sigma, np.zeros(3), [np.inf, 0.5, 0.1])
    assert_allclose((result.coefficients, result.std_errors), expected, rtol=1e-7)


@pytest.mark.parametrize("intercept", [True, False])
def test_more_predictors_than_rows(random, intercept):
    y, x = random.normal(size=8), random.normal(size=(8, 20))
    result = fit(y, x, method="bayes", prior_sd=0.5, intercept=intercept)
    design, sigma = (sm.add_constant(x), y.std(ddof=1)) if intercept else (x, np.sqrt(y @ y / 8))
    sds = [np.inf] * intercept + [0.5] * 20
    expected = posterior(y, design, 1.0, sigma, np.zeros(len(sds)), sds)
    assert_allclose((result.coefficients, result.std_errors), expected, rtol=1e-9)
    assert "too few rows" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior_mean": 1}, "needs prior_sd"),
        ({"prior_sd": [1, 2]}, "has 2 numbers"),
        ({"prior_sd": 0}, "above 0"),
        ({"prior_mean": [1, 1, 1, 1], "prior_sd": 1}, "covers Intercept"),
    ],
)
def test_refusals(stackloss, options, message):
    with pytest.raises(RegressionError, match=message):
        fit(*stackloss, method="bayes", **options)


def test_limits_cover_a_slope_drawn_from_the_prior(coverage):
    def simulate(random):
        x = random.normal(size=(20, 1))
        mean = random.normal(2, 0.3)
        return fit(
            2 * x[:, 0] + random.normal(size=20), x, method="bayes", prior_mean=mean, prior_sd=0.3
        )

    assert 0.93 <= coverage(simulate, 2) <= 0.98
