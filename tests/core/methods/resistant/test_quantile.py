import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from xlregress import RegressionError, fit

# R, quantreg: summary(rq(stack.loss ~ ., tau, data = stackloss, weights = sqrt(w)), se = "nid")
FROM_R = [
    (
        0.5,
        None,
        [-39.68985507246379, 0.83188405797101, 0.57391304347826, -0.06086956521739],
        [7.1416267869283, 0.1269327153146, 0.3417930015301, 0.0604123313417],
    ),
    (
        0.25,
        None,
        [-36, 0.5, 1, 0],
        [4.67421786286341, 0.18547880637394, 0.40730354537904, 0.05179335695411],
    ),
    (
        0.75,
        None,
        [-54.18965517241, 0.8706896551724, 0.9827586206897, 0],
        [9.3815715486476, 0.1251395233382, 0.3186250773052, 0.1150044747528],
    ),
    (
        0.5,
        np.arange(1.0, 22),
        [-39.69396551724136, 0.82974137931035, 0.57758620689655, -0.06034482758621],
        [9.0937064891339, 0.1763249323101, 0.4498639126445, 0.0669615060193],
    ),
]


@pytest.mark.parametrize(("tau", "weights", "coefficients", "errors"), FROM_R)
def test_agrees_with_quantreg(stackloss, tau, weights, coefficients, errors):
    result = fit(*stackloss, method="quantile", tau=tau, weights=weights)
    assert_allclose(result.coefficients, coefficients, rtol=1e-11)
    assert_allclose(result.std_errors, errors, rtol=1e-6)


def assert_minimal(y, x, tau):
    """The loss is the optimum of the dual linear programme."""
    design = np.column_stack([np.ones(len(y)), x])
    dual = linprog(-y, A_eq=design.T, b_eq=np.zeros(design.shape[1]), bounds=(tau - 1, tau))
    result = fit(y, x, method="quantile", tau=tau)
    errors = y - design @ np.nan_to_num(result.coefficients)
    assert errors @ (tau - (errors < 0)) == pytest.approx(-dual.fun, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("rows", [6, 15, 80, 4_000])
@pytest.mark.parametrize("tau", [0.02, 0.5, 0.8])
def test_reaches_the_exact_minimum(random, rows, tau):
    x = random.normal(size=(rows, 3))
    y = x.sum(axis=1) + random.standard_cauchy(rows)
    assert_minimal(y, x, tau)
    assert_minimal(y, np.exp(3 * x), tau)
    assert_minimal(random.integers(0, 4, rows) * 1.0, random.integers(0, 3, (rows, 3)) * 1.0, tau)
    rare = np.arange(rows) < 2
    assert_minimal(y.round(), np.column_stack([x, rare]), tau)


def test_a_line_through_most_rows_is_found_exactly():
    x = np.arange(1.0, 42)
    y = 3 * x
    y[[4, 20, 30]] += [50, -70, 9]
    result = fit(y, x, method="lad")
    assert result.coefficients.tolist() == [0, pytest.approx(3, rel=1e-14)]
    assert np.count_nonzero(result.residuals) == 3
    assert np.isnan(result.std_errors).all()
    assert "no standard errors" in " ".join(result.notes)


def test_says_when_the_minimum_is_shared():
    groups = {"g": list("aaaabbbb")}
    assert "one of the best" in " ".join(fit([1, 2, 3, 4, 5, 7, 8, 9], groups, method="lad").notes)
    groups = {"g": list("aaabbb")}
    assert "one of the best" not in " ".join(fit([1, 2, 3, 5, 7, 8], groups, method="lad").notes)


@pytest.mark.parametrize(("tau", "slope"), [(0.5, 1.0), (0.8413447, 2.0)])
def test_limits_cover_although_the_spread_grows(coverage, tau, slope):
    def simulate(random):
        x = random.uniform(0, 3, 200)
        return fit(x + (1 + x) * random.normal(size=200), x, method="quantile", tau=tau)

    assert 0.91 <= coverage(simulate, slope) <= 0.98


def test_long_work_is_refused(random):
    with pytest.raises(RegressionError, match="limit is 1,000,000,000"):
        fit(random.normal(size=1_100), np.ones((1_100, 1_000)), method="lad")
