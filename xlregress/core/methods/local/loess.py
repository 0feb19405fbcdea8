"""Local quadratic regression with tricube weights: R's loess with surface="direct"."""

import math
from itertools import combinations_with_replacement

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.local import power_sums
from xlregress.core.methods.local.moments import blocks, inverted, moments, squared_distances
from xlregress.core.methods.local.smoother import (
    Data,
    Smoothed,
    refuse_many_points,
    smoothed,
    smoother_estimate,
    standard_deviations,
)
from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.phrases import listing

DEFAULT_SPAN, SMALLEST_SPAN = 0.75, 0.001
MOST_PREDICTORS = 4
MOST_ROWS_ALONG_ONE, MOST_ROWS = 2_000_000, 20_000
_MOST_CAREFUL_WORK = 6e9  # points × rows × terms², where sums are not accurate enough
_MOST_LOSS = 1e7  # how much normal equations may magnify rounding
_FEW_PAIRS = 60_000  # points × rows, below which weighing every pair is the quicker way


def loess(problem: Problem) -> Estimate:
    data = Data(problem)
    _refuse_unsuitable(data)
    smoother = _Loess(data, problem.settings.span)
    span = smoother.span
    description = f"Loess fits a quadratic around each point, with span={span:.6g}."
    return smoother_estimate(data, smoother, {Field.SPAN: span}, description)


def _refuse_unsuitable(data: Data) -> None:
    rows, columns = data.x.shape
    if data.design.codings:
        raise RegressionError(
            f"method=loess needs numbers, but {listing(data.design.codings)} holds categories. "
            "Leave it out, or use method=kernel."
        )
    if columns > MOST_PREDICTORS:
        raise RegressionError(
            f"method=loess takes at most {MOST_PREDICTORS} predictors, not {columns:,}. Use "
            "fewer, or method=kernel."
        )
    if rows > (MOST_ROWS_ALONG_ONE if columns == 1 else MOST_ROWS):
        raise RegressionError(
            f"method=loess is limited to {MOST_ROWS_ALONG_ONE:,} rows with one predictor and "
            f"{MOST_ROWS:,} with several, but there are {rows:,}. Use fewer rows."
        )


def _checked_span(span: float | None, rows: int, terms: int) -> float:
    needed = terms + 2  # the last neighbour has no weight, and an exact fit smooths nothing
    if rows < needed:
        raise NumericalError(
            f"method=loess needs at least {needed} complete rows here, but there are only {rows}. "
            "Add rows, or fit a line."
        )
    least = max(math.ceil(1000 * needed / rows) / 1000, SMALLEST_SPAN)
    if span is not None and (rows * span + 1e-5 < needed or span < SMALLEST_SPAN):
        raise NumericalError(
            f"span={span:.6g} is too small to smooth {rows:,} rows. Use span={least:g} or more."
        )
    return max(DEFAULT_SPAN, least) if span is None else span


class _Loess:
    def __init__(self, data: Data, span: float | None) -> None:
        rows, columns = data.x.shape
        order = np.argsort(data.x[:, 0])
        self.x, self.y = np.asfortranarray(data.x[order]), data.y[order]
        self.weights, self.centre = data.weights[order], self.x[rows // 2].copy()
        self.units = np.ones(1)
        if columns > 1:
            self.centre, self.units = np.median(self.x, axis=0), _trimmed_deviations(self.x)
            self.x = (self.x - self.centre) / self.units
        # The square of a column with two values repeats the column.
        binary = [((c == c.min()) | (c == c.max())).all() and columns > 1 for c in self.x.T]
        pairs = combinations_with_replacement(range(columns), 2)
        self.pairs = [(i, j) for i, j in pairs if i != j or not binary[i]]
        self.span = _checked_span(span, rows, 1 + columns + len(self.pairs))
        self.neighbours = math.floor(rows * min(self.span, 1.0) + 1e-5)
        self.stretch = math.sqrt(max(self.span, 1.0))

    def __call__(self, points: Array) -> Smoothed:
        if self.x.shape[1] > 1:
            refuse_many_points(len(points), len(self.x))
            points = (points - self.centre) / self.units
            return self._mended(points, self._by_pairs(points, 0.0))
        distinct, places = np.unique(points[:, 0], return_inverse=True)
        points = distinct[:, None]
        is_small = len(points) * len(self.x) < _FEW_PAIRS
        found = self._by_pairs(points, self.centre) if is_small else self._by_powers(distinct)
        return Smoothed(*(values[places] for values in self._mended(points, found)))

    def _terms(self, columns: list[Array]) -> Array:
        products = [columns[i] * columns[j] for i, j in self.pairs]
        return np.array([np.ones_like(columns[0]), *columns, *products])

    def _kernel(self, points: Array) -> Array:
        if self.x.shape[1] == 1:
            distances = np.abs(points - self.x[:, 0])
            radii = power_sums.radii_along(self.x[:, 0], points[:, 0], self.neighbours)
        else:
            distances = np.sqrt(squared_distances(points, self.x))
            radii = np.partition(distances, self.neighbours - 1)[:, self.neighbours - 1]
        shares = distances / (radii * self.stretch)[:, None]
        near = 1.0 - shares * shares * shares
        np.fmax(near, 0.0, out=near)
        near *= near * near
        # Where ties put every neighbour at the full radius, all get the same weight.
        empty = np.flatnonzero(near.max(axis=1) < 1e-36)
        near[empty] = distances[empty] <= radii[empty, None]
        return near

    def _by_pairs(self, points: Array, origin: Array | float) -> Smoothed:
        terms = self._terms(list((self.x - origin).T))
        sums = moments(lambda b: self._kernel(points[b]), len(points), terms, self.y, self.weights)
        inverse = inverted(sums.gram, None, _MOST_LOSS)
        return smoothed(sums, inverse, self._terms(list((points - origin).T)))

    def _by_powers(self, points: Array) -> Smoothed:
        x = self.x[:, 0]
        radii = power_sums.radii_along(x, points, self.neighbours) * self.stretch
        parts = power_sums.quadratic_moments(x, self.y, self.weights, points, radii)
        found = [
            smoothed(sums, inverted(sums.gram, sizes, _MOST_LOSS / 10), terms)
            for sums, terms, sizes in parts
        ]
        return Smoothed(*np.concatenate(found, axis=1))

    def _mended(self, points: Array, found: Smoothed) -> Smoothed:
        """With the points that sums could not serve done one by one."""
        failed = np.flatnonzero(~(found.variances > 0))
        terms = 1 + self.x.shape[1] + len(self.pairs)
        if len(failed) * len(self.x) * terms**2 > _MOST_CAREFUL_WORK:
            raise RegressionError(
                "x lies in clusters too tight for method=loess to smooth this many rows in good "
                "time. Smooth each cluster by itself, take logarithms, or use fewer rows."
            )
        for block in blocks(len(failed), len(self.x) * terms):
            shares, own_shares = self._shares(points[failed[block]])
            found.values[failed[block]] = shares @ self.y
            found.variances[failed[block]] = (shares * shares) @ (1 / self.weights)
            found.own_shares[failed[block]] = own_shares
        return found

    def _shares(self, points: Array) -> tuple[Array, Array]:
        """What each y counts for at each point, by Gram-Schmidt. A dependent term is left out."""
        roots = np.sqrt(self._kernel(points) * self.weights)
        gaps = [column - at[:, None] for column, at in zip(self.x.T, points.T, strict=True)]
        basis = (self._terms(gaps) * roots).transpose(1, 0, 2)  # points × terms × rows
        at_point = np.zeros(basis.shape[:2])
        at_point[:, 0] = 1.0
        for j in range(basis.shape[1]):
            term, earlier = basis[:, j], basis[:, :j]
            before = np.linalg.norm(term, axis=1)
            for _ in range(2 if j else 0):
                overlaps = (earlier @ term[:, :, None])[:, :, 0]
                term -= (overlaps[:, None] @ earlier)[:, 0]
                at_point[:, j] -= (overlaps * at_point[:, :j]).sum(axis=1)
            after = np.linalg.norm(term, axis=1)
            factors = np.where(after > 1e-10 * before, 1 / after, 0.0)
            term *= factors[:, None]
            at_point[:, j] *= factors
        return (at_point[:, None] @ basis)[:, 0] * roots, (at_point * at_point).sum(axis=1)


def _trimmed_deviations(x: Array) -> Array:
    """Standard deviations without the outer tenths, as R's; with them where nothing else varies."""
    trim = math.ceil(len(x) / 10)
    inner = np.sort(x, axis=0)[trim:-trim]
    trimmed = standard_deviations(inner) if len(inner) > 1 else np.zeros(x.shape[1])
    return np.where(trimmed > 0, trimmed, standard_deviations(x))
