"""x read back from y."""

import numpy as np

from xlregress.core.inference.calibration import invert
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array
from xlregress.core.numerics.distributions import t_critical
from xlregress.results.table import ResultColumn, ResultTable
from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.new_points import NewPoints, forecast
from xlregress.sheet.data.new_values import NewValues
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.phrases import listing


def inverse(analysis: Analysis, readings: NewValues) -> ResultTable:
    fit, options, new_y = analysis.fit, analysis.options, readings.values
    names = tuple(variable.name for variable in fit.model.inputs)
    if len(names) > 1 or names[0] in fit.sample.x.levels:
        raise RegressionError(
            f"x can be read back from y only with one numeric x, but the model has "
            f"{listing(names)}. Select a single column of numbers."
        )
    t = t_critical(options.level, fit.df_tests)

    def band(x: Array) -> tuple[Array, Array]:
        prediction = forecast(analysis, NewPoints(Table(names, x[:, None]), ()))
        if fit.estimate.likelihood:  # the dose that gives a probability, with Fieller's limits
            return prediction.means, t * prediction.mean_errors
        averaged = prediction._replace(weights=prediction.weights * options.replicates)
        return prediction.means, t * averaged.errors

    targets = fit.response.link(new_y)
    found, notes = (
        invert(band, fit.sample.x.column(names[0]), targets),
        analysis.notes + readings.notes,
    )
    solved = ~np.isnan(found.x)
    if found.ambiguous.any():
        notes += (Message("x is {undefined} where the curve takes that y twice within the data."),)
    if (~solved & ~found.ambiguous & ~np.isnan(new_y)).any():
        notes += (Message("x is {undefined} where the curve never reaches that y."),)
    if np.isnan(found.lower + found.upper)[solved].any():
        unweighted = isinstance(analysis.dataset.weights, Columns) and not options.new_weight
        notes += (
            "Limits need the weight of a new reading: add the option new_weight."
            if unweighted
            else Message(
                "A limit is {undefined} where there is no prediction band, or it does not bound x."
            ),
        )
    columns: dict[Key, ResultColumn] = {
        Field.X: found.x,
        Field.LOWER: found.lower,
        Field.UPPER: found.upper,
        Field.EXTRAPOLATED: found.extrapolated,
    }
    return ResultTable(columns, notes, options.level)
