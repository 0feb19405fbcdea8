"""From the ranges that a user picked to columns and references that the renderer can use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from xlregress.sheet.cells.grids import used_rows
from xlregress.sheet.cells.values import Grid
from xlregress.sheet.language.options import (
    Options,
    options_without,
    read_options,
    refuse_formula_options,
)
from xlregress.sheet.locate.layout import lay_out
from xlregress.vocabulary.errors import RegressionError
from xlregress.workbooks import Column, References, Study
from xlregress.workbooks.book.formulas import literal
from xlregress.workbooks.book.parts import Area


class Block(NamedTuple):
    """A rectangle of the user's cells. Rows and columns count from 0."""

    sheet: str
    top: int
    left: int
    rows: Grid
    dates: Sequence[bool] = ()  # for each column, whether it is formatted as dates
    is_whole: bool = False  # whole columns were picked, and these are their used rows

    def on_rows_of(self, other: "Block") -> "Block":
        """Whole columns, as a click on their letters gives, stand for the rows picked elsewhere."""
        if not self.is_whole:
            return self
        rows = list(self.rows[other.top : other.top + len(other.rows)])
        rows += [(None,) * len(self.rows[0])] * (len(other.rows) - len(rows))
        return self._replace(top=other.top, rows=rows)


class Picked(NamedTuple):
    """The answer to one prompt."""

    columns: list[Column]
    ref: str  # with the headers
    place: str  # the same, for people to read
    first_row: int


class _Strip(NamedTuple):
    block: Block
    column: int  # in the sheet


@dataclass(frozen=True)
class Request:
    picks: Sequence[Sequence[Block]]  # for each prompt
    model: str
    options: str
    live: bool
    taken: Sequence[str]  # the workbook's sheet names

    def __post_init__(self) -> None:
        read_options(self.options)
        refuse_formula_options(self.options)

    @property
    def chosen(self) -> Options:
        return read_options(self.options)

    def table(self, **prompts: int) -> list[Picked]:
        """The columns of these prompts, which run side by side. None is used twice."""
        strips: dict[str, list[_Strip]] = {}
        seen: set[tuple[str, int, int]] = set()
        every = [block for prompt in prompts.values() for block in self.picks[prompt]]
        guide = max(every, key=lambda block: (not block.is_whole, len(block.rows)))
        for role, prompt in prompts.items():
            strips[role] = _unseen([block.on_rows_of(guide) for block in self.picks[prompt]], seen)
            _check(role, strips[role])
        grids = {role: _side_by_side(found) for role, found in strips.items()}
        if len(set(map(len, grids.values()))) > 1:
            sizes = " but ".join(f"{role} has {len(grid):,}" for role, grid in grids.items())
            raise RegressionError(f"The ranges differ in rows: {sizes}. Select the same rows.")
        layout = lay_out(grids, self.chosen.labels)
        lead = next(iter(layout.columns.values()))
        end = max(map(used_rows, grids.values()))
        start = lead.origin.first - 1 - layout.gap if lead.labelled else 0
        if end <= start:
            raise RegressionError("The selected cells hold no data. Select columns of numbers.")
        rows = range(start, end)
        return [
            self._picked(strips[role], grids[role], found.names, rows, lead.labelled)
            for role, found in layout.columns.items()
        ]

    def study(self) -> Study:
        y, x = self.table(y=0, x=1)
        if len(y.columns) > 1:
            raise RegressionError(f"y must be one column, but {y.place} has {len(y.columns)}.")
        options = literal(self.options) if self.options != self.options_but_labels else ""
        return Study(
            y.columns[0],
            x.columns,
            self.model,
            self.options_but_labels,
            source=f"y is {y.place}; x is {x.place}",
            first_row=y.first_row,
            references=References(y.ref, x.ref, options=options) if self.live else None,
        )

    @property
    def options_but_labels(self) -> str:
        """Columns that have been picked always carry a name, whatever their cells had."""
        if self.chosen.labels is None:
            return self.options
        return options_without(self.options, "labels")

    def _picked(
        self, strips: list[_Strip], grid: Grid, names: Sequence[str], rows: range, labelled: bool
    ) -> Picked:
        block = strips[0].block
        body = Area(block.sheet, block.top + rows.start, 0, len(rows))
        cells = zip(*grid[rows.start : rows.stop], strict=True)
        columns = [
            Column(
                name,
                list(values),
                body._replace(left=column).ref if self.live else "",
                any(source.dates[column - source.left :][:1]),
            )
            for name, values, (source, column) in zip(names, cells, strips, strict=True)
        ]
        whole = body._replace(top=body.top - labelled, height=body.height + labelled)
        areas = [
            whole._replace(left=left, width=width) for left, width in runs(s.column for s in strips)
        ]
        ref = ",".join(area.ref for area in areas)
        place = f"{', '.join(area.address for area in areas)} on {block.sheet}"
        return Picked(columns, f"({ref})" if len(areas) > 1 else ref, place, body.top + 1)


def runs(columns: Iterable[int]) -> list[tuple[int, int]]:
    """The first column and the width of each stretch of adjacent columns."""
    groups = groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
    stretches = [[column for _, column in group] for _, group in groups]
    return [(stretch[0], len(stretch)) for stretch in stretches]


def _unseen(blocks: Sequence[Block], seen: set[tuple[str, int, int]]) -> list[_Strip]:
    strips = []
    for block in blocks:
        for column in range(block.left, block.left + len(block.rows[0])):
            if (block.sheet, block.top, column) not in seen:
                seen.add((block.sheet, block.top, column))
                strips.append(_Strip(block, column))
    return strips


def _check(role: str, strips: list[_Strip]) -> None:
    shapes = {(block.sheet, block.top, len(block.rows)) for block, _ in strips}
    if not shapes:
        raise RegressionError(f"{role} holds only y's own column. Select another column for it.")
    if len(shapes) > 1:
        raise RegressionError(
            f"The parts of {role} must lie side by side, on the same rows of one sheet."
        )
    if len(strips[0].block.rows) == 1:
        raise RegressionError(
            f"{role} is only one row. Select the whole of each column. For variables that lie in "
            "rows, type a formula such as REGSUMMARY, or transpose them first."
        )


def _side_by_side(strips: list[_Strip]) -> Grid:
    columns = ([row[column - block.left] for row in block.rows] for block, column in strips)
    return list(zip(*columns, strict=True))
