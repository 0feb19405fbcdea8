"""Rows of cells as an array, quickly: for a large range this costs more than the fit."""

import itertools
import math
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from operator import iconcat, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlregress.core.numerics.arrays import Array, Indices, Mask
from xlregress.sheet.cells.grids import is_blank, is_missing, is_word, ragged
from xlregress.sheet.cells.values import Grid

_BLOCK_CELLS = 8_000  # their objects stay in the processor's cache between passes


class _Cleaning(IntEnum):
    """What must be done to cells before they can be packed. Each costs more than the one before."""

    NONE = 0
    EMPTY_CELLS = 1
    ALL_BUT_FLOATS = 2


@dataclass(eq=False)
class RawColumn:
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

    @cached_property
    def unread(self) -> tuple[list[int], list[Any]]:
        """Where the cells are that hold something other than a float, and those cells."""
        if not self.has_unread:
            return [], []
        rows, j = self.rows, self.position
        gaps = np.isnan(self.numbers).nonzero()[0].tolist()
        places = [i for i in gaps if (cell := rows[i][j]) is not None and cell != ""]
        return places, [rows[i][j] for i in places]

    @cached_property
    def distinct(self) -> tuple[list[Any], Indices]:
        """The distinct cells, and each cell's place among them."""
        rows, j = self.rows, self.position
        places: dict[Any, int] = defaultdict(itertools.count().__next__)
        found = [places[row[j]] for row in rows]
        # Bytes become an array several times faster than a list does.
        codes: NDArray[Any] = (
            np.frombuffer(bytes(found), np.uint8) if len(places) < 256 else np.array(found)
        )
        zeros = np.flatnonzero(codes == places[False]).tolist() if False in places else ()
        if any(rows[i][j] is False for i in zeros):
            cells = self.cells()
            if not all(isinstance(cell, bool) or is_missing(cell) for cell in cells):
                # FALSE is what IF(test, x) leaves; as a key it would pass for 0.
                kept = [(None if cell is False else cell,) for cell in cells]
                return RawColumn(kept, 0, self.numbers).distinct
        return list(places), codes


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
