"""What loess and kernel regression share: each fitted value is a weighted sum of the y."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.basis import nothing_varies
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.local.moments import Moments, times
from xlregress.core.model.design import Design
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, mean, norm, ratio, spread
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message, Text

MOST_PAIRS = 1_000_000_000  # new points × rows


class Smoothed(NamedTuple):
    values: Array
    variances: Array  # in units of the variance of an observation of weight 1
    own_shares: Array  # what a row of weight 1 at that very point counts for in its value


def smoothed(sums: Moments, inverse: Array, terms: Array) -> Smoothed:
    """The local fits, each read at its own point, whose terms are given."""
    reading = times(inverse, terms)
    parts = (sums.cross, times(sums.squares, reading), terms)
    return Smoothed(*(np.einsum("jp,jp->p", reading, part) for part in parts))


class Data:
    """A problem's columns that vary, its y and its weights, all brought to sizes near 1."""

    def __init__(self, problem: Problem) -> None:
        sample, _, model, settings = self.problem = problem
        response = problem.response.values
        if not settings.intercept:
            raise RegressionError(
                f"method={settings.method} has no intercept to leave out. Remove intercept=no."
            )
        self.design = Design(sample, model, settings, centre=False)
        matrix, names = self.design.matrix, self.design.terms[1:]
        lowest, highest = matrix.min(axis=0), matrix.max(axis=0)
        self._kept = np.flatnonzero(highest > lowest)
        if not len(self._kept):
            raise nothing_varies(names, sample.y_name)
        self.names = [names[j] for j in self._kept]
        self.notes: tuple[Text, ...] = tuple(
            f"{name} does not vary and was left out." for name in names if name not in self.names
        )
        # A power of two, so that equal gaps between rows stay equal.
        self.units = np.ldexp(1.0, np.frexp((highest / 2 - lowest / 2)[self._kept])[1])
        self.x = np.asfortranarray(matrix[:, self._kept] / self.units)
        self.y_centre = mean(response, sample.weights)
        self.y_unit = float(np.abs(response - self.y_centre).max()) or 1.0
        self.y = (response - self.y_centre) / self.y_unit
        weights = np.ones(len(response)) if sample.weights is None else sample.weights
        self.weight_unit = float(weights.max())
        self.weights = weights / self.weight_unit

    def points(self, table: Table) -> Array:
        return self.design.build(table)[:, self._kept] / self.units


def refuse_many_points(points: int, rows: int) -> None:
    if points * rows > MOST_PAIRS:
        raise RegressionError(
            f"With {rows:,} rows of data this method forecasts at most {MOST_PAIRS // rows:,} "
            "points at a time. Use fewer."
        )


def smoother_estimate(
    data: Data,
    smooth: Callable[[Array], Smoothed],
    extras: Mapping[Key, float],
    description: str,
) -> Estimate:
    fitted, weights, rows = smooth(data.x), data.weights, len(data.y)
    residuals = data.y - fitted.values
    trace = float(weights @ fitted.own_shares)
    # The expected SSE over sigma², were the smoother unbiased: tr (I − L)′(I − L).
    df = rows - 2 * trace + float(weights @ fitted.variances)
    notes, scatter = data.notes, math.nan
    if df > 0.5:
        scatter = norm(residuals, weights) / math.sqrt(df) * data.y_unit
    else:
        notes += (
            Message("The curve all but passes through every point, so its limits are {undefined}."),
        )
        df = max(df, 0.0)

    def predict(table: Table) -> tuple[Array, Array]:
        points = data.points(table)
        means, errors = np.full((2, len(points)), np.nan)
        defined = np.flatnonzero((np.abs(points) < 1e100).all(axis=1))
        if len(defined):
            found = smooth(points[defined])
            means[defined] = found.values * data.y_unit + data.y_centre
            errors[defined] = np.sqrt(found.variances) * scatter
        return means, errors

    # Each row's miss were it left out. A row that alone decides its value is met by the mean.
    free = 1.0 - weights * fitted.own_shares
    deleted = np.divide(residuals, free, out=data.y.copy(), where=free > 1e-9)
    predicted = 1.0 - ratio(norm(deleted, weights), spread(data.y, weights)) ** 2
    caveat = (
        "It has no coefficients, equation or tests. Its limits allow for noise, but not for the "
        "flattening of peaks and dips."
    )
    return Estimate(
        terms=(),
        coefficients=np.empty(0),
        root=None,
        residuals=residuals * data.y_unit,
        df_model=rows - 1 - df,
        df_residual=df,
        predict=predict,
        sigma=scatter * math.sqrt(data.weight_unit),
        extras={Field.EFFECTIVE_PARAMETERS: trace, **extras, Field.PREDICTED_R_SQUARE: predicted},
        notes=(*notes, f"{description} {caveat}"),
    )


def standard_deviations(x: Array) -> Array:
    return np.array([ratio(norm(c - mean(c)), math.sqrt(len(c) - 1)) for c in x.T])
