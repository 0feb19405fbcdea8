"""The worker's side of the Regression menu."""

from typing import Any

from xlregress.hosts.calc.formulas import from_excel_syntax
from xlregress.hosts.calc.values import with_errors
from xlregress.hosts.commands.jobs import Jobs
from xlregress.hosts.grids import every_cell, mended
from xlregress.sheet.cells.values import Grid


def _cells(rows: Any) -> Grid:
    return mended(
        with_errors(rows), lambda part: "" in every_cell(part), lambda c: None if c == "" else c
    )


JOBS = Jobs("LibreOffice", ";", _cells, from_excel_syntax)
