"""The tables of REGAHEAD: the forecasts, and behind them what was found."""

from dataclasses import replace

import numpy as np

from xlregress.core.forecasting.ahead import Forecast, forecast_ahead
from xlregress.core.forecasting.history import PredictorError
from xlregress.core.forecasting.holdout import Holdout, holdout
from xlregress.core.numerics.arrays import Array, Indices
from xlregress.results.table import ResultColumn, ResultTable, figures, from_rows
from xlregress.results.time.findings import findings, holdout_finding
from xlregress.results.time.seasons import season_table
from xlregress.sheet.language.options import Options
from xlregress.sheet.time.predictors import Predictors
from xlregress.sheet.time.series import Series
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.fields import Field, Key

FORMAT_AS_DATES = "If Period shows plain numbers, format it as dates."


def forecasts(series: Series, x: Predictors, periods: int | None, options: Options) -> ResultTable:
    ahead, level = _periods_ahead(x, periods, options), options.level
    forecast, held = _run(series, x, ahead, options)
    notes = [*series.notes, *x.notes, *findings(series, forecast, x.terms, level)]
    further = [_figures(series, forecast, x, held), _seasons(series, forecast)]
    if x.terms:
        names = [term.name for term in x.terms]
        effects = list(zip(names, forecast.effects, forecast.effect_errors, strict=True))
        further.append(from_rows((Field.TERM, Field.COEFFICIENT, Field.STANDARD_ERROR), effects))
    values = np.array([forecast.forecasts, *forecast.limits(level)])[:, ahead]
    table = ResultTable(_columns(series, len(series.y) + ahead, values), level=level)
    if held:
        notes.append(holdout_finding(series, held, level))
        further.append(_held_out(series, held, level))
        if not len(ahead):
            table = further[-1]
            notes.append("x has no future values, so these are the periods that were held back.")
    if series.timeline.spacing.are_dates and not series.timeline.template:
        notes.append(FORMAT_AS_DATES)
    return replace(table, notes=notes, further=further)


def _periods_ahead(x: Predictors, periods: int | None, options: Options) -> Indices:
    if periods and periods > len(x.ahead):
        raise RegressionError(
            f"periods is {periods:,}, but x has future values for {len(x.ahead):,}. Give them for "
            "each period: as new_x, or in rows of x that have no y."
        )
    if not len(x.ahead) and not options.holdout:
        raise RegressionError(
            "A forecast from x needs x's future values. Give them as new_x, or in rows of x that "
            "have no y."
        )
    return x.ahead[:periods]


def _run(
    series: Series, x: Predictors, ahead: Indices, options: Options
) -> tuple[Forecast, Holdout | None]:
    # A period that has no row, such as a holiday, gets a stand-in and is never shown.
    future = np.zeros((int(ahead[-1]) + 1 if len(ahead) else 1, len(x.terms)))
    future[:] = np.nanmedian(x.past, axis=0) if x.terms else 0.0
    future[ahead] = x.future[: len(ahead)]
    try:
        forecast = forecast_ahead(series.y, len(future), series.season, x.past, future)
        if not options.holdout:
            return forecast, None
        return forecast, holdout(series.y, options.holdout, series.season, x.past, options.level)
    except PredictorError as error:
        raise NumericalError(f'"{x.terms[error.column].name}" {error.problem}') from None


def _columns(series: Series, positions: Indices, values: Array) -> dict[Key, ResultColumn]:
    keys = (Field.PERIOD, Field.FORECAST, Field.LOWER, Field.UPPER)
    return dict(zip(keys, [series.timeline.periods(positions), *values], strict=True))


def _held_out(series: Series, held: Holdout, level: float) -> ResultTable:
    positions = held.start + np.arange(len(held.actual))
    columns = _columns(series, positions, np.array([held.forecasts, held.lower, held.upper]))
    return ResultTable({**columns, Field.ACTUAL: held.actual}, level=level, shown_columns=4)


def _figures(
    series: Series, forecast: Forecast, x: Predictors, held: Holdout | None
) -> ResultTable:
    values: dict[Key, float] = {
        Field.OBSERVATIONS: forecast.count,
        Field.TREND: forecast.trend,
        Field.SEASON_LENGTH: series.season if forecast.season else 1,
        Field.CARRY_FORWARD: forecast.carry_forward,
        Field.TYPICAL_ERROR: forecast.typical_error,
    }
    for term, effect in zip(x.terms, forecast.effects, strict=True):
        values[Field.COEFFICIENT_OF.of(term.name)] = effect
    if held:
        values |= {
            Field.RMSE: held.accuracy.rmse,
            Field.MAE: held.accuracy.mae,
            Field.MAPE: 100 * held.accuracy.mape,
            Field.INSIDE_LIMITS: 100 * held.coverage,
            Field.NAIVE_RMSE: held.naive_accuracy.rmse,
            Field.NAIVE_MAE: held.naive_accuracy.mae,
            Field.NAIVE_MAPE: 100 * held.naive_accuracy.mape,
        }
    return figures(values)


def _seasons(series: Series, forecast: Forecast) -> ResultTable:
    """Both forms, whichever was fitted, so that a formula survives a change in the data."""
    season, length = forecast.season, series.season
    if season is None:
        return season_table(series, np.ones(length), np.zeros(length))
    size = float(np.nanmean(series.y[-length:]))
    if season.multiplicative:
        return season_table(series, season.pattern, size * (season.pattern - 1))
    indices = 1 + season.pattern / (size if size > 0 else np.nan)
    return season_table(series, indices, season.pattern)
