"""Which predictors to keep: the best subset of each size, or a stepwise path."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, mean, norm, triangular_factor

MOST_EXHAUSTIVE = 20  # predictors
MOST_EXHAUSTIVE_WORK = 1e9  # numbers updated, which many-levelled categories multiply
_REDUNDANT = 1e-13  # a column with less than this share of its variance left adds nothing
_BATCH_CELLS = 250_000


class SubsetFit(NamedTuple):
    rank: int  # not counting the intercept
    residual_norm: float


class Candidates:
    """Groups of columns that enter whole, reduced with y to one small triangle."""

    def __init__(
        self, groups: Sequence[Array], y: Array, weights: Array | None, intercept: bool
    ) -> None:
        data = np.vstack([*(group.T for group in groups), y])
        sizes = []
        for row in data:
            uncentred = norm(row, weights)
            row -= mean(row, weights) * intercept
            sizes.append(norm(row, weights))
            row /= sizes[-1] if sizes[-1] > 1e-15 * uncentred else math.inf
        if weights is not None:
            data *= np.sqrt(weights)
        self.total_norm, self.triangle = sizes[-1], triangular_factor(data.T)
        self.gram = self.triangle.T @ self.triangle
        widths = [group.shape[1] for group in groups]
        self.columns: list[Indices] = np.split(np.arange(len(data) - 1), np.cumsum(widths)[:-1])

    def fit(self, subset: Sequence[int]) -> SubsetFit:
        x = self.triangle[:, np.concatenate([self.columns[group] for group in subset])]
        coefficients, _, rank, _ = np.linalg.lstsq(x, self.triangle[:, -1], rcond=1e-12)
        left = norm(self.triangle[:, -1] - x @ coefficients)
        return SubsetFit(int(rank), left * self.total_norm if left > 1e-14 else 0.0)

    def can_try_all(self) -> bool:
        widths = sorted(map(len, self.columns), reverse=True)
        if len(widths) > MOST_EXHAUSTIVE:
            return False
        work = sum(2**i * w * (sum(widths[i:]) + 1) ** 2 for i, w in enumerate(widths))
        return work <= MOST_EXHAUSTIVE_WORK

    def best(self) -> list[list[int]]:
        """Tries every subset. Each predictor doubles a batch of ever smaller Schur complements."""
        order = sorted(range(len(self.columns)), key=lambda group: -len(self.columns[group]))
        places = np.concatenate([*(self.columns[group] for group in order), [-1]])
        widths = [len(self.columns[group]) for group in order]
        left = _all_residuals(self.gram[np.ix_(places, places)][:, :, None], widths)[:, 0]
        sizes = np.bitwise_count(np.arange(len(left)))
        subsets = []
        for size in range(1, len(order) + 1):
            masks = np.flatnonzero(sizes == size)
            mask = int(masks[left[masks].argmin()])
            subsets.append(sorted(group for bit, group in enumerate(order) if mask >> bit & 1))
        return subsets

    def forward(self) -> list[list[int]]:
        gram, chosen, path = self.gram[:, :, None], [], []
        remaining = list(range(len(self.columns)))
        while remaining:
            group = min(remaining, key=lambda g: self._left_after(gram, g))
            for column in self.columns[group]:
                gram = gram - _share_of(gram, column)
            remaining.remove(group)
            chosen.append(group)
            path.append(list(chosen))
        return path

    def backward(self) -> list[list[int]]:
        chosen = list(range(len(self.columns)))
        path = [list(chosen)]
        while len(chosen) > 1:
            chosen.remove(self._least_useful(chosen))
            path.append(list(chosen))
        return path[::-1]

    def _left_after(self, gram: Array, group: int) -> float:
        places = np.append(self.columns[group], -1)
        return float(_take_out(gram[np.ix_(places, places)], len(places) - 1)[0, 0, 0])

    def _least_useful(self, chosen: list[int]) -> int:
        places = np.concatenate([self.columns[group] for group in chosen])
        owners = np.repeat(chosen, [len(self.columns[group]) for group in chosen])
        # A trace of ridge makes a redundant predictor cost nothing to drop.
        inverse = np.linalg.inv(
            self.gram[np.ix_(places, places)] + _REDUNDANT * np.eye(len(places))
        )
        slopes = inverse @ self.gram[places, -1]

        def loss(group: int) -> float:
            own = np.flatnonzero(owners == group)
            return float(slopes[own] @ np.linalg.solve(inverse[np.ix_(own, own)], slopes[own]))

        return min(reversed(chosen), key=loss)


def _share_of(grams: Array, column: int) -> Array:
    """What one column explains of every product. The last axis runs over subsets."""
    pivot = grams[column, column]
    return grams[:, column, None] * (grams[column] / np.where(pivot > _REDUNDANT, pivot, np.inf))


def _take_out(grams: Array, width: int) -> Array:
    for _ in range(width):
        grams = grams[1:, 1:] - _share_of(grams, 0)[1:, 1:]
    return grams


def _all_residuals(grams: Array, widths: list[int]) -> Array:
    """y's unexplained share for each subset (rows, as bit masks) and each matrix of the batch."""
    if not widths:
        return grams[0]
    width, batch = widths[0], grams.shape[2]
    halves = (grams[width:, width:], _take_out(grams, width))
    if grams.size > _BATCH_CELLS:
        return np.stack([_all_residuals(h, widths[1:]) for h in halves], axis=1).reshape(-1, batch)
    return _all_residuals(np.concatenate(halves, axis=2), widths[1:]).reshape(-1, batch)
