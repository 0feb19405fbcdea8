"""Columns brought to mean 0 and variance 1, for methods that also work with few rows."""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrcon

from xlregress.core.fitting.basis import nothing_varies
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.centred import Plane
from xlregress.core.methods.ols import least_squares
from xlregress.core.model.design import Design
from xlregress.core.numerics.arrays import ROUNDOFF, Array, row_norms, triangular_factor
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.phrases import listing


class Standardised:
    """`data` holds each column, and last y, as a row of length 1 with the weights multiplied in.

    A row of zeros stands for a column that does not vary. Without an intercept nothing is centred.
    """

    def __init__(self, problem: Problem, design: Design) -> None:
        self.problem, self.design = problem, design
        weights, rows = problem.sample.weights, len(problem.sample.y)
        shares = np.full(rows, 1 / rows) if weights is None else weights / weights.max()
        shares /= shares.sum()
        self.constant = np.sqrt(shares) * design.intercept  # the intercept's row
        data = np.empty((design.matrix.shape[1] + 1, rows))
        data[:-1], data[-1] = design.matrix.T, problem.response.values
        centres = np.zeros(len(data))
        if design.intercept:
            centres += data[:, 0]  # first, so that a constant column becomes exactly 0
            data -= centres[:, None]
            offsets = data @ shares
            data -= offsets[:, None]
            centres += offsets
        data *= np.sqrt(shares)
        scales = row_norms(data)
        self.varies = scales > 8 * ROUNDOFF * np.abs(centres)
        self.scales = np.where(self.varies, scales, 1.0)
        data *= (self.varies / self.scales)[:, None]
        self.data, self.centres, self.level = data, centres[:-1], float(centres[-1])
        self.y_scale = float(self.scales[-1])
        if not self.varies[:-1].any():
            raise nothing_varies((v.name for v in problem.model.inputs), problem.sample.y_name)

    def factor(self) -> Array:
        """R with R′R = data @ data′, and no more rows than either side of `data`."""
        if self.data.shape[1] > len(self.data):
            factor, failed = dpotrf(self.data @ self.data.T)
            if not failed and dtrcon(factor)[0] > 1e-3:
                return factor
        return triangular_factor(self.data.T)

    def plane(self, slopes: Array) -> Plane:
        """From the slopes of standardised y on the standardised columns."""
        return Plane(
            self.design, self.centres, self.level, slopes * self.y_scale / self.scales[:-1]
        )

    def penalised(self, slopes: Array, df: float, penalty: float, error: float) -> Estimate:
        """`error` is the cross-validated root mean square of standardised y, or NaN."""
        source = "as given" if math.isnan(error) else "chosen by cross-validation"
        note = Message(
            "lambda is {penalty:.6g}, {source}. The penalty biases the coefficients towards 0 on "
            "purpose, so standard errors, tests, limits, R Square and AIC are {undefined}.",
            penalty=penalty,
            source=source,
        )
        estimate = self.plane(slopes).estimate(self.problem, df, (note,))
        estimate.extras = {Field.LAMBDA: penalty, Field.CROSS_VALIDATED_ERROR: error * self.y_scale}
        fixed = np.flatnonzero(~self.varies[:-1]) + self.design.intercept
        if len(fixed):
            estimate.coefficients[fixed] = math.nan
            names = listing(self.design.terms[j] for j in fixed)
            estimate.notes += (f"Left out for not varying: {names}.",)
        return estimate


def for_penalty(problem: Problem) -> Standardised:
    """The penalty falls on the terms as they are named, so powers are not centred first."""
    return Standardised(problem, Design(problem.sample, problem.model, problem.settings, False))


def unpenalised(problem: Problem) -> Estimate:
    estimate = least_squares(problem)
    notes = (*estimate.notes, "With lambda=0 there is no penalty: this is least squares.")
    return replace(
        estimate, extras={Field.LAMBDA: 0.0, Field.CROSS_VALIDATED_ERROR: math.nan}, notes=notes
    )


def require_rows_to_validate(problem: Problem) -> None:
    if len(problem.sample.y) < 3:
        raise NumericalError(
            "Cross-validation needs at least 3 rows. Add rows, or give the option lambda."
        )
