"""M-estimators: least squares that gives less weight to rows far from the fit."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.step import Start, median, resistant_start
from xlregress.core.numerics.arrays import Array, norm
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import count

HUBER_K = 1.345  # both are 95% efficient when the errors are normal
BISQUARE_K = 4.685
_NORMAL_MAD = 0.6744897501960817
_TOLERANCE = 1e-10  # of a standard error
_NO_SCALE = 1e-13  # of least squares' residual norm
_UNSUPPORTED = 1e-8  # the weight left in some direction of the coefficients


class Loss(NamedTuple):
    """Two functions of the residuals u in units of the scale."""

    weight: Callable[[Array], Array]  # ψ(u)/u
    curvature: Callable[[Array], Array]  # ψ′(u)


def _inside(u: Array) -> Array:
    return np.maximum(1 - (u / BISQUARE_K) ** 2, 0.0)


_HUBER = Loss(
    lambda u: HUBER_K / np.maximum(np.abs(u), HUBER_K),
    lambda u: np.where(np.abs(u) > HUBER_K, 0.0, 1.0),
)
_BISQUARE = Loss(lambda u: _inside(u) ** 2, lambda u: _inside(u) * (5 * _inside(u) - 4))


def huber(problem: Problem) -> Estimate:
    return _m_estimate(problem, _HUBER)


def bisquare(problem: Problem) -> Estimate:
    return _m_estimate(problem, _BISQUARE)


def _m_estimate(problem: Problem, loss: Loss) -> Estimate:
    start = resistant_start(problem)
    if start.is_exact:
        return start.exact()
    step, scale = _reweight(start, loss)
    notes: tuple[Text, ...] = (
        Message(
            "Standard Error is the robust scale of the residuals. The fit minimises no sum of "
            "squares, so R Square, AIC and influence are {undefined}."
        ),
    )
    if not scale:
        reason = "Most rows lie exactly on the fit, which leaves no scale for standard errors."
        return start.estimate(step, None, (*notes, reason))
    u = (start.target - start.columns @ step) / scale
    weights = loss.weight(u)
    found = (*notes, *_outlier_notes(problem, weights))
    error = scale * _inflation(u * weights, loss.curvature(u), len(step))
    if not error > 0 or _rests_on_nothing(start.columns, weights):
        reason = (
            "A coefficient rests only on rows that were set aside, so there are no standard "
            "errors. Use method=huber, or a simpler model."
        )
        return start.estimate(step, None, (*found, reason), scale)
    return start.estimate(step, np.eye(len(step)) * error, found, scale)


def _reweight(start: Start, loss: Loss) -> tuple[Array, float]:
    """Iteratively reweighted least squares, with the scale taken afresh from each fit."""
    columns, target = start.columns, start.target
    rows, rank = columns.shape
    step, residuals, guard = np.zeros(rank), target, np.eye(rank) * _UNSUPPORTED
    size = before = scale = math.inf
    # Started from least squares, the bisquare would give no weight to a category with an outlier.
    current = _HUBER
    for iteration in range(min(20_000, max(200, 10**10 // (rows * (rank + 10) ** 2)))):
        latest = median(np.abs(residuals)) / _NORMAL_MAD
        if latest < _NO_SCALE:
            return step, 0.0
        # The scale and the fit can oscillate for ever, unless changes of the scale are damped.
        scale = latest if iteration < 50 else scale + (latest - scale) / 4
        weights = current.weight(residuals / scale)
        if size > min(scale, before / 3):  # else the last factor is serving well enough
            factor = dpotrf((columns.T * weights) @ columns + guard)[0]
        gradient = (weights * residuals) @ columns
        change = dpotrs(factor, gradient)[0]
        step += change
        residuals = target - columns @ step
        # Measured under the weights: where no row has any, the change is only rounding.
        before, size = size, math.sqrt(abs(change @ gradient))
        if current is not loss:
            if size < scale / 2 or iteration > 100:
                current, size, before = loss, math.inf, math.inf
        elif max(size, abs(latest - scale)) <= _TOLERANCE * scale + _NO_SCALE / 100:
            return step, scale if scale > 100 * _NO_SCALE else 0.0
    raise NumericalError(
        f"method={start.problem.settings.method} did not settle on one fit. Use method=lad, "
        "which always does."
    )


def _inflation(scores: Array, curvatures: Array, rank: int) -> float:
    """A coordinate's standard error in units of the scale, with Huber's small-sample factor."""
    rows, mean = len(scores), curvatures.sum() / len(scores)
    correction = 1 + rank / rows * (curvatures @ curvatures / rows / mean**2 - 1)
    return float(correction * norm(scores) / math.sqrt(rows - rank) / mean)


def _rests_on_nothing(columns: Array, weights: Array) -> bool:
    if weights.all():
        return False
    aside = columns[weights == 0]
    return bool(np.linalg.eigvalsh(aside.T @ aside)[-1] > 1 - _UNSUPPORTED)


def _outlier_notes(problem: Problem, weights: Array) -> tuple[Text, ...]:
    low, sample = np.flatnonzero(weights < 0.5), problem.sample
    if not len(low):
        return ()
    farthest_first = low[np.argsort(weights[low], kind="stable")]
    note = Message(
        "{some} got less than half weight: {rows}.",
        some=count(len(low), sample.origin.noun),
        rows=sample.origin.places(sample.positions[farthest_first]),
    )
    return (note,)
