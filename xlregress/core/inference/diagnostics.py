"""Tests of what least squares assumes, each with the size of the departure beside its p-value."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.covariance import sandwich, wald_f
from xlregress.core.fitting.fit import Fit
from xlregress.core.numerics.arrays import Array, norm
from xlregress.core.numerics.distributions import chi2_upper, f_upper

SHAPIRO_MOST_ROWS = 5_000  # its p-value is not known beyond


class Diagnosis(NamedTuple):
    statistic: float
    p_value: float
    size: float


class Residuals:
    """A fit's weighted residuals at unit length, and orthonormal columns for its design."""

    def __init__(self, fit: Fit) -> None:
        self.fit, estimate, weights = fit, fit.estimate, fit.sample.weights
        self.root_weights = np.ones(fit.observations) if weights is None else np.sqrt(weights)
        self.scale = norm(estimate.residuals, weights)
        self.values = estimate.residuals * self.root_weights / self.scale
        self.fitted = fit.response.values - estimate.residuals
        if estimate.coordinates is None:  # a curve: its values stand in for a design
            ones = np.ones((fit.observations, 1))
            self.columns = np.hstack([ones, _unit_range(self.fitted - self.fitted[0])[:, None]])
            self.basis = _orthogonalised(ones[:, :0], self.columns * self.root_weights[:, None])
        else:
            self.columns = self.basis = estimate.coordinates.basis.coordinates
            if weights is not None:
                self.basis = self.columns * self.root_weights[:, None]

    def reset(self) -> Diagnosis | None:
        """Ramsey's test of the squares and cubes of the fitted values; size is their partial R²."""
        fit = self.fit
        fitted = _unit_range(self.fitted - self.fitted.mean() * fit.settings.intercept)
        squares = fitted * fitted * self.root_weights
        added = _orthogonalised(self.basis, np.array([squares, squares * fitted]).T)
        extra, effects = added.shape[1], self.values @ added
        df = fit.estimate.df_residual - extra
        if not extra or df < 1:
            return None
        left, share = self.values - added @ effects, float(effects @ effects)
        f = share / extra / max(float(left @ left) / df, 1e-300)
        if fit.settings.se != "classical":
            wider = np.hstack([self.basis, added])
            robust = sandwich(
                fit.problem,
                wider / self.root_weights[:, None],
                left / self.root_weights,
                lambda: np.minimum(np.einsum("ij,ij->i", wider, wider), 1 - 1e-12),
            )
            f, df = wald_f(effects, robust.root[-extra:]), robust.df
        return None if math.isnan(f) else Diagnosis(f, f_upper(f, extra, df), share)

    def breusch_pagan(self) -> Diagnosis | None:
        """Koenker's form; size is how much the variance varies, relative to its mean."""
        rows = len(self.values)
        if self.columns is self.basis and self.fit.settings.intercept:
            directions = self.basis[:, 1:]
        else:
            directions = _orthogonalised(np.full((rows, 1), rows**-0.5), self.columns)
        squares = self.values * self.values * rows - 1.0
        if not directions.shape[1] or norm(squares) < 1e-9:
            return None
        explained = norm(squares @ directions)
        statistic = rows * (explained / norm(squares)) ** 2
        return Diagnosis(
            statistic, chi2_upper(statistic, directions.shape[1]), explained / rows**0.5
        )

    def breusch_godfrey(self) -> Diagnosis | None:
        """Of order 1; size is the autocorrelation."""
        previous = np.concatenate([[0.0], self.values[:-1]])
        added = _orthogonalised(self.basis, previous[:, None])
        if not added.shape[1]:
            return None
        statistic = len(previous) * float(self.values @ added[:, 0]) ** 2
        return Diagnosis(statistic, chi2_upper(statistic, 1), abs(float(self.values @ previous)))

    def shapiro_wilk(self) -> Diagnosis | None:
        """Size is 1 − W. A long sample is thinned evenly."""
        from scipy.stats import shapiro

        rows = len(self.values)
        chosen = self.values[np.linspace(0, rows - 1, min(rows, SHAPIRO_MOST_ROWS)).astype(np.intp)]
        if np.ptp(chosen) < 1e-15:
            return None
        w, p_value = shapiro(chosen)
        return Diagnosis(float(w), float(p_value), 1.0 - float(w))


def _unit_range(values: Array) -> Array:
    return values / (np.abs(values).max() or 1.0)


def _orthogonalised(basis: Array, candidates: Array) -> Array:
    """Orthonormal columns for what the candidates add to an orthonormal basis."""
    added: list[Array] = []
    for candidate in candidates.T:
        rest = candidate - basis @ (candidate @ basis)
        for direction in added:
            rest -= direction * (direction @ rest)
        if (length := norm(rest)) > 1e-7 * norm(candidate):
            added.append(rest / length)
    return np.array(added).reshape(len(added), len(basis)).T
