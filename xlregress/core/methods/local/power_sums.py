"""Loess's sums along one x, exactly, in time proportional to the rows.

On each side of a point the tricube weight is a polynomial in x, so every weighted sum over a
neighbourhood follows from running sums of powers of x. Points are taken in short runs, each with
its own origin, which keeps those polynomials from cancelling.
"""

from collections.abc import Iterator

import numpy as np

from xlregress.core.methods.local.moments import Moments
from xlregress.core.numerics.arrays import Array, Indices, row_blocks

_RUN = 0.3  # the length of a run, in radii
_STRETCH = 64  # rows between the running sums that are kept
_POWERS = 35
_HANKEL = np.add.outer(np.arange(3), np.arange(3))


def radii_along(x: Array, points: Array, neighbours: int) -> Array:
    """The distance from each point to the last of its neighbours. x is sorted."""
    middles = x[: len(x) - neighbours] / 2 + x[neighbours:] / 2
    first = np.searchsorted(middles, points)
    return np.maximum(points - x[first], x[first + neighbours - 1] - points)


def quadratic_moments(
    x: Array, y: Array, weights: Array, points: Array, radii: Array
) -> Iterator[tuple[Moments, Array, Array]]:
    """For each block of points: the sums, the points' own terms, and the size of what cancelled.

    x and points are sorted. A point of radius 0 gets NaN.
    """
    gram, squares, cross = (np.empty((size, len(points))) for size in (5, 5, 3))
    places, sizes = np.empty((2, len(points)))
    edges = np.searchsorted(x, [points - radii, points, points + radii])
    first = 0
    while first < len(points):
        last = int(np.searchsorted(points, points[first] + _RUN * radii[first], side="right"))
        run = slice(first, last)
        origin, unit = points[first] / 2 + points[last - 1] / 2, radii[run].max()
        rows = slice(edges[0, run].min(), edges[2, run].max())
        places[run], sizes[run] = (points[run] - origin) / unit, weights[rows].sum()
        running = _RunningSums((x[rows] - origin) / unit, y[rows], weights[rows])
        for block in row_blocks(last - first, _POWERS):
            at = slice(first + block.start, first + block.stop)
            totals = running.before(edges[:, at] - rows.start)
            sums = totals[:, 1:] - totals[:, :-1]  # powers × (left, right) × points
            cubic = _cubic(places[at], radii[at] / unit)
            once = _tricube(sums[:23], cubic)
            gram[:, at], squares[:, at] = once[:5].sum(axis=1), _tricube(once, cubic).sum(axis=1)
            cross[:, at] = _tricube(sums[23:], cubic).sum(axis=1)
        first = last
    for at in row_blocks(len(points), _HANKEL.size):
        terms = np.array([np.ones_like(places[at]), places[at], places[at] * places[at]])
        yield Moments(gram[_HANKEL, at], cross[:, at], squares[_HANKEL, at]), terms, sizes[at]


class _RunningSums:
    """Of w·uʲ up to j = 22, and then of w·y·uʲ up to j = 11.

    Most rows lie between the edges that a run asks about, and count only in their stretch's total.
    """

    def __init__(self, u: Array, y: Array, weights: Array) -> None:
        count = len(u) // _STRETCH + 1
        series = np.zeros((3, count * _STRETCH))
        series[:, 1 : len(u) + 1] = u, y, weights  # after a row of 0, the sum before the first
        self.series = series.reshape(3, count, _STRETCH)
        totals = np.zeros((_POWERS, count))
        for block in row_blocks(count - 1, _STRETCH * 12, fewest=1):
            totals[:, 1:][:, block] = _powers(*self.series[:, block]) @ np.ones(_STRETCH)
        self.starts = totals.cumsum(axis=1)

    def before(self, rows: Indices) -> Array:
        stretches, offsets = np.divmod(rows, _STRETCH)
        wanted = np.zeros(self.series.shape[1], dtype=bool)
        wanted[stretches] = True
        powers = _powers(*self.series[:, wanted])
        powers[:, :, 0] += self.starts[:, wanted]
        running = np.cumsum(powers, axis=2, out=powers).reshape(_POWERS, -1)
        return running.take((wanted.cumsum()[stretches] - 1) * _STRETCH + offsets, axis=1)


def _powers(u: Array, y: Array, weights: Array) -> Array:
    powers = np.empty((_POWERS, *u.shape))
    powers[0], known = weights, 1
    while known < 23:
        more = min(known, 23 - known)
        np.multiply(powers[:more], u, out=powers[known : known + more])
        u, known = u * u, known + more
    np.multiply(powers[:12], y, out=powers[23:])
    return powers


def _cubic(places: Array, radii: Array) -> Array:
    """The coefficients in u of 1 − |(u − place)/radius|³, to the left and to the right."""
    top = np.array([[1.0], [-1.0]]) / radii**3
    square = places * places
    return np.array([1 - top * (square * places), top * (3 * square), top * (-3 * places), top])


def _tricube(sums: Array, cubic: Array) -> Array:
    """From sums of uʲ to sums of uʲ times the cubic's cube, which costs nine powers."""
    for _ in range(3):
        shape, strides = (len(sums) - 3, *cubic.shape), (sums.strides[0], *sums.strides)
        windows = np.lib.stride_tricks.as_strided(sums, shape, strides)
        sums = np.einsum("jcsp,csp->jsp", windows, cubic)
    return sums
