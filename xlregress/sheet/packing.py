"""Rows of cells as an array, quickly: for a large range this costs more than the fit."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import reduce
from operator import iconcat, itemgetter
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.arrays import Array
from xlregress.sheet.cells import Grid
from xlregress.sheet.grids import is_blank, is_word, ragged

_BLOCK_CELLS = 4_000  # their objects stay in the processor's cache between passes
# Both are NaN. The sign tells a cell that is known to be empty from one still to be read.
_EMPTY, UNREAD = math.copysign(math.nan, 1), math.copysign(math.nan, -1)
# Ways to make cells fit for packing, cheapest first. The last one takes anything.
_CLEANERS: tuple[Callable[[list[Any]], list[Any]], ...] = (
    lambda cells: cells,
    lambda cells: [_EMPTY if cell is None else cell for cell in cells],
    lambda cells: [cell if type(cell) is float else UNREAD for cell in cells],
)


class RawColumn(NamedTuple):
    """A column of cells, with its plain numbers already read."""

    rows: Grid
    position: int
    numbers: Array  # reading the column fills in what is UNREAD; TRUE and FALSE may be 1 and 0

    def cells(self) -> list[Any]:
        return list(map(itemgetter(self.position), self.rows))

    def is_empty(self) -> bool:
        return all(is_blank(row[self.position]) for row in self.rows)

    def head(self, size: int) -> "RawColumn":
        return RawColumn(self.rows[:size], self.position, self.numbers[:size])


def pack(numbers: Sequence[Any]) -> Array:
    # Twice as fast as numpy's own conversion, and it refuses text instead of parsing it.
    return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))


def pack_rows(rows: Grid, width: int, role: str) -> Array:
    """columns × rows, with NaN for any cell that is not a plain number."""
    packed, step, effort = np.empty((width, len(rows))), _BLOCK_CELLS // width + 1, 0
    of_words: set[int] = set()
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
    return packed


def may_be_boolean(numbers: Array) -> bool:
    return bool(np.count_nonzero(numbers == 0.0) or np.count_nonzero(numbers == 1.0))
