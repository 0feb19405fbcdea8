"""Reading x off a fitted curve, with limits where the prediction band meets the measured y."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlregress.core.arrays import Array, Indices, Mask

# At each x, the curve and the half-width of its band.
Band = Callable[[Array], tuple[Array, Array]]
_BATCH = 2_000  # readings compared with the grid at once


class Readings(NamedTuple):
    x: Array
    lower: Array  # NaN where the band never leaves the measured y
    upper: Array
    extrapolated: Mask
    ambiguous: Mask  # the curve has that value twice within the data


def invert(band: Band, known_x: Array, targets: Array) -> Readings:
    slack = 1e-9 * (known_x.max() - known_x.min())
    lowest, highest = known_x.min() - slack, known_x.max() + slack
    grid = _grid(lowest, highest)
    means, margins = band(grid)
    # Beyond a pole, or a point where the curve is undefined, lies another curve.
    breaks = grid[~np.isfinite(means)]
    start, end = breaks[breaks < lowest].max(initial=-np.inf), breaks[breaks > highest]
    usable = np.isfinite(means) & (grid > start) & (grid < end.min(initial=np.inf))
    curve = _Curve(band, grid[usable], means[usable], margins[usable], lowest, highest)
    batches = [curve.read(targets[i : i + _BATCH]) for i in range(0, len(targets), _BATCH)]
    return Readings(*map(np.concatenate, zip(*batches, strict=True)))


def _grid(lowest: float, highest: float) -> Array:
    reach = (highest - lowest) * 1.3 ** np.arange(-16, 60)
    parts = [np.linspace(lowest, highest, 201), lowest - reach, highest + reach, np.zeros(1)]
    if lowest * highest > 0:  # doses span decades, and logarithms end at zero
        nearest, furthest = sorted((lowest, highest), key=abs)
        parts += [np.geomspace(nearest, furthest, 64)[1:-1], nearest * 0.5 ** np.arange(1, 60)]
    return np.unique(np.concatenate(parts))


class _Curve(NamedTuple):
    band: Band
    grid: Array
    means: Array
    margins: Array
    lowest: float
    highest: float

    def read(self, targets: Array) -> Readings:
        if len(self.grid) < 2:
            nothing = np.full(len(targets), np.nan)
            return Readings(nothing, nothing, nothing, nothing > 0, nothing > 0)
        grid, gaps = self.grid, self.means - targets[:, None]
        crossings = (gaps[:, 1:] >= 0) != (gaps[:, :-1] >= 0)
        distance = np.maximum(np.maximum(self.lowest - grid[:-1], grid[1:] - self.highest), 0.0)
        ambiguous = crossings[:, distance == 0].sum(axis=1) > 1
        cell = np.where(crossings, distance, np.inf).argmin(axis=1)
        x = _roots(lambda at: self.band(at)[0] - targets, grid[cell], grid[cell + 1])
        # A jump across a pole changes sign too, but never comes near the target.
        missed = np.abs(self.band(x)[0] - targets) > 1e-6 * np.abs(np.diff(self.means))[cell] + (
            1e-12 * np.abs(targets)
        )
        x[ambiguous | missed | ~crossings.any(axis=1)] = np.nan
        outside = np.abs(gaps) > self.margins
        lower, upper = (self._limit(x, cell, targets, outside, side) for side in (-1, 1))
        return Readings(x, lower, upper, (x < self.lowest) | (x > self.highest), ambiguous)

    def _limit(self, x: Array, cell: Indices, targets: Array, outside: Mask, side: int) -> Array:
        """Where the band first leaves the target, going from x to one side."""
        steps = side * (np.arange(len(self.grid)) - cell[:, None] - 0.5)
        steps = np.where(outside & (steps > 0), steps, np.inf)
        far, found = steps.argmin(axis=1), np.isfinite(steps.min(axis=1) + x)
        beside = np.clip(far - side, 0, len(self.grid) - 1)
        near = np.where(steps.min(axis=1) < 1, x, self.grid[beside])

        def excess(at: Array) -> Array:
            means, margins = self.band(at)
            return np.abs(means - targets) - margins

        ends = self.grid[far]
        return np.where(found, _roots(excess, np.where(found, near, ends), ends), np.nan)


def _roots(function: Callable[[Array], Array], a: Array, b: Array) -> Array:
    """A zero between each a and b, by the Illinois form of false position."""
    at_a, at_b = function(a), function(b)
    b, at_b = np.where(at_a * at_b > 0, a, b), np.where(at_a * at_b > 0, at_a, at_b)
    tolerance = 1e-13 * np.abs(b - a) + 4e-16 * np.abs(b)
    for _ in range(60):
        step = np.nan_to_num((b - a) * (at_b / (at_b - at_a)), posinf=0.0, neginf=0.0)
        if not (np.abs(step) > tolerance).any():
            return b - step
        at_new = function(b - step)
        flipped = np.sign(at_new) != np.sign(at_b)
        a, at_a = np.where(flipped, b, a), np.where(flipped, at_b, at_a / 2)
        b, at_b = b - step, at_new
    return b
