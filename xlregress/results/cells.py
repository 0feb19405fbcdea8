"""Columns of results as cells, quickly: for a row-by-row table this costs more than the fit."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlregress.core.numerics.arrays import Array, Indices, all_finite, row_blocks
from xlregress.results.collector import collector_paused
from xlregress.sheet.cells.values import Cell, CellError

LONGEST_TEXT = 32_767  # what a cell can hold
Column: TypeAlias = Sequence[Any] | NDArray[Any]

_FEW_ROWS = 500
_BLOCK_CELLS = 8_000  # their objects stay in the processor's cache between passes
# A NaN that arithmetic never makes stands for an empty cell, so a column with gaps stays numeric.
_EMPTY_BITS = np.int64(0x7FF8_0000_0000_0E17)
_EMPTY = _EMPTY_BITS.view(np.float64)


def as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value if len(value) <= LONGEST_TEXT else value[: LONGEST_TEXT - 1] + "…"
    if isinstance(value, CellError):
        return value
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    return float(value) + 0.0 if math.isfinite(value) else CellError.NA


def as_cells(column: Column) -> list[Cell]:
    if not isinstance(column, np.ndarray):
        return list(map(as_cell, column))
    if column.dtype.kind in "iu":
        return column.astype(float).tolist()
    if column.dtype.kind != "f":
        return column.tolist()
    if len(column) < 50 and math.isfinite(sum(cells := column.tolist())):
        return cells
    return _numbers_as_cells(column)


def as_rows(columns: Sequence[Column]) -> list[list[Cell]]:
    if len(columns[0]) <= _FEW_ROWS:
        return _zipped(columns)
    is_numeric = all(isinstance(c, np.ndarray) and c.dtype.kind in "fiu" for c in columns)
    rows: list[list[Cell]] = []
    with collector_paused():
        for part in row_blocks(len(columns[0]), len(columns), _BLOCK_CELLS):
            block = [column[part] for column in columns]
            rows += _numbers_as_cells(np.array(block, float).T) if is_numeric else _zipped(block)
    return rows


def empty_column(size: int) -> Array:
    return np.full(size, _EMPTY)


def lined_up(values: NDArray[Any], positions: Indices, size: int) -> Column:
    """A column of `size` cells with the values at their positions, and the rest empty."""
    if len(positions) == size:
        return values
    column = empty_column(size) if values.dtype == float else np.full(size, "", dtype=object)
    column[positions] = values
    return column


def _zipped(columns: Sequence[Column]) -> list[list[Cell]]:
    return list(map(list, zip(*map(as_cells, columns), strict=True)))


def _numbers_as_cells(numbers: Array) -> list[Any]:
    if all_finite(numbers):
        return numbers.tolist()
    cells = numbers.astype(object)
    cells[~np.isfinite(numbers)] = CellError.NA
    cells[numbers.view(np.int64) == _EMPTY_BITS] = ""
    return cells.tolist()
