"""The table of REGSEASON."""

import numpy as np

from xlregress.core.forecasting.decomposition import decompose
from xlregress.core.numerics.arrays import Array
from xlregress.results.table import ResultColumn, ResultTable
from xlregress.sheet.time.series import Series
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message


def classical_seasons(series: Series) -> ResultTable:
    if series.season == 1:
        raise RegressionError(
            "These data show no cycle of seasons. Give their dates as time, or the cycle's length "
            "as an option, such as season=12."
        )
    found = decompose(series.y, series.season)
    table = season_table(series, found.indices, found.effects)
    table.notes = list(series.notes)
    if np.isnan(found.indices).all():
        table.notes.append(
            Message("Index is {undefined}, since it needs every value above 0. Use Effect.")
        )
    return table


def season_table(series: Series, indices: Array, effects: Array) -> ResultTable:
    """From figures that start at the series' first period, to calendar order."""
    names, order = series.timeline.seasons(series.season)
    columns: dict[Key, ResultColumn] = {
        Field.SEASON: names,
        Field.INDEX: indices[order],
        Field.EFFECT: effects[order],
    }
    return ResultTable(columns, named_rows=True)
