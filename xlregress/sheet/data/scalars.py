"""Arguments that are single numbers."""

import math

from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.grids import as_grid, is_word, single_cell
from xlregress.sheet.cells.values import CellError, Cells, ErrorInCell
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.places import Origin


def is_scalar(cells: Cells) -> bool:
    grid = as_grid(cells)
    return len(grid) == 1 == len(grid[0])


def number_argument(cells: Cells, name: str) -> float:
    cell = single_cell(cells, name)
    if type(cell) is float and math.isfinite(cell):
        return cell
    if isinstance(cell, CellError):
        raise ErrorInCell(f"{name} is {cell}. Correct the cell that it refers to.", cell)
    if not (is_word(cell) or isinstance(cell, bool)):
        value = float(Columns.from_rows([[cell]], 1, None, name, Origin()).numbers(name)[0])
        if not math.isnan(value):
            return value
    raise RegressionError(f"{name} must be a number. Type one, or refer to a cell that holds one.")


def positive_argument(cells: Cells, name: str) -> float:
    value = number_argument(cells, name)
    if value <= 0:
        raise RegressionError(f"{name} is {value:g}. Give a number above 0.")
    return value


def whole_argument(cells: Cells, name: str, most: int) -> int:
    value = number_argument(cells, name)
    if not (1 <= value <= most and value.is_integer()):
        raise RegressionError(f"{name} is {value:g}. Give a whole number from 1 to {most:,}.")
    return int(value)


def correlation_argument(cells: Cells) -> float:
    value = number_argument(cells, "r")
    if abs(value) > 1:
        raise RegressionError(f"r is {value:g}. Give a correlation, from -1 to 1.")
    return value
