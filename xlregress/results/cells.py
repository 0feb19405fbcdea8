"""Results as cells, quickly: for a row-by-row table this costs more than the fit."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np

from xlregress.core.numerics.arrays import Array, Mask, all_finite, row_blocks
from xlregress.results.collector import collector_paused
from xlregress.results.table import ResultColumn
from xlregress.sheet.cells.values import Cell, CellError
from xlregress.vocabulary.fields import Field, Named, label
from xlregress.vocabulary.messages import ON_A_SHEET, Message, Wording

LONGEST_TEXT = 32_767  # what a cell can hold

_FEW_ROWS = 500
_BLOCK_CELLS = 8_000  # their objects stay in the processor's cache between passes


def as_cell(value: Any, level: float | None = None, wording: Wording = ON_A_SHEET) -> Cell:
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else CellError.NA
    if isinstance(value, (str, Message)):
        text = wording(value)
        return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
    if isinstance(value, (Field, Named)):
        return label(value, level)
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, Enum):
        return value.value
    return "" if value is None else as_cell(float(value))


def as_cells(
    column: ResultColumn, level: float | None = None, wording: Wording = ON_A_SHEET
) -> list[Cell]:
    if not isinstance(column, np.ndarray):
        return [as_cell(value, level, wording) for value in column]
    if type(column) is not np.ndarray:
        return _with_empty_cells(column)
    if column.dtype.kind in "iu":
        return column.astype(float).tolist()
    if column.dtype.kind != "f":
        return column.tolist()  # booleans, or texts that are cells already
    if len(column) < 50 and math.isfinite(sum(cells := column.tolist())):
        return cells
    return _numbers_as_cells(column)


def as_rows(columns: Sequence[ResultColumn], level: float | None = None) -> list[list[Cell]]:
    if len(columns[0]) <= _FEW_ROWS:
        return _zipped(columns, level)
    arrays = [c for c in columns if isinstance(c, np.ndarray) and c.dtype.kind in "fiu"]
    parts = row_blocks(len(columns[0]), len(columns), _BLOCK_CELLS)
    rows: list[list[Cell]] = []
    with collector_paused():
        if len(arrays) < len(columns):
            for part in parts:
                rows += _zipped([column[part] for column in columns], level)
            return rows
        values = list(map(np.asarray, arrays))
        masks = list(map(np.ma.getmaskarray, arrays)) if any(map(np.ma.isMA, arrays)) else []
        for part in parts:
            empty = np.array([mask[part] for mask in masks]).T if masks else None
            rows += _numbers_as_cells(np.array([v[part] for v in values], float).T, empty)
    return rows


def _zipped(columns: Sequence[ResultColumn], level: float | None) -> list[list[Cell]]:
    return list(map(list, zip(*[as_cells(column, level) for column in columns], strict=True)))


def _with_empty_cells(column: Any) -> list[Cell]:
    cells = as_cells(column.data)
    for position in column.mask.nonzero()[0].tolist():
        cells[position] = ""
    return cells


def _numbers_as_cells(numbers: Array, empty: Mask | None = None) -> list[Any]:
    if empty is None and all_finite(numbers):
        return numbers.tolist()
    cells = numbers.astype(object)
    cells[~np.isfinite(numbers)] = CellError.NA
    if empty is not None:
        cells[empty] = ""
    return cells.tolist()
