"""Bayesian regression with conjugate normal priors on the coefficients.

A prior enters as one more observation of its coefficient, and is weighed against the data by
least squares' sigma (Theil and Goldberger). So a wide prior gives least squares back.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, solve_triangular

from xlregress.core.fitting.basis import Basis
from xlregress.core.fitting.covariance import wald_f
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.centred import Plane, restatement
from xlregress.core.methods.ols import least_squares
from xlregress.core.methods.penalised.standardised import Standardised
from xlregress.core.model.design import Design
from xlregress.core.numerics.arrays import Array, all_finite, norm
from xlregress.core.numerics.distributions import f_upper
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import count, listing

_READING = (
    "Limits are credible intervals, and a P-value is twice the posterior probability that the "
    "coefficient has the other sign."
)


_SURPRISING = 0.01


class _Noise(NamedTuple):
    sigma: float  # of a row of average weight, over y's standard deviation
    df: int
    measured: bool


def bayes(problem: Problem) -> Estimate:
    sample, _, model, settings = problem
    if not settings.prior_sd:
        if settings.prior_mean:
            raise RegressionError("prior_mean needs prior_sd, to say how sure of it you are.")
        return _from_data(problem, "With no prior_sd the prior is flat, as in least squares.")
    design = Design(sample, model, settings)
    means, sds = _prior(problem, design)
    standard = Standardised(problem, design)
    noise = _noise(standard)
    if not noise.sigma:
        return _from_data(problem, "The data have no scatter, so they outweigh any prior.")
    return _posterior(standard, means, sds, noise)


def _from_data(problem: Problem, reason: str) -> Estimate:
    estimate = least_squares(problem)
    return replace(estimate, notes=(*estimate.notes, reason, _READING))


def _prior(problem: Problem, design: Design) -> tuple[Array, Array]:
    """A mean and a standard deviation for each term; NaN where the prior is flat."""
    settings, terms = problem.settings, design.terms
    slopes = len(terms) - design.intercept

    def for_each_term(option: str, values: tuple[float, ...]) -> Array:
        if len(values) not in (1, slopes, len(terms)):
            raise RegressionError(
                f"{option} has {count(len(values), 'number')}. Give one for all the slopes, one "
                f"for each slope, or one for each of {listing(terms, 10)}."
            )
        spread = np.full(len(terms), math.nan)
        spread[0 if len(values) == len(terms) else int(design.intercept) :] = values
        return spread

    means = for_each_term("prior_mean", settings.prior_mean or (0.0,))
    sds = for_each_term("prior_sd", settings.prior_sd)
    if min(settings.prior_sd) <= 0:
        raise RegressionError("prior_sd must be above 0. For a firm prior, give a small number.")
    if math.isnan(sds[0]) and not math.isnan(means[0]):
        raise RegressionError(f"prior_mean covers {terms[0]}, so give prior_sd for each term too.")
    return np.nan_to_num(means), sds


def _noise(standard: Standardised) -> _Noise:
    problem = standard.problem
    rows = len(problem.sample.y)
    if rows >= len(standard.design.terms) and rows > (basis := Basis(problem)).rank:
        sigma = basis.solution.residual_norm / math.sqrt(rows - basis.rank)
        share = sigma / _typical_root_weight(problem) / standard.y_scale
        return _Noise(share, rows - basis.rank, measured=True)
    df = rows - standard.design.intercept
    return _Noise(math.sqrt(rows / df) * standard.varies[-1], df, measured=False)


def _typical_root_weight(problem: Problem) -> float:
    weights = problem.sample.weights
    return 1.0 if weights is None else norm(np.sqrt(weights)) / math.sqrt(len(weights))


def _posterior(standard: Standardised, means: Array, sds: Array, noise: _Noise) -> Estimate:
    problem, design = standard.problem, standard.design
    rows, intercept, known = len(problem.sample.y), int(design.intercept), ~np.isnan(sds)
    # The unknowns are the level's shift from y's mean and the slopes, all standardised.
    units = standard.y_scale / np.concatenate([[1.0] * intercept, standard.scales[:-1]])
    factor = standard.factor()
    data = np.zeros((intercept + len(factor), len(units) + 1))
    data[0, 0], data[intercept:, intercept:] = 1.0, factor
    means[:intercept] -= standard.level
    prior = np.column_stack([restatement(design, standard.centres) * units, means])[known]
    scale = noise.sigma / math.sqrt(rows)
    prior *= (scale / sds[known])[:, None]
    solution, root, misfit = _solve(np.vstack([prior, data]))

    effective = norm((data[:, :-1] @ root).ravel()) ** 2
    values, root = solution * units, root * scale * units[:, None]
    level = standard.level + float(values[:intercept].sum())
    plane = Plane(design, standard.centres, level, values[intercept:], root)
    distance = (misfit / scale) * (misfit / scale) - noise.df
    agreement = f_upper(distance / len(prior), len(prior), noise.df)
    estimate = plane.estimate(problem, effective - intercept, _notes(problem, noise, agreement))
    sigma = noise.sigma * standard.y_scale * _typical_root_weight(problem)
    if noise.measured:  # a prior that pulls the fit from the data widens the forecasts
        sigma = norm(estimate.residuals, problem.sample.weights) / math.sqrt(rows - effective)
    f_stat = wald_f(values[intercept:], root[intercept:])
    return replace(estimate, sigma=sigma, f_stat=f_stat, df_tests=noise.df)


def _notes(problem: Problem, noise: _Noise, agreement: float) -> tuple[Text, ...]:
    """`agreement` is the P-value of Theil's test that prior and data estimate the same thing."""
    notes: list[Text] = [
        Message(
            "The coefficients are posterior means. R Square, AIC and influence are {undefined}."
        ),
        _READING,
    ]
    if problem.model.exponentiated != "none":
        notes.append("The prior applies to the coefficients on the log scale.")
    if not noise.measured:
        notes.append(
            "There are too few rows to measure the scatter, so it is taken to be the whole "
            f"standard deviation of {problem.sample.y_name}."
        )
    elif agreement < _SURPRISING:
        notes.append(
            "The data contradict the prior, so the result is a compromise that neither supports. "
            "Check prior_mean and prior_sd."
        )
    return tuple(notes)


def _solve(system: Array) -> tuple[Array, Array, float]:
    """Least squares of the last column on the others: solution, (A′A)⁻¹'s root, residual norm."""
    unknowns = system.shape[1] - 1
    if all_finite(system):
        # Sorting the rows and pivoting keep a very firm prior from drowning the data.
        system = system[np.argsort(-np.abs(system[:, :-1]).max(axis=1), kind="stable")]
        q, r, order = qr(system[:, :-1], pivoting=True, check_finite=False)
        if np.abs(r.diagonal()).min() > 1e-13:
            effects, root = system[:, -1] @ q, np.empty((unknowns, unknowns))
            root[order] = solve_triangular(r[:unknowns], np.eye(unknowns), check_finite=False)
            return root @ effects[:unknowns], root, norm(effects[unknowns:])
    raise NumericalError(
        "prior_sd is out of all proportion to the coefficients. Give it in their units: y's, per "
        "unit of x."
    )
