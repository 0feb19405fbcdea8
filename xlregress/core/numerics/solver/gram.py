"""The quick solver: a centred Gram matrix, Cholesky and one refinement, for ordinary data.

It declines whenever its own estimate of the rounding error is above what we promise.
"""

from __future__ import annotations  # else inner functions' annotations are built on every call

import math
from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from xlregress.core.numerics.arrays import BLOCK_CELLS, ROUNDOFF, Array, row_blocks, row_norms
from xlregress.core.numerics.solver.doubled import two_product
from xlregress.core.numerics.solver.solution import Solution, stack

# Up to this many rows we promise 13 digits; above, 1e-10 of the coefficient or its standard error.
SMALL_ROWS = 500


def solve(
    x: Array, y: Array, weights: Array | None, intercept: bool, restate: Array | None
) -> Solution | None:
    """`restate` maps the coefficients to those that are reported, which must be accurate too."""
    rows, width = len(y), x.shape[1] + 1 + intercept
    root_weights = None if weights is None else np.sqrt(weights)
    whole = rows * width <= BLOCK_CELLS
    step = 1 + rows // 256
    block = stack(x, y, intercept) if whole else stack(x[::step], y[::step], intercept)
    # Any shift near the means will do: the column of ones takes up the rest.
    shift = block.dot(block[0]) / float(block.shape[1]) if intercept else np.zeros(width)
    shift[0] = 0.0
    offsets = shift[:, None]

    def centred(part: slice) -> Array:
        data = block if whole else stack(x[part], y[part], intercept)
        data -= offsets
        if root_weights is not None:
            data *= root_weights[part]
        return data

    if whole:
        gram = centred(slice(None)).dot(block.T)
    else:
        parts = row_blocks(rows, width)
        gram = sum((data.dot(data.T) for data in map(centred, parts)), np.zeros((width, width)))
    factor, failed = dpotrf(gram)
    if failed:
        return None
    inverse = dtrtri(factor)[0]
    root, combination = inverse[:-1, :-1], inverse[:, -1] / inverse[-1, -1]  # [−b, 1]

    if whole:
        residuals = combination.dot(block)
        moments = block.dot(residuals)
    else:
        residuals, moments = np.empty(rows), np.zeros(width)
        for part in parts:
            data = centred(part)
            moments += data.dot(combination.dot(data, out=residuals[part]))
    residual_norm = math.sqrt(residuals.dot(residuals))
    if root_weights is not None:
        residuals /= root_weights

    correction = root.dot(moments[:-1].dot(root))
    slopes = correction - combination[:-1]
    squares, shifts = gram.diagonal().tolist(), shift.tolist()
    error = _error(squares, shifts, slopes.tolist(), root, residual_norm, rows)
    if not error < math.inf:
        return None

    def evaluate(new: Array, _: Callable[[], Array | None]) -> tuple[Array, Array]:
        means, coordinates = np.empty(len(new)), np.empty((width - 1, len(new)))
        for part in row_blocks(len(new), width):
            data = stack(new[part], 0.0, intercept)[:-1]
            data -= offsets[:-1]
            means[part] = slopes.dot(data) + shifts[-1]
            np.matmul(root.T, data, out=coordinates[:, part])
        return means, coordinates.T

    coefficients, full_root = slopes.copy(), root.copy()
    if intercept:
        coefficients[0] = _intercept(shifts, combination.tolist(), correction.tolist())
        full_root[0] -= shift[:-1].dot(root)
    sigma = residual_norm / math.sqrt(rows)
    if not _accurate(coefficients, full_root, restate, error, sigma, rows):
        return None
    effects, exact = factor[:-1, -1], np.zeros(width - 1)
    return Solution(
        coefficients, exact, full_root, effects, residuals, residual_norm, {}, 0.0, evaluate
    )


def _error(
    squares: list[float],
    shifts: list[float],
    slopes: list[float],
    root: Array,
    residual_norm: float,
    rows: int,
) -> float:
    """The rounding error of the fit in coordinates; infinite if a standard error would suffer."""
    if not (min(squares) > 1e-200 and sum(squares) < 1e200 and residual_norm > 0):
        return math.inf
    inflation, size, ones = 0.0, squares[-1], squares[0]
    for j, variance in enumerate(root.dot(root.T).diagonal().tolist()):
        inflation += variance * squares[j]
        size += slopes[j] * slopes[j] * squares[j]
        if variance * shifts[j] * shifts[j] * ones > 1e24:
            return math.inf  # may vary by no more than its own rounding
    if residual_norm < 1e-12 * abs(shifts[-1]) * math.sqrt(ones):
        return math.inf  # may be a perfect fit
    signal = math.sqrt(size) / residual_norm
    if rows <= SMALL_ROWS:
        # Roundings are independent, so they average out over the rows.
        safe = inflation < 100 + len(slopes) and signal < 100 * math.sqrt(rows)
        averaging = math.sqrt(rows)
    else:
        # Long columns repeat their values, and then their roundings add up.
        safe, averaging = inflation < 3e4 and signal < 1e5, 1.0
    error = ROUNDOFF * residual_norm * (signal + math.sqrt(inflation)) / averaging
    return error if safe else math.inf


def _accurate(
    coefficients: Array, root: Array, restate: Array | None, error: float, sigma: float, rows: int
) -> bool:
    tolerance, share = (3e-14, 0.3) if rows <= SMALL_ROWS else (3e-11, 1.0)
    floor = share * sigma
    if restate is None and error <= tolerance * floor:
        return True
    cancelled: Array | float = 0.0
    if restate is not None:
        cancelled = 2 * ROUNDOFF * np.abs(restate).dot(np.abs(coefficients))
        coefficients, root = restate.dot(coefficients), restate.dot(root)
    reach = row_norms(root)
    allowed = tolerance * np.maximum(np.abs(coefficients), floor * reach)
    return bool((error * reach + cancelled <= allowed).all())


def _intercept(shift: list[float], combination: list[float], correction: list[float]) -> float:
    """ȳ − b·x̄, summed exactly because it often cancels."""
    parts = [shift[-1], correction[0], -combination[0]]
    for j in range(1, len(correction)):
        parts += (*two_product(shift[j], combination[j]), -shift[j] * correction[j])
    return math.fsum(parts)
