"""Errors that follow the one before: e[t] = rho·e[t−1] + u[t], by iterated Prais-Winsten."""

import math

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.step import Start
from xlregress.core.numerics.arrays import Array, Indices, norm
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message

_EXTRAS = (Field.RHO, Field.INNOVATION_SIGMA, Field.TRANSFORMED_DURBIN_WATSON)
_MOST_ITERATIONS = 1_000


class _Series:
    """The columns and the target through time, reduced once to what any rho needs of them."""

    def __init__(self, start: Start) -> None:
        sample = start.problem.sample
        self.order = sample.in_time
        self.data = data = np.vstack([start.columns.T, start.target])[:, self.order]
        self.gaps: Indices = np.diff(sample.moments[self.order])
        self.breaks = np.flatnonzero(self.gaps > 1)
        self.pairs = len(self.gaps) - len(self.breaks)
        # Changes rather than levels, which would cancel as rho nears 1.
        earlier, changes = data[:, :-1], data[:, 1:] - data[:, :-1]
        if len(self.breaks):
            earlier, changes = earlier[:, self.gaps == 1], changes[:, self.gaps == 1]
        cross = changes @ earlier.T
        self.changes, self.cross = changes @ changes.T, cross + cross.T
        self.levels, self.first = earlier @ earlier.T, data[:, :1] * data[:, 0]

    def rho(self, step: Array) -> float:
        """The regression of each residual on the one before."""
        mix = np.concatenate([step, (-1.0,)])
        return float(1 + mix.dot(self.cross).dot(mix) / mix.dot(self.levels).dot(mix) / 2)

    def gram(self, rho: float) -> Array:
        """Of the transformed data."""
        gram = self.changes + (1 - rho) * self.cross + (1 - rho) ** 2 * self.levels
        gram += (1 - rho * rho) * self.first
        if len(self.breaks):
            resumed = self.innovations(self.data, rho, self.breaks)
            gram += resumed @ resumed.T
        return gram

    def innovations(self, values: Array, rho: float, after: Indices | slice) -> Array:
        """What is new since each of these rows; across dropped rows, less is carried over."""
        carried = rho ** self.gaps[after] if len(self.breaks) else rho
        fresh = values[..., 1:][..., after] - carried * values[..., :-1][..., after]
        return fresh * np.sqrt((1 - rho * rho) / (1 - carried * carried))


def prais_winsten(problem: Problem) -> Estimate:
    start = Start(problem)
    if start.is_exact:
        return start.exact(*_EXTRAS)
    series = _Series(start)
    if min(series.pairs, start.df_residual) < 2:
        raise NumericalError(
            "method=ar1 needs two more rows than coefficients, and two pairs of adjacent rows, to "
            "estimate rho. Add rows, or use method=ols."
        )
    rho, step = _iterate(series)
    residuals = (start.target - start.columns @ step)[series.order]
    stationary = math.sqrt(1 - rho * rho)
    shocks = np.append(stationary * residuals[0], series.innovations(residuals, rho, slice(None)))
    size = norm(shocks)
    sigma = size / math.sqrt(start.df_residual)
    root = dtrtri(dpotrf(series.gram(rho)[:-1, :-1])[0])[0] * sigma
    figures = (rho, sigma * start.unit, (norm(np.diff(shocks)) / size) ** 2)
    note = Message(
        "Each error is taken to follow the one before, with rho = {rho:.4g} (Prais-Winsten). "
        "Residuals are those of the equation alone. R Square, AIC and influence are {undefined}.",
        rho=rho,
    )
    extras = dict[Key, float](zip(_EXTRAS, figures, strict=True))
    return start.estimate(step, root, (note,), sigma / stationary, extras)


def _iterate(series: _Series) -> tuple[float, Array]:
    rho = series.rho(np.zeros(len(series.data) - 1))
    for _ in range(_MOST_ITERATIONS):
        if not abs(rho) < 1 - 1e-8:
            raise NumericalError(
                f"method=ar1 needs errors that die away, but rho comes out as {rho:.4g}. Add the "
                "missing trend or curve to the model, or regress changes in y on changes in x."
            )
        gram = series.gram(rho)
        step = dposv(gram[:-1, :-1], gram[:-1, -1])[1]
        previous, rho = rho, series.rho(step)
        if abs(rho - previous) < 1e-11:
            return previous, step
    raise NumericalError("method=ar1 did not settle on one rho. Use method=ols with se=newey-west.")
