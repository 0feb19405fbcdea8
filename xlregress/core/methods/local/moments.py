"""Least squares around each of many points, from kernel-weighted sums over the data."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, row_blocks

_BLOCK_CELLS = 65_536  # points × rows held at once, which stay in the processor's cache


class Moments(NamedTuple):
    """With k the kernel, w the weights and z the terms. The last axis runs over the points."""

    gram: Array  # Σ k·w·z·z′
    cross: Array  # Σ k·w·z·y
    squares: Array  # Σ k²·w·z·z′, from which variances follow


def blocks(points: int, rows: int) -> list[slice]:
    return row_blocks(points, rows, _BLOCK_CELLS, fewest=8)


def squared_distances(points: Array, data: Array) -> Array:
    """points × rows. Differences are taken first, so that far-off coordinates lose no digits."""
    total = np.square(points[:, :1] - data[:, 0])
    for j in range(1, data.shape[1]):
        gaps = points[:, j, None] - data[:, j]
        total += np.square(gaps, out=gaps)
    return total


def moments(
    kernel: Callable[[slice], Array],
    points: int,
    terms: Array,
    y: Array,
    weights: Array,
    with_squares: bool = True,
) -> Moments:
    """`kernel` gives a block of points × rows, and `terms` is terms × rows."""
    count = len(terms)
    upper, right = np.triu_indices(count)
    products = np.vstack([terms[upper] * terms[right], terms * y]) * weights
    sums, squares = np.empty((len(products), points)), np.zeros((len(upper), points))
    for block in blocks(points, len(y)):
        near = kernel(block)
        sums[:, block] = products @ near.T
        if with_squares:
            squares[:, block] = products[:-count] @ np.square(near, out=near).T
    place = np.empty((count, count), dtype=np.intp)
    place[upper, right] = place[right, upper] = np.arange(len(upper))
    return Moments(sums[place], sums[-count:], squares[place])


def inverted(gram: Array, sizes: Array | float | None, most_loss: float) -> Array:
    """Each point's inverse, by sweeping; NaN where it would magnify rounding beyond `most_loss`.

    `sizes` are those of the sums whose rounding the diagonal carries, if not its own.
    """
    sizes = np.einsum("jjp->jp", gram) if sizes is None else sizes
    swept, is_sound = gram.copy(), np.ones(gram.shape[2], dtype=bool)
    for j in range(len(gram)):
        pivot, column = swept[j, j].copy(), swept[j].copy()
        is_sound &= pivot > 0
        shares = column / pivot
        swept -= column[:, None] * shares
        swept[j] = swept[:, j] = shares
        swept[j, j] = -1 / pivot
    is_sound &= (np.einsum("jjp->jp", swept) * sizes > -most_loss).all(axis=0)
    return swept * np.where(is_sound, -1.0, np.nan)


def times(matrices: Array, vectors: Array) -> Array:
    """Each point's matrix times its vector."""
    return np.einsum("ijp,jp->ip", matrices, vectors)
