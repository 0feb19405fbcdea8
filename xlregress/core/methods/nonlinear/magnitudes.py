"""Plausible values for an equation's parameters, by dimensional analysis.

What is added must be alike in size, what enters EXP or SIN is about 1, and the whole is like y.
In logarithms those are linear equations, so each parameter is a product of powers of the data.
"""

from functools import lru_cache

import numpy as np

from xlregress.core.methods.nonlinear.curve import Curve
from xlregress.core.methods.nonlinear.tape import Tape
from xlregress.core.model.expression import Number
from xlregress.core.numerics.arrays import Array

_ALIKE = ("+", "-", "MAX", "MIN", "IF")
_COMPARISONS = ("<", "<=", ">", ">=", "=", "<>")


class Magnitudes:
    def __init__(self, curve: Curve, y: Array) -> None:
        self._powers = _powers(curve.tape)
        data = np.empty((len(curve.constants) + 1, curve.rows))
        for row, values in zip(data, (*curve.constants, y), strict=True):
            row[:] = values
        data[~np.isfinite(data)] = 0.0
        sizes, widths = np.abs(data), np.ptp(data, axis=1) / 2
        typical = sizes.mean(axis=1)
        typical[typical == 0] = 1.0
        self._varies = widths > 0
        self._widths = np.log(np.where(self._varies, widths, typical))
        self._sizes = np.log(np.where(sizes > 0, sizes, typical[:, None]))

    @property
    def typical(self) -> Array:
        """The change in each parameter that should alter the curve markedly."""
        return np.exp(self._powers @ self._widths)

    def draw(self, count: int, random: np.random.Generator) -> Array:
        """count × parameters. Each is drawn at random as a location, a size or a width."""
        shape, rows = (count, len(self._powers)), self._sizes.shape[1]
        kind, row, narrowing, sign, spread = random.random((5, *shape))
        # Like the data in some row: the place of a peak, or a half-way dose.
        at_rows = self._powers @ self._sizes
        logs = at_rows[np.arange(shape[1]), (row * rows).astype(np.intp)]
        # Like a share of the data's range, down to the gap between rows: a width or a period.
        order = self._powers @ self._varies
        widths = self._powers @ self._widths + order * (1 - narrowing * np.log(2.0 * rows))
        logs = np.where(kind < 0.55, logs, widths)
        # A logistic scatter: mostly within a factor of 3, now and then of 100.
        scatter = np.log(spread / (1 - spread))
        logs += scatter * np.where((kind < 0.25) | (np.abs(order) < 0.01), 0.9, 0.0)
        return np.where(sign < 0.35, -1.0, 1.0) * np.exp(logs)


@lru_cache(maxsize=256)
def _powers(tape: Tape) -> Array:
    """parameters × (constants, then y): the power of each in the parameter's size."""
    count = len(tape.parameters)
    *sizes, y = np.eye(count + len(tape.constants) + 1)
    balances, one = [], np.zeros_like(y)
    for name, _, slots, _ in tape.steps:
        parts = [sizes[i] for i in slots[name == "IF" :]]
        if name in _ALIKE or name in _COMPARISONS:
            known = min(parts, key=lambda part: np.count_nonzero(part[:count]))
            balances += [part - known for part in parts]
            size = known if name in _ALIKE else one
        elif name in ("*", "/"):
            size = parts[0] + parts[1] if name == "*" else parts[0] - parts[1]
        elif name == "^":
            power = _number(tape, slots[1])
            balances += [parts[1]] if power is None else []
            size = parts[0] * (1.0 if power is None else power)
        elif name in ("negate", "ABS", "SQRT"):
            size = parts[0] / (2 if name == "SQRT" else 1)
        else:
            balances.append(parts[0])
            size = one
        sizes.append(size)
    # The whole counts least: a factor such as EXP(b*x) can take it far from its estimate.
    system = np.array([*balances, 1e-3 * (sizes[-1] - y)])
    return -np.linalg.lstsq(system[:, :count], system[:, count:])[0]


def _number(tape: Tape, slot: int) -> float | None:
    position = slot - len(tape.parameters)
    constant = tape.constants[position] if 0 <= position < len(tape.constants) else None
    return min(constant.value, 20.0) if isinstance(constant, Number) else None
