"""The estimate at a least-squares minimum, from the curve's tangent plane there, as R's nls."""

import math
from collections.abc import Callable

import numpy as np

from xlregress.core.fitting.covariance import sandwich
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.nonlinear.curve import Target
from xlregress.core.methods.nonlinear.descent import Point
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, ratio, row_norms, spread
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.phrases import count

MOST_WORK = 100_000_000  # rows × (operations + parameters), the cost of one step


def allowed_steps(problem: Problem, parameters: int, operations: int) -> int:
    """How many steps one descent may take. Refuses what cannot be fitted, or not in good time."""
    rows = len(problem.sample.y)
    if not problem.settings.intercept:
        raise RegressionError(
            "intercept=no does not apply to a nonlinear fit: the equation itself says whether "
            "there is a constant. Remove the option."
        )
    if rows < parameters:
        raise NumericalError(
            f"The model has {count(parameters, 'parameter')}, so at least {parameters} complete "
            f"rows are needed, but there are only {rows:,}. Add rows, or choose a simpler model."
        )
    work = rows * (operations + parameters)
    if work > MOST_WORK:
        raise RegressionError(
            f"A nonlinear fit is limited to {MOST_WORK:,} rows × (operations + parameters), which "
            f"for this model is {MOST_WORK * rows // work:,} rows. Use fewer, or a simpler model."
        )
    return min(400, 15 * MOST_WORK // work)


def estimate_at(
    problem: Problem,
    target: Target,
    point: Point,
    terms: tuple[str, ...],
    tangent: Callable[[Table], tuple[Array, Array]],
) -> Estimate:
    """`tangent` gives the values and the Jacobian for new rows. F is left to the caller."""
    y, weights = problem.response.values, problem.sample.weights
    df = len(y) - len(terms)
    is_exact = point.is_perfect
    residuals = np.zeros(len(y)) if is_exact else y - point.values
    misfit = 0.0 if is_exact else point.misfit * target.size
    sigma = ratio(misfit, math.sqrt(df))
    unit_root = point.root

    def leverage() -> Array:
        hat = row_norms(point.jacobian.T @ unit_root) ** 2
        return np.where(hat > 1 - 1e-12, 1.0, hat)

    root, df_tests, notes = unit_root * (sigma / target.size), None, []
    if problem.settings.se != "classical" and sigma > 0:
        coordinates = (unit_root.T @ point.jacobian / (target.scale * target.size)).T
        robust, df_tests, note = sandwich(problem, coordinates, residuals, leverage)
        root = unit_root @ (robust / target.size)
        notes.append(note)

    def predict(table: Table) -> tuple[Array, Array]:
        values, jacobian = tangent(table)
        defined = np.where(np.isfinite(values), 1.0, np.nan)
        return values * defined, row_norms(jacobian.T @ root) * defined

    total = spread(y, weights)
    unexplained = ratio(misfit, total)
    explained = 1 - unexplained * unexplained
    return Estimate(
        terms=terms,
        coefficients=point.parameters,
        root=root,
        residuals=residuals,
        df_model=len(terms) - 1,
        df_residual=df,
        predict=predict,
        sigma=sigma,
        residual_norm=misfit,
        # So that R Square is 1 − SSE/SST; a curve that does worse than the mean has none.
        explained_norm=total * math.sqrt(max(explained, 0.0)) if explained > -1e-12 else math.nan,
        df_tests=df_tests,
        leverage=leverage,
        notes=tuple(notes),
    )


def f_against_mean(estimate: Estimate) -> float:
    signal = ratio(estimate.explained_norm, estimate.sigma)
    return ratio(signal * signal, estimate.df_model)
