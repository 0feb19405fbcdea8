"""Nadaraya and Watson's regression: a mean of y, weighted by a Gaussian of a learnt distance."""

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.local.metric import exponents_between, gaussian, learn_metric
from xlregress.core.methods.local.moments import moments
from xlregress.core.methods.local.smoother import (
    Data,
    Smoothed,
    refuse_many_points,
    smoothed,
    smoother_estimate,
    standard_deviations,
)
from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.phrases import listing

FEWEST_ROWS, MOST_ROWS, MOST_PREDICTORS = 5, 10_000, 30
_IGNORED = 10.0  # standard deviations: under a wider bandwidth a predictor has almost no effect


def kernel(problem: Problem) -> Estimate:
    data = Data(problem)
    rows, columns = data.x.shape
    if rows < FEWEST_ROWS:
        raise NumericalError(
            f"method=kernel needs at least {FEWEST_ROWS} complete rows, but there are only "
            f"{rows}. Add rows, or fit a line."
        )
    if rows > MOST_ROWS or columns > MOST_PREDICTORS:
        raise RegressionError(
            f"method=kernel is limited to {MOST_ROWS:,} rows and {MOST_PREDICTORS} predictors, but "
            f"there are {rows:,} and {columns:,}. Use fewer."
        )
    centre, deviations = data.x.mean(axis=0), standard_deviations(data.x)
    standard = (data.x - centre) / deviations
    metric = learn_metric(standard, data.y, data.weights)
    exponents_at = exponents_between(standard @ metric.T)

    def smooth(points: Array) -> Smoothed:
        refuse_many_points(len(points), rows)
        mapped = (points - centre) / deviations @ metric.T
        sums = moments(
            lambda block: gaussian(exponents_at(mapped[block])),
            len(points),
            np.ones((1, rows)),
            data.y,
            data.weights,
        )
        return smoothed(sums, 1 / sums.gram, np.ones((1, len(points))))

    widths = 1 / np.linalg.norm(metric, axis=0)
    bandwidths = dict(zip(data.names, (widths * deviations * data.units).tolist(), strict=True))
    extras: dict[Key, float] = {
        Field.BANDWIDTH_OF.of(name): value for name, value in bandwidths.items()
    }
    return smoother_estimate(data, smooth, extras, _description(bandwidths, widths, metric))


def _description(bandwidths: dict[str, float], widths: Array, metric: Array) -> str:
    parts = [
        f"{name} {'ignored' if width > _IGNORED else f'{value:.4g}'}"
        for (name, value), width in zip(bandwidths.items(), widths, strict=True)
    ]
    oblique = ", along oblique axes" if np.triu(metric, 1).any() else ""
    return (
        f"The kernel's bandwidths were learnt by leave-one-out{oblique}: "
        f"{listing(parts, MOST_PREDICTORS)}."
    )
