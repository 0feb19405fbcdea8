"""The further predictors of a series as numbers, for its past and for the periods ahead."""

from typing import NamedTuple

import numpy as np

from xlregress.core.model.expression import Variable
from xlregress.core.model.table import Table
from xlregress.core.numerics.arrays import Array, Indices
from xlregress.sheet.cells.columns import assemble
from xlregress.sheet.cells.source import Values
from xlregress.sheet.cells.suspects import question_suspects
from xlregress.sheet.cells.values import Cells
from xlregress.sheet.data.gaps import left_out
from xlregress.sheet.language.options import Options
from xlregress.sheet.locate.outline import outline_settled
from xlregress.sheet.time.future import future_rows
from xlregress.sheet.time.series import Series
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import listing, quote


class Term(NamedTuple):
    column: str
    level: str | None = None  # of a category
    baseline: str | None = None
    is_flag: bool = False

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}[{self.level}]"


class Predictors(NamedTuple):
    terms: list[Term]
    past: Array  # periods × terms, with NaN at gaps
    future: Array  # a row for each of `ahead`
    ahead: Indices  # the periods that have future values; 0 is the one after the last y
    notes: tuple[Text, ...] = ()


def no_predictors(series: Series, periods: int) -> Predictors:
    return Predictors([], np.empty((len(series.y), 0)), np.empty((periods, 0)), np.arange(periods))


def read_predictors(series: Series, new_x: Cells, options: Options) -> Predictors:
    dataset = series.dataset
    y = dataset.y.numbers(dataset.y_name)
    read = _read_columns(series, y, options)
    table = assemble([Variable(name) for name in read], read, len(y))
    incomplete = np.isnan(table.matrix).any(axis=1)
    notes = tuple(note for values in read.values() for note in values.notes)
    notes += _lost_rows(table, np.flatnonzero(incomplete & ~np.isnan(y)), series, options)
    used = np.flatnonzero(~incomplete & ~np.isnan(y))
    if not len(used):
        raise NumericalError("No period has both y and every x. Leave the empty columns out of x.")
    for name, values in zip(table.names, table.matrix[used].T, strict=True):
        if not np.ptp(values):
            raise NumericalError(
                f'"{name}" has the same value in every period, so its effect cannot be measured. '
                "Leave it out."
            )
    future, ahead = future_rows(series, table, new_x, options)
    terms, coded = _coded(table, used, future)
    return Predictors(terms, series.by_period(coded[: len(y)]), coded[len(y) :], ahead, notes)


def _read_columns(series: Series, y: Array, options: Options) -> dict[str, Values]:
    x = series.dataset.x
    categorical = [x.find(name, "categorical") for name in options.categorical]
    read = {}
    for name in x.names:
        values = x.values(name, name in categorical)
        if series.times is not None and np.array_equal(values.numbers, series.times, True):
            continue  # time itself, which comes along when a whole table is selected
        read[name] = outline_settled(values, y, x.source(name), options.missing)
        if values.levels is None:
            question_suspects(values.numbers[None], [x.source(name)])
    if not read:
        raise RegressionError("x holds only the time, and the trend is fitted anyway. Leave x out.")
    return read


def _lost_rows(table: Table, rows: Indices, series: Series, options: Options) -> tuple[Text, ...]:
    if not len(rows):
        return ()
    origin, lacking = series.dataset.y.origin, np.isnan(table.matrix[rows])
    if options.missing == "error":
        cell = series.dataset.x.source(table.names[lacking[0].argmax()]).place(rows[0])
        raise RegressionError(
            Message("{cell} has no value. Fill it in, or remove missing=error.", cell=cell)
        )
    names = [name for name, lacks in zip(table.names, lacking.T, strict=True) if lacks.any()]
    return (left_out(rows, origin, f"no {listing(names, last='or')}"),)


def _coded(table: Table, used: Indices, future: Array) -> tuple[list[Term], Array]:
    """The table's rows and then the future ones, with a column for each category but the first."""
    terms, columns = [], []
    for name, values in zip(table.names, np.vstack([table.matrix, future]).T, strict=True):
        if name not in table.levels:
            terms.append(Term(name, is_flag=name in table.flags))
            columns.append(values)
            continue
        levels, present = table.levels[name], table.take(used).present(name)
        if len(present) == len(used) > 3:
            raise RegressionError(
                f'"{name}" holds a different text in every row, so it names the rows and cannot '
                "explain them. Leave it out of x."
            )
        if len(unseen := np.setdiff1d(values[len(table.matrix) :], present)):
            raise RegressionError(
                f"{name} is {quote(levels[int(unseen[0])])} in the future but never in the past, "
                "so its effect is unknown. Use a category that has occurred."
            )
        for code in present[1:]:
            terms.append(Term(name, levels[code], levels[present[0]]))
            columns.append(np.where(np.isnan(values), np.nan, values == code))
    return terms, np.column_stack(columns)
