"""A labelled table, and the cells that `show` and `notes` make of it."""

import gc
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlregress.core.arrays import Indices, all_finite
from xlregress.core.errors import RegressionError, suggestion
from xlregress.sheet.cells import Cell, CellError, Result
from xlregress.sheet.grids import name_key
from xlregress.sheet.options import Options

LONGEST_TEXT = 32_767  # what a cell can hold
_AT_LEVEL = re.compile(r"\(?[\d.]+%\)?$")
Column: TypeAlias = Sequence[Any] | NDArray[Any]


class Output(NamedTuple):
    header: Sequence[str]
    columns: Sequence[Column]  # NaN and infinity become #N/A
    notes: Sequence[str] = ()
    named_rows: bool = True  # the first column holds the rows' labels
    bare: Result = None  # what the function returns without `show`, if not the whole table
    further: Sequence["Output"] = ()  # tables that only `show` reaches

    def column(self, label: str) -> list[Cell]:
        return as_cells(self.columns[self.header.index(label)])


def figures(values: Mapping[str, Any], notes: Sequence[str] = (), **rest: Any) -> Output:
    """A table of named figures."""
    return Output(("Statistic", "Value"), (list(values), list(values.values())), notes, **rest)


def from_columns(columns: Mapping[str, Column], notes: Sequence[str] = ()) -> Output:
    """A table whose rows have no names."""
    return Output(tuple(columns), tuple(columns.values()), notes, named_rows=False)


def from_rows(
    header: Sequence[str], rows: Sequence[Sequence[Any]], notes: Sequence[str] = ()
) -> Output:
    return Output(header, list(zip(*rows, strict=True)) or [()] * len(header), notes)


def percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def toolpak_percent(level: float) -> str:
    """95.0%, as the ToolPak writes a chosen level."""
    text = percent(level)
    return text if "." in text else text.replace("%", ".0%")


def as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value if len(value) <= LONGEST_TEXT else value[: LONGEST_TEXT - 1] + "…"
    if isinstance(value, CellError):
        return value
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    return float(value) + 0.0 if math.isfinite(value) else CellError.NA


def as_cells(column: Column) -> list[Cell]:
    if not isinstance(column, np.ndarray):
        return list(map(as_cell, column))
    cells = column.tolist()
    if column.dtype.kind == "f":
        if not math.isfinite(sum(cells) if len(cells) < 50 else np.vdot(column, column)):
            for position in np.flatnonzero(~np.isfinite(column)).tolist():
                cells[position] = CellError.NA
    elif column.dtype.kind in "iu":
        return column.astype(float).tolist()
    return cells


def as_rows(columns: Sequence[Column]) -> list[list[Cell]]:
    # The collector would search every few hundred new rows for cycles, which triples the time.
    pause = len(columns[0]) > 500 and gc.isenabled()
    if pause:
        gc.disable()
    try:
        if pause and all(isinstance(c, np.ndarray) and c.dtype == float for c in columns):
            table = np.column_stack(columns)
            if all_finite(table):
                return table.tolist()
        return list(map(list, zip(*map(as_cells, columns), strict=True)))
    finally:
        if pause:
            gc.enable()


def lined_up(values: Column, positions: Indices, size: int) -> Column:
    """A column of `size` cells with the values at their positions, and the rest empty."""
    if len(positions) == size:
        return values
    column = np.full(size, "", dtype=object)
    is_plain = isinstance(values, np.ndarray) and values.dtype == float and all_finite(values)
    column[positions] = values if is_plain else as_cells(values)
    return column


def to_result(output: Output, options: Options) -> Result:
    keyword = name_key(options.show[0]) if len(options.show) == 1 else None
    if keyword == "notes":
        return as_cell(" ".join(output.notes))
    if options.show and keyword != "all":
        return _selected(output, options.show)
    if output.bare is not None and not options.show:
        return output.bare
    rows: list[list[Cell]] = [list(output.header)] if output.header else []
    rows += as_rows(output.columns)
    if options.notes:
        padding = [""] * (len(output.columns) - 1)
        rows += [[as_cell(f"Note: {note}"), *padding] for note in output.notes]
    return rows


def _selected(output: Output, labels: Sequence[str]) -> Result:
    tables = [table for table in (output, *output.further) if table.header]
    unknown = []
    for table in tables:
        rows, columns, missed = _positions(table, labels)
        if not missed:
            columns = columns or list(range(table.named_rows, len(table.header)))
            chosen = [table.columns[j] for j in columns]
            if rows:
                chosen = [[column[i] for i in rows] for column in chosen]
                chosen = [column for column in chosen if any(c != "" for c in column)] or chosen
            cells = as_rows(chosen) or [[CellError.NA]]
            return cells[0][0] if len(cells) == len(cells[0]) == 1 else cells
        unknown.append(missed)
    known = [label for table in tables for label in (*table.header, *_row_labels(table)) if label]
    label = min(unknown, key=len)[0]
    raise RegressionError(
        f'show asks for "{label[:60]}", which is no row or column of this result. '
        + suggestion(label, known[:2000])
    )


def _row_labels(table: Output) -> list[str]:
    return [str(label) for label in table.columns[0]] if table.named_rows else []


def _positions(table: Output, labels: Sequence[str]) -> tuple[list[int], list[int], list[str]]:
    """The rows and the columns that the labels name, and the labels that name nothing."""
    row_labels = _row_labels(table)
    row_of, column_of = _index(row_labels), _index(table.header)
    rows: list[int] = []
    columns: list[int] = []
    missed = []
    for label in labels:
        key = name_key(re.sub(r"(?<=\d),(?=\d+%)", ".", label))
        # In a square table the first such label is the row, and the later ones are columns.
        if key in row_of and not (rows and key in column_of):
            # As typed if possible, since A and a can both be terms.
            rows.append(row_labels.index(label) if label in row_labels else row_of[key])
        elif key in column_of:
            columns.append(column_of[key])
        else:
            missed.append(label)
    return rows, columns, missed


def _index(labels: Sequence[str]) -> dict[str, int]:
    """Positions by key. "Lower 95%" also answers to "Lower"."""
    keys = list(enumerate(map(name_key, labels)))[::-1]
    return {_AT_LEVEL.sub("", key): i for i, key in keys if "%" in key} | {k: i for i, k in keys}
