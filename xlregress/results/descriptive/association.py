"""Correlation and covariance matrices, and the test of each correlation."""

import numpy as np

from xlregress.core.descriptive import correlation
from xlregress.core.descriptive.correlation import Association
from xlregress.core.numerics.distributions import normal_quantile, t_two_sided
from xlregress.results.table import ResultColumn, ResultTable
from xlregress.results.thresholds import strength
from xlregress.sheet.data.variables import Variables
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import listing

# Fisher's z has variance a/(n − b); the figures for ranks are Fieller, Hartley and Pearson's.
_Z_VARIANCE = {"spearman": (1.06, 3), "kendall": (0.437, 4)}


def correlations(data: Variables, options: Options) -> ResultTable:
    result = _correlate(data, options.correlation)
    return _matrix(data, result, _notes(data, result, options.correlation))


def covariances(data: Variables, options: Options) -> ResultTable:
    result = correlation.covariance(data.values, options.sample)
    divisor = (
        "These are sample covariances, divided by n − 1."
        if options.sample
        else "These are population covariances, divided by n as in the ToolPak; sample=yes "
        "divides by n − 1."
    )
    return _matrix(data, result, (*_notes(data, result, "covariance"), divisor))


def correlation_tests(data: Variables, options: Options) -> ResultTable:
    kind = options.correlation
    result = _correlate(data, kind)
    first, second = np.triu_indices(len(data.names), 1)
    r, n = result.values[first, second], result.counts[first, second]
    size = n - (len(data.names) - 2 if kind == "partial" else 0)
    errors = np.sqrt((1 - r) * (1 + r) / np.where(size > 2, size - 2, np.nan))
    t = np.where(errors > 0, r / errors, np.nan)
    p_values, notes = t_two_sided(t, size - 2), _notes(data, result, kind)
    if result.p_values is not None:
        errors = t = np.full(len(r), np.nan)
        p_values = result.p_values[first, second]
        notes += ("Kendall's tau has its own test, with no Standard Error or t Stat.",)
    variance, lost = _Z_VARIANCE.get(kind, (1.0, 3))
    margin = normal_quantile(0.5 + options.level / 2) * np.sqrt(
        variance / np.where(size > lost, size - lost, np.nan)
    )
    names, z = np.array(data.names, dtype=object), np.arctanh(r)
    columns: dict[Key, ResultColumn] = {
        Field.FIRST_VARIABLE: names[first],
        Field.SECOND_VARIABLE: names[second],
        Field.R: r,
        Field.N: n,
        Field.STANDARD_ERROR: errors,
        Field.T_STAT: t,
        Field.P_VALUE: p_values,
        Field.LOWER: np.tanh(z - margin),
        Field.UPPER: np.tanh(z + margin),
        Field.STRENGTH: [value if np.isnan(value) else strength(value) for value in r.tolist()],
    }
    return ResultTable(columns, notes, options.level)


def _correlate(data: Variables, kind: str) -> Association:
    if len(data.names) < 2:
        raise RegressionError(
            f"Correlation needs two columns of numbers, but there is only {data.names[0]}. Select "
            "a wider range, or give a second one."
        )
    if kind == "partial":
        return correlation.partial(data.values, data.names)
    by_kind = {"spearman": correlation.spearman, "kendall": correlation.kendall}
    return by_kind.get(kind, correlation.pearson)(data.values)


def _matrix(data: Variables, result: Association, notes: tuple[Text, ...]) -> ResultTable:
    columns: dict[Key, ResultColumn] = {Field.CORNER: data.names}
    columns.update(zip(map(Field.VARIABLE.of, data.names), result.values, strict=True))
    return ResultTable(columns, notes, named_rows=True)


def _notes(data: Variables, result: Association, kind: str) -> tuple[Text, ...]:
    notes, rows = data.notes, data.values.shape[1]
    fewest, most = int(result.counts.min()), int(result.counts.max())
    if fewest < rows and kind == "partial":
        notes += (f"Only the {fewest:,} complete rows of {rows:,} were used.",)
    elif fewest < rows:
        notes += (f"Missing cells were dropped pair by pair, leaving {fewest:,} to {most:,} rows.",)
    undefined = [name for j, name in enumerate(data.names) if np.isnan(result.values[j, j])]
    if undefined:
        notes += (
            Message(
                "{undefined} marks too few values or no variation in: {names}.",
                names=listing(undefined),
            ),
        )
    return notes
