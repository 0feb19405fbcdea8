"""Rows of cells as an array, quickly: for a large range this costs more than the fit."""

import math
import struct
from collections.abc import Sequence
from enum import IntEnum
from functools import reduce
from operator import iconcat, itemgetter
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, Mask
from xlregress.sheet.cells.grids import is_blank, is_word, ragged
from xlregress.sheet.cells.values import Grid

_BLOCK_CELLS = 8_000  # their objects stay in the processor's cache between passes


class _Cleaning(IntEnum):
    """What must be done to cells before they can be packed. Each costs more than the one before."""

    NONE = 0
    EMPTY_CELLS = 1
    ALL_BUT_FLOATS = 2


class RawColumn(NamedTuple):
    """A column of cells, with its plain numbers already read."""

    rows: Grid
    position: int
    numbers: Array  # NaN where a cell is no number
    booleans: Mask | None = None  # which of the numbers, if any, were TRUE and FALSE
    has_unread: bool = True  # a NaN may stand for text or an error value, not just an empty cell

    def cells(self) -> list[Any]:
        return list(map(itemgetter(self.position), self.rows))

    def is_empty(self) -> bool:
        return all(is_blank(row[self.position]) for row in self.rows)

    def head(self, size: int) -> "RawColumn":
        booleans = None if self.booleans is None else self.booleans[:size]
        return self._replace(rows=self.rows[:size], numbers=self.numbers[:size], booleans=booleans)


def pack(numbers: Sequence[Any]) -> Array:
    # Twice as fast as numpy's own conversion, and it refuses text instead of parsing it.
    return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))


def pack_rows(rows: Grid, width: int, role: str) -> tuple[Array, list[RawColumn]]:
    """The numbers as columns × rows, and each column with its cells."""
    packed, step = np.empty((width, len(rows))), _BLOCK_CELLS // width + 1
    cleaning, text_columns = _Cleaning.NONE, set[int]()
    booleans: Mask | None = None
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        try:
            cells: list[Any] = reduce(iconcat, block, [])
        except TypeError:
            raise ragged(role) from None
        if len(cells) != len(block) * width or (width > 1 and max(map(len, block)) > width):
            raise ragged(role)
        while True:
            for j in text_columns:
                cells[j::width] = [math.nan] * len(block)
            try:
                numbers = pack(_cleaned(cells, cleaning))
                break
            except struct.error:
                # Setting columns of categories aside lets the others go the cheaper way.
                words = {i % width for i, cell in enumerate(cells[: 4 * width]) if is_word(cell)}
                if words <= text_columns:
                    cleaning = _Cleaning(cleaning + 1)
                text_columns |= words
        packed[:, start : start + step] = numbers.reshape(-1, width).T
        if (found := _booleans_among(cells, numbers)) is not None:
            booleans = np.zeros(packed.shape, dtype=bool) if booleans is None else booleans
            booleans[found % width, start + found // width] = True
    anywhere = cleaning is _Cleaning.ALL_BUT_FLOATS
    columns = []
    for j, numbers in enumerate(packed):
        own = booleans[j] if booleans is not None and booleans[j].any() else None
        columns.append(RawColumn(rows, j, numbers, own, anywhere or j in text_columns))
    return packed, columns


def _cleaned(cells: list[Any], cleaning: _Cleaning) -> list[Any]:
    nan = math.nan
    if cleaning is _Cleaning.NONE:
        return cells
    if cleaning is _Cleaning.EMPTY_CELLS:
        return [nan if cell is None else cell for cell in cells]
    return [cell if type(cell) is float else nan for cell in cells]


def _booleans_among(cells: list[Any], numbers: Array) -> Indices | None:
    """Those that were packed as 1 and 0. Any that are still unread are found when they are read."""
    (suspects,) = ((numbers == 0.0) | (numbers == 1.0)).nonzero()
    # Where they are many, it is quicker to clear the whole block than to pick them out.
    if not len(suspects) or (3 * len(suspects) > len(cells) and _all_floats(cells)):
        return None
    found = suspects[
        np.frombuffer(bytes([type(cells[i]) is bool for i in suspects.tolist()]), bool)
    ]
    return found if len(found) else None


def _all_floats(cells: list[Any]) -> bool:
    return list(map(type, cells)).count(float) == len(cells)
