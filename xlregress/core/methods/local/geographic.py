"""Geographically weighted regression: the model refitted at each place, near rows counting most."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.methods.local.moments import inverted, moments, squared_distances, times
from xlregress.core.numerics.arrays import Array, norm
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Function, Message

MOST_ROWS, MOST_ROWS_SEARCHED, MOST_TERMS, MOST_COORDINATES = 20_000, 5_000, 20, 3
_MOST_LOSS = 1e9  # how much a place's normal equations may magnify rounding
_WIDEST = 8.0  # diagonals of the map: from there on every place has all but the same fit


class LocalFits(NamedTuple):
    """On the fitted scale. NaN for a place whose neighbours cannot settle every coefficient."""

    bandwidth: float
    is_global: bool  # no bandwidth does better than one fit for all
    coefficients: Array  # terms × places
    std_errors: Array
    residuals: Array
    parameters: float  # their effective number: the trace of the hat matrix
    sigma: float
    aicc: float


def local_fits(fit: Fit, places: Array, bandwidth: float | None) -> LocalFits:
    """`fit` is by least squares, and `places` has a row for each of its rows."""
    _refuse_large(fit, places, bandwidth)
    surface = _Surface(fit, places)
    width = surface.best_width() if bandwidth is None else bandwidth / surface.extent
    steps, inverse, squares, residuals, trace = surface.solve(width, with_squares=True)
    if np.isnan(residuals).all():
        raise NumericalError(
            f"With bandwidth={width * surface.extent:.6g} no place has enough neighbours for a fit "
            f"of its own. The places span {surface.extent:.6g}: raise it, or remove the option."
        )
    basis, known = surface.basis, ~np.isnan(residuals)
    df = np.count_nonzero(known) - trace
    misfit = norm(residuals[known], surface.weights[known]) * surface.unit
    sigma = misfit / math.sqrt(df) if df > 1e-6 else math.nan
    scales = np.abs(basis.root).max(axis=1, keepdims=True)
    reading = np.einsum("ti,ijp->tjp", basis.root / scales, inverse)
    variances = np.einsum("tip,ijp,tjp->tp", reading, squares, reading)
    return LocalFits(
        bandwidth=width * surface.extent,
        is_global=bandwidth is None and width == _WIDEST,
        coefficients=basis.coefficients[:, None] + basis.root @ steps * surface.unit,
        std_errors=np.sqrt(variances) * (scales * sigma),
        residuals=residuals * surface.unit,
        parameters=trace,
        sigma=sigma,
        aicc=surface.aicc(residuals, trace),
    )


class _Surface:
    """Works on the global fit's residuals and orthonormal coordinates, which cost no digits."""

    def __init__(self, fit: Fit, places: Array) -> None:
        assert fit.estimate.coordinates is not None
        self.fit, self.basis = fit, fit.estimate.coordinates.basis
        self.extent = norm(np.ptp(places, axis=0))
        if not self.extent:
            raise NumericalError(
                Message(
                    "Every row has the same coordinates, so nothing is local. Use {fit}, or select "
                    "the columns that say where each row lies.",
                    fit=Function.FIT,
                )
            )
        self.places = np.asfortranarray((places - places.min(axis=0)) / self.extent)
        self.weights = np.ones(len(places)) if fit.sample.weights is None else fit.sample.weights
        self.unit = fit.estimate.residual_norm or 1.0
        self.terms, self.y = self.basis.coordinates.T, fit.estimate.residuals / self.unit

    def solve(self, width: float, with_squares: bool) -> tuple[Array, Array, Array, Array, float]:
        """Steps from the global fit, inverse Gram matrices, `squares`, residuals and the trace."""
        scaled = self.places / (min(max(width, 1e-100), 1e100) * math.sqrt(2))

        def kernel(block: slice) -> Array:
            exponents = squared_distances(scaled[block], scaled)
            np.minimum(exponents, 300.0, out=exponents)  # underflow is slow
            return np.exp(np.negative(exponents, out=exponents), out=exponents)

        sums = moments(kernel, len(self.y), self.terms, self.y, self.weights, with_squares)
        inverse = inverted(sums.gram, np.einsum("jjp->p", sums.gram), _MOST_LOSS)
        steps = times(inverse, sums.cross)
        leverage = (times(inverse, self.terms) * self.terms).sum(axis=0) * self.weights
        residuals = self.y - (steps * self.terms).sum(axis=0)
        return steps, inverse, sums.squares, residuals, float(np.nansum(leverage))

    def aicc(self, residuals: Array, trace: float) -> float:
        misfit = norm(residuals, self.weights) * self.unit
        return self.fit.response.criteria(misfit, trace)[1]

    def best_width(self) -> float:
        """Down a ladder of halvings, since AICc may dip more than once, then into the best dip."""
        from scipy.optimize import minimize_scalar  # slow to import

        def score(log_width: float) -> float:
            value = self.aicc(*self.solve(math.exp(log_width), with_squares=False)[3:])
            return value if math.isfinite(value) else 1e300

        ladder, scores = math.log(_WIDEST) - math.log(2) * np.array([0, *range(2, 24)]), []
        for rung in ladder:
            scores.append(score(rung))
            if scores[-1] == 1e300 or len(scores) - np.argmin(scores) > 8:
                break
        best = int(np.argmin(scores))
        if best == 0:
            return _WIDEST
        bounds = (ladder[best] - math.log(2), ladder[best - 1])
        ceiling = scores[best] + 10 * len(self.y)  # Brent's parabolas need modest numbers
        found = minimize_scalar(
            lambda at: min(score(at), ceiling), bounds=bounds, options={"xatol": 1e-4}
        )
        return math.exp(found.x if found.fun < scores[best] else ladder[best])


def _refuse_large(fit: Fit, places: Array, bandwidth: float | None) -> None:
    rows, coordinates = places.shape
    if coordinates > MOST_COORDINATES:
        raise RegressionError(
            f"coordinates has {coordinates} columns. Select at most {MOST_COORDINATES}, such as "
            "east and north."
        )
    if len(fit.terms) > MOST_TERMS:
        raise RegressionError(
            Message(
                "{local} is limited to {most} terms, but the model has {terms:,}. Use fewer "
                "predictors.",
                local=Function.LOCAL,
                most=MOST_TERMS,
                terms=len(fit.terms),
            )
        )
    if rows > (MOST_ROWS_SEARCHED if bandwidth is None else MOST_ROWS):
        raise RegressionError(
            Message(
                "{local} is limited to {searched:,} rows, or {most:,} with the option bandwidth, "
                "but there are {rows:,}. Use fewer rows{or_else}.",
                local=Function.LOCAL,
                searched=MOST_ROWS_SEARCHED,
                most=MOST_ROWS,
                rows=rows,
                or_else=", or give the bandwidth" if rows <= MOST_ROWS else "",
            )
        )
