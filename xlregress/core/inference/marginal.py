"""Average marginal effects: what a change in x does to y, in y's units, over the sample's rows."""

import math

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference.prediction import surface
from xlregress.core.numerics.arrays import Array, mean, spread


def marginal_slope(fit: Fit, name: str) -> float:
    """Per unit; for a column of TRUE and FALSE, from the one to the other."""
    if name in fit.sample.x.flags:
        return marginal_step(fit, name, 0, 1)
    x = fit.sample.x.column(name)
    step: Array | float = 1e-4 * spread(x) / math.sqrt(len(x))
    if x.min() > 0:  # so as not to leave a logarithm's domain
        step = np.minimum(step, 1e-4 * x)
    above, below = x + step, x - step
    high, low = _fitted_with(fit, name, above), _fitted_with(fit, name, below)
    slopes = (high - low) / (above - below) * fit.response.inverse_link_slope((high + low) / 2)
    return _average(fit, slopes)


def marginal_step(fit: Fit, name: str, start: float, end: float) -> float:
    before, after = (fit.response.inverse_link(_fitted_with(fit, name, x)) for x in (start, end))
    return _average(fit, after - before)


def _fitted_with(fit: Fit, name: str, values: Array | float) -> Array:
    table = fit.sample.x
    matrix = table.matrix.copy(order="K")
    matrix[:, table.names.index(name)] = values
    return surface(fit, table.with_matrix(matrix)).means


def _average(fit: Fit, values: Array) -> float:
    likelihood = fit.estimate.likelihood
    return mean(values, likelihood.objective.weights if likelihood else fit.sample.weights)
