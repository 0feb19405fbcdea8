"""Relative priorities from a square table of pairwise judgements."""

import math

import numpy as np

from xlregress.core.numerics.arrays import Array
from xlregress.results.table import ResultTable, lined_up
from xlregress.sheet.cells.grids import (
    as_grid,
    column_names,
    is_blank,
    is_word,
    name_key,
    used_rows,
)
from xlregress.sheet.cells.values import Cell, Cells, Grid
from xlregress.sheet.data.scalars import positive_argument
from xlregress.sheet.data.variables import Variables
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.phrases import listing

MOST_CRITERIA = 200
SIGNS = {">": 1.5, ">=": 1.25, "≥": 1.25, "=": 1.0, "<=": 0.75, "≤": 0.75, "<": 0.5}


def priorities(comparisons: Cells, scores: Variables | None) -> ResultTable:
    names, body = _labels_and_body(as_grid(comparisons))
    places = [[f"The comparison of {a} with {b}" for b in names] for a in names]
    given = np.array([list(map(_judgement, *pair)) for pair in zip(body, places, strict=True)])
    matrix = _completed(given)
    if np.isnan(matrix).any():
        row, column = np.argwhere(np.isnan(matrix))[0]
        raise RegressionError(
            f"{places[row][column]} is missing. Type >, >=, =, <=, < or a number."
        )
    values, vectors = np.linalg.eig(matrix)
    principal = np.abs(vectors[:, values.real.argmax()])
    shares = principal / principal.sum()
    table = ResultTable({Field.CRITERION: names, Field.PRIORITY: shares}, named_rows=True)
    if scores is None:
        return table
    composite = shares @ _matched(scores, names)
    known = np.flatnonzero(~np.isnan(composite))
    # No notes, so that the column can serve as x beside the data.
    column_of_scores = lined_up(composite[known], known, len(composite))
    return ResultTable({Field.COMPOSITE: column_of_scores}, further=[table])


def _is_label(cell: Cell) -> bool:
    return is_word(cell) and name_key(str(cell)) not in SIGNS


def _labels_and_body(grid: Grid) -> tuple[tuple[str, ...], Grid]:
    grid = grid[: used_rows(grid, 1)]
    if max(len(grid), len(grid[0])) > MOST_CRITERIA + 1:
        raise RegressionError(f"comparisons has over {MOST_CRITERIA} criteria. Select fewer.")
    has_top = _is_label(grid[0][-1]) and all(map(_is_label, grid[0][1:]))
    has_side = _is_label(grid[-1][0]) and all(_is_label(row[0]) for row in grid[1:])
    body = [row[has_side:] for row in grid[has_top:]]
    if len(body) < 2 or any(len(row) != len(body) for row in body):
        raise RegressionError(
            "comparisons must be a square table of at least two criteria, with their names above "
            "or beside it if you like. Select it whole."
        )
    labels = grid[0][has_side:] if has_top else [row[0] for row in grid] if has_side else None
    return column_names(labels, len(body), "x"), body


def _judgement(cell: Cell, place: str) -> float:
    if type(cell) is float and 0 < cell < math.inf:
        return cell
    if is_blank(cell):
        return math.nan
    sign = SIGNS.get(name_key(cell)) if isinstance(cell, str) else None
    return sign or positive_argument(cell, place)


def _completed(given: Array) -> Array:
    """An empty cell mirrors its opposite: 2 − v on the scale of the signs, else 1/v."""
    on_sign_scale = np.isin(given[~np.isnan(given)], list(SIGNS.values())).all()
    matrix = np.where(np.isnan(given), 2 - given.T if on_sign_scale else 1 / given.T, given)
    np.fill_diagonal(matrix, np.nan_to_num(given.diagonal(), nan=1.0))
    return matrix


def _matched(scores: Variables, names: tuple[str, ...]) -> Array:
    positions = {name_key(name): j for j, name in enumerate(scores.names)}
    found = [positions[name_key(name)] for name in names if name_key(name) in positions]
    if len(found) == len(names):
        return scores.values[found]
    if found or len(scores.names) != len(names):
        raise RegressionError(f"scores needs a column for each of: {listing(names, 10)}.")
    return scores.values
