"""Loess's sums along one x, exactly, in time proportional to the rows.

On each side of a point the tricube weight is a polynomial in x, so every weighted sum over a
neighbourhood follows from running sums of powers of x. Points are taken in short runs, each with
its own origin, which keeps those polynomials from cancelling.
"""

import numpy as np

from xlregress.core.arrays import Array
from xlregress.core.methods.local.moments import Moments

_RUN = 0.3  # the length of a run, in radii
_LONGEST_RUN = 50_000  # points
_HANKEL = np.add.outer(np.arange(3), np.arange(3))


def radii_along(x: Array, points: Array, neighbours: int) -> Array:
    """The distance from each point to the last of its neighbours. x is sorted."""
    middles = x[: len(x) - neighbours] / 2 + x[neighbours:] / 2
    first = np.searchsorted(middles, points)
    return np.maximum(points - x[first], x[first + neighbours - 1] - points)


def quadratic_moments(
    x: Array, y: Array, weights: Array, points: Array, radii: Array
) -> tuple[Moments, Array, Array]:
    """The sums, each point's own terms, and the size of the sums that were subtracted.

    x and points are sorted. A point of radius 0 gets NaN.
    """
    gram, squares, cross = (np.full((size, len(points)), np.nan) for size in (5, 5, 3))
    places, sizes = np.zeros((2, len(points)))
    edges = np.searchsorted(x, [points - radii, points, points + radii])
    first = 0
    while first < len(points):
        last = int(np.searchsorted(points, points[first] + _RUN * radii[first], side="right"))
        run = slice(first, last := min(last, first + _LONGEST_RUN))
        origin, unit = points[first] / 2 + points[last - 1] / 2, radii[run].max()
        rows = slice(edges[0, run].min(), edges[2, run].max())
        places[run], sizes[run] = (points[run] - origin) / unit, weights[rows].sum()
        running = _running_powers((x[rows] - origin) / unit, y[rows], weights[rows])
        # powers × (left, right) × points
        sums = np.diff(running.take(edges[:, run] - rows.start, axis=1), axis=1)
        cubic = _cubic(places[run], radii[run] / unit)
        once = _tricube(sums[:23], cubic)
        gram[:, run], squares[:, run] = once[:5].sum(axis=1), _tricube(once, cubic).sum(axis=1)
        cross[:, run] = _tricube(sums[23:], cubic).sum(axis=1)
        first = last
    terms = np.array([np.ones(len(points)), places, places * places])
    return Moments(gram[_HANKEL], cross, squares[_HANKEL]), terms, sizes


def _running_powers(u: Array, y: Array, weights: Array) -> Array:
    """Running sums, from 0, of w·uʲ up to j = 22, and then of w·y·uʲ up to j = 11."""
    powers = np.empty((35, len(u) + 1))
    powers[:, 0], powers[0, 1:] = 0.0, weights
    for j in range(22):
        np.multiply(powers[j, 1:], u, out=powers[j + 1, 1:])
    np.multiply(powers[:12, 1:], y, out=powers[23:, 1:])
    return np.cumsum(powers, axis=1, out=powers)


def _cubic(places: Array, radii: Array) -> Array:
    """The coefficients in u of 1 − |(u − place)/radius|³, to the left and to the right."""
    top = np.array([[1.0], [-1.0]]) / radii**3
    square = places * places
    return np.array([1 - top * (square * places), top * (3 * square), top * (-3 * places), top])


def _tricube(sums: Array, cubic: Array) -> Array:
    """From sums of uʲ to sums of uʲ times the cubic's cube, which costs nine powers."""
    for _ in range(3):
        windows = np.lib.stride_tricks.sliding_window_view(sums, 4, axis=0)
        sums = np.einsum("jspc,csp->jsp", windows, cubic)
    return sums
