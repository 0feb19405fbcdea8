"""From ranges that run side by side to their rows of data, with a role for every other row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.grids import used_rows
from xlregress.sheet.cells.values import Cell, Grid
from xlregress.sheet.language.options import Options
from xlregress.sheet.locate.body import Body
from xlregress.sheet.locate.ending import find_other_matter, find_rows_apart
from xlregress.sheet.locate.heading import find_heading, has_own_header
from xlregress.sheet.locate.roles import Aside, Reading, Role, question
from xlregress.sheet.locate.summaries import find_summaries
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import count
from xlregress.vocabulary.places import Origin

_LONGEST_GAP = 2_000


class Known(NamedTuple):
    """What is known of the cells apart from their values. A typed range has none of it."""

    lines: Origin = Origin()  # how the user numbers their rows
    header: int | None = None
    hidden: Sequence[int] = ()
    decimal: str | None = None
    lead: int = 0  # y's column
    is_file: bool = False


class Layout(NamedTuple):
    columns: dict[str, Columns]  # by argument, and only the rows of data
    reading: Reading
    names: Sequence[Cell] | None = None  # of every column, as the heading gives them


def lay_out(grids: dict[str, Grid], options: Options, known: Known) -> Layout:
    """Raises a question for any row whose role is in doubt, unless the options answer it."""
    labels, lines, bare = options.labels, known.lines, list[str]()
    if len(set(map(len, grids.values()))) > 1:
        grids, bare = _aligned(grids, labels, lines.noun)
        labels = labels or 1
    heading = find_heading(list(grids.values()), labels, lines, known.header)
    start, left, columns = heading.start, 0, {}
    end = _end_of_cells(grids, start)
    for role, grid in grids.items():
        width = len(grid[0])
        names = (
            None if heading.names is None or role in bare else heading.names[left : left + width]
        )
        origin = Origin(lines.first + start - (role in bare), lines.across)
        columns[role] = Columns.from_rows(
            grid[start:end], width, names, role, origin, options.rules
        )
        left += width
    reading = Reading(lines, heading.header, start, end, heading.asides, known.is_file)
    return _data_rows(Layout(columns, reading, heading.names), options, known)


def _data_rows(layout: Layout, options: Options, known: Known) -> Layout:
    """The same columns without the rows under their heading that are not data."""
    columns, reading, names = layout
    witnesses = [part for role, part in columns.items() if role != "weights"]
    hidden = [row - reading.start for row in known.hidden if reading.start <= row < reading.end]
    cells = [column for part in witnesses for column in part.cells.values()]
    body = Body(cells, witnesses[0].size, options.rules, hidden, known.decimal, known.lead)
    found = _asides(body, names and names[: len(cells)], reading, options.totals)
    if not found and not hidden:
        return layout
    certain = [a for a in found if a.is_certain or options.totals == "drop"]
    taken = {row for aside in certain for row in aside.rows}
    if out_of_sight := [row for row in hidden if row not in taken and row not in body.empty]:
        certain.append(Aside(out_of_sight, Role.HIDDEN))
    reading = reading._replace(asides=(*reading.asides, *(a.moved(reading.start) for a in certain)))
    taken.update(hidden)
    if doubts := [aside for aside in found if not taken.issuperset(aside.rows)]:
        raise question(reading, [aside.moved(reading.start) for aside in doubts])
    kept = np.setdiff1d(np.arange(body.size), list(taken), assume_unique=True)
    while len(kept) and int(kept[-1]) in body.empty:
        kept = kept[:-1]
    inner = sorted(row for row in taken if len(kept) and row < kept[-1])
    skipped = tuple(row - i for i, row in enumerate(inner))
    columns = {role: part.take(kept, skipped) for role, part in columns.items()}
    return Layout(columns, reading._replace(skipped=skipped), names)


def _asides(
    body: Body, names: Sequence[Cell] | None, reading: Reading, totals: str | None
) -> list[Aside]:
    found = find_other_matter(body, names, reading)
    if totals == "keep":
        return found
    rows = np.arange(body.size)
    if not body.is_plain:
        is_open = np.ones(body.size, bool)
        is_open[body.without_figures] = False
        for aside in found:
            is_open[aside.rows] = False
        rows = rows[is_open]
    found += find_summaries(body, rows)
    if not body.is_plain:
        for aside in found:
            is_open[aside.rows] = False
        found += find_rows_apart(body, np.flatnonzero(is_open))
    return found


def _end_of_cells(grids: dict[str, Grid], start: int) -> int:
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
    grids: dict[str, Grid], labels: int | None, word: str
) -> tuple[dict[str, Grid], list[str]]:
    """Allow for a header on only some ranges, as when a Table's column meets LN(another)."""
    longest = max(map(len, grids.values()))
    bare = [role for role, grid in grids.items() if len(grid) < longest]
    if labels == 0 or not all(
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
