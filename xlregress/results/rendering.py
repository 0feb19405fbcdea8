"""A result as the cells that a formula returns, under the options `show` and `notes`."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from xlregress.results.cells import as_cell, as_cells, as_rows
from xlregress.results.showing import selected
from xlregress.results.table import Arrangement, Bare, PlacedTable, ResultColumn, ResultTable
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.cells.values import Cell, Result
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.fields import label
from xlregress.vocabulary.messages import ON_A_SHEET, Text, Wording

Reply: TypeAlias = ResultTable | Arrangement | Bare


def to_result(reply: Reply, options: Options, more_notes: Sequence[Text] = ()) -> Result:
    if isinstance(reply, Bare):
        if len(reply.values) == 1:
            return as_cells(reply.values)[0]
        return [as_cells(reply.values)] if reply.across else as_rows([reply.values])
    notes = [*reply.notes, *more_notes]
    keyword = name_key(options.show[0]) if len(options.show) == 1 else None
    if keyword == "notes":
        return as_cell(in_one_text(notes))
    if options.show and keyword != "all":
        if isinstance(reply, Arrangement):
            return selected([block.table for block in reply.blocks], options.show)
        return selected([reply, *reply.further], options.show)
    rows = arranged_rows(reply) if isinstance(reply, Arrangement) else _rows(reply.as_shown())
    if options.notes:
        padding = [""] * (len(rows[0]) - 1)
        rows += [[as_cell(f"Note: {note}"), *padding] for note in notes]
    return rows


def in_one_text(notes: Sequence[Text], wording: Wording = ON_A_SHEET) -> str:
    return " ".join(wording(note) for note in notes)


def arranged_rows(arrangement: Arrangement) -> list[list[Cell]]:
    blocks, lists, width = arrangement.blocks, arrangement.lists, arrangement.width
    placed = [(b.top, b.left, [_header(b), *_rows(b.table)[1:]]) for b in blocks]
    placed += [(block.top, block.left, [_header(block)]) for block in lists]
    placed += [(top, left, [[text]]) for (top, left), text in arrangement.captions.items()]
    height = max(top + len(cells) for top, _, cells in placed)
    rows: list[list[Cell]] = [[""] * width for _ in range(height)]
    for top, left, cells in placed:
        for row, some in zip(rows[top:], cells, strict=False):
            row[left : left + len(some)] = some
    if lists:
        size = len(next(iter(lists[0].table.columns.values())))
        columns: list[ResultColumn] = [np.ma.MaskedArray(np.zeros(size), True)] * width
        for _, left, table, *_ in lists:
            columns[left : left + len(table.columns)] = table.columns.values()
        rows += as_rows(columns)
    return rows


def _rows(table: ResultTable) -> list[list[Cell]]:
    rows = as_rows(list(table.columns.values()), table.level)
    rows.insert(0, [label(key, table.level) for key in table.columns])
    return rows


def _header(block: PlacedTable) -> list[Cell]:
    first, *others = (label(key, block.table.level) for key in block.table.columns)
    return [first if block.corner is None else block.corner, *others * block.has_labels]
