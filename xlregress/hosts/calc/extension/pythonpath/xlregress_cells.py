"""Reading Calc's ranges. This runs in LibreOffice's own Python."""

from __future__ import annotations

from typing import Any

LEAST_REACH = 100  # ranges are never clipped below this, so that small ones keep their shape
DATE_FORMAT = 2  # a bit of com.sun.star.util.NumberFormat


def used_part(cells: Any, least: int = 1) -> Any:
    """The range, down and across to the end of the sheet's used area."""
    place = cells.RangeAddress
    height, width = place.EndRow - place.StartRow + 1, place.EndColumn - place.StartColumn + 1
    if max(height, width) <= least:
        return cells
    cursor = cells.Spreadsheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    end = cursor.RangeAddress
    height = min(height, max(end.EndRow - place.StartRow + 1, least))
    width = min(width, max(end.EndColumn - place.StartColumn + 1, least))
    return cells.getCellRangeByPosition(0, 0, width - 1, height - 1)


def values_of(cells: Any) -> list[tuple[Any, ...]]:
    """The rows, with each error value as its number, an integer."""
    rows = list(cells.getDataArray())
    for i, row in enumerate(rows):
        if None in row:
            rows[i] = tuple(
                cells.getCellByPosition(j, i).getError() if cell is None else cell
                for j, cell in enumerate(row)
            )
    return rows


def block_of(document: Any, cells: Any) -> tuple[Any, ...]:
    """A range as the worker's commands take it."""
    is_whole, cells = cells.Rows.Count == cells.Spreadsheet.Rows.Count, used_part(cells)
    rows, place = values_of(cells), cells.RangeAddress
    middle = (cells.getCellByPosition(j, len(rows) // 2) for j in range(len(rows[0])))
    formats = document.NumberFormats
    dates = [bool(formats.getByKey(cell.NumberFormat).Type & DATE_FORMAT) for cell in middle]
    visible = cells.queryVisibleCells().RangeAddresses
    hidden = (
        _hidden(cells.Rows, place.StartRow, [(a.StartRow, a.EndRow) for a in visible]),
        _hidden(cells.Columns, place.StartColumn, [(a.StartColumn, a.EndColumn) for a in visible]),
    )
    corner = (cells.Spreadsheet.Name, place.StartRow, place.StartColumn)
    return (*corner, rows, dates, is_whole, *hidden)


def _hidden(lines: Any, first: int, visible: list[tuple[int, int]]) -> str:
    """The rows or columns outside these stretches, as a text of their numbers."""
    if not visible:  # as when all the range's columns are hidden
        return " ".join(str(first + i) for i, line in enumerate(lines) if not line.IsVisible)
    shown = {i for start, end in set(visible) for i in range(start, end + 1)}
    return " ".join(str(i) for i in range(first, first + lines.Count) if i not in shown)
