"""Tables with a row for each observation or each new point."""

import numpy as np

from xlregress.core.inference.influence import influence
from xlregress.core.inference.prediction import extrapolated
from xlregress.results.cells import as_cells, as_rows, lined_up
from xlregress.results.table import Output, from_columns, percent
from xlregress.sheet.cells.values import Result
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.new_points import NewPoints, forecast


def residuals(analysis: Analysis) -> Output:
    fit, dataset = analysis.fit, analysis.dataset
    y, fitted, errors, measures = fit.sample.y, fit.fitted, fit.residuals, influence(fit)
    columns = {
        "Fitted": fitted,
        "Residual": errors,
        "Error %": 100 * errors / y,
        "Efficiency": np.where(fitted > 0, y / fitted, np.nan),
        "Standardized": measures.standardized,
        "Studentized": measures.studentized,
        "Leverage": measures.leverage,
        "Cook's D": measures.cooks_distance,
    }
    notes = analysis.notes
    if fit.log_scale:
        notes += ("Fitted values are medians; the last four columns are on the log scale.",)
    positions, size = fit.sample.positions + dataset.gap, dataset.y.size + dataset.gap
    return from_columns({k: lined_up(v, positions, size) for k, v in columns.items()}, notes)


def forecasts(analysis: Analysis, points: NewPoints) -> Output:
    fit, level = analysis.fit, analysis.options.level
    prediction, at = forecast(analysis, points), percent(level)
    values = prediction.values
    if not analysis.options.show:
        return Output(("Forecast",), (values,), named_rows=False, bare=_bare(values, points))
    outside = extrapolated(fit, points.table)
    unknown = ~np.isfinite(values)
    notes = analysis.notes + points.notes
    if unknown.any() and not points.notes:
        notes += ("A forecast is #N/A where new_x is missing or outside what the model allows.",)
    if fit.log_scale:
        notes += ("Forecasts from a fit on ln y are medians; Standard Error is on the log scale.",)
    if np.isnan(np.broadcast_to(prediction.weights, len(values))[~unknown]).any():
        notes += ("Limits for a new observation need its weight: add the option new_weight.",)
    header = ("Forecast", "Standard Error", f"Lower {at}", f"Upper {at}")
    return Output(
        (*header, f"Mean Lower {at}", f"Mean Upper {at}", "Extrapolated"),
        (
            values,
            prediction.errors,
            *prediction.limits(level),
            *prediction.limits(level, of_mean=True),
            outside,
        ),
        notes,
        named_rows=False,
    )


def _bare(values: np.ndarray, points: NewPoints) -> Result:
    if len(values) == 1:
        return as_cells(values)[0]
    return [as_cells(values)] if points.across else as_rows([values])
