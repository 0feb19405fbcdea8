import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LassoCV, Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import StandardScaler

from xlregress import RegressionError, fit
from xlregress.vocabulary.fields import Field

SIZES = [(60, 8), (20, 50)]


def correlated(random, rows, columns):
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    y = 7 + x[:, :3] @ [3, -2, 1] + random.normal(size=rows)
    return y, (x + 4) * random.uniform(0.1, 100, columns)


def assert_agrees(result, model, y, x, weights):
    scaler = StandardScaler().fit(x, sample_weight=weights)
    model.fit(scaler.transform(x), y, sample_weight=weights)
    assert_allclose(result.coefficients[1:] * scaler.scale_, model.coef_, atol=1e-7)
    assert ((result.coefficients[1:] == 0) == (model.coef_ == 0)).all()
    assert_allclose(result.forecast(2 * x), model.predict(scaler.transform(2 * x)), atol=1e-5)
    assert np.isnan([result.std_errors, result.p_values, *result.conf_int().T]).all()


@pytest.fixture(params=[False, True], ids=["unweighted", "weighted"])
def weigh(request, random):
    def weights(rows):
        values = random.uniform(1, 5, rows)
        return values / values.mean() if request.param else None

    return weights


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("penalty", [0.01, 0.3, 50])
def test_a_given_penalty_agrees_with_scikit_learn(random, weigh, size, penalty):
    (y, x), weights = correlated(random, *size), weigh(size[0])
    peers = {"ridge": Ridge(penalty * len(y)), "lasso": Lasso(penalty, tol=1e-13, max_iter=10**6)}
    for method, peer in peers.items():
        result = fit(y, x, method=method, lambda_=penalty, weights=weights)
        assert_agrees(result, peer, y, x, weights)


@pytest.mark.parametrize("size", SIZES)
def test_ridge_leaves_one_out_as_scikit_learn_does(random, weigh, size):
    (y, x), weights = correlated(random, *size), weigh(size[0])
    result, peer = (
        fit(y, x, method="ridge", weights=weights),
        RidgeCV(np.logspace(-6, 3, 91) * len(y)),
    )
    assert_agrees(result, peer, y, x, weights)
    expected = {
        Field.LAMBDA: peer.alpha_ / len(y),
        Field.CROSS_VALIDATED_ERROR: np.sqrt(-peer.best_score_),
    }
    assert result.estimate.extras == pytest.approx(expected)


@pytest.mark.parametrize("size", [*SIZES, (6_000, 4)])
def test_the_lasso_cross_validates_as_scikit_learn_does(random, size):
    y, x = correlated(random, *size)
    folds, lowest = PredefinedSplit(np.arange(len(y)) % 10), 1e-4 if size[0] > size[1] else 1e-2
    result, peer = (
        fit(y, x, method="lasso"),
        LassoCV(eps=lowest, cv=folds, tol=1e-12, max_iter=10**6),
    )
    assert_agrees(result, peer, y, x, None)
    error = np.sqrt(peer.mse_path_.mean(axis=1).min())
    expected = {Field.LAMBDA: peer.alpha_, Field.CROSS_VALIDATED_ERROR: error}
    assert result.estimate.extras == pytest.approx(expected)


def test_weighted_cross_validation_is_that_of_separate_fits(random):
    (y, x), weights = correlated(random, 33, 4), random.uniform(1, 9, 33)
    extras = fit(y, x, method="lasso", weights=weights).estimate.extras
    z, misses = StandardScaler().fit_transform(x, sample_weight=weights), np.empty(33)
    for held in (np.arange(33) % 10 == fold for fold in range(10)):
        peer = Lasso(extras[Field.LAMBDA], tol=1e-13).fit(z[~held], y[~held], weights[~held])
        misses[held] = y[held] - peer.predict(z[held])
    assert extras[Field.CROSS_VALIDATED_ERROR] ** 2 == pytest.approx(
        np.average(misses**2, weights=weights)
    )


@pytest.mark.parametrize("intercept", [True, False])
def test_the_lasso_is_optimal_among_ties_and_copies(random, intercept):
    for _ in range(300):
        rows, columns = random.integers(4, 12), random.integers(2, 25)
        x, y = random.integers(0, 2, (rows, columns)) * 1.0, random.integers(0, 3, rows) * 1.0
        x[:2, 0], penalty = (0, 1), 10 ** random.uniform(-5, -0.5)
        result = fit(y, x, method="lasso", lambda_=penalty, intercept=intercept)
        slopes, x = result.coefficients[int(intercept) :], x - intercept * x.mean(axis=0)
        slopes, x = slopes[x.any(axis=0)], x[:, x.any(axis=0)]
        pull = result.residuals @ x / np.sqrt(rows * (x * x).sum(axis=0))
        assert np.abs(pull).max() <= penalty + 1e-10
        assert_allclose(pull[slopes != 0], penalty * np.sign(slopes[slopes != 0]), atol=1e-10)


def test_copies_and_constants(random):
    y, x = correlated(random, 30, 3)
    x = np.column_stack([x, x[:, 0] * 3, np.full(30, 0.1)])
    ridge, lasso = (fit(y, x, method=method, lambda_=0.1) for method in ("ridge", "lasso"))
    assert ridge.coefficients[1] == pytest.approx(3 * ridge.coefficients[4])
    assert lasso.coefficients[1] != 0 == lasso.coefficients[4]
    assert np.isnan([ridge.coefficients[5], lasso.coefficients[5]]).all()
    assert "not varying: x5" in " ".join(lasso.notes)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_no_penalty_is_least_squares(stackloss, method):
    assert_allclose(
        fit(*stackloss, method=method, lambda_=0).conf_int(), fit(*stackloss).conf_int()
    )
    with pytest.raises(RegressionError, match="at least 3 rows"):
        fit([1, 2], method=method)


def test_long_cross_validation_is_refused(random):
    with pytest.raises(RegressionError, match="Give the option lambda"):
        fit(random.normal(size=1_001), random.normal(size=(1_001, 1_001)), method="lasso")
