"""y as a method sees it: the scale on which it is fitted, and the way back to its own units."""

import copy
import math
from enum import Enum, auto
from functools import cached_property
from typing import Self

import numpy as np

from xlregress.core.model.domain import logarithm_of_y
from xlregress.core.model.expression import Variable
from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample
from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Message, Text


class Topic(Enum):
    """The kinds of result in which a reader may need telling of the scale."""

    COEFFICIENTS = auto()
    STATISTICS = auto()
    RESIDUALS = auto()
    FORECASTS = auto()
    COMPARISON = auto()
    LOCAL_FITS = auto()


class Response:
    """y itself, with normal errors. Each other scale overrides what differs."""

    is_transformed = False  # the fitted scale is not y's own
    is_linear_in_terms = True  # on the fitted scale, the fit is the design times the coefficients
    change_unit = ""  # of what `change` gives
    headline: tuple[Field, ...] = ()  # key figures, where the method's own would mislead

    def __init__(self, sample: Sample, model: Model) -> None:
        self.sample, self.model = sample, model
        self.values = sample.y  # on the fitted scale

    def with_values(self, values: Array) -> Self:
        other = copy.copy(self)
        other.values = values
        return other

    def link(self, y: Array) -> Array:
        """From y's units to the fitted scale."""
        return y

    def inverse_link(self, values: Array) -> Array:
        return values

    def inverse_link_slope(self, values: Array) -> Array:
        return np.ones_like(values)

    def inverse_link_text(self, text: str) -> str:
        """The formula for y, given that for the fitted scale."""
        return text

    def fitted(self, residuals: Array) -> Array:
        """In y's units, from the residuals on the fitted scale."""
        return self.sample.y - residuals

    def residuals(self, residuals: Array) -> Array:
        """y − ŷ in y's units, from the residuals on the fitted scale."""
        return residuals

    def change(self, steps: Array, is_small: bool = False) -> Array:
        """What these steps on the fitted scale do to y."""
        return steps

    def as_reported(self, coefficients: Array) -> Array:
        """From the fitted scale to the equation as it is written. There is a row for each term."""
        return coefficients

    def linear_coefficients(self, coefficients: Array) -> Array:
        """Those that multiply the design's columns, from those that were estimated."""
        return coefficients

    def criteria(self, residual_norm: float, rank: float) -> tuple[float, float, float]:
        """AIC, AICc and BIC of y itself, as R counts them. A perfect fit has −∞."""
        rows = len(self.values)
        if rows <= rank or not residual_norm >= 0:
            return math.nan, math.nan, math.nan
        log_norm = math.log(residual_norm) if residual_norm else -math.inf
        deviance = rows * (math.log(2 * math.pi / rows) + 2 * log_norm + 1) + self._offset
        return information_criteria(deviance, rows, rank + 1)  # the variance is a parameter too

    def caveats(self, topic: Topic) -> tuple[Text, ...]:
        return ()

    @cached_property
    def _offset(self) -> float:
        """What the weights add to −2 times the log-likelihood."""
        weights = self.sample.weights
        return 0.0 if weights is None else -float(np.log(weights).sum())


class LogResponse(Response):
    """ln y, with normal errors. Fitted values are medians."""

    is_transformed = True
    change_unit = "%"
    headline = (
        Field.OBSERVATIONS, Field.R_SQUARE_OF_Y, Field.CORRELATION_INDEX, Field.REGRESSION_SIGMA,
        Field.APPROXIMATION_ERROR, Field.F, Field.SIGNIFICANCE_F,
    )  # fmt: skip

    def __init__(self, sample: Sample, model: Model, intercept: bool = True) -> None:
        super().__init__(sample, model)
        self.values, self.intercept = logarithm_of_y(sample), intercept

    def link(self, y: Array) -> Array:
        return np.log(y)

    def inverse_link(self, values: Array) -> Array:
        return np.exp(values)

    def inverse_link_slope(self, values: Array) -> Array:
        return np.exp(values)

    def inverse_link_text(self, text: str) -> str:
        return f"EXP({text})"

    def fitted(self, residuals: Array) -> Array:
        return self.sample.y * np.exp(-residuals)

    def residuals(self, residuals: Array) -> Array:
        return self.sample.y * -np.expm1(-residuals)

    def change(self, steps: Array, is_small: bool = False) -> Array:
        return 100 * (steps if is_small else np.expm1(steps))

    def as_reported(self, coefficients: Array) -> Array:
        values = coefficients.copy()
        if not self.intercept and self.model.exponentiated == "first":
            return values  # there is no a, so the first is a rate like the rest
        chosen = values[self.model.exponentiated_terms]
        chosen[:] = np.where(np.abs(chosen) < 708, np.exp(np.clip(chosen, -708, 708)), math.nan)
        return values

    def caveats(self, topic: Topic) -> tuple[Text, ...]:
        return (self._scale_caveat(topic), *self._through_one())

    def _scale_caveat(self, topic: Topic) -> Text:
        if topic is Topic.COEFFICIENTS and self.model.exponentiated == "none":
            return _on_logs(self.sample, ", so the coefficients and tests are on the log scale")
        if topic in _WHAT_IS_ON_LOGS:
            return _on_logs(self.sample, _WHAT_IS_ON_LOGS[topic])
        return _OTHER_CAVEATS[topic]

    def _through_one(self) -> tuple[Text, ...]:
        if self.intercept:
            return ()
        lone = (term[0] for term in self.model.terms if len(term) == 1)
        if any(isinstance(f, Variable) and f.name in self.sample.x.levels for f in lone):
            return ()  # each category has a constant of its own
        return (
            f"With intercept=no, a curve fitted on LN({self.sample.y_name}) goes through "
            f"{self.sample.y_name} = 1, not 0, where every term is 0.",
        )

    @cached_property
    def _offset(self) -> float:
        """The Jacobian of the logarithm makes the likelihood that of y."""
        return Response(self.sample, self.model)._offset + 2 * float(self.values.sum())


class CurveResponse(Response):
    """y itself under a·e^(bx) or its kin, whose a and b are estimated as they are written."""

    is_linear_in_terms = False

    def inverse_link_text(self, text: str) -> str:
        return f"EXP({text})"

    def linear_coefficients(self, coefficients: Array) -> Array:
        values = coefficients.copy()
        chosen = values[self.model.exponentiated_terms]
        np.log(np.abs(chosen), out=chosen)
        return values


_WHAT_IS_ON_LOGS = {
    Topic.COEFFICIENTS: ": coefficients and limits are those of the curve itself, while standard "
    "errors and tests are on the log scale",
    Topic.STATISTICS: ": R Square, Standard Error, sums of squares and F are on that log scale",
    Topic.LOCAL_FITS: ": standard errors are on that scale",
}
_OTHER_CAVEATS = {
    Topic.RESIDUALS: "Fitted values are medians; the last four columns are on the log scale.",
    Topic.FORECASTS: "Forecasts from a fit on ln y are medians; Standard Error is on the log "
    "scale.",
    Topic.COMPARISON: "For a model fitted on ln y, F and its P-value are on the log scale.",
}


def _on_logs(sample: Sample, consequence: str) -> Message:
    return Message("The model was fitted on LN({y}){then}.", y=sample.y_name, then=consequence)


def normal_response(sample: Sample, model: Model, settings: Settings) -> Response:
    """y, or ln y where the model asks for it."""
    if not model.log_y:
        return Response(sample, model)
    if not settings.intercept and model.name == "power":
        # Whoever asks this mostly wants the origin, and would get the point (1, 1).
        raise RegressionError(
            "intercept=no cannot be used with the power model: a rising power curve goes through "
            '0 already. Remove the option; or, to fix a at 1, type terms such as "LN(y) ~ LN(x1)".'
        )
    return LogResponse(sample, model, settings.intercept)


def information_criteria(deviance: float, rows: int, size: float) -> tuple[float, float, float]:
    """AIC, AICc and BIC, from −2 times the log-likelihood and the number of parameters."""
    aic = deviance + 2 * size
    aicc = aic + 2 * size * (size + 1) / (rows - size - 1) if rows > size + 1 else math.nan
    return aic, aicc, deviance + math.log(rows) * size
