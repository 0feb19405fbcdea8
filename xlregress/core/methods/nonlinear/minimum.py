"""Finding an equation's least-squares minimum, or saying why there is none to report."""

from collections.abc import Iterator, Mapping

import numpy as np

from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.methods.nonlinear.descent import Point, ValuesAndJacobian, descend
from xlregress.core.methods.nonlinear.magnitudes import Magnitudes
from xlregress.core.methods.nonlinear.search import scan, search
from xlregress.core.methods.nonlinear.symmetry import conventional
from xlregress.core.numerics.arrays import Array, norm, row_norms
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.phrases import listing

_QUICK_STEPS = 60  # a start that needs more does better with its linear parameters solved for


class Minimiser:
    """Points leave out the tape's thresholds, which a descent cannot move."""

    def __init__(self, curve: Curve, target: Target, most_steps: int) -> None:
        self.curve, self.target, self._steps_left = curve, target, 3 * most_steps
        self._most_steps, tape = most_steps, curve.tape
        self.moving = [j for j in range(len(tape.parameters)) if j not in tape.thresholds]
        self.parameters = np.empty(0)  # all of them, at `point`
        self.point: Point | None = None  # the lowest so far

    def from_start(self, given: Mapping[int, float]) -> bool:
        """Whether a sound minimum lies below these values."""
        count = len(self.curve.tape.parameters)
        if len(given) == count:
            start = np.array([given[j] for j in range(count)])
            if self._try(start, _QUICK_STEPS):
                return True
        return any(map(self._try, search(self.curve, self.target, given, 1)[:1]))

    def from_search(self) -> bool:
        return any(map(self._try, self._starts()))

    def follow(self, wished: Mapping[int, float]) -> None:
        """Move to the same curve under the conventional signs and order."""
        start = conventional(self.curve, self.parameters, wished)
        if not np.array_equal(start, self.parameters):
            point = descend(self._function(start), self.target, start[self.moving], _QUICK_STEPS)
            if point is not None and self._is_sound(point):
                self._keep(start, point)

    def failure(self) -> NumericalError:
        assert self.point is not None
        names = [self.curve.tape.parameters[j] for j in self.moving]
        loose = [names[j] for j in self._undetermined(self.point)]
        if loose:
            return NumericalError(
                f"The data do not determine {listing(loose)}: other values fit just as well. "
                "Put a number in place of a parameter, choose a simpler model, or add data where "
                "the curve bends."
            )
        steps = np.abs(self.point.root @ self.point.effects / self.point.parameters)
        name = names[int(np.nan_to_num(steps).argmax())]
        return NumericalError(
            f"The fit did not converge: {name} does not settle, so the curve may not suit the "
            "data. Choose a simpler model, add data where the curve levels off, or give starting "
            f"values, as in start={name}:1."
        )

    def _starts(self) -> Iterator[Array]:
        for thoroughness in (1, 4):
            yield from search(self.curve, self.target, {}, thoroughness)[:2]

    def _try(self, start: Array, most_steps: int | None = None) -> bool:
        """Descend. A minimum counts only if no lower point is known: it may be local."""
        steps = min(most_steps or self._most_steps, self._most_steps, self._steps_left)
        self._steps_left -= steps // 2
        point = descend(self._function(start), self.target, start[self.moving], steps)
        for _ in range(4 if self.curve.tape.has_corners else 0):
            if point is None or (point.has_converged and not self.curve.tape.thresholds):
                break
            start, before = start.copy(), point.misfit
            start[self.moving] = point.parameters
            start = scan(self.curve, self.target, start)
            point = descend(self._function(start), self.target, start[self.moving], steps)
            if point is not None and point.misfit > before * (1 - 1e-9):
                break
        if point is None:
            return False
        if self.point is not None and point.misfit > self.point.misfit * (1 + 1e-9) + point.noise:
            return False
        self._keep(start, point)
        return self._is_sound(point)

    def _keep(self, start: Array, point: Point) -> None:
        self.point, self.parameters = point, start.copy()
        self.parameters[self.moving] = point.parameters

    def _function(self, start: Array) -> ValuesAndJacobian:
        if len(self.moving) == len(start):
            return self.curve

        def of_moving(values: Array) -> tuple[Array, Array]:
            parameters = start.copy()
            parameters[self.moving] = values
            fitted, jacobian = self.curve(parameters)
            return fitted, jacobian[self.moving]

        return of_moving

    def _is_sound(self, point: Point) -> bool:
        if not self.curve.tape.nonlinear:
            return not point.dependent  # the first step was the solution
        # At a corner, such as that of MAX(x-c, 0) on a row's x, the slope never falls to zero.
        at_corner = self.curve.tape.has_corners and point.is_stuck
        if not (point.has_converged or at_corner) or self._undetermined(point):
            return False
        return not point.is_perfect or self.curve.tape.has_corners or self._follows_slopes(point)

    def _follows_slopes(self, point: Point) -> bool:
        """False where a perfect fit is only rounding, as when huge terms cancel to 0 and 1."""
        nudged = point.parameters + 1e-6 / point.lengths / np.arange(1, len(point.lengths) + 1)
        expected = (nudged - point.parameters) @ point.jacobian
        found = (self.curve.values(nudged) - point.values) * self.target.scale
        return norm(found - expected) <= 0.1 * norm(expected)

    def _undetermined(self, point: Point) -> list[int]:
        """Those that others can stand in for, and those that rounding alone could move far."""
        rounding = 1e4 * point.noise * row_norms(point.root)
        idle = rounding > np.abs(point.parameters)
        if idle.any():  # or is the parameter just 0?
            idle &= rounding > Magnitudes(self.curve, self.target.y).typical[self.moving]
            idle[[j in self.curve.tape.linear for j in self.moving]] = False
        return point.dependent or np.flatnonzero(idle).tolist()
