"""Rows of cells as an array, quickly: for a large range this costs more than the fit."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import reduce
from operator import iconcat, itemgetter
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, Mask
from xlregress.sheet.cells.grids import is_blank, is_word, ragged
from xlregress.sheet.cells.values import CellError, Grid

_BLOCK_CELLS = 8_000  # their objects stay in the processor's cache between passes
# Both are NaN. The sign tells a cell that is known to be empty from one still to be read.
_EMPTY, UNREAD = math.copysign(math.nan, 1), math.copysign(math.nan, -1)
# Known by identity, which is safe to ask of any object. Other gaps are found when they are read.
_GAPS = {id(gap): gap for gap in (None, "", CellError.NA)}
# Ways to make cells fit for packing, cheapest first. The last one takes anything.
_CLEANERS: tuple[Callable[[list[Any]], list[Any]], ...] = (
    lambda cells: cells,
    lambda cells: [_EMPTY if cell is None else cell for cell in cells],
    lambda cells: [c if type(c) is float else _EMPTY if id(c) in _GAPS else UNREAD for c in cells],
)


class RawColumn(NamedTuple):
    """A column of cells, with its plain numbers already read."""

    rows: Grid
    position: int
    numbers: Array  # reading the column fills in what is UNREAD
    booleans: Mask | None = None  # which of the numbers, if any, were TRUE and FALSE

    def cells(self) -> list[Any]:
        return list(map(itemgetter(self.position), self.rows))

    def is_empty(self) -> bool:
        return all(is_blank(row[self.position]) for row in self.rows)

    def head(self, size: int) -> "RawColumn":
        booleans = None if self.booleans is None else self.booleans[:size]
        return RawColumn(self.rows[:size], self.position, self.numbers[:size], booleans)


def pack(numbers: Sequence[Any]) -> Array:
    # Twice as fast as numpy's own conversion, and it refuses text instead of parsing it.
    return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))


def pack_rows(rows: Grid, width: int, role: str) -> tuple[Array, dict[int, Mask]]:
    """columns × rows, with NaN where a cell is no number; and each column's `booleans`."""
    packed, step, effort = np.empty((width, len(rows))), _BLOCK_CELLS // width + 1, 0
    of_words: set[int] = set()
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
            for j in of_words:
                cells[j::width] = [UNREAD] * len(block)
            try:
                numbers = pack(_CLEANERS[effort](cells))
                break
            except struct.error:
                # Setting columns of categories aside lets the others go the cheaper way.
                words = {i % width for i, cell in enumerate(cells[: 4 * width]) if is_word(cell)}
                effort += words <= of_words
                of_words |= words
        packed[:, start : start + step] = numbers.reshape(-1, width).T
        if (found := _booleans_among(cells, numbers)) is not None:
            booleans = np.zeros(packed.shape, dtype=bool) if booleans is None else booleans
            booleans[found % width, start + found // width] = True
    return packed, {} if booleans is None else {j: b for j, b in enumerate(booleans) if b.any()}


def _booleans_among(cells: list[Any], numbers: Array) -> Indices | None:
    """Those that were packed as 1 and 0. Any left UNREAD are found when they are read."""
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
