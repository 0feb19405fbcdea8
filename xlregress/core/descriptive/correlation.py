"""Correlation and covariance matrices, pairwise over missing values."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, all_finite, power_of_two_scale, triangular_factor
from xlregress.core.numerics.ranks import codes_of, kendall_tau, midranks
from xlregress.vocabulary.errors import NumericalError, RegressionError

MOST_KENDALL_WORK = 100_000_000
MOST_SPEARMAN_WORK = 2_000_000_000


class Association(NamedTuple):
    """Square matrices; NaN where a pair has too few values or one of the two is constant."""

    values: Array
    counts: Array
    p_values: Array | None = None  # where the t test does not apply


def pearson(columns: Array) -> Association:
    """`columns` has a row for each variable, with NaN for missing values."""
    products, squares, counts, _ = _moments(columns)
    r = np.clip(products / np.sqrt(squares * squares.T), -1.0, 1.0)
    return Association(np.where((counts > 1) & (squares * squares.T > 0), r, np.nan), counts)


def covariance(columns: Array, sample: bool) -> Association:
    products, _, counts, scale = _moments(columns)
    values = products / np.where(counts > sample, counts - sample, np.nan)
    return Association(values / scale / scale.T, counts)


def spearman(columns: Array) -> Association:
    present = ~np.isnan(columns)
    codes = list(map(codes_of, columns))
    ranks = np.full(columns.shape, np.nan)
    for row, code, known in zip(ranks, codes, present, strict=True):
        row[known] = midranks(code[known])
    result = pearson(ranks)
    own = result.counts.diagonal()
    # Where one column has gaps that the other lacks, the ranks of the shared rows differ.
    unequal = np.argwhere(np.triu((result.counts < np.maximum.outer(own, own)), 1))
    _limit_pairs(len(unequal), columns.shape[1], MOST_SPEARMAN_WORK, "Spearman's r with gaps")
    for i, j in unequal.tolist():
        shared = np.flatnonzero(present[i] & present[j])
        a, b = midranks(codes[i][shared]), midranks(codes[j][shared])
        result.values[i, j] = result.values[j, i] = (a @ b) / np.sqrt((a @ a) * (b @ b))
    return result


def kendall(columns: Array) -> Association:
    """Tau-b."""
    _limit_pairs(math.comb(len(columns), 2), columns.shape[1], MOST_KENDALL_WORK, "Kendall's tau")
    base, present = pearson(columns), ~np.isnan(columns)
    tau, p_values = base.values, np.full_like(base.values, np.nan)
    codes = list(map(codes_of, columns))
    for i, j in combinations(range(len(columns)), 2):
        if not np.isnan(tau[i, j]):
            shared = present[i] & present[j]
            tau[i, j], p_values[i, j] = kendall_tau(codes[i][shared], codes[j][shared])
            tau[j, i], p_values[j, i] = tau[i, j], p_values[i, j]
    return Association(tau, base.counts, p_values)


def partial(columns: Array, names: list[str]) -> Association:
    """Each pair given all the other columns, on the rows that are complete."""
    complete = columns[:, ~np.isnan(columns).any(axis=0)]
    width, rows = complete.shape
    if rows <= width:
        raise NumericalError(
            f"Partial correlation of {width} columns needs at least {width + 1} complete rows, but "
            f"there are {rows}. Add rows, or use fewer columns."
        )
    centred = _centred(complete, None)[0]
    triangle = triangular_factor(centred.T)
    repeats = np.abs(triangle.diagonal()) <= 1e-12 * np.linalg.norm(centred, axis=1)
    if repeats.any():
        raise NumericalError(
            f'"{names[repeats.argmax()]}" is constant or repeats the columns before it, so partial '
            "correlations are undefined. Leave it out."
        )
    root = np.linalg.inv(triangle)
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    r = np.clip(-root @ root.T, -1.0, 1.0)
    np.fill_diagonal(r, 1.0)
    return Association(r, np.full_like(r, rows))


def _limit_pairs(pairs: int, rows: int, most: int, what: str) -> None:
    if pairs * max(rows, 1_000) > most:
        raise RegressionError(
            f"{what} is worked out pair by pair, up to {most:,} pairs × rows, and this has "
            f"{pairs:,} pairs of columns. Select fewer columns, or use correlation=pearson."
        )


def _centred(columns: Array, missing: np.ndarray | None) -> tuple[Array, Array]:
    """Each row about its mean and scaled into [−2, 2], with 0 for what is missing."""
    highest = np.fmax.reduce(columns, axis=1, keepdims=True)
    values = columns - highest  # exactly zero for a constant
    if missing is not None:
        values[missing] = 0.0
    scale = power_of_two_scale(-values.min(axis=1, keepdims=True))
    values *= scale
    absent = 0 if missing is None else missing.sum(axis=1, keepdims=True)
    values -= values.sum(axis=1, keepdims=True) / np.maximum(columns.shape[1] - absent, 1)
    if missing is not None:
        values[missing] = 0.0
    return values, scale


def _moments(columns: Array) -> tuple[Array, Array, Array, Array]:
    """For each pair, about its own means: Σxy, Σx², the count; and each column's scale."""
    if all_finite(columns):
        values, scale = _centred(columns, None)
        products = values @ values.T
        squares = np.repeat(products.diagonal()[:, None], len(columns), axis=1)
        return products, squares, np.full_like(products, columns.shape[1]), scale
    missing = np.isnan(columns)
    values, scale = _centred(columns, missing)
    present = (~missing).astype(float)
    counts, sums, raw = present @ present.T, values @ present.T, (values * values) @ present.T
    means = sums / np.maximum(counts, 1)
    products, squares = values @ values.T - means * sums.T, raw - means * sums
    np.fill_diagonal(squares, products.diagonal())
    # A pair whose shared rows lie far from a column's mean has lost digits: centre it afresh.
    doubtful = (squares < 1e-3 * raw) & (counts > 0)
    for i, j in np.argwhere(np.triu(doubtful | doubtful.T, 1)).tolist():
        pair, own = _centred(columns[[i, j]][:, ~(missing[i] | missing[j])], None)
        pair *= scale[[i, j]] / own
        (squares[i, j], products[i, j]), (products[j, i], squares[j, i]) = pair @ pair.T
    return (products + products.T) / 2, squares, counts, scale
