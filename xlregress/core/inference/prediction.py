"""A fit's values at new points, with limits for the mean and for one more observation."""

from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, Mask, all_finite
from xlregress.core.numerics.distributions import t_critical


class Prediction(NamedTuple):
    fit: Fit
    means: Array  # on the fitted scale, as are the errors
    mean_errors: Array
    weights: Array | float = 1.0  # of a new observation

    @property
    def values(self) -> Array:
        return self.fit.response.inverse_link(self.means)

    @property
    def errors(self) -> Array:
        """The standard error of one new observation."""
        return np.hypot(self.mean_errors, self.fit.estimate.sigma / np.sqrt(self.weights))

    def limits(self, level: float, *, of_mean: bool = False) -> tuple[Array, Array]:
        errors = self.mean_errors if of_mean else self.errors
        margin = t_critical(level, self.fit.df_tests) * errors
        return self.fit.response.inverse_link(self.means - margin), self.fit.response.inverse_link(
            self.means + margin
        )


def predict(fit: Fit, points: Table) -> Prediction:
    """`points` needs the model's inputs; a row that lacks one is NaN."""
    names = tuple(variable.name for variable in fit.model.inputs)
    if points.names != names:
        matrix = points.matrix[:, [points.names.index(name) for name in names]]
        points = Table(names, matrix, points.levels, points.flags)
    if all_finite(points.matrix):
        return Prediction(fit, *fit.estimate.predict(points))
    means, errors = np.full((2, len(points.matrix)), np.nan)
    complete = np.flatnonzero(np.isfinite(points.matrix).all(axis=1))
    if len(complete):
        means[complete], errors[complete] = fit.estimate.predict(points.take(complete))
    return Prediction(fit, means, errors)


def extrapolated(fit: Fit, points: Table) -> Mask:
    """Whether some x lies outside the range that it had in the data."""
    outside = np.zeros(len(points.matrix), dtype=bool)
    for name in (variable.name for variable in fit.model.inputs):
        known, new = fit.sample.x.column(name), points.column(name)
        outside |= (new < known.min()) | (new > known.max())
    return outside
