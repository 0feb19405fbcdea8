"""The ranges with which prompts are filled in, from the table round the active cell."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from xlregress.files.closing import find_end
from xlregress.files.heading import find_heading
from xlregress.files.raw import Row, label
from xlregress.hosts.commands.picks import Block, runs
from xlregress.hosts.grids import holding_other_than, mended
from xlregress.sheet.cells.values import Cell, CellError
from xlregress.sheet.locate.layout import lay_out
from xlregress.sheet.locate.totals import totals_row
from xlregress.workbooks.book.parts import Area

_IDENTIFIER = re.compile(r"(?i)(?:.*[ _])?id|no\.?|nr\.?|#|№|row|obs\.?|index")


class Region(NamedTuple):
    numeric: list[int]  # the sheet's columns that hold figures, from 0
    active: int  # the one of them that the user is in, or else the last


def y_and_the_rest(table: Region) -> list[list[int]]:
    return [[table.active], [column for column in table.numeric if column != table.active]]


def y_and_one_x(table: Region) -> list[list[int]]:
    y, others = y_and_the_rest(table)
    return [y, sorted(others, key=lambda column: abs(column - table.active))[:1]]


def every_column(table: Region) -> list[list[int]]:
    return [table.numeric]


def suggested(region: Block, active: int, choose: Callable[[Region], list[list[int]]]) -> list[str]:
    """An address, such as B1:B9,D1:D9, for each prompt; none if the region holds no table."""
    rows = mended(region.rows, holding_other_than(float, str, type(None)), _as_in_a_file)
    heading = find_heading(rows, ())
    if not heading or not heading.numeric:
        return []
    top = heading.first_data if heading.header is None else heading.header
    numeric = sorted(heading.numeric)
    figures = [
        j
        for j in numeric
        if region.left + j == active or not _IDENTIFIER.fullmatch(label(rows[top][j]))
    ] or numeric
    end, _ = find_end(rows, heading.first_data, heading.numeric)
    end = heading.first_data + _before_totals(rows[heading.first_data : end], figures)
    if end - top < 2:
        return []
    columns = [region.left + j for j in figures]
    return [
        ",".join(
            Area("", region.top + top, left, end - top, width).address
            for left, width in runs(chosen)
        )
        for chosen in choose(Region(columns, active if active in columns else columns[-1]))
    ]


def _as_in_a_file(cell: Cell) -> Cell:
    return str(cell) if isinstance(cell, CellError | bool) else cell


def _before_totals(rows: Sequence[Row], columns: list[int]) -> int:
    """How many rows stand above a row of totals that has no label to give it away."""
    grid = [tuple(c if type(c := row[j]) is float else None for j in columns) for row in rows]
    if not grid:
        return 0
    table = lay_out({"x": grid}, labels=False).columns["x"]
    first = np.array([row[0] for row in grid[: table.size]], dtype=float)
    return totals_row(first, table, table.names[1:]) or len(rows)
