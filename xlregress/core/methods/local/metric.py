"""Learning a Gaussian kernel's metric: the one that best predicts each row from the others.

A metric is a matrix A, under which two rows lie |A(x − x′)| apart.
"""

import math
from collections.abc import Callable

import numpy as np

from xlregress.core.methods.local.moments import blocks
from xlregress.core.numerics.arrays import Array

MOST_LEFT_OUT = 2_000  # rows that are predicted; each still from all the others
_WIDEST = 1e3  # standard deviations: a predictor with this bandwidth is ignored
_WORK = 1.5e9  # pairs of rows weighed in one search
_FAINTEST = -700.0  # exp is slow where it underflows


def exponents_between(data: Array) -> Callable[[Array], Array]:
    """For points and rows under a metric: −distance²/2, up to a constant for each point."""
    right = np.vstack([data.T, -0.5 * np.einsum("ij,ij->i", data, data)])
    return lambda points: np.column_stack([points, np.ones(len(points))]) @ right


def gaussian(exponents: Array) -> Array:
    """In place. The nearest row counts 1, however far away it is."""
    exponents -= exponents.max(axis=1, keepdims=True)
    return np.exp(np.maximum(exponents, _FAINTEST / 2, out=exponents), out=exponents)


class LeaveOneOut:
    """x is standardised."""

    def __init__(self, x: Array, y: Array, weights: Array) -> None:
        if len(y) > MOST_LEFT_OUT:  # shuffled, since the rows may come in groups or cycles
            order = np.random.default_rng(0).permutation(len(y))
            x, y, weights = x[order], y[order], weights[order]
        self.x, self.y, self.weights, self.count = x, y, weights, min(len(y), MOST_LEFT_OUT)
        self._sums = np.column_stack([np.ones(len(y)), y, x, x * y[:, None]]) * weights[:, None]

    def __call__(self, metric: Array) -> tuple[float, Array]:
        """The logarithm of the sum of squared errors, and its derivative by the metric."""
        x, y, width = self.x, self.y, self.x.shape[1]
        mapped = x @ metric.T
        exponents_at = exponents_between(mapped)
        squares, mixed, pulls = 1e-300, np.zeros((width, width)), np.zeros((2, len(y)))
        for block in blocks(self.count, len(y)):
            exponents = exponents_at(mapped[block])
            np.fill_diagonal(exponents[:, block], -np.inf)
            near = gaussian(exponents)
            sums = near @ self._sums
            fitted = sums[:, 1] / sums[:, 0]
            errors = (y[block] - fitted) * self.weights[block]
            squares += float(errors @ (y[block] - fitted))
            # The derivative sums error·share·(y′ − fitted)·(x − x′)(x − x′)ᵀ over pairs; expanding
            # the product turns that into matrix products.
            errors /= sums[:, 0]
            pulls += np.array([errors, errors * fitted]) @ near
            towards = sums[:, 2 + width :] - sums[:, 2 : 2 + width] * fitted[:, None]
            mixed += (x[block].T * errors) @ towards
        outer = (x.T * ((pulls[0] * y - pulls[1]) * self.weights)) @ x - mixed - mixed.T
        return math.log(squares), metric @ outer * (2 / squares)


def learn_metric(x: Array, y: Array, weights: Array) -> Array:
    """A bandwidth for each predictor; oblique as well, where the gain pays for that by BIC."""
    loss, (rows, width) = LeaveOneOut(x, y, weights), x.shape
    calls = int(min(_WORK / (loss.count * rows), 300))
    # In logarithms of 1/bandwidth.
    bounds = [(-math.log(_WIDEST), -math.log(_narrowest(column))) for column in x.T]
    tops = np.array([top for _, top in bounds])
    grid = np.arange(-1.0, min(tops.max(), 1 + math.log(rows) / width) + 0.9, 0.9)
    starts = [np.minimum(level, tops) for level in grid]
    start = min(starts, key=lambda logs: loss(np.diag(np.exp(logs)))[0])

    def of_logs(logs: Array) -> tuple[float, Array]:
        value, slope = loss(np.diag(np.exp(logs)))
        return value, slope.diagonal() * np.exp(logs)

    straight, logs = _minimum(of_logs, start, bounds, calls, 1e-9)
    metric, used = np.diag(np.exp(logs)), np.flatnonzero(logs > -1.0)
    extra = len(used) * (len(used) - 1) // 2
    if extra and rows >= 10 * (extra + width):
        oblique, turned = _oblique(loss, metric, used, calls)
        if loss.count * (straight - oblique) > 2 * extra * math.log(loss.count):
            return turned
    return metric


def _oblique(loss: LeaveOneOut, metric: Array, used: np.ndarray, calls: int) -> tuple[float, Array]:
    """The best metric that mixes the predictors in use."""
    upper, right = (used[places] for places in np.triu_indices(len(used)))
    scales = metric.diagonal()[right]

    def built(entries: Array) -> Array:
        trial = metric.copy()
        trial[upper, right] = entries * scales
        return trial

    def of_entries(entries: Array) -> tuple[float, Array]:
        value, slope = loss(built(entries))
        return value, slope[upper, right] * scales

    bounds = [(-10.0, 10.0)] * len(upper)
    value, entries = _minimum(of_entries, 1.0 * (upper == right), bounds, calls, 1e-6)
    return value, built(entries)


def _minimum(
    function: Callable[[Array], tuple[float, Array]],
    start: Array,
    bounds: list[tuple[float, float]],
    calls: int,
    tolerance: float,
) -> tuple[float, Array]:
    from scipy.optimize import minimize  # slow to import

    options = {"maxfun": calls, "ftol": tolerance, "gtol": 1e-6}
    found = minimize(function, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return float(found.fun), found.x


def _narrowest(column: Array) -> float:
    """Below half the usual gap between rows the error hardly changes, but the fit is the data."""
    gaps = np.diff(np.unique(column))
    return max(float(np.median(gaps)) / 2 * (len(gaps) + 1) / len(column), 1e-4)
