"""Ridge regression: the minimum of SSE/2n + λ/2·Σb², on standardised columns."""

import math

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.penalised.standardised import (
    Standardised,
    for_penalty,
    require_rows_to_validate,
    unpenalised,
)
from xlregress.core.numerics.arrays import Array, row_blocks

PENALTIES = np.logspace(3, -6, 91)


def ridge(problem: Problem) -> Estimate:
    penalty, error = problem.settings.lambda_, math.nan
    if penalty == 0:
        return unpenalised(problem)
    standard = for_penalty(problem)
    factor = standard.factor()
    left, sizes, right = np.linalg.svd(factor[:, :-1], full_matrices=False)
    kept = sizes > 1e-14 * sizes[0]
    effects, sizes, right = (factor[:, -1] @ left)[kept], sizes[kept], right[kept]
    if penalty is None:
        require_rows_to_validate(problem)
        errors = _leave_one_out(standard, right / sizes[:, None], sizes, effects)
        best = int(np.argmax(errors <= errors.min() * (1 + 1e-12)))
        penalty, error = float(PENALTIES[best]), math.sqrt(errors[best])
    gains = sizes / (sizes * sizes + penalty)
    return standard.penalised((gains * effects) @ right, float(gains @ sizes), penalty, error)


def _leave_one_out(standard: Standardised, whitening: Array, sizes: Array, effects: Array) -> Array:
    """The mean squared error for each penalty. A row left out misses by e/(1 − leverage)."""
    kept = sizes * sizes / (sizes * sizes + PENALTIES[:, None])
    fits, errors = kept * effects, np.zeros(len(PENALTIES))
    for part in row_blocks(len(standard.constant), len(PENALTIES)):
        block = standard.data[:, part]
        components = whitening @ block[:-1]
        misses, free = fits @ components, kept @ (components * components)
        misses -= block[-1]
        free -= 1 - standard.constant[part] ** 2
        misses /= free
        errors += np.einsum("ij,ij->i", misses, misses)
    return np.nan_to_num(errors, nan=math.inf)
