"""The ways in which errors may carry forward, and the filter that takes each of them out.

Every form is damped Holt-Winters smoothing in its error-correction form. The filter is linear, so
running it over y and over each column of the design turns a regression with such errors into
ordinary least squares.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, Mask

# The share of an error that stays in the level: 0 is plain regression and 1 a random walk.
LEVEL_GAINS = (0.0, 0.04, 0.12, 0.25, 0.45, 0.7, 1.0, 1.3)
# The slope's gain as a share of the level's, each with its prior weight.
SLOPE_SHARES = {0.0: 1.0, 0.08: 0.3, 0.3: 0.3}
SLOPE_DAMPING = 0.9
# Errors that fade, as in an autoregression: the share that lasts, and the rate of the rest.
FADING_ERRORS = ((0.0, 0.5), (0.0, 0.8), (0.1, 0.3), (0.1, 0.6), (0.3, 0.5))
FADING_PRIOR = 0.1
# The season's gain as a share of 1 − α/2, which is half of the largest stable gain.
SEASON_SHARES = (0.0, 0.2, 0.5)


@dataclass(frozen=True)
class ErrorForms:
    """Several forms at once: each field is a column, with a row for each form."""

    level_gain: Array  # α
    slope_gain: Array  # β; a negative one takes an error back out of the level, so that it fades
    season_gain: Array  # γ
    damping: Array  # φ
    prior: Array

    def __len__(self) -> int:
        return len(self.prior)

    def take(self, rows: Indices) -> "ErrorForms":
        return ErrorForms(*(column[rows] for column in vars(self).values()))

    def damped_steps(self, steps: Indices | int) -> Array:
        """φ + φ² + … + φ^steps: how far a slope of 1 moves the level."""
        return self.damping * (1 - self.damping**steps) / (1 - self.damping)

    def carried(self, steps: Indices | int) -> Array:
        """The share of an error that is in the level so many periods later."""
        return self.level_gain + self.slope_gain * self.damped_steps(steps)


@lru_cache(maxsize=2)
def error_forms(seasonal: bool) -> ErrorForms:
    """Every form that is tried."""
    plain = [
        (gain, gain * share, SLOPE_DAMPING, prior)
        for gain in LEVEL_GAINS
        for share, prior in SLOPE_SHARES.items()
        if gain or not share
    ]
    plain += [
        (1.0, -(1 - lasting) * (1 - rate) / rate, rate, FADING_PRIOR)
        for lasting, rate in FADING_ERRORS
    ]
    rows = [
        (level, slope, share * (1 - level / 2), damping, prior)
        for share in (SEASON_SHARES if seasonal else (0.0,))
        for level, slope, damping, prior in plain
    ]
    return ErrorForms(*np.array(rows).T[:, :, None])


class Smoother:
    """The level, slope and season of several columns under several forms, all starting at zero."""

    def __init__(self, forms: ErrorForms, season: int, width: int) -> None:
        self.forms = forms
        self.level = np.zeros((len(forms), width))
        self.slope = np.zeros_like(self.level)
        self.seasonal = np.zeros((season, *self.level.shape))
        self._time = 0
        self._gap_length = 0
        self._met_gap = False
        # The variance that gaps have added to the level, in units of the one-step variance.
        self._level_variance = np.zeros((len(forms), 1))

    def run(self, columns: Array, observed: Mask) -> tuple[Array, Array]:
        """Take in further rows. Return their one-step errors, rows × forms × columns, and weights.

        A weight is 0 at a gap, less than 1 just after it, and 1 otherwise.
        """
        forms, level, slope = self.forms, self.level, self.slope
        seasonal = list(self.seasonal)
        # The loop is faster when its arrays all have one shape.
        level_gain, slope_gain, season_gain, damping = (
            np.repeat(column, level.shape[1], axis=1)
            for column in (forms.level_gain, forms.slope_gain, forms.season_gain, forms.damping)
        )
        errors = np.repeat(columns[:, None, :], len(forms), axis=1)
        weights = np.ones((len(columns), len(forms), 1))
        for row, (error, seen) in enumerate(zip(errors, observed.tolist(), strict=True)):
            effect = seasonal[(self._time + row) % len(seasonal)]
            slope *= damping
            level += slope
            error -= level
            error -= effect
            if not seen:
                weights[row] = 0.0
                self._pass_gap()
                continue
            news = error
            if self._met_gap:
                weights[row] = self._weigh_after_gap()
                news = error * weights[row]
                level += error - news  # the part of the error that arose during the gap
            level += level_gain * news
            slope += slope_gain * news
            effect += season_gain * news
        self._time += len(columns)
        return errors, weights

    def _pass_gap(self) -> None:
        self._met_gap = True
        self._gap_length += 1
        self._level_variance += self.forms.carried(self._gap_length) ** 2

    def _weigh_after_gap(self) -> Array:
        """One step of the Kalman filter for the level alone, exact where only the level moves."""
        self._gap_length = 0
        weight = 1 / (1 + self._level_variance)
        self._level_variance *= weight * (1 - self.forms.level_gain) ** 2
        return weight

    def ahead(self, periods: int) -> tuple[Array, Array]:
        """Forecasts, forms × periods × columns, and their variance over the one-step variance."""
        steps = np.arange(1, periods + 1)
        season = len(self.seasonal)
        forecasts = (
            self.level[:, None]
            + self.forms.damped_steps(steps)[:, :, None] * self.slope[:, None]
            + self.seasonal[(self._time + steps - 1) % season].transpose(1, 0, 2)
        )
        squares = (self.forms.carried(steps) + self.forms.season_gain * (steps % season == 0)) ** 2
        return forecasts, 1 + self._level_variance + np.cumsum(squares, axis=1) - squares
