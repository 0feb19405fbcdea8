"""Regression scales: the expected y at each x, bands of 1 to 3 sigma, and each person's class."""

import math

import numpy as np

from xlregress.core.inference.goodness import Goodness
from xlregress.core.numerics.arrays import Array
from xlregress.results.table import ResultColumn, ResultTable, lined_up
from xlregress.results.thresholds import FEWEST_FOR_NORMS
from xlregress.sheet.cells.values import CellError
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.new_points import NewPoints, forecast
from xlregress.sheet.data.new_values import NewValues
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.phrases import count

_CLASSES = np.array(
    [
        "sharply disharmonious, deficit",
        "disharmonious, deficit",
        "harmonious",
        "disharmonious, excess",
        "sharply disharmonious, excess",
    ],
    dtype=object,
)


def sigma_from_summary(sd_y: float, r: float) -> float:
    return sd_y * math.sqrt((1 - r) * (1 + r))


def scale_from_data(analysis: Analysis, points: NewPoints, new_y: NewValues | None) -> ResultTable:
    fit, prediction = analysis.fit, forecast(analysis, points)
    if fit.estimate.likelihood:
        raise RegressionError(
            f"A scale of sigmas needs measurements, which method={fit.settings.method} does not "
            "fit. Use REGFORECAST for its limits."
        )
    sigma = Goodness(fit).regression_sigma / np.sqrt(prediction.weights)
    notes = analysis.notes + points.notes
    if np.isnan(prediction.weights).all():
        notes += ("With weights, sigma needs that of a new observation: add new_weight.",)
    if fit.observations < FEWEST_FOR_NORMS:
        notes += (
            f"The sample of {fit.observations:,} is too small for norms, which want at least "
            f"{FEWEST_FOR_NORMS} people of one age and sex.",
        )
    return ResultTable(
        _scale(prediction.values, sigma, points.selected, new_y),
        notes + (new_y.notes if new_y else ()),
    )


def scale_from_summary(
    means: tuple[float, float],
    sds: tuple[float, float],
    r: float,
    x: NewValues,
    y: NewValues | None,
) -> ResultTable:
    """`means` and `sds` are y's, then x's."""
    slope = r * sds[0] / sds[1]
    columns = _scale(
        means[0] + slope * (x.values - means[1]), sigma_from_summary(sds[0], r), x.selected, y
    )
    return ResultTable(columns | {Field.SLOPE: np.full(len(columns[Field.EXPECTED]), slope)})


def _scale(
    expected: Array, sigma: Array | float, points: int, new_y: NewValues | None
) -> dict[Key, ResultColumn]:
    """One new x serves any number of people; otherwise each has both."""
    if new_y is not None and 1 != points != new_y.selected:
        raise RegressionError(
            f"new_y has {count(new_y.selected, 'value')} but new_x has {points:,}, not counting "
            "headers. Select the same people in both, and correct any text among the numbers."
        )
    measured = None if new_y is None else new_y.values
    size = max(len(expected), 0 if measured is None else len(measured))
    sigmas = np.broadcast_to(sigma, len(expected))
    expected, sigmas = (
        np.repeat(v, size) if points == 1 else np.append(v, np.full(size - len(v), np.nan))
        for v in (expected, sigmas)
    )
    columns: dict[Key, ResultColumn] = {Field.EXPECTED: expected, Field.SIGMA: sigmas}
    for k in (1, 2, 3):
        columns[Field.LOWER_BAND.of(str(k))] = expected - k * sigmas
        columns[Field.UPPER_BAND.of(str(k))] = expected + k * sigmas
    if measured is None:
        return columns
    given = np.flatnonzero(~np.isnan(measured))
    scores = (measured[given] - expected[given]) / sigmas[given]
    # Someone exactly on a limit is within it, whatever the last digit of the division says.
    steps = (np.abs(scores) > 1 + 1e-12).astype(int) + (np.abs(scores) > 2 + 1e-12)
    classes = _CLASSES[2 + np.where(scores > 0, steps, -steps)]
    classes[~np.isfinite(scores)] = CellError.NA
    return columns | {
        Field.SIGMAS: lined_up(scores, given, size),
        Field.CLASS: lined_up(classes, given, size),
    }
