"""Deming's line, for an x that is measured with error too."""

import math
from dataclasses import replace

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.centred import Plane, single_column
from xlregress.core.methods.linear.step import Start
from xlregress.core.numerics.arrays import Array, all_finite, mean, norm, ratio, triangular_factor
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.messages import Message, Text


def deming(problem: Problem) -> Estimate:
    design = single_column(problem, "use method=iv")
    x, y, intercept = design.matrix[:, 0], problem.response.values, design.intercept
    variances = problem.settings.ratio or 1.0
    centre, level = (mean(x), mean(y)) if intercept else (0.0, 0.0)
    x_size, y_size = norm(x - centre), norm(y - level)
    u, v = (x - centre) / x_size, (y - level) / y_size
    agreement = float(u @ v)
    if not abs(agreement) < 1 - 1e-12 and (start := Start(problem)).is_exact:
        return start.exact()
    balance = min(max(math.sqrt(variances) * x_size / y_size, 1e-100), 1e100)
    if abs(agreement) < 1e-14 and balance <= 1:
        raise NumericalError(
            f"{problem.sample.y_name} and {design.terms[-1]} are uncorrelated, so Deming's line "
            "would be vertical. Check ratio, or use method=ols."
        )
    slope = float(_slope(1.0, 1.0, np.float64(agreement), balance))
    root = _jackknife(u, v, balance, intercept)
    notes: list[Text] = [
        Message(
            "Deming's fit takes the error variance of y as {ratio:.10g} times that of x (option "
            "ratio). Standard errors are the jackknife's; R Square, AIC and influence are "
            "{undefined}.",
            ratio=variances,
        )
    ]
    if root is None:
        notes.append("One row alone decides the slope, so there are no standard errors.")
    else:
        root *= np.array([y_size] * intercept + [y_size / x_size])[:, None]
    slope *= y_size / x_size
    plane = Plane(design, np.array([centre]), level, np.array([slope]), root)
    estimate = plane.estimate(problem, 1, tuple(notes))
    t = math.nan if root is None else ratio(slope, norm(root[-1]))
    sigma = norm(estimate.residuals) / math.sqrt(estimate.df_residual)
    return replace(estimate, sigma=sigma, f_stat=t * t)


def _slope(xx: Array | float, yy: Array | float, xy: Array | np.float64, balance: float) -> Array:
    """From sums of squares and products, by whichever form of the root does not cancel."""
    excess = (yy / balance - xx * balance) / 2
    reach = np.hypot(excess, xy) + np.abs(excess)
    return np.where(excess > 0, balance * reach / xy, balance * xy / reach)


def _jackknife(u: Array, v: Array, balance: float, intercept: bool) -> Array | None:
    """A root of the covariance of level and slope, from the fits that leave out one row each."""
    rows = len(u)
    share = rows / (rows - 1) if intercept else 1.0
    xx = 1 - share * u * u
    slopes = _slope(xx, 1 - share * v * v, u @ v - share * u * v, balance)
    fits = np.array([(slopes * u - v) / (rows - 1), slopes] if intercept else [slopes])
    if xx.min() < 1e-14 or not all_finite(fits):
        return None
    fits -= fits.mean(axis=1, keepdims=True)
    return triangular_factor(fits.T).T * math.sqrt((rows - 1) / rows)
