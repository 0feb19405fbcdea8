"""Least squares in every window of a series at once.

Running sums lose digits when they subtract, or when a series drifts far from where it began. So the
rows are cut into blocks one window long. Each pair of neighbouring blocks is made orthonormal by
itself, and a window is the end of the first block plus the start of the second: sums only.
"""

from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Mask

_BATCH_CELLS = 400_000


class Windows(NamedTuple):
    """A row for each window."""

    coefficients: Array
    std_errors: Array
    r_squared: Array
    trusted: Mask  # False where a window is too near singular or perfect for this shortcut


def rolling_least_squares(data: Array, weights: Array, window: int, intercept: bool) -> Windows:
    """`data` is rows × [1, x, y], without the 1 if there is no intercept. Gaps have weight 0."""
    rows, width = data.shape
    windows = rows - window + 1
    blocks = -(-windows // window)
    padded = np.zeros(((blocks + 1) * window, width + 1))
    padded[:rows, :-1], padded[:rows, -1] = data, weights
    padded = padded.reshape(blocks + 1, window, width + 1)
    step = max(_BATCH_CELLS // (window * width * width), 1)
    parts = []
    for start in range(0, blocks, step):
        some = padded[start : start + step + 1]
        pairs = np.concatenate([some[:-1], some[1:]], axis=1)
        parts.append(_solve_pairs(pairs[:, :, :-1], pairs[:, :, -1:], intercept))
    return Windows(*(np.concatenate(part)[:windows] for part in zip(*parts, strict=True)))


def _solve_pairs(data: Array, weights: Array, intercept: bool) -> Windows:
    blocks, window, width = len(data), data.shape[1] // 2, data.shape[2]
    shift = np.zeros((blocks, 1, width))
    if intercept:
        shift[:, :, 1:] = np.nan_to_num(weights.mT @ data[:, :, 1:] / weights.sum(1, keepdims=True))
    orthonormal, triangle = np.linalg.qr((data - shift) * np.sqrt(weights))
    lengths = np.hypot.reduce(triangle, axis=1)
    offsets = np.abs(shift[:, 0]) * np.sqrt(weights.sum(axis=1))
    floor = np.maximum(1e-6 * lengths, 1e-9 * offsets)
    sound = (np.abs(triangle.diagonal(axis1=1, axis2=2)) > floor).all(axis=1)
    triangle[~sound] = np.eye(width)

    columns = np.ascontiguousarray(orthonormal.transpose(2, 0, 1))
    factor = _window_factors(columns)  # width × width × block × window
    pivots = np.einsum("ii...->i...", factor)
    trusted = (pivots > 3e-3).all(axis=0) & sound[:, None]
    effects = np.einsum("ijbw,bj->ibw", factor, triangle[:, :, -1])
    back = np.linalg.inv(triangle[:, :-1, :-1])
    if intercept:
        back[:, :1] -= shift[:, :, :-1] @ back
    root = np.einsum("bij,jkbw->ikbw", back, _inverse(factor[:-1, :-1]))
    coefficients = np.einsum("ikbw,kbw->ibw", root, effects[:-1])
    coefficients[0] += shift[:, :, -1]
    df = _window_sums(np.sign(weights[:, :, 0])) - (width - 1)
    errors = np.sqrt(np.einsum("ikbw,ikbw->ibw", root, root) / df) * np.abs(effects[-1])
    squares = (effects[intercept:] / lengths[:, -1:]) ** 2
    r_squared = squares[:-1].sum(axis=0) / squares.sum(axis=0)
    trusted &= (df > 0) & (errors > 0).all(axis=0) & np.isfinite(errors).all(axis=0)
    flat = (part.reshape(width - 1, blocks * window).T for part in (coefficients, errors))
    return Windows(next(flat), next(flat), r_squared.ravel(), trusted.ravel())


def _window_sums(values: Array) -> Array:
    """Along a last axis two windows long: the sum of each window that starts in the first half."""
    window = values.shape[-1] // 2
    sums = np.empty((*values.shape[:-1], window))
    np.cumsum(values[..., window - 1 :: -1], axis=-1, out=sums[..., ::-1])
    sums[..., 1:] += np.cumsum(values[..., window:-1], axis=-1)
    return sums


def _window_factors(columns: Array) -> Array:
    """The upper Cholesky factor of each window's Gram matrix; NaN where that is singular."""
    width, blocks, rows = columns.shape
    factor = np.zeros((width, width, blocks, rows // 2))
    for j in range(width):
        row = _window_sums(columns[j] * columns[j:])
        row -= np.einsum("i...,ik...->k...", factor[:j, j], factor[:j, j:])
        np.divide(row, np.sqrt(row[0]), out=factor[j, j:])
    return factor


def _inverse(triangles: Array) -> Array:
    inverse = np.zeros_like(triangles)
    for j in range(len(triangles)):
        inverse[j, j] = 1 / triangles[j, j]
        inverse[:j, j] = np.einsum("ik...,k...->i...", inverse[:j, :j], triangles[:j, j])
        inverse[:j, j] *= -inverse[j, j]
    return inverse
