"""Which row of some ranges is their header, among titles, units and data."""

from collections.abc import Sequence

import numpy as np

from xlregress.sheet.cells.grids import (
    HEADER_SEARCH_ROWS,
    is_blank,
    is_mark,
    is_missing,
    is_number,
    is_word,
)
from xlregress.sheet.cells.values import Cell, CellError, Grid
from xlregress.vocabulary.errors import RegressionError

_YEARS = frozenset(range(1900, 2101))


def has_own_header(grid: Grid, surely: bool) -> bool:
    """Words over numbers are surely a header; a word that no row repeats may be one."""
    top = grid[0]
    if not any(map(is_word, top)) or any(map(is_number, top)):
        return False
    if _words_over_numbers(grid, 0):
        return True
    return not surely and all(row[0] != top[0] for row in grid[1:])


def _words_over_numbers(grid: Grid, row: int) -> bool:
    below = grid[row + 1 : row + 1 + HEADER_SEARCH_ROWS]
    for j, cell in enumerate(grid[row]):
        if is_word(cell):
            filled = [other[j] for other in below if not is_missing(other[j])]
            if filled and 2 * sum(map(is_word, filled)) < len(filled):
                return True
    return False


def find_header(ranges: list[Grid], labels: bool | None, word: str) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    if labels is False:
        return None, 0
    lead = ranges[0]
    corner = lead[0][0]
    if labels is None and type(corner) in (float, int) and corner == corner:
        if corner in _YEARS:
            _refuse_years(ranges, word)
        return None, 0
    top = [
        [cell for grid in ranges for cell in grid[i]]
        for i in range(min(len(lead), 2 * HEADER_SEARCH_ROWS))
    ]
    candidates = _header_candidates(top, len(lead[0]))
    if not candidates:
        if not labels:
            return None, 0
        candidates = [next((i for i, row in enumerate(top) if not all(map(is_blank, row))), 0)]
    filled = {i: sum(not is_blank(cell) for cell in top[i]) for i in candidates}
    header = max(reversed(candidates), key=filled.__getitem__)
    above_is_text = header - 1 in filled and not any(map(_is_value, top[header - 1]))
    if above_is_text and (
        filled[header - 1] >= filled[header] > 1 or _looks_like_units(top[header])
    ):
        header -= 1  # the last full row of text is the units under it
    return header, candidates[-1] + 1


def _header_candidates(top: list[list[Cell]], lead_width: int) -> list[int]:
    """The rows of text above the first number of the leading range."""
    candidates: list[int] = []
    for i, row in enumerate(top[:HEADER_SEARCH_ROWS]):
        lead = [cell for cell in row[:lead_width] if not is_missing(cell)]
        named = any(is_word(cell) and any(map(str.isalnum, str(cell))) for cell in lead)
        if candidates and _is_observation(top, i, lead):
            break
        if any(map(_is_value, row)):
            # A title or header may hold a year, but under a full row of headers it is data.
            full = candidates and all(not is_blank(cell) for cell in top[candidates[-1]])
            if named and not full and _words_over_numbers([r[:lead_width] for r in top], i):
                candidates.append(i)
            elif lead or candidates:
                break
            continue
        if not any(map(is_word, row)):
            continue
        if lead and all(isinstance(c, str) and c.lstrip()[:1] in "<>≤≥" for c in lead):
            break
        if i + 1 == len(top) or _heads_numbers(top, i):
            candidates.append(i)
        elif not candidates and named:
            return [i]  # nothing numeric follows; the cell rules will say so
    return candidates


def _is_observation(top: list[list[Cell]], row: int, lead: list[Cell]) -> bool:
    """Whether a row under a header is data though it has no number: <LOD beside North, say."""
    if lead and all(is_mark(cell) and str(cell).strip("-–— ") for cell in lead):
        return True
    return any(
        is_word(cell) and any(other[j] == cell for other in top[row + 1 :])
        for j, cell in enumerate(top[row])
    )


def _heads_numbers(top: list[list[Cell]], row: int) -> bool:
    """Whether some word of this row stands above its column's first number."""
    return any(
        is_word(cell) and any(_is_value(other[j]) for other in top[row + 1 :])
        for j, cell in enumerate(top[row])
    )


def _is_value(cell: Cell) -> bool:
    if isinstance(cell, CellError) or cell is False:
        return False
    return not is_missing(cell) and not is_word(cell)


def _looks_like_units(row: Sequence[Cell]) -> bool:
    texts = [cell.strip() for cell in row if isinstance(cell, str) and cell.strip()]
    return all(text[0] in "([%" or (len(text) <= 3 and text.islower()) for text in texts)


def doubts_about_header(ranges: list[Grid], header: int, word: str) -> tuple[str, ...]:
    if not any(is_number(cell) for grid in ranges for cell in grid[header]):
        return ()
    return (f"{word.capitalize()} {header + 1} was taken as the header, though it holds numbers.",)


def _refuse_years(ranges: list[Grid], word: str) -> None:
    """A header of years would otherwise be fitted as a wild first observation."""
    if not all(is_number(cell) and cell in _YEARS for grid in ranges[:2] for cell in grid[0]):
        return
    far = []
    for grid in ranges[:2]:
        for column in zip(*grid[:200], strict=False):
            year, *below = np.array([cell for cell in column if is_number(cell)], dtype=float)
            if len(below) >= 3:
                middle = np.median(below)
                typical = np.median(np.abs(below - middle))
                outside = not min(below) <= year <= max(below)
                far.append(outside and abs(year - middle) > 5 * typical + 10)
    if far and all(far):
        raise RegressionError(
            f"The first {word} looks like years that head the data, and is far from the values "
            "after it. Add the option labels=yes if it is a header, or labels=no if it is data."
        )
