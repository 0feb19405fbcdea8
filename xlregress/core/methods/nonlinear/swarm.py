"""Many trial parameters at once, each with its linear ones solved for (variable projection).

This works on normal equations: enough to tell one valley from another, not to finish a fit.
"""

from typing import Any, NamedTuple

import numpy as np

from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.numerics.arrays import Array

_BATCH_CELLS = 16_384  # trials × rows, to stay in the processor's cache


class Swarm(NamedTuple):
    parameters: Array  # trials × parameters
    squares: Array  # each trial's sum of squares; infinite where the equation is undefined

    def best(self, count: int) -> "Swarm":
        """The best trials, best first, without those that repeat another's sum of squares."""
        order = np.argsort(self.squares, kind="stable")
        squares = self.squares[order]
        is_new = np.isfinite(squares)
        is_new[1:] &= squares[1:] > squares[:-1] * (1 + 1e-7)
        return Swarm(self.parameters[order[is_new][:count]], squares[is_new][:count])


def joined(*swarms: Swarm) -> Swarm:
    return Swarm(*(np.concatenate(parts) for parts in zip(*swarms, strict=True)))


def project(curve: Curve, target: Target, trials: Array) -> Swarm:
    """The trials, with the best linear parameters for their other ones."""
    size = max(_BATCH_CELLS // curve.rows, 1)
    batches = (trials[first : first + size] for first in range(0, len(trials), size))
    return joined(*(_project(curve, target, batch)[0] for batch in batches))


def improve(curve: Curve, target: Target, trials: Array, most_steps: int) -> Swarm:
    """Levenberg-Marquardt from every trial, until each has settled or has no hope of leading."""
    (trials, squares), residuals = _project(curve, target, trials)
    bent = np.zeros(trials.shape[1])
    bent[curve.tape.nonlinear] = 1.0
    damping, active = np.full(len(trials), 1e-2), np.flatnonzero(np.isfinite(squares))
    for steps_left in range(most_steps, 0, -1):
        if not len(active):
            break
        slots = curve.tape.forward(list(trials[active].T[:, :, None]), curve.constants)
        jacobian = _stacked(curve, target, slots, range(len(bent)), len(active))
        step = _solve(jacobian, residuals[active], damping[active, None] * bent)
        (moved, reached), left = _project(curve, target, trials[active] + step)
        gain = squares[active] - reached
        better = gain > 0
        kept = active[better]
        trials[kept], squares[kept], residuals[kept] = moved[better], reached[better], left[better]
        damping[active] *= np.where(better, 0.1, 20.0)
        # Slow progress under heavy damping is no sign of having arrived.
        behind = squares[active] - squares.min()
        slow = np.abs(gain) < 1e-7 * squares[active] + 0.1 * behind / steps_left
        done = (slow & (damping[active] < 1e-4)) | (damping[active] > 1e4) | (reached < 1e-26)
        active = active[~done]
    return Swarm(trials, squares)


def _project(curve: Curve, target: Target, trials: Array) -> tuple[Swarm, Array]:
    linear, trials = curve.tape.linear, trials.copy()
    columns: list[Any] = list(trials.T[:, :, None])
    for j in linear:
        columns[j] = np.float64(0.0)
    slots = curve.tape.forward(columns, curve.constants)
    residuals = np.empty((len(trials), curve.rows))
    np.multiply(target.y - slots[-1], target.scale, out=residuals)
    if linear:
        design = _stacked(curve, target, slots, linear, len(trials))
        trials[:, linear] = solved = _solve(design, residuals, 0.0)
        residuals -= (solved[:, None, :] @ design)[:, 0]
    squares = np.einsum("ij,ij->i", residuals, residuals)
    squares[np.isnan(squares)] = np.inf
    return Swarm(trials, squares), residuals


def _stacked(curve: Curve, target: Target, slots: list[Any], wanted: Any, trials: int) -> Array:
    """Derivatives as trials × parameters × rows."""
    stack = np.empty((trials, len(wanted), curve.rows))
    for j, derivative in enumerate(curve.tape.backward(slots, wanted, limits=True)):
        np.multiply(derivative, target.scale, out=stack[:, j])
    return stack


def _solve(columns: Array, residuals: Array, damping: Array | float) -> Array:
    """Each trial's damped least squares, with its columns scaled to length 1."""
    largest = np.maximum(np.abs(columns).sum(axis=2), 1e-300)
    columns = columns / largest[:, :, None]
    gram = columns @ columns.transpose(0, 2, 1)
    gram[np.isnan(gram)] = 0.0
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += np.maximum(diagonal, 1e-9) * (damping + 1e-13)
    return np.linalg.solve(gram, columns @ residuals[:, :, None])[:, :, 0] / largest
