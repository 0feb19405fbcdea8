"""Least squared relative error, which is least squares with the weights 1/y²."""

import math
from dataclasses import replace

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.ols import least_squares
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Message

_WIDEST_RANGE = 1e100  # of |y|; beyond it the weights leave floating point


def percentage(problem: Problem) -> Estimate:
    sample = problem.sample
    if problem.model.log_y:
        raise RegressionError(
            "method=percentage cannot be used with a model fitted on ln y, which measures errors "
            "relative to y already. Remove the option."
        )
    sizes = np.abs(sample.y)
    row = int(sizes.argmin())
    smallest = float(sizes[row])
    if smallest * _WIDEST_RANGE <= sizes.max():
        raise NumericalError(
            Message(
                "method=percentage divides each error by {y}, which is {value:g} in {row}. Leave "
                "that row out, or remove the option.",
                y=sample.y_name,
                value=sample.y[row],
                row=sample.place(row),
            )
        )
    weighted = least_squares(
        problem._replace(sample=sample._replace(weights=(smallest / sizes) ** 2))
    )
    note = (
        "The fit minimises the sum of squared relative errors. For sums of squares, influence and "
        'limits for a new observation, get the same fit from method=ols with the weights "1/y^2".'
    )
    coordinates = weighted.coordinates
    if coordinates is not None and coordinates.root is None:
        coordinates = coordinates._replace(root=np.eye(len(coordinates.effects)) * weighted.sigma)
    # Tables pair these four with the sample's own weights, which are not the ones used here.
    return replace(
        weighted,
        sigma=math.nan,
        residual_norm=math.nan if weighted.residual_norm else 0.0,
        explained_norm=math.nan,
        leverage=None,
        coordinates=coordinates,
        extras={Field.RELATIVE_SIGMA: weighted.sigma / smallest},
        notes=(*weighted.notes, note),
    )
