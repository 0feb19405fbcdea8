"""method=nonlinear for a·e^(bx), a·b^x and a·x^b: least squares on y itself, not on ln y.

All three are c·exp(Zγ) in the design's orthonormal coordinates Z, where dates and far-off x
cost no digits. a and b are worked out from c and γ at the end.
"""

import math
from collections.abc import Iterator

import numpy as np

from xlregress.core.fitting.basis import Basis
from xlregress.core.fitting.covariance import wald_f
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.fitting.response import CurveResponse, Response, normal_response
from xlregress.core.methods.nonlinear.curve import Target
from xlregress.core.methods.nonlinear.descent import Point, ValuesAndJacobian, descend
from xlregress.core.methods.nonlinear.inference import allowed_steps, estimate_at, f_against_mean
from xlregress.core.methods.ols import least_squares
from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample, Table
from xlregress.core.numerics.arrays import ROUNDOFF, Array, mean, triangular_factor
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Text


def response_on_y(sample: Sample, model: Model, settings: Settings) -> Response:
    if model.exponentiated == "none":
        return normal_response(sample, model, settings)
    return CurveResponse(sample, model)


def fit_on_y(problem: Problem) -> Estimate:
    if problem.settings.start:
        raise RegressionError(
            f'The model "{problem.model.name[:60]}" needs no start. Remove the option, or type an '
            'equation, such as "y = a*EXP(b*x)".'
        )
    if problem.model.exponentiated == "none":
        return least_squares(problem)  # linear in its coefficients, so this is the minimum
    basis = Basis(problem)
    most_steps = allowed_steps(problem, basis.rank, basis.rank**2 // 50)
    target = Target.of(problem.response.values, problem.sample.weights)
    point = _lowest(problem, basis.coordinates, target, most_steps)
    names = tuple(f"z{j}" for j in range(basis.rank))

    def tangent(table: Table) -> tuple[Array, Array]:
        return _exponential(basis.evaluate(table)[1])(point.parameters)

    estimate = estimate_at(problem, target, point, names, tangent)
    assert estimate.root is not None
    if problem.settings.se == "classical":
        estimate.f_stat = f_against_mean(estimate)
    else:
        estimate.f_stat = wald_f(point.parameters[1:], estimate.root[1:])
    _restate(problem, basis, estimate)
    return estimate


def _exponential(coordinates: Array) -> ValuesAndJacobian:
    slopes = np.ascontiguousarray(coordinates.T[1:])

    def function(parameters: Array) -> tuple[Array, Array]:
        jacobian = np.empty((len(parameters), slopes.shape[1]))
        values = parameters[0] * np.exp(parameters[1:] @ slopes, out=jacobian[0])
        np.multiply(slopes, values, out=jacobian[1:])
        return values, jacobian

    return function


def _lowest(problem: Problem, coordinates: Array, target: Target, most_steps: int) -> Point:
    function = _exponential(coordinates)
    starts = _starts(problem, coordinates, target)
    points = [descend(function, target, start, most_steps) for start in starts]
    point = min(filter(None, points), key=lambda p: p.misfit - p.has_converged * p.noise)
    if point.dependent or not point.has_converged or point.sizes[1:].max() == 0:
        raise NumericalError(
            f"The fit did not converge: no {problem.model.name} curve is closest to "
            f"{problem.sample.y_name}. Choose another model."
        )
    return point


def _starts(problem: Problem, coordinates: Array, target: Target) -> Iterator[Array]:
    """The fit of ln |y|, weighted to mimic a fit of y, for each sign that y has; and the mean."""
    y = problem.response.values
    for sign in (1.0, -1.0):
        rows = np.flatnonzero(sign * y > 0)
        if len(rows) >= coordinates.shape[1]:
            logs = np.log(sign * y[rows])
            data = np.vstack([coordinates.T.take(rows, axis=1), logs - logs.max()])
            data *= np.abs(y * target.scale)[rows]
            factor = triangular_factor(data.T)
            cutoff = 2 * ROUNDOFF * len(rows)  # lstsq's own for the rows that the factor stands for
            start = np.linalg.lstsq(factor[:, :-1], factor[:, -1], cutoff)[0].astype(float)
            start[0] = sign * np.exp(start[0] * coordinates[0, 0] + logs.max())
            yield start
    yield np.append(mean(y, problem.sample.weights), np.zeros(coordinates.shape[1] - 1))


def _restate(problem: Problem, basis: Basis, estimate: Estimate) -> None:
    """From c and γ to a and b, and their covariance by the chain rule."""
    assert estimate.root is not None
    level, notes = estimate.coefficients[0], list[Text](basis.notes)
    values = basis.root[:, 1:] @ estimate.coefficients[1:]
    root = basis.root[:, 1:] @ estimate.root[1:]
    values[0] += math.log(abs(level))
    root[0] += estimate.root[0] / level
    raised = problem.model.exponentiated_terms
    too_far = np.abs(values[raised]) > 700
    if too_far.any():
        j = int(too_far.argmax())
        name = f"The base of {basis.design.terms[j]}" if j else "a" if level > 0 else "-a"
        notes.append(
            f"{name} is EXP({values[j]:.10g}), beyond what a cell can hold. Forecasts are not "
            "affected; for the equation, count x from a nearer origin or in other units."
        )
    values[raised] = np.where(too_far, math.nan, np.exp(values[raised]))
    values[0] *= math.copysign(1.0, level)
    root[raised] *= values[raised, None]
    if problem.model.exponentiated == "all":
        estimate.nulls = np.append(0.0, np.ones(len(values) - 1))
        notes.append("Each base is tested against 1, which is no growth.")
    estimate.terms, estimate.coefficients, estimate.root = basis.design.terms, values, root
    estimate.design = None if too_far.any() else basis.design
    estimate.notes = (*notes, *estimate.notes)
