"""A short range of numbers that stands apart from the data, such as `new_y`."""

from xlregress.core.arrays import Array
from xlregress.core.errors import RegressionError
from xlregress.core.table import Origin
from xlregress.sheet.cells import Cells
from xlregress.sheet.columns import Columns
from xlregress.sheet.grids import as_grid, is_word, transposed, used_rows


def read_new_values(cells: Cells, role: str) -> Array:
    """One column or row, without its header or its empty tail; NaN where missing."""
    grid = as_grid(cells)
    across = len(grid[0]) > 1
    if across and len(grid) > 1:
        raise RegressionError(f"{role} must be one column or one row. Select a single one.")
    grid = transposed(grid, role) if across else grid
    start = int(len(grid) > 1 and is_word(grid[0][0]))
    origin = Origin(start + 1, "column" if across else "row")
    columns = Columns.from_rows(grid[start : used_rows(grid, start + 1)], 1, None, role, origin)
    return columns.numbers(columns.names[0])
