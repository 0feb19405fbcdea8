"""Estimates found as a level at some centre of the design's columns, and a slope for each."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.basis import refuse_overflow
from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.model.design import Design
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, row_norms
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Text
from xlregress.vocabulary.phrases import listing


class Plane(NamedTuple):
    """level + (columns − centres) @ slopes. Without an intercept, level and centres are 0."""

    design: Design
    centres: Array
    level: float
    slopes: Array
    root: Array | None = None  # of the covariance of the level, if it is fitted, and the slopes

    def estimate(self, problem: Problem, df_model: float, notes: tuple[Text, ...]) -> Estimate:
        design, to_terms = self.design, restatement(self.design, self.centres)
        coefficients = to_terms @ np.concatenate([[self.level] * design.intercept, self.slopes])
        refuse_overflow(coefficients)
        return Estimate(
            terms=design.terms,
            coefficients=coefficients,
            root=None if self.root is None else to_terms @ self.root,
            residuals=problem.response.values
            - self.level
            - (design.matrix - self.centres) @ self.slopes,
            df_model=df_model,
            df_residual=len(problem.sample.y) - design.intercept - df_model,
            predict=self._predict,
            df_tests=math.nan if self.root is None else None,
            design=design,
            notes=notes,
        )

    def _predict(self, table: Table) -> tuple[Array, Array]:
        offsets, intercept = self.design.build(table) - self.centres, self.design.intercept
        means = self.level + offsets @ self.slopes
        means[~np.isfinite(means)] = math.nan
        if self.root is None:
            return means, np.full(len(means), math.nan)
        rows = offsets @ self.root[intercept:]
        return means, row_norms(rows + self.root[0] if intercept else rows)


def restatement(design: Design, centres: Array) -> Array:
    """The matrix that takes a level and slopes to the coefficients that are reported."""
    matrix = np.eye(len(design.terms))
    if design.intercept:
        matrix[0, 1:] = -centres
    return matrix if design.restate is None else design.restate @ matrix


def single_column(problem: Problem, cure: str) -> Design:
    """The design of a method that fits one slope."""
    sample, _, model, settings = problem
    design = Design(sample, model, settings)
    names = design.terms[design.intercept :]
    if len(names) > 1:
        raise RegressionError(
            f"method={settings.method} fits one slope, but the model has {len(names):,}: "
            f"{listing(names)}. Keep one of them, or {cure}."
        )
    x = design.matrix
    if not names or (x == (x[0] if design.intercept else 0.0)).all():
        raise NumericalError(
            f"{listing(v.name for v in model.inputs)} does not vary, so it cannot explain "
            f"{sample.y_name}. Add rows with other x."
        )
    return design
