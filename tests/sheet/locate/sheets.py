"""One table given as typed ranges, as a CSV and as a workbook, and what is fitted to it."""

import csv
import re
from typing import NamedTuple

import openpyxl

from tests.support import column, figures
from xlregress import RegressionError
from xlregress.functions import REGFIT, REGSTATS, CellError
from xlregress.functions.example_sheet import CELLS
from xlregress.workbooks.from_file import DataFile, study_of

D = "x,y / 1,2 / 2,4 / 3,5 / 4,4 / 5,5"
T = "Town,x,y / A,1,2 / B,2,4 / C,3,5 / D,4,4 / E,5,5"
SHOPS = [[f"Shop {i}", *row[:3]] for i, row in enumerate(CELLS[1:], 1)]
S = [["Shop", "Sales", "Price", "Ads"], *SHOPS]


class Outcome(NamedTuple):
    rows: int = 0
    slope: float = 0.0
    question: str = ""


def grid(table):
    """From rows, or from text in which / parts the rows."""
    rows = [row.split(",") for row in table.split(" / ")] if isinstance(table, str) else table
    width = max(map(len, rows))
    return [[_typed(cell) for cell in row] + [None] * (width - len(row)) for row in rows]


def _typed(cell):
    if isinstance(cell, str) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", cell):
        return float(cell)
    return float(cell) if type(cell) is int else None if cell == "" else cell


def as_ranges(table, y, xs, options=None, model=None):
    """`y` and `xs` are the positions of the columns that are selected."""
    rows = grid(table)
    given = ([[row[y]] for row in rows], [[row[j] for j in xs] for row in rows], model, options)
    fit = REGFIT(*given)
    if isinstance(fit[0][0], CellError):
        return Outcome(question=fit[0][1])
    return Outcome(figures(REGSTATS(*given))["Observations"], column(fit, "Coefficient")[1])


def saved(table, path):
    rows = grid(table)
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            texts = [[f"{c:.15g}" if isinstance(c, float) else c for c in row] for row in rows]
            csv.writer(file).writerows(texts)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    return path


def as_file(path, y, xs, options="", **flags):
    try:
        fit = study_of(DataFile(path, **flags), y, xs, options=options or "").analysis.fit
    except RegressionError as error:
        return Outcome(question=str(error))
    return Outcome(fit.observations, fit.coefficients[1])
