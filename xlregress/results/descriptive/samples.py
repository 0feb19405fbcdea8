"""The ToolPak's Descriptive Statistics, and its F test of two variances."""

import math

import numpy as np

from xlregress.core.descriptive.description import describe, mean_and_sd
from xlregress.core.numerics.arrays import Array, ratio
from xlregress.core.numerics.distributions import f_critical, f_upper, t_critical
from xlregress.results.table import ResultColumn, ResultTable, from_rows
from xlregress.sheet.data.variables import Variables
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message


def descriptions(data: Variables, level: float) -> ResultTable:
    described = [_described(values[~np.isnan(values)], level) for values in data.values]
    columns: dict[Key, ResultColumn] = {Field.STATISTIC: list(described[0])}
    for name, values in zip(data.names, described, strict=True):
        columns[Field.VARIABLE.of(name)] = list(values.values())
    return ResultTable(columns, data.notes, level, named_rows=True)


def _described(values: Array, level: float) -> dict[Field, float]:
    sample = describe(values)
    error = ratio(sample.sd, math.sqrt(sample.size))
    return {
        Field.MEAN: sample.mean,
        Field.STANDARD_ERROR: error,
        Field.MEDIAN: sample.median,
        Field.MODE: sample.mode,
        Field.STANDARD_DEVIATION: sample.sd,
        Field.SAMPLE_VARIANCE: sample.sd * sample.sd,
        Field.KURTOSIS: sample.kurtosis,
        Field.SKEWNESS: sample.skewness,
        Field.RANGE: sample.maximum - sample.minimum,
        Field.MINIMUM: sample.minimum,
        Field.MAXIMUM: sample.maximum,
        Field.SUM: sample.total,
        Field.COUNT: sample.size,
        Field.MARGIN_OF_MEAN: t_critical(level, sample.size - 1) * error,
    }


def variance_test(a: Variables, b: Variables, level: float) -> ResultTable:
    first, second = _one_sample(a, "a"), _one_sample(b, "b")
    (mean_a, sd_a), (mean_b, sd_b) = mean_and_sd(first), mean_and_sd(second)
    df_a, df_b = len(first) - 1, len(second) - 1
    f = ratio(sd_a, sd_b) * ratio(sd_a, sd_b)
    upper, lower = f_upper(f, df_a, df_b), f_upper(1 / f, df_b, df_a) if f else 0.0
    rows = [
        (Field.MEAN, mean_a, mean_b),
        (Field.VARIANCE, sd_a * sd_a, sd_b * sd_b),
        (Field.OBSERVATIONS, len(first), len(second)),
        (Field.DF, df_a, df_b),
        (Field.F, f, None),
        (Field.P_ONE_TAIL, upper if f > 1 else lower, None),
        (Field.F_CRITICAL_ONE_TAIL, f_critical(level if f > 1 else 1 - level, df_a, df_b), None),
        (Field.P_TWO_TAIL, 2 * min(upper, lower), None),
    ]
    names = [
        f"Variable {j}" if sample.names[0] == role else sample.names[0]
        for j, (sample, role) in enumerate(((a, "a"), (b, "b")), 1)
    ]
    notes = a.notes + b.notes
    if not sd_b:
        notes += (Message("{name} does not vary, so F is {undefined}.", name=names[1]),)
    keys = (Field.STATISTIC, Field.FIRST_SAMPLE.of(names[0]), Field.SECOND_SAMPLE.of(names[1]))
    return from_rows(keys, rows, notes)


def _one_sample(sample: Variables, role: str) -> Array:
    if len(sample.names) > 1:
        raise RegressionError(f"{role} must be one column or one row. Select a single sample.")
    values = sample.values[0][~np.isnan(sample.values[0])]
    if len(values) < 2:
        raise NumericalError(f"{role} has only one value. A variance needs at least two.")
    return values
