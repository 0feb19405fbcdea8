"""Quantile regression, of which least absolute deviations is the median."""

import math

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.step import Start, median, resistant_start
from xlregress.core.methods.resistant.simplex import minimise
from xlregress.core.numerics.arrays import Array
from xlregress.core.numerics.distributions import normal_quantile
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Message, Text

_FEWEST_BEYOND = 5  # rows expected on the thinner side, below which limits are not to be trusted


def quantile(problem: Problem) -> Estimate:
    tau = problem.settings.tau or 0.5
    start = resistant_start(problem)
    if start.is_exact:
        return start.exact(Field.CHECK_LOSS)
    vertex = minimise(start.columns, start.target, tau)
    residuals = start.target - start.columns @ vertex.point
    root = _covariance_root(start, tau)
    name = "median" if tau == 0.5 else f"{tau * 100:.10g}% quantile"
    notes: list[Text] = [
        Message(
            "The fit is the {name} of {y}. It assumes no distribution and minimises no sum of "
            "squares, so R Square, AIC, influence and limits for a new observation are "
            "{undefined}.",
            name=name,
            y=problem.sample.y_name,
        )
    ]
    if not vertex.unique:
        notes.append("Other coefficients may fit exactly as well: this is one of the best fits.")
    if root is None:
        notes.append(
            "There are no standard errors: the rows are too few, or too many are tied, to tell "
            f"the {name} from its neighbours."
        )
    elif len(residuals) * min(tau, 1 - tau) < _FEWEST_BEYOND:
        notes.append(f"So few rows lie beyond the {name} that its standard errors are rough.")
    loss = float(residuals @ ((residuals > 0) - (1 - tau))) * start.unit
    estimate = start.estimate(vertex.point, root, tuple(notes), extras={Field.CHECK_LOSS: loss})
    estimate.residuals[vertex.rows] = estimate.residuals[np.abs(residuals) < 1e-15] = 0.0
    return estimate


def _covariance_root(start: Start, tau: float) -> Array | None:
    """Hendricks and Koenker's sandwich, which lets the spread of y change with x.

    Each row's density comes from how far apart two neighbouring quantiles lie there.
    """
    columns, reach = start.columns, _hall_sheather(tau, len(start.target))
    lower, upper = (minimise(columns, start.target, tau + side).point for side in (-reach, reach))
    gaps = columns @ (upper - lower)
    apart = gaps > max(1e-8 * median(np.abs(gaps)), 1e-14)
    values, vectors = np.linalg.eigh((columns.T * np.where(apart, 2 * reach / gaps, 0.0)) @ columns)
    if not values[0] > 1e-12 * values[-1]:
        return None
    return vectors / values * math.sqrt(tau * (1 - tau))


def _hall_sheather(tau: float, rows: int) -> float:
    """How far to look on each side of tau."""
    z, critical = float(normal_quantile(tau)), float(normal_quantile(0.975))
    shape = 1.5 * math.exp(-z * z) / (2 * math.pi) / (2 * z * z + 1)
    reach = math.cbrt(critical * critical * shape / rows)
    while reach >= min(tau, 1 - tau):
        reach /= 2
    return reach
