"""Order statistics of the slopes between all pairs of points, without listing them all.

The pairs with a slope below t are those that sorting by y − t·x takes out of x's order, and
a merge sort counts those.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlregress.core.methods.linear.step import median
from xlregress.core.numerics.arrays import ROUNDOFF, Array, Indices
from xlregress.core.numerics.ranks import inversions, stable_order

_FEW_POINTS = 700
_FEW_SLOPES = 200
_SAMPLE = 50_000


class _Cut(NamedTuple):
    slope: float
    below: int  # how many slopes are smaller


class Slopes:
    """Those of the pairs whose x differ."""

    def __init__(self, x: Array, y: Array) -> None:
        order = np.argsort(y)
        order = order[stable_order(x[order])]
        x, y = x[order], y[order]
        self.count = int(x.searchsorted(x).sum())
        self.ranked: Callable[[int], float]  # from 0
        if len(x) > _FEW_POINTS:
            self.ranked = _Search(x, y, self.count).find
        else:
            runs = x - x[:, None]
            rising = runs > 0
            self.ranked = np.sort((y - y[:, None])[rising] / runs[rising]).item


class _Search:
    """x is sorted, and y within equal x."""

    def __init__(self, x: Array, y: Array, pairs: int) -> None:
        self.x, self.y, self.pairs = x, y, pairs
        self.centred = x - median(x), y - median(y)
        self.cuts = [_Cut(-math.inf, 0), _Cut(math.inf, pairs)]
        random = np.random.default_rng(0)
        later = x.searchsorted(x, side="right")
        partners = len(x) - later
        first = random.choice(len(x), _SAMPLE, p=partners / pairs)
        self.sample = np.sort(self._between(first, random.integers(later[first], len(x))))
        sizes = np.abs(self.sample[self.sample != 0])
        self.typical = median(sizes) if len(sizes) else 1.0

    def find(self, rank: int) -> float:
        place, gaps = rank / self.pairs * _SAMPLE, [math.inf, math.inf]
        guesses = [place - math.sqrt(_SAMPLE), place + math.sqrt(_SAMPLE)]
        probes = self.sample[np.clip(guesses, 0, _SAMPLE - 1).astype(int)].tolist()
        # Just outside the guesses, so that a slope shared by many pairs is enclosed at once.
        probes = [t + side * self._blur(t) / 3 for t, side in zip(probes, (-1, 1), strict=True)]
        while True:
            low = max(cut for cut in self.cuts if cut.below <= rank)
            high = min(cut for cut in self.cuts if cut.below > rank)
            gap, width = high.below - low.below, high.slope - low.slope
            if gap <= _FEW_SLOPES or width < self._blur(min(abs(low.slope), abs(high.slope))):
                return self._pick(low, high, rank)
            probes = [t for t in probes if low.slope < t < high.slope]
            slope = probes.pop() if probes else self._probe(low, high, rank, gap > gaps[-2] / 2)
            if not low.slope < slope < high.slope:
                return self._pick(low, high, rank)
            self.cuts.append(_Cut(slope, inversions(self._order(slope))))
            gaps.append(gap)

    def _probe(self, low: _Cut, high: _Cut, rank: int, stalled: bool) -> float:
        if math.isinf(high.slope):
            return low.slope + 4 * abs(low.slope) + self.typical
        if math.isinf(low.slope):
            return high.slope - 4 * abs(high.slope) - self.typical
        gap, inside = high.below - low.below, rank - low.below
        # Aim a little past the rank, so that the far end of the bracket moves in.
        margin = math.sqrt(min(inside, gap - inside)) * 3 + _FEW_SLOPES / 8
        share = 0.5 if stalled else (inside + math.copysign(margin, gap / 2 - inside)) / gap
        return low.slope + share * (high.slope - low.slope)

    def _pick(self, low: _Cut, high: _Cut, rank: int) -> float:
        """Among the pairs that change places between the two cuts."""
        points = self._order(low.slope)
        places = np.argsort(self._order(high.slope))[points]
        if high.below - low.below > _FEW_SLOPES:  # they all have the same slope
            swaps = np.flatnonzero(places[:-1] > places[1:])
            return median(self._between(points[swaps], points[swaps + 1]))
        moved = (places < np.maximum.accumulate(places)) | (
            places > np.minimum.accumulate(places[::-1])[::-1]
        )
        points, places = points[moved], places[moved]
        first, second = np.nonzero(np.triu(places[:, None] > places))
        slopes = np.sort(self._between(points[first], points[second]))
        return float(slopes[min(rank - low.below, len(slopes) - 1)])

    def _blur(self, slope: float) -> float:
        """Slopes closer than this cannot be told apart by sorting."""
        return 4096 * ROUNDOFF * (abs(slope) + self.typical)

    def _order(self, slope: float) -> Indices:
        x, y = self.centred
        keys = -math.copysign(1, slope) * self.x if math.isinf(slope) else y - slope * x
        return stable_order(keys)

    def _between(self, first: Indices, second: Indices) -> Array:
        return (self.y[second] - self.y[first]) / (self.x[second] - self.x[first])
