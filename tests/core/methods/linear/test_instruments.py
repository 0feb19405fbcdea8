import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.stats import chi2
from statsmodels.sandbox.regression.gmm import IV2SLS

from xlregress import RegressionError, fit
from xlregress.vocabulary.fields import Field

IV = {"method": "iv", "endogenous": "price", "instruments": "tax, freight"}


def market(random, rows=80, strength=1.0):
    income, tax, freight, shock, noise = random.normal(size=(5, rows))
    price = strength * (tax + 0.5 * freight) + 0.3 * income + shock
    x = {"price": price, "income": income, "tax": tax, "freight": freight}
    return 10 - 2 * price + income + shock + noise, x


def design(x, *names):
    return sm.add_constant(np.column_stack([x[name] for name in names]))


@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_statsmodels(random, weighted):
    y, x = market(random)
    weights = random.uniform(1, 5, 80) if weighted else None
    roots = np.sqrt(weights)[:, None] if weighted else np.ones((80, 1))
    terms, outside = design(x, "price", "income"), design(x, "income", "tax", "freight")
    expected = IV2SLS(y * roots[:, 0], terms * roots, outside * roots).fit()
    result = fit(y, x, weights=weights, **IV)
    assert result.terms == ["Intercept", "price", "income"]
    assert_allclose(result.coefficients, expected.params, rtol=1e-11)
    assert_allclose(result.std_errors, expected.bse, rtol=1e-11)
    assert_allclose(result.residuals, y - terms @ expected.params, atol=1e-11)


@pytest.mark.parametrize("se", ["HC0", "HC1", "HC3", "cluster"])
def test_robust_errors_are_those_of_the_second_stage_with_the_true_residuals(random, se):
    y, x = market(random)
    weights, firms = random.uniform(1, 5, 80), np.arange(80) // 5
    options = {"cluster": "firm"} if se == "cluster" else {}
    result = fit(
        y, x | ({"firm": firms} if options else {}), weights=weights, se=se, **options, **IV
    )
    x["price"] = sm.WLS(x["price"], design(x, "income", "tax", "freight"), weights).fit().predict()
    second = sm.WLS(result.residuals, design(x, "price", "income"), weights)
    expected = second.fit(cov_type=se, cov_kwds={"groups": firms} if options else None)
    assert_allclose(result.std_errors, expected.bse, rtol=1e-10)


def test_diagnostics_are_those_of_their_auxiliary_regressions(random):
    y, x = market(random)
    result, outside = fit(y, x, **IV), design(x, "income", "tax", "freight")
    first = sm.OLS(x["price"], outside).fit()
    control = sm.OLS(y, design(x | {"v": first.resid}, "price", "income", "v")).fit()
    assert result.estimate.extras == pytest.approx(
        {
            Field.FIRST_STAGE_F: first.f_test(np.eye(4)[2:]).fvalue,
            Field.WU_HAUSMAN_P_VALUE: control.pvalues[-1],
            Field.SARGAN_P_VALUE: chi2.sf(80 * sm.OLS(result.residuals, outside).fit().rsquared, 1),
        }
    )
    assert "weak" not in " ".join(result.notes)
    assert "weak" in " ".join(fit(*market(random, strength=0.05), **IV).notes)


def test_a_category_as_instrument_gives_walds_ratio(random):
    y, x = market(random)
    high = x["tax"] > 0
    columns = {"price": x["price"], "zone": np.where(high, "high", "low").tolist()}
    slope = fit(y, columns, **IV | {"instruments": "zone"}).coefficients[1]
    rise, run = (v[high].mean() - v[~high].mean() for v in (y, x["price"]))
    assert slope == pytest.approx(rise / run)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("linear", {"instruments": None}, "which columns"),
        ("linear", {"instruments": "price"}, "its own instrument"),
        ("income", {}, "not in the model"),
        ("price + price^2", {"instruments": "tax"}, "2 endogenous terms but 1 instrument"),
        ("price + tax + freight", {}, "1 endogenous term but 0 instruments"),
    ],
)
def test_refusals(random, model, options, message):
    with pytest.raises(RegressionError, match=message):
        fit(*market(random), model, **IV | options)


def test_an_unrelated_instrument_is_refused():
    x = {"price": [1, 2, 3, 4], "tax": [1, 0, 0, 1]}
    with pytest.raises(RegressionError, match="say nothing about price"):
        fit([1, 3, 2, 5], x, **IV | {"instruments": "tax"})


def test_limits_cover(coverage):
    assert 0.92 <= coverage(lambda random: fit(*market(random), **IV), -2) <= 0.98
