"""Where the data lies in ranges as people select them: under a title, a header and units."""

from typing import NamedTuple

from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.grids import (
    used_rows,
)
from xlregress.sheet.cells.values import Grid
from xlregress.sheet.locate.header import doubts_about_header, find_header, has_own_header
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Text
from xlregress.vocabulary.phrases import count
from xlregress.vocabulary.places import Origin

_LONGEST_GAP = 2_000


class Layout(NamedTuple):
    columns: dict[str, Columns]  # by argument
    gap: int  # rows between the header and the data, such as one of units
    notes: tuple[Text, ...]


def lay_out(grids: dict[str, Grid], labels: bool | None, across: bool = False) -> Layout:
    """Split ranges that run side by side into headers and data. The first decides the header."""
    notes: tuple[Text, ...] = ()
    bare: list[str] = []
    word = Origin(across=across).noun
    if len(set(map(len, grids.values()))) > 1:
        grids, bare = _aligned(grids, labels, word)
        labels = True
    ranges = list(grids.values())
    header, start = find_header(ranges, labels, word)
    if header is not None and labels is None:
        notes = doubts_about_header(ranges, header, word)
    end = _end_of_data(grids, start)
    columns = {}
    for role, grid in grids.items():
        titles = None if header is None or role in bare else grid[header]
        origin = Origin(start + (role not in bare), across)
        columns[role] = Columns.from_rows(grid[start:end], len(grid[0]), titles, role, origin)
    return Layout(columns, 0 if header is None else start - header - 1, notes)


def _end_of_data(grids: dict[str, Grid], start: int) -> int:
    end = start
    for role, grid in grids.items():
        if role == "weights":
            continue
        # Rows after the last y are dropped anyway, so a long empty stretch there ends the search.
        limit = end + _LONGEST_GAP if "y" in grids and role != "y" else len(grid)
        while (end := used_rows(grid, end, limit)) > limit - _LONGEST_GAP and limit < len(grid):
            limit = end + _LONGEST_GAP
    return end


def _aligned(
    grids: dict[str, Grid], labels: bool | None, word: str
) -> tuple[dict[str, Grid], list[str]]:
    """Allow for a header on only some ranges, as when a Table's column meets LN(another)."""
    longest = max(map(len, grids.values()))
    bare = [role for role, grid in grids.items() if len(grid) < longest]
    if labels is False or not all(
        len(grid) == longest - 1 and not has_own_header(grid, surely=True)
        if role in bare
        else has_own_header(grid, surely=False)
        for role, grid in grids.items()
    ):
        lead = next(iter(grids))
        other = next(role for role, grid in grids.items() if len(grid) != len(grids[lead]))
        sizes = " but ".join(
            f"{role} has {count(len(grids[role]), word)}" for role in (lead, other)
        )
        raise RegressionError(
            f"The ranges differ in size: {sizes}. Select the same {word}s for each."
        )
    return {
        role: [(None,) * len(grid[0]), *grid] if role in bare else grid
        for role, grid in grids.items()
    }, bare
