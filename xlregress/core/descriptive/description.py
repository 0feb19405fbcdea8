"""One sample's summary figures, defined as Excel's functions define them."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, mean, norm, ratio


class Description(NamedTuple):
    size: int
    mean: float = math.nan
    sd: float = math.nan
    median: float = math.nan
    mode: float = math.nan
    skewness: float = math.nan
    kurtosis: float = math.nan
    minimum: float = math.nan
    maximum: float = math.nan
    total: float = 0.0


def mean_and_sd(values: Array) -> tuple[float, float]:
    offsets = values - values[0]
    return mean(values), ratio(norm(offsets - mean(offsets)), math.sqrt(len(values) - 1))


def describe(values: Array) -> Description:
    n = len(values)
    if not n:
        return Description(0)
    (centre, sd), ordered = mean_and_sd(values), np.sort(values)
    scores = (values - centre) / sd
    squares = scores * scores
    skewness = ratio(n * float(squares @ scores), (n - 1) * (n - 2))
    kurtosis = math.nan
    if n > 3:
        kurtosis = (n * (n + 1) * float(squares @ squares) / (n - 1) - 3 * (n - 1) ** 2) / (
            (n - 2) * (n - 3)
        )
    median = ordered[(n - 1) // 2] / 2 + ordered[n // 2] / 2
    mode = _mode(values, ordered)
    return Description(
        n, centre, sd, median, mode, skewness, kurtosis, ordered[0], ordered[-1], values.sum()
    )


def _mode(values: Array, ordered: Array) -> float:
    """Of equally frequent values, the first to occur; NaN if none repeats."""
    changes = ordered[1:] != ordered[:-1]
    if changes.all():
        return math.nan
    starts = np.flatnonzero(np.concatenate([[True], changes, [True]]))
    runs = np.diff(starts)
    commonest = ordered[starts[:-1][runs == runs.max()]]
    return float(values[np.isin(values, commonest).argmax()])
