"""How well a fit does, in y's own units, so that different models can be compared."""

import math
from functools import cached_property

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.numerics.arrays import Array, norm, ratio, spread


class Goodness:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.weights = fit, fit.sample.weights

    @cached_property
    def _error_norm(self) -> float:
        return norm(self.fit.residuals, self.weights)

    @cached_property
    def r_squared_of_y(self) -> float:
        fit = self.fit
        if fit.settings.intercept and not fit.log_scale and not math.isnan(fit.r_squared):
            return fit.r_squared  # the same figure, without the cancellation of 1 − SSE/SST
        unexplained = ratio(self._error_norm, spread(fit.sample.y, self.weights))
        return 1.0 - unexplained * unexplained

    @property
    def correlation_index(self) -> float:
        return math.sqrt(self.r_squared_of_y) if self.r_squared_of_y >= 0 else math.nan

    @property
    def f_from_correlation_index(self) -> float:
        estimate, index = self.fit.estimate, self.r_squared_of_y
        if not index >= 0 or math.isnan(estimate.residual_norm):
            return math.nan
        signal = ratio(spread(self.fit.sample.y, self.weights), self._error_norm)
        return index * signal * signal * ratio(estimate.df_residual, estimate.df_model)

    @property
    def regression_sigma(self) -> float:
        return ratio(self._error_norm, math.sqrt(self.fit.observations - 1))

    @property
    def approximation_error(self) -> float:
        """The mean of |e/y|, in per cent."""
        y = self.fit.sample.y
        return 100 * float(np.abs(self.fit.residuals / y).sum()) / len(y) if y.all() else math.nan

    @property
    def predicted_r_squared(self) -> float:
        """1 − PRESS/SST, on the fitted scale."""
        estimate = self.fit.estimate
        if estimate.leverage is None:
            return math.nan
        deleted = estimate.residuals / (1.0 - estimate.leverage())
        total = math.hypot(estimate.explained_norm, estimate.residual_norm)
        unexplained = ratio(norm(deleted, self.weights), total)
        return 1.0 - unexplained * unexplained

    @cached_property
    def criteria(self) -> tuple[float, float, float]:
        """AIC, AICc and BIC of y itself, also when ln y was fitted."""
        fit, estimate = self.fit, self.fit.estimate
        rank, offset = fit.observations - estimate.df_residual, likelihood_offset(fit)
        return information_criteria(estimate.residual_norm, fit.observations, rank, offset)

    @property
    def durbin_watson(self) -> float:
        residuals = self.fit.estimate.residuals
        if self.weights is not None:
            residuals = residuals * np.sqrt(self.weights)
        return ratio(norm(residuals[1:] - residuals[:-1]), norm(residuals)) ** 2


def weights_offset(weights: Array | None) -> float:
    """What weights add to −2 times the log-likelihood."""
    return 0.0 if weights is None else -float(np.log(weights).sum())


def likelihood_offset(fit: Fit) -> float:
    """What weights, and fitting ln y, add to −2 times the log-likelihood of y."""
    offset = weights_offset(fit.sample.weights)
    return offset + 2 * float(fit.problem.response.sum()) if fit.log_scale else offset


def information_criteria(
    residual_norm: float, rows: int, rank: float, offset: float = 0.0
) -> tuple[float, float, float]:
    """AIC, AICc and BIC as R counts them, the variance being a parameter; −∞ for a perfect fit."""
    if rows <= rank or not residual_norm >= 0:
        return math.nan, math.nan, math.nan
    log_norm = math.log(residual_norm) if residual_norm else -math.inf
    deviance = rows * (math.log(2 * math.pi / rows) + 2 * log_norm + 1) + offset
    size = rank + 1
    aic = deviance + 2 * size
    aicc = aic + 2 * size * (size + 1) / (rows - size - 1) if rows > size + 1 else math.nan
    return aic, aicc, deviance + math.log(rows) * size
