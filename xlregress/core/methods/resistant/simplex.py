"""The exact minimum of the check loss Σ e·(tau − [e < 0]), by a simplex method with long steps.

A minimum passes through as many rows as there are columns. Each pivot lets one of those rows go
and follows that edge to its lowest point, past any number of vertices (Barrodale and Roberts).
"""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.methods.linear.step import median
from xlregress.core.numerics.arrays import Array, Indices, norm, row_norms
from xlregress.vocabulary.errors import NumericalError

_FLAT = 1e-9  # a slope of the loss that counts as none
_NUDGE = 1e-11  # of a typical residual
_FEW_ROWS = 3_000


class Vertex(NamedTuple):
    point: Array
    rows: Indices  # those that it passes through; −1 where the rows do not fix a direction
    unique: bool


def minimise(columns: Array, target: Array, tau: float) -> Vertex:
    """`columns` are orthonormal."""
    # Ties make a simplex stall, so the rows are chosen on slightly perturbed values.
    random, sizes = np.random.default_rng(0), np.abs(target)
    nudged = target + _NUDGE * (sizes + median(sizes[sizes > 0])) * random.uniform(
        -1, 1, len(sizes)
    )
    rows, width = columns.shape
    band = int((rows * width) ** (2 / 3))
    if rows < max(_FEW_ROWS, 3 * band):
        vertex = _descend(columns, nudged, tau, np.zeros(width))
    else:
        chosen = random.choice(rows, band, replace=False)
        guess = _descend(columns[chosen], nudged[chosen], tau, np.zeros(width)).point
        vertex = _within_band(columns, nudged, tau, guess, band)
    point = np.linalg.solve(columns[vertex.rows], target[vertex.rows])
    return vertex._replace(point=np.asarray(point))


def _within_band(columns: Array, target: Array, tau: float, point: Array, band: int) -> Vertex:
    """Rows far above or below a guess count only through their two sums (Portnoy and Koenker)."""
    residuals = target - columns @ point
    distances = np.abs(residuals) / row_norms(columns)
    above, near = residuals > 0, np.zeros(len(target), dtype=bool)
    while band < len(target):
        near[np.argpartition(distances, band)[:band]] = True
        for _ in range(3):
            kept, sides = np.flatnonzero(near), 1.0 * np.array([above & ~near, ~above & ~near])
            merged = np.vstack([columns[kept], sides @ columns])
            vertex = _descend(merged, np.append(target[kept], sides @ target), tau, point)
            crossed = ((target > columns @ vertex.point) != above) & ~near
            if vertex.rows.min() < 0 or vertex.rows.max() >= len(kept) or crossed.sum() > band:
                break
            if not crossed.any():
                return vertex._replace(rows=kept[vertex.rows])
            near |= crossed
            point = vertex.point
        band *= 2
    return _descend(columns, target, tau, point)


def _descend(columns: Array, target: Array, tau: float, point: Array) -> Vertex:
    width = len(point)
    columns, point = np.asfortranarray(columns), point.copy()
    residuals = target - columns @ point  # infinite for the rows passed through, to hide them
    pulls, farthest = tau - np.signbit(residuals), 0.0
    # Edge j raises the fit by 1 at rows[j] and keeps it at the others. At first they are the axes.
    edges, rows, axes = np.eye(width), np.full(width, -1), list(range(width))
    for _ in range(1_000 + 200 * width):
        gains = edges @ (pulls @ columns)
        if axes:
            j = axes.pop()
            slope = -abs(gains[j])
        else:
            slopes = np.where(rows < 0, 1.0, np.minimum(1 - tau - gains, tau + gains))
            if slopes.min() > -_FLAT:
                return Vertex(point, rows, bool(slopes.min() > _FLAT))
            j = int(np.where(slopes > -_FLAT, 0.0, slopes / row_norms(edges)).argmin())
            slope = slopes[j]
        sign = 1.0 if gains[j] > 0 else -1.0
        rates = columns @ (sign * edges[j])
        row = _lowest_point(rates, residuals, slope)
        if row is None:
            continue
        length = residuals[row] / rates[row]
        point += length * sign * edges[j]
        residuals -= length * rates
        if rows[j] >= 0:
            residuals[rows[j]] = -length * sign
        rows[j], size = row, norm(point)
        held, farthest = rows[rows >= 0], max(farthest, size)
        if farthest > 1e3 * max(size, 1.0):  # a huge outlier has cost the residuals digits
            point = np.asarray(np.linalg.lstsq(columns[held], target[held])[0])
            residuals, farthest = target - columns @ point, norm(point)
        residuals[held] = math.inf
        pulls = tau - np.signbit(residuals)
        pulls[held] = 0.0
        shares = edges @ columns[row]
        edge = edges[j] / shares[j]
        edges -= shares[:, None] * edge
        edges[j] = edge
    raise NumericalError("The quantile fit did not settle. Use fewer terms, or method=huber.")


def _lowest_point(rates: Array, residuals: Array, slope: float) -> int | None:
    """The row at which the loss stops falling: each row crossed adds |rate| to its slope."""
    nearness = rates / residuals
    ahead = np.flatnonzero((nearness > 0) & (np.abs(rates) > 1e-12))
    order, most = -nearness[ahead], 128
    while len(ahead):
        first = np.argpartition(order, most)[:most] if 2 * most < len(ahead) else None
        crossed = ahead[order.argsort() if first is None else first[order[first].argsort()]]
        stop = int(np.abs(rates[crossed]).cumsum().searchsorted(-slope - _FLAT / 2))
        if stop < len(crossed) or first is None:
            return int(crossed[min(stop, len(crossed) - 1)])
        most *= 8
    return None
