"""A labelled table, and the cells that `show` and `notes` make of it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from xlregress.results.cells import Column, as_cell, as_rows
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.cells.values import Cell, CellError, Result
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError, suggestion

_AT_LEVEL = re.compile(r"\(?[\d.]+%\)?$")


class Output(NamedTuple):
    header: Sequence[str]
    columns: Sequence[Column]  # NaN and infinity become #N/A
    notes: Sequence[str] = ()
    named_rows: bool = True  # the first column holds the rows' labels
    bare: Result = None  # what the function returns without `show`, if not the whole table
    further: Sequence["Output"] = ()  # tables that only `show` reaches
    continued: Sequence[Column] = ()  # the rest of each column, which `show` does not reach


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
    if output.continued:
        rows += as_rows(output.continued)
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
