"""A generalised linear model at its maximum, and the figures that follow from that."""

import math
from functools import cached_property

import numpy as np

from xlregress.core.fitting import scoring
from xlregress.core.fitting.distribution import NegativeBinomial
from xlregress.core.fitting.scoring import Maximum, Objective
from xlregress.core.numerics.arrays import Array, ratio


class Likelihood:
    """`columns` are the basis's coordinates, of which the first is the intercept's."""

    def __init__(
        self,
        objective: Objective,
        columns: Array,
        maximum: Maximum,
        trials: Array | None,
        intercept: bool,
    ) -> None:
        self.distribution, self.linear = maximum.distribution, maximum.linear
        self.objective = objective._replace(distribution=self.distribution)
        self.columns, self.maximum, self.trials = columns, maximum, trials
        self.intercept, self.is_penalised = intercept, objective.penalised is not None

    @cached_property
    def mean(self) -> Array:
        return self.distribution.mean(self.linear)

    @cached_property
    def deviance(self) -> float:
        return self.objective.deviance(self.linear)

    @cached_property
    def null_deviance(self) -> float:
        plain = self.objective._replace(penalised=None)
        return plain.deviance(scoring.maximise(plain, self._null_columns).linear)

    @cached_property
    def log_likelihood(self) -> float:
        return self._log_likelihood(self.objective, self.linear)

    @cached_property
    def null_log_likelihood(self) -> float:
        if not isinstance(self.distribution, NegativeBinomial):
            return self.log_likelihood - (self.null_deviance - self.deviance) / 2
        null = scoring.maximise_with_theta(self.objective, self._null_columns)
        changed = self.objective._replace(distribution=null.distribution)
        return self._log_likelihood(changed, null.linear)

    @property
    def mcfadden(self) -> float:
        return 1 - ratio(self.log_likelihood, self.null_log_likelihood)

    def loss_within(self, directions: Array) -> float:
        """The least loss of the smaller model whose coordinates these columns span."""
        if directions.shape[1] == self.columns.shape[1]:
            return self.objective.loss(self.linear)
        return self.objective.loss(
            scoring.maximise(self.objective, self.columns @ directions).linear
        )

    @cached_property
    def scores(self) -> Array:
        return self.objective.weighted(self.distribution.scoring(self.objective.y, self.linear)[0])

    @cached_property
    def working_weights(self) -> Array:
        weights = self.distribution.scoring(self.objective.y, self.linear)[1]
        return np.maximum(self.objective.weighted(weights), 1e-300)

    @cached_property
    def leverage(self) -> Array:
        hat = scoring.leverage(self.columns, self.working_weights)
        return np.where(hat > 1 - 1e-10, 1.0, hat)

    @property
    def pearson_residuals(self) -> Array:
        return self.scores / np.sqrt(self.working_weights)

    @property
    def deviance_residuals(self) -> Array:
        each = self.objective.weighted(self.distribution.deviances(self.objective.y, self.linear))
        return np.copysign(np.sqrt(each), self.scores)

    @property
    def dispersion(self) -> float:
        """Pearson's chi-square over its degrees of freedom."""
        rows, rank = self.columns.shape
        return float((self.pearson_residuals**2).sum()) / (rows - rank) if rows > rank else math.nan

    @property
    def _null_columns(self) -> Array:
        return self.columns[:, : int(self.intercept)]

    def _log_likelihood(self, objective: Objective, linear: Array) -> float:
        trials = 1.0 if self.trials is None else self.trials
        saturated = objective.weighted(
            objective.distribution.saturated(objective.y, trials) / trials
        )
        return float(saturated.sum()) - objective.deviance(linear) / 2
