"""The future values of a series' predictors: the rows of x after the last y, or `new_x`."""

import numpy as np

from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, Indices
from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.grids import as_grid, name_key, transposed
from xlregress.sheet.cells.values import Cells
from xlregress.sheet.data.analysis import analyse_models
from xlregress.sheet.data.new_points import read_new_points
from xlregress.sheet.language.options import Options
from xlregress.sheet.time.series import Series
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.places import Origin


def future_rows(
    series: Series, table: Table, new_x: Cells, options: Options
) -> tuple[Array, Indices]:
    """Complete rows laid out as `table`'s, and the period of each; 0 follows the last y."""
    rows = series.later_rows
    ahead = series.timeline.positions[len(series.past_rows) :] - len(series.y)
    filled = np.flatnonzero(~np.isnan(table.matrix[rows]).all(axis=1))
    rows = rows[: filled[-1] + 1 if len(filled) else 0]
    own, ahead = table.matrix[rows], ahead[: len(rows)]
    if new_x is None:
        for row, column in np.argwhere(np.isnan(own))[:1]:
            cell = series.dataset.x.source(table.names[column]).place(rows[row])
            raise RegressionError(
                Message("{cell} is empty. Give every predictor its future value.", cell=cell)
            )
        return own, ahead
    new = _read_new_x(series, table, new_x, options)
    if not len(own):
        order, ahead = _placed(series, new, new_x)
        return new[order], ahead
    if not np.array_equal(new, table.matrix[np.sort(rows)]):
        raise RegressionError(
            Message(
                "x has future values, in {rows}, and new_x has others. Leave new_x out, or end "
                "the ranges at the last y.",
                rows=series.dataset.y.origin.places(np.sort(rows)),
            )
        )
    return own, ahead


def _read_new_x(series: Series, table: Table, new_x: Cells, options: Options) -> Array:
    # Columns and categories are matched against a fit, so a plain one stands in for the forecast.
    x = series.dataset.x
    dataset = series.dataset._replace(x=x.with_cells({name: x.cells[name] for name in table.names}))
    plain = Options(
        missing="fill-down" if options.missing == "fill-down" else "drop",
        gaps=options.gaps,
        case=options.case,
        categorical=options.categorical,
    )
    points = read_new_points(analyse_models(dataset, ["linear"], plain), new_x)
    new = np.column_stack([points.table.column(name) for name in table.names])
    for row, column in np.argwhere(np.isnan(new))[:1]:
        name = table.names[column]
        wanted = "a category that has occurred" if name in table.levels else "its future value"
        raise RegressionError(f"Period {row + 1} of new_x has no usable {name}. Give it {wanted}.")
    return new


def _placed(series: Series, new: Array, new_x: Cells) -> tuple[Indices, Indices]:
    """The order of new_x's rows in time, and their periods."""
    times, rows = _own_times(series, new_x, len(new)), series.timeline.rows
    if times is None:
        if rows[0] > rows[-1] and not np.array_equal(new, new[::-1]):
            raise RegressionError(
                "The data run newest first, so new_x could run either way. Give new_x a column of "
                "times under the same header as time, or put the future rows in y, time and x."
            )
        return np.arange(len(new)), np.arange(len(new))
    # Rows may skip periods, such as holidays, but no more than they fill.
    coming = series.timeline.values(len(series.y) + np.arange(2 * len(new) + series.season + 1))
    halfway = (coming[1:] + coming[:-1]) / 2
    ahead = np.searchsorted(halfway, times)
    is_off = ~(np.abs(coming[ahead] - times) <= np.diff(coming).min() / 4)
    is_off[np.setdiff1d(np.arange(len(new)), np.unique(ahead, return_index=True)[1])] = True
    if is_off.any():
        raise RegressionError(
            f"The time of period {is_off.argmax() + 1} of new_x is repeated, or is not among the "
            f"{series.timeline.noun}s that follow the last y. Correct it."
        )
    return np.argsort(ahead), np.sort(ahead)


def _own_times(series: Series, new_x: Cells, size: int) -> Array | None:
    """The column of new_x that has the header of `time`."""
    time, grid = series.dataset.others.get("time"), as_grid(new_x)
    if time is None or not time.labelled:
        return None
    for across, lines in ((False, transposed(grid, "new_x")), (True, grid)):
        for header, *cells in lines:
            if name_key(str(header)) == name_key(time.names[0]) and len(cells) >= size:
                origin = Origin(2, across)
                column = Columns.from_rows(as_grid(cells[:size]), 1, [header], "new_x", origin)
                return column.numbers(column.names[0])
    return None
