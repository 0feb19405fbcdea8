"""An equation laid over rows of data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.methods.nonlinear.tape import Tape
from xlregress.core.model.domain import values_of
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, Indices, norm

_BLOCK_ROWS = 8_192  # the steps' results for this many rows stay in the processor's cache


class Target(NamedTuple):
    """What is to be matched. Times `scale`, y has norm 1, so no sum of squares can overflow."""

    y: Array
    scale: Any  # √weight / size, for each row or for all
    size: float

    @classmethod
    def of(cls, y: Array, weights: Array | None) -> "Target":
        size = norm(y, weights) or 1.0
        return cls(y, (1.0 if weights is None else np.sqrt(weights)) / size, size)

    def take(self, rows: Indices) -> "Target":
        return Target(self.y[rows], _rows_of(self.scale, rows), self.size)


@dataclass(slots=True)
class Curve:
    tape: Tape
    constants: Sequence[Any]  # the tape's: a number, or one for each row
    rows: int

    @classmethod
    def over(cls, tape: Tape, table: Table) -> "Curve":
        values = [values_of(constant, table) for constant in tape.constants]
        constants = [np.ascontiguousarray(v) if v.ndim else v for v in values]
        return cls(tape, constants, len(table.matrix))

    def take(self, rows: Indices) -> "Curve":
        return Curve(self.tape, [_rows_of(c, rows) for c in self.constants], len(rows))

    def thinned(self, rows: int) -> "Curve":
        if self.rows <= rows:
            return self
        return self.take(np.linspace(0, self.rows - 1, rows).astype(np.intp))

    def values(self, parameters: Array) -> Array:
        values = np.empty(self.rows)
        for block, slots in self._forward(parameters):
            values[block] = slots[-1]
        return values

    def __call__(self, parameters: Array) -> tuple[Array, Array]:
        """The values, and their derivatives as parameters × rows."""
        values, jacobian = np.empty(self.rows), np.empty((len(parameters), self.rows))
        for block, slots in self._forward(parameters):
            values[block] = slots[-1]
            for limits in (False, True):
                for j, row in enumerate(self.tape.backward(slots, range(len(parameters)), limits)):
                    jacobian[j, block] = row
                if math.isfinite(np.add.reduce(jacobian[:, block], axis=None)):
                    break
        return values, jacobian

    def _forward(self, parameters: Array) -> Iterator[tuple[slice, list[Any]]]:
        for first in range(0, self.rows, _BLOCK_ROWS):
            block, constants = slice(first, first + _BLOCK_ROWS), self.constants
            if self.rows > _BLOCK_ROWS:
                constants = [_rows_of(constant, block) for constant in constants]
            yield block, self.tape.forward(list(parameters), constants)


def _rows_of(values: Any, rows: Indices | slice) -> Any:
    return values[rows] if isinstance(values, np.ndarray) and values.ndim else values
