"""How unusual each row is and how far it moves the fit, as in R's influence measures."""

from typing import NamedTuple

import numpy as np
from scipy import special

from xlregress.core.fitting.fit import Fit
from xlregress.core.numerics.arrays import Array


class Influence(NamedTuple):
    standardized: Array
    studentized: Array
    leverage: Array
    cooks_distance: Array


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


def chance_of_distance(fit: Fit, leverage: Array, distance: float) -> float:
    """Bonferroni's bound on sound data giving some row so large a Cook's D, at these leverages."""
    df = fit.estimate.df_residual
    # The squared standardized residual that each row would need; over df, it has a beta law.
    needed = distance * (fit.observations - df) * (1 - leverage) / leverage
    within_reach = needed[(needed < min(df, 100.0)) & (leverage < 1)]
    return min(float(special.betainc((df - 1) / 2, 0.5, 1 - within_reach / df).sum()), 1.0)
