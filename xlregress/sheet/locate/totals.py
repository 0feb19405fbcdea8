"""Closing rows of totals and means, which are no observations."""

import math
import re
from collections.abc import Sequence

import numpy as np

from xlregress.core.numerics.arrays import Array
from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.conversion import cells_of
from xlregress.sheet.cells.grids import is_missing, is_number, is_word
from xlregress.sheet.cells.packing import RawColumn
from xlregress.sheet.locate.summary_labels import STATISTIC, SUMMARY
from xlregress.vocabulary.messages import Message

FEWEST_SUMMED = 4
_MOST_CLOSING_ROWS = 10  # totals, other statistics, empty rows and footnotes


def totals_row(y: Array, x: Columns, used: Sequence[str]) -> int | None:
    """Where the closing rows start: at the sums of those above, or at a labelled sum or mean."""
    start = max(len(y) - _MOST_CLOSING_ROWS, FEWEST_SUMMED)
    above, count = float(y[:start].sum()), start
    if math.isnan(above):
        above, count = float(np.nansum(y[:start])), int(np.count_nonzero(~np.isnan(y[:start])))
    has_text = x.matrix is None
    for row, value in enumerate(y[start:].tolist(), start):
        if math.isnan(value):
            continue
        is_sum = above != 0 and abs(value - above) <= 1e-9 * abs(above)
        if is_sum and _ends_the_data(y, row) and _confirmed(y, row, x, used):
            return row
        is_summary = is_sum or (has_text and count > 0 and _is_mean(value, above / count))
        if is_summary and has_text and _is_labelled(x, row) and _ends_the_data(y, row, x):
            return row
        above, count = above + value, count + 1
    return None


def totals_note(columns: Columns, row: int) -> Message:
    return Message(
        "{row} holds totals or means and was left out{rest}. To use it, add totals=keep.",
        row=columns.origin.place(row),
        rest=", as was what follows it" if columns.size - row > 1 else "",
    )


def _is_mean(value: float, mean: float) -> bool:
    """Loosely, since a mean is often typed in rounded."""
    return abs(value - mean) <= 0.02 * abs(mean) + 1e-12


def _ends_the_data(y: Array, row: int, labels: Columns | None = None) -> bool:
    """Whether no observation follows, as some do after a subtotal."""
    later = row + 1 + np.flatnonzero(~np.isnan(y[row + 1 :]))
    if not len(later) or _is_mean(y[later[0]], float(np.nanmean(y[:row]))):
        return True
    return labels is not None and any(
        _is_labelled(labels, later[0], p) for p in (SUMMARY, STATISTIC)
    )


def _confirmed(y: Array, row: int, x: Columns, used: Sequence[str]) -> bool:
    witnesses = [] if x.role == "count" else [name for name in used if name in x.cells]
    by_numbers = any(is_number(_cell(x, name, row)) for name in witnesses)
    # With no other sum to confirm it, a sample such as 1, 2, 3, 4, 10 must not lose its last.
    # Zeros do not count, or a sparse 0, 1, 0, 0, 0, 1 would.
    if np.count_nonzero(np.nan_to_num(y[:row])) < FEWEST_SUMMED + (not by_numbers):
        return False
    return all(_closes(x, name, row) for name in witnesses)


def _cell(x: Columns, name: str, row: int) -> object:
    column = x.cells[name]
    return column.rows[row][column.position] if isinstance(column, RawColumn) else column[row]


def _closes(x: Columns, name: str, row: int) -> bool:
    """Whether this column holds its own total there, or a label or count, or nothing."""
    cell = _cell(x, name, row)
    if is_missing(cell):
        return True
    above = x.head(row).values(name)
    if is_word(cell) or above.levels is not None:
        return cell not in cells_of(x.cells[name])[:row]
    value = float(cell) if is_number(cell) else x.head(row + 1).numbers(name)[row]  # type: ignore[arg-type]
    return bool(abs(value - np.nansum(above.numbers)) <= 1e-9 * np.nansum(np.abs(above.numbers)))


def _is_labelled(x: Columns, row: int, pattern: re.Pattern[str] = SUMMARY) -> bool:
    """By a word such as Total, in any column of x where no row above has it."""
    for name, column in x.cells.items():
        cell = _cell(x, name, row)
        if isinstance(cell, str) and pattern.fullmatch(cell) and cell not in cells_of(column)[:row]:
            return True
    return False
