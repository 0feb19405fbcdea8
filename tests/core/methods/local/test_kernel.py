import numpy as np
import pytest
from statsmodels.nonparametric.kernel_regression import KernelReg

import xlregress
from xlregress.core.methods.local.metric import LeaveOneOut
from xlregress.functions import REGFORECAST
from xlregress.vocabulary.fields import Named


def bandwidths(fit):
    return [value for key, value in fit.estimate.extras.items() if isinstance(key, Named)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("columns", [1, 2])
def test_agrees_with_statsmodels(columns):
    random = np.random.default_rng(1)
    x = random.uniform(0, 4, (70, columns))
    y = np.sin(2 * x[:, 0]) + (x[:, -1] - 2) ** 2 / 2 + random.normal(0, 0.3, 70)
    fit, peer = xlregress.fit(y, x, method="kernel"), KernelReg(y, x, "c" * columns, "lc")
    assert bandwidths(fit) == pytest.approx(np.abs(peer.bw), rel=2e-3)
    same = KernelReg(y, x, "c" * columns, "lc", bw=bandwidths(fit))
    assert fit.fitted == pytest.approx(same.fit()[0], abs=1e-10)
    assert fit.forecast(x[:5] + 0.1) == pytest.approx(same.fit(x[:5] + 0.1)[0], abs=1e-10)


def test_weighted_loss_and_its_slope():
    random = np.random.default_rng(2)
    x, y, weights = random.normal(size=(30, 3)), random.normal(size=30), random.uniform(1, 3, 30)
    metric = random.normal(size=(3, 3))

    def by_definition(metric):
        near = np.exp(-0.5 * (((x[:, None] - x) @ metric.T) ** 2).sum(axis=2)) * weights
        np.fill_diagonal(near, 0)
        return np.log(weights @ (y - near @ y / near.sum(axis=1)) ** 2)

    value, slope = LeaveOneOut(x, y, weights)(metric)
    steps = 1e-20j * np.eye(9).reshape(9, 3, 3)
    assert value == pytest.approx(by_definition(metric))
    assert slope.ravel() == pytest.approx([by_definition(metric + s).imag * 1e20 for s in steps])


def test_the_metric_discounts_noise_whatever_its_units():
    random = np.random.default_rng(3)
    x = random.uniform(-2, 2, (300, 4))
    y = np.sin(2 * x[:, 0]) + random.normal(0, 0.1, 300)
    units = np.array([1e-150, 1e150, 1, 1e6])
    fit = xlregress.fit(y * 1e150, x * units, method="kernel")
    widths = bandwidths(fit) / units
    assert widths[0] < 0.2 < 1.5 < widths[1:].min()
    assert fit.fitted / 1e150 == pytest.approx(np.sin(2 * x[:, 0]), abs=0.25)


def test_the_metric_turns_to_follow_a_ridge():
    random = np.random.default_rng(4)
    x, new = random.uniform(-2, 2, (2, 300, 2))
    y = np.sin(3 * (x[:, 0] - x[:, 1])) + random.normal(0, 0.1, 300)
    fit = xlregress.fit(y, x, method="kernel")
    assert "oblique" in fit.notes[0]
    assert np.std(fit.forecast(new) - np.sin(3 * (new[:, 0] - new[:, 1]))) < 0.1


def test_categories_and_far_points():
    random = np.random.default_rng(5)
    x, group = np.linspace(0, 5, 120), np.resize(["a", "b"], 120)
    y = np.sin(x) + 5 * (group == "b") + random.normal(0, 0.1, 120)
    fit = xlregress.fit(y, {"x": x, "g": group.tolist()}, method="kernel")
    assert fit.forecast({"x": [2, 2], "g": ["a", "b"]}) == pytest.approx([0.91, 5.91], abs=0.1)
    assert xlregress.fit(y, x, method="kernel").forecast([1e12]) == pytest.approx(y[-1])


def test_limits_cover_new_observations():
    random, hits = np.random.default_rng(6), []
    for _ in range(60):
        x, new = random.uniform(0, 6, (2, 100))
        y, new_y = np.sin([x, new]) + random.normal(0, 0.3, (2, 100))
        options = "method=kernel; show=Lower, Upper"
        limits = np.array(REGFORECAST(y.tolist(), x.tolist(), new.tolist(), None, options))
        hits.append((limits[:, 0] < new_y) & (new_y < limits[:, 1]))
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(("rows", "message"), [(4, "at least 5"), (10_001, "limited to 10,000")])
def test_sizes_that_are_refused(rows, message):
    with pytest.raises(xlregress.RegressionError, match=message):
        xlregress.fit(np.sin(np.arange(rows)), method="kernel")
