"""The lasso: the minimum of SSE/2n + λ·Σ|b|, on standardised columns."""

import math

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.penalised.lasso_path import lasso_path
from xlregress.core.methods.penalised.standardised import (
    Standardised,
    for_penalty,
    require_rows_to_validate,
    unpenalised,
)
from xlregress.core.numerics.arrays import Array, triangular_factor
from xlregress.vocabulary.errors import RegressionError

FOLDS = 10
MOST_WORK = 1_000_000_000  # terms × min(rows, terms)², for cross-validation
_STEPS = np.linspace(0, 1, 100)


def lasso(problem: Problem) -> Estimate:
    penalty, error = problem.settings.lambda_, math.nan
    if penalty == 0:
        return unpenalised(problem)
    standard = for_penalty(problem)
    terms, rows = len(standard.data) - 1, len(problem.sample.y)
    if penalty is None:
        require_rows_to_validate(problem)
        _refuse_long_work(rows, terms)
    gram = standard.data @ standard.data.T
    if penalty is None:
        penalties = np.abs(gram[-1, :-1]).max() * (1e-4 if rows > terms else 1e-2) ** _STEPS
        errors = _cross_validate(standard, gram, penalties)
        best = int(np.argmax(errors <= errors.min() * (1 + 1e-12)))
        share, error = float(penalties[best]), math.sqrt(errors[best])
        penalty = share * standard.y_scale
    else:
        share = min(penalty / standard.y_scale, 2.0)  # from 1 up, every slope is 0
    slopes = lasso_path(gram[:-1, :-1], gram[-1, :-1], np.array([share]))[0]
    active = np.flatnonzero(slopes)
    # The path has found the columns and their signs; solving afresh removes its rounding errors.
    moments = gram[-1, active] - share * np.sign(slopes[active])
    slopes[active] = np.linalg.solve(gram[np.ix_(active, active)], moments)
    return standard.penalised(slopes, len(active), penalty, error)


def _cross_validate(standard: Standardised, gram: Array, penalties: Array) -> Array:
    """The mean squared error for each penalty. Row i goes to fold i mod 10."""
    errors, weights = np.zeros(len(penalties)), standard.problem.sample.weights
    shares = np.ones(len(standard.constant)) if weights is None else weights / weights.max()
    total = shares.sum()
    for fold in range(min(FOLDS, len(shares))):
        held, constant = standard.data[:, fold::FOLDS].copy(), standard.constant[fold::FOLDS]
        kept = 1 - shares[fold::FOLDS].sum() / total
        means = -(held @ constant) / kept  # of the other rows, since all together have mean 0
        rest = (gram - held @ held.T) / kept - means[:, None] * means
        slopes = lasso_path(rest[:-1, :-1], rest[-1, :-1], penalties)
        held -= means[:, None] * constant
        if held.shape[1] > 100 * len(held):
            held = triangular_factor(held.T).T  # a few rows with the same sums of squares
        misses = slopes @ held[:-1] - held[-1]
        errors += np.einsum("ij,ij->i", misses, misses)
    return errors


def _refuse_long_work(rows: int, terms: int) -> None:
    if terms * min(rows, terms) ** 2 > MOST_WORK:
        raise RegressionError(
            f"Cross-validating the lasso would take too long on {rows:,} rows and {terms:,} terms: "
            f"the limit is {MOST_WORK:,} terms × (the fewer of rows and terms)². Give the option "
            "lambda, or use fewer terms."
        )
