"""The ToolPak's Descriptive Statistics, and its F test of two variances."""

import math

import numpy as np

from xlregress.core.descriptive.description import describe, mean_and_sd
from xlregress.core.numerics.arrays import Array, ratio
from xlregress.core.numerics.distributions import f_critical, f_upper, t_critical
from xlregress.results.table import Output, from_rows, toolpak_percent
from xlregress.sheet.data.variables import Variables
from xlregress.vocabulary.errors import NumericalError, RegressionError


def descriptions(data: Variables, level: float) -> Output:
    columns = [_described(values[~np.isnan(values)], level) for values in data.values]
    values = [list(column.values()) for column in columns]
    return Output(("Statistic", *data.names), (list(columns[0]), *values), data.notes)


def _described(values: Array, level: float) -> dict[str, float]:
    sample = describe(values)
    error = ratio(sample.sd, math.sqrt(sample.size))
    return {
        "Mean": sample.mean,
        "Standard Error": error,
        "Median": sample.median,
        "Mode": sample.mode,
        "Standard Deviation": sample.sd,
        "Sample Variance": sample.sd * sample.sd,
        "Kurtosis": sample.kurtosis,
        "Skewness": sample.skewness,
        "Range": sample.maximum - sample.minimum,
        "Minimum": sample.minimum,
        "Maximum": sample.maximum,
        "Sum": sample.total,
        "Count": sample.size,
        f"Confidence Level({toolpak_percent(level)})": t_critical(level, sample.size - 1) * error,
    }


def variance_test(a: Variables, b: Variables, level: float) -> Output:
    first, second = _one_sample(a, "a"), _one_sample(b, "b")
    (mean_a, sd_a), (mean_b, sd_b) = mean_and_sd(first), mean_and_sd(second)
    df_a, df_b = len(first) - 1, len(second) - 1
    f = ratio(sd_a, sd_b) * ratio(sd_a, sd_b)
    upper, lower = f_upper(f, df_a, df_b), f_upper(1 / f, df_b, df_a) if f else 0.0
    rows = [
        ("Mean", mean_a, mean_b),
        ("Variance", sd_a * sd_a, sd_b * sd_b),
        ("Observations", len(first), len(second)),
        ("df", df_a, df_b),
        ("F", f, ""),
        ("P(F<=f) one-tail", upper if f > 1 else lower, ""),
        ("F Critical one-tail", f_critical(level if f > 1 else 1 - level, df_a, df_b), ""),
        ("P two-tail", 2 * min(upper, lower), ""),
    ]
    names = [
        f"Variable {j}" if sample.names[0] == role else sample.names[0]
        for j, (sample, role) in enumerate(((a, "a"), (b, "b")), 1)
    ]
    notes = a.notes + b.notes + (() if sd_b else (f"{names[1]} does not vary, so F is #N/A.",))
    return from_rows(("Statistic", *names), rows, notes)


def _one_sample(sample: Variables, role: str) -> Array:
    if len(sample.names) > 1:
        raise RegressionError(f"{role} must be one column or one row. Select a single sample.")
    values = sample.values[0][~np.isnan(sample.values[0])]
    if len(values) < 2:
        raise NumericalError(f"{role} has only one value. A variance needs at least two.")
    return values
