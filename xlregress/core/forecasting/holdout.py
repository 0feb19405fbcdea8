"""How the method would have done on the last periods, beside "same as last season"."""

import math
from dataclasses import dataclass

import numpy as np

from xlregress.core.forecasting.ahead import forecast_ahead
from xlregress.core.forecasting.history import (
    FEWEST_VALUES,
    PredictorError,
    checked_predictors,
    checked_series,
    complete_rows,
)
from xlregress.core.numerics.arrays import Array, norm
from xlregress.vocabulary.errors import RegressionError


@dataclass(frozen=True)
class Accuracy:
    mae: float
    rmse: float
    mape: float  # a fraction; NaN if an actual value is zero


@dataclass(frozen=True)
class Holdout:
    start: int  # the first row that was held out
    actual: Array  # NaN at gaps, which count in none of the figures
    forecasts: Array  # NaN, like the limits, where a predictor is missing
    lower: Array
    upper: Array
    naive_forecasts: Array
    naive_season: int  # 1 where the naive forecast is simply the last value
    accuracy: Accuracy
    naive_accuracy: Accuracy
    coverage: float  # the share of the actual values inside the limits


def holdout(
    y: Array, periods: int, season: int, x: Array | None = None, level: float = 0.95
) -> Holdout:
    """Refit without the periods that end at the last usable row, and forecast them."""
    y = checked_series(y, season)
    x = checked_predictors(x, len(y))
    if periods < 1:
        raise RegressionError("The holdout must be at least 1 period.")
    has_predictors = complete_rows(x)
    y = np.where(has_predictors, y, np.nan)
    rows = np.flatnonzero(~np.isnan(y))
    needed = FEWEST_VALUES + x.shape[1]
    if len(rows) < needed or rows[needed - 1] > rows[-1] - periods:
        raise RegressionError(
            f"A holdout of {periods} leaves fewer than the {needed} values that a forecast needs. "
            "Hold out fewer periods, or add earlier ones."
        )
    start = int(rows[-1]) + 1 - periods
    held_out = slice(start, start + periods)

    # A missing predictor gets a stand-in, whose forecast is then blanked.
    known = has_predictors[held_out]
    new_x = np.where(known[:, None], x[held_out], x[rows[-1]])
    try:
        forecast = forecast_ahead(y[:start], periods, season, x[:start], new_x)
    except PredictorError as error:
        raise PredictorError(
            error.column,
            "has no effect that can be measured before the holdout. "
            "Hold out fewer periods, or leave it out.",
        ) from error
    forecasts, lower, upper = np.where(known, [forecast.forecasts, *forecast.limits(level)], np.nan)

    actual = y[held_out]
    observed = ~np.isnan(actual)
    naive_season = season if start - rows[0] >= season else 1
    naive = _same_as_last_season(y[:start], periods, naive_season)
    # The limits of an exact fit have no width, and rounding alone must not count as a miss.
    slack = 1e-9 * np.abs(actual[observed]).max()
    inside = (lower - slack <= actual) & (actual <= upper + slack)
    return Holdout(
        start=start,
        actual=actual,
        forecasts=forecasts,
        lower=lower,
        upper=upper,
        naive_forecasts=naive,
        naive_season=naive_season,
        accuracy=_accuracy(actual[observed], forecasts[observed]),
        naive_accuracy=_accuracy(actual[observed], naive[observed]),
        coverage=float(inside[observed].mean()),
    )


def _same_as_last_season(y: Array, periods: int, season: int) -> Array:
    """The latest value at each position of the cycle, or the latest of all where there is none."""
    rows = np.flatnonzero(~np.isnan(y))
    latest = np.full(season, -1)
    np.maximum.at(latest, rows % season, rows)
    latest[latest < 0] = rows[-1]
    return y[latest[(len(y) + np.arange(periods)) % season]]


def _accuracy(actual: Array, forecasts: Array) -> Accuracy:
    errors = np.abs(actual - forecasts)
    return Accuracy(
        mae=float(errors.mean()),
        rmse=norm(errors) / math.sqrt(len(errors)),
        mape=float((errors / np.abs(actual)).mean()) if actual.all() else math.nan,
    )
