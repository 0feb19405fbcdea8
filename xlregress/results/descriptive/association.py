"""Correlation and covariance matrices, and the test of each correlation."""

import numpy as np

from xlregress.core.descriptive import correlation
from xlregress.core.descriptive.correlation import Association
from xlregress.core.numerics.distributions import normal_quantile, t_two_sided
from xlregress.results.cells import Column, as_cell
from xlregress.results.table import Output, from_columns, percent
from xlregress.results.thresholds import strength
from xlregress.sheet.data.variables import Variables
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError, listing

# Fisher's z has variance a/(n − b); the figures for ranks are Fieller, Hartley and Pearson's.
_Z_VARIANCE = {"spearman": (1.06, 3), "kendall": (0.437, 4)}


def correlations(data: Variables, options: Options, one_pair: bool) -> Output:
    result = _correlate(data, options.correlation)
    return _matrix(data, result, _notes(data, result, options.correlation), one_pair)


def covariances(data: Variables, options: Options, one_pair: bool) -> Output:
    result = correlation.covariance(data.values, options.sample)
    divisor = (
        "These are sample covariances, divided by n − 1."
        if options.sample
        else "These are population covariances, divided by n as in the ToolPak; sample=yes "
        "divides by n − 1."
    )
    return _matrix(data, result, (*_notes(data, result, "covariance"), divisor), one_pair)


def correlation_tests(data: Variables, options: Options) -> Output:
    kind, at = options.correlation, percent(options.level)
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
    columns: dict[str, Column] = {
        "Variable 1": names[first],
        "Variable 2": names[second],
        "r": r,
        "n": n,
        "Standard Error": errors,
        "t Stat": t,
        "P-value": p_values,
        f"Lower {at}": np.tanh(z - margin),
        f"Upper {at}": np.tanh(z + margin),
        "Strength": [value if np.isnan(value) else strength(value) for value in r.tolist()],
    }
    return from_columns(columns, notes)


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


def _matrix(data: Variables, result: Association, notes: tuple[str, ...], pair: bool) -> Output:
    bare = as_cell(result.values[0, 1]) if pair and len(data.names) == 2 else None
    return Output(("", *data.names), (data.names, *result.values), notes, bare=bare)


def _notes(data: Variables, result: Association, kind: str) -> tuple[str, ...]:
    notes, rows = data.notes, data.values.shape[1]
    fewest, most = int(result.counts.min()), int(result.counts.max())
    if fewest < rows and kind == "partial":
        notes += (f"Only the {fewest:,} complete rows of {rows:,} were used.",)
    elif fewest < rows:
        notes += (f"Missing cells were dropped pair by pair, leaving {fewest:,} to {most:,} rows.",)
    undefined = [name for j, name in enumerate(data.names) if np.isnan(result.values[j, j])]
    if undefined:
        notes += (f"#N/A marks too few values or no variation in: {listing(undefined)}.",)
    return notes
