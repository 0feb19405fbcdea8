import gc
import math

import numpy as np
import pytest

from xlregress.results.cells import as_rows
from xlregress.results.table import lined_up
from xlregress.sheet.cells.values import CellError


@pytest.mark.parametrize("size", [3, 49, 50, 500, 501, 9_001])
@pytest.mark.parametrize("last", [np.int64, bool, object])
def test_every_size_of_table_gives_the_same_cells(size, last):
    random = np.random.default_rng(size)
    values = random.normal(size=size)
    values[random.integers(size, size=3)] = math.nan, -math.nan, math.inf
    kept = np.flatnonzero(np.arange(size) % 7 != 1)
    others = np.full(size, "text", object) if last is object else np.arange(size).astype(last)
    rows = as_rows([values, lined_up(values[kept], kept, size), np.full(size, 1e300), others])
    cells = [value if math.isfinite(value) else CellError.NA for value in values.tolist()]
    assert rows == [
        [cell, "" if i % 7 == 1 else cell, 1e300, others[i]] for i, cell in enumerate(cells)
    ]
    assert {type(row[-1]) for row in rows} == {{np.int64: float, bool: bool, object: str}[last]}


@pytest.mark.parametrize("collecting", [True, False])
def test_the_collector_is_left_as_it_was(collecting):
    (gc.enable if collecting else gc.disable)()
    try:
        as_rows([np.zeros(2_000)])
        assert gc.isenabled() is collecting
    finally:
        gc.enable()
