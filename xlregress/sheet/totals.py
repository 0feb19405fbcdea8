"""A closing row of totals, and a row of means after it, which are no observations."""

import math
from collections.abc import Sequence

import numpy as np

from xlregress.core.arrays import Array
from xlregress.sheet.columns import Columns
from xlregress.sheet.conversion import cells_of
from xlregress.sheet.grids import is_missing, is_word

FEWEST_SUMMED = 4


def totals_row(y: Array, x: Columns, used: Sequence[str]) -> int | None:
    """The position of the totals row, if the data closes with one."""
    if len(y) <= FEWEST_SUMMED:
        return None
    before_last, last = y[-2:].tolist()
    above = float(y[:-2].sum())
    if math.isnan(above):
        above = float(np.nansum(y[:-2]))
    if _is_sum(before_last, above) and _is_mean(last, y[:-2]):
        row = len(y) - 2
    elif _is_sum(last, above + (0.0 if math.isnan(before_last) else before_last)):
        row = len(y) - 1
    else:
        return None
    witnesses = [] if x.role == "count" else [name for name in used if name in x.cells]
    # With no other column to confirm it, a sample such as 1, 2, 3, 4, 10 must not lose its last.
    if np.count_nonzero(~np.isnan(y[:row])) < FEWEST_SUMMED + (not witnesses):
        return None
    return row if all(_closes(x, name, row) for name in witnesses) else None


def _is_sum(value: float, total: float) -> bool:
    return total != 0 and abs(value - total) <= 1e-9 * abs(total)


def _is_mean(value: float, above: Array) -> bool:
    """Loosely, since a mean is often typed in rounded."""
    known = above[~np.isnan(above)]
    return len(known) > 0 and abs(value - known.mean()) <= 0.02 * np.abs(known).mean()


def _closes(x: Columns, name: str, row: int) -> bool:
    """Whether this column holds its own total there, or a label such as "Total", or nothing."""
    cells = cells_of(x.cells[name])
    if is_missing(cells[row]):
        return True
    if is_word(cells[row]):
        return cells[row] not in cells[:row]
    values = x.head(row + 1).values(name)
    if values.levels is not None:
        return False
    total = float(np.nansum(values.numbers[:row]))
    return abs(values.numbers[row] - total) <= 1e-9 * float(np.nansum(np.abs(values.numbers)))


def totals_note(columns: Columns, row: int) -> str:
    place = columns.origin.place(row).capitalize()
    means = ", as were the means after it" if columns.size - row > 1 else ""
    return f"{place} holds totals and was left out{means}. To use it, add totals=keep."
