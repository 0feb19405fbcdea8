"""How unusual each row is and how far it moves the fit, as in R's influence measures."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from xlregress.core.fitting.fit import Fit
from xlregress.core.numerics.arrays import Array
from xlregress.core.numerics.distributions import t_two_sided

MOST_ROWS_FOR_GROUPS = 20_000
_MOST_WORK = 200_000_000  # rows × terms²
# The search for a group adds to the false alarms of the test of one row. In simulations, this
# multiple of its p-value adds at most 0.7 points to a rate of 5%.
_GROUP_PENALTY = 4


class Influence(NamedTuple):
    standardized: Array
    studentized: Array
    leverage: Array
    cooks_distance: Array


class OutlyingGroup(NamedTuple):
    rows: list[int]
    studentized: float  # of the least extreme row set aside, against the fit to the others
    p_value: float


def influence(fit: Fit) -> Influence:
    """On the fitted scale. All NaN for a method that has no leverage."""
    estimate, weights = fit.estimate, fit.sample.weights
    leverage = (
        np.full(fit.observations, np.nan) if estimate.leverage is None else estimate.leverage()
    )
    free = np.where(leverage < 1, 1.0 - leverage, np.nan)
    residuals = estimate.residuals if weights is None else estimate.residuals * np.sqrt(weights)
    standardized = residuals / estimate.sigma / np.sqrt(free)
    squares, df = standardized * standardized, estimate.df_residual
    left = df - squares  # what the other rows' squares sum to; rounding can leave a trace of it
    studentized = standardized * np.sqrt((df - 1) / np.where(left > 1e-12 * df, left, 0.0))
    if df <= 1:
        studentized[:] = np.nan
    cooks = squares * leverage / (free * (fit.observations - df))
    return Influence(standardized, studentized, leverage, cooks)


def outlying_group(basis: Array, residuals: Array, df: float, alpha: float) -> OutlyingGroup | None:
    """Outliers that hide one another by inflating the scatter; `basis` is orthonormal.

    Ever more of the worst rows are set aside, up to a quarter, and judged by the fit to the rest.
    """
    rows, terms = basis.shape
    if rows > MOST_ROWS_FOR_GROUPS or rows * terms * terms > _MOST_WORK:
        return None
    best, left, size = None, residuals, 1
    while size <= min(rows / 4, df / 3):
        aside = np.argpartition(np.abs(left), -size)[-size:]
        part = basis[aside]
        # The trace of a ridge lets a whole category be set aside; its rows then count as sound.
        inverse = np.linalg.inv(np.eye(terms) * (1 + 1e-12) - part.T @ part)
        left = residuals - basis @ (inverse @ (residuals @ basis - residuals[aside] @ part))
        kept = np.delete(left, aside)
        sigma = max(math.sqrt(kept @ kept / (df - size)), 1e-10)
        scores = left / sigma
        scores[aside] /= np.sqrt(1 + np.abs(np.einsum("ij,ij->i", part @ inverse, part)))
        least = float(scores[aside[np.abs(scores[aside]).argmin()]])
        tries = (rows - size + 1) * _GROUP_PENALTY
        p_value = float(t_two_sided(np.array(least), df - size)) * tries
        if size > 1 and p_value < alpha:  # the largest group that stands out is the answer
            far = t_two_sided(scores, df - size) * tries < alpha
            best = OutlyingGroup(np.flatnonzero(far).tolist(), least, p_value)
        size += 1 + size // 8
    return best


def chance_of_distance(fit: Fit, leverage: Array, distance: float) -> float:
    """Bonferroni's bound on sound data giving some row so large a Cook's D, at these leverages."""
    df = fit.estimate.df_residual
    # The squared standardized residual that each row would need; over df, it has a beta law.
    needed = distance * (fit.observations - df) * (1 - leverage) / leverage
    within_reach = needed[(needed < min(df, 100.0)) & (leverage < 1)]
    return min(float(special.betainc((df - 1) / 2, 0.5, 1 - within_reach / df).sum()), 1.0)
