"""The lasso's exact solutions, followed down from the penalty at which all slopes are 0.

Between the penalties at which a column enters or leaves, everything is linear in the penalty.
Entering and leaving are sweeps of the Gram matrix, kept as a list of rank-one changes so that a
step costs in proportion to the steps before it, not to the whole matrix.
"""

import numpy as np

from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.errors import NumericalError

_REDUNDANT = 1e-11  # the share of a column's variance that the active columns must leave


class _Sweeps:
    def __init__(self, gram: Array, moments: Array) -> None:
        size = len(moments)
        self.gram, self.diagonal, self.signs = gram, gram.diagonal().copy(), np.zeros(size)
        # lines[0] + λ·lines[1] is a column's slope or, if idle, its product with the residuals.
        self.lines = np.array([moments, np.zeros(size)])
        self.changes, self.pivots, self.count = np.empty((64, size)), np.empty(64), 0

    def next_turn(self) -> tuple[int, float]:
        """The next column to enter or leave, and the penalty at which it does."""
        ends, rates = self.lines
        sides = np.sign(ends)
        idle = (self.diagonal > _REDUNDANT) & (np.abs(ends) > 1e-14)  # active: diagonal < 0
        turning = idle | (sides * self.signs < 0)
        turns = np.where(turning, ends / (sides * idle - rates), 0.0)
        column = int(turns.argmax())
        # Among columns that tie, as copies do, the first.
        return int((turns >= turns[column] * (1 - 1e-12)).argmax()), float(turns[column])

    def toggle(self, j: int) -> None:
        count, pivot, sign = self.count, float(self.diagonal[j]), float(self.signs[j])
        if count == len(self.pivots):
            self.changes, self.pivots = np.tile(self.changes, (2, 1)), np.tile(self.pivots, 2)
        earlier = self.changes[:count]
        change = self.gram[j] - (earlier[:, j] / self.pivots[:count]) @ earlier
        change[j] = pivot + (1.0 if sign else -1.0)
        self.signs[j] = entering = 0.0 if sign else 1.0 if self.lines[0, j] > 0 else -1.0
        self.lines[1, j] -= entering
        scaled = change / pivot
        self.lines -= self.lines[:, j, None] * scaled
        self.lines[1, j] += sign
        self.diagonal -= change * scaled
        self.diagonal[j] = -1 / pivot
        self.changes[count], self.pivots[count], self.count = change, pivot, count + 1


def lasso_path(gram: Array, moments: Array, penalties: Array) -> Array:
    """For each of some falling penalties, the minimum of b′·gram·b/2 − moments·b + λ·Σ|b|."""
    sweeps, slopes = _Sweeps(gram, moments), np.zeros((len(penalties), len(moments)))
    pending, done = [*penalties.tolist(), -1.0], 0
    while sweeps.count < 100 + 20 * len(moments):
        column, turn = sweeps.next_turn()
        first = done
        while pending[done] >= max(turn, 0.0):
            done += 1
        if done > first:
            ends, rates = sweeps.lines
            values = ends + penalties[first:done, None] * rates
            # Among ties, a column can be active and yet stay at 0.
            np.copyto(slopes[first:done], values, where=values * sweeps.signs > 1e-13)
        if done == len(penalties):
            return slopes
        sweeps.toggle(column)
    raise NumericalError("The lasso did not settle. Give a larger lambda, or use method=ridge.")
