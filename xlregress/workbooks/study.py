"""What a workbook is about, and answers to it: each a function's cells and its formula."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlregress.functions import DECLARATIONS
from xlregress.sheet.cells.values import Cell, CellError, Cells, Grid
from xlregress.sheet.data.analysis import Analysis, analyse
from xlregress.sheet.language.options import read_options
from xlregress.vocabulary.errors import RegressionError
from xlregress.workbooks.book.parts import Column

MOST_ROWS = 1_048_000
_LONGEST_LITERAL = 250  # Excel refuses a text of over 255 characters in a formula
_IN_SENTENCES = ("REGEXPLAIN", "REGCHECK", "REGCOMPARE")
_ROW_NUMBERS = r"(?P<rows>\b[Rr]ows? \d+\b(?:, \d+\b)*(?: and \d+\b(?!(?:,\d+)* more))?)"


class References(NamedTuple):
    """What live formulas pass to the functions. The ranges include their headers."""

    y: str
    x: str
    weights: str = ""
    # In a template, where users may change the settings and paste other data:
    model: str = ""
    options: str = ""
    ready: str = ""  # TRUE when there are results to show


class Given(NamedTuple):
    """An argument's cells, and its text in a formula."""

    cells: Cells
    text: str


class Answer(NamedTuple):
    rows: list[list[Cell]]  # none, if the function failed
    formula: str

    @property
    def value(self) -> Cell:
        return self.rows[0][0] if self.rows else CellError.NA

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""


@dataclass(frozen=True)
class Study:
    """Live formulas need `references`, and a `ref` in each column."""

    y: Column
    xs: Sequence[Column]
    model: str = "linear"
    options: str = ""
    weights: Column | str | None = None
    labels: Column | None = None  # a name for each row
    source: str = ""
    notes: Sequence[str] = ()  # on how the data was read
    first_row: int = 2  # the source's own number for the first row of data
    references: References | None = None
    # Advice names functions. Where a sheet holds a function's table, it names that sheet instead.
    sheets: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.y.cells) > MOST_ROWS:
            raise RegressionError(
                f"The data has {len(self.y.cells):,} rows, and a sheet with headings holds "
                f"{MOST_ROWS:,}. Use a sample of it, or xlregress.fit from Python."
            )

    @cached_property
    def analysis(self) -> Analysis:
        """Raises RegressionError if the model cannot be fitted."""
        y, x, weights = (self._ranges[name].cells for name in ("y", "x", "weights"))
        try:
            with np.errstate(all="ignore"):
                return analyse(y, x, self.model, read_options(self._options("").cells), weights)
        except RegressionError as error:
            raise RegressionError(self.renumbered(str(error))) from None

    @property
    def is_template(self) -> bool:
        return bool(self.ready)

    @property
    def ready(self) -> str:
        return self.references.ready if self.references else ""

    @property
    def used_xs(self) -> list[Column]:
        used = {variable.column for variable in self.analysis.fit.model.inputs}
        names = self.analysis.dataset.given_names
        return [x for x, name in zip(self.xs, names, strict=True) if name in used]

    @property
    def numeric_xs(self) -> list[Column]:
        return [x for x in self.used_xs if is_numeric(x)]

    def ask(self, function: str, options: str = "", **others: Given) -> Answer:
        """Call a worksheet function on this data, with `options` added to the study's."""
        model = self.references.model if self.references else ""
        arguments = {
            **self._ranges,
            "data": self._ranges["y"],
            "more": self._ranges["x"],
            "model": Given(self.model, model or literal(self.model)),
            "options": self._options(options),
        }
        answer = call(function, arguments | others)
        if self.references or not (function in _IN_SENTENCES or options == "show=Notes"):
            return answer
        rows = [[self._reworded(c) if type(c) is str else c for c in row] for row in answer.rows]
        return answer._replace(rows=rows)

    def _reworded(self, text: str) -> str:
        for function, sheet in self.sheets.items():
            text = re.sub(rf"(^|\. ){function}\b", rf"\1The {sheet} sheet", text)
            text = re.sub(rf"\b{function}\b", f"the {sheet} sheet", text)
        return self.renumbered(text)

    def renumbered(self, text: str) -> str:
        """Functions count rows from the header; people count them as in their file."""

        def shifted(found: re.Match[str]) -> str:
            if not found["rows"]:
                return found[0]
            return re.sub(r"\d+", lambda row: str(int(row[0]) + self.first_row - 2), found[0])

        names = [c.name for c in (self.y, *self.xs) if re.search(_ROW_NUMBERS, c.name)]
        return re.sub("|".join([*map(re.escape, names), _ROW_NUMBERS]), shifted, text)

    @cached_property
    def _ranges(self) -> dict[str, Given]:
        references = self.references or References("", "")
        if isinstance(self.weights, Column):
            weights = Given(with_headers([self.weights]), references.weights)
        else:
            weights = Given(self.weights, literal(self.weights) if self.weights else "")
        return {
            "y": Given(with_headers([self.y]), references.y),
            "x": Given(with_headers(self.xs), references.x),
            "weights": weights,
        }

    def _options(self, added: str) -> Given:
        text = "; ".join(filter(None, (self.options, added)))
        if self.references and self.references.options:
            formula = self.references.options + (f"&{literal(f'; {added}')}" if added else "")
        else:
            formula = literal(text) if text else ""
        return Given(f"labels=yes; {text}", formula)


def call(function: str, arguments: Mapping[str, Given]) -> Answer:
    declaration = DECLARATIONS[function]
    given = [arguments.get(argument.name, Given(None, "")) for argument in declaration.arguments]
    formula = f"{function}({','.join(argument.text for argument in given).rstrip(',')})"
    result = declaration.call(*(argument.cells for argument in given))
    if not isinstance(result, list):
        return Answer([] if isinstance(result, CellError) else [[result]], formula)
    failed = len(result) == 1 and [*map(type, result[0])] == [CellError, str]
    return Answer([] if failed else result, formula)


def literal(text: str) -> str:
    """Text as it is written in a formula."""
    parts = [text[i : i + _LONGEST_LITERAL] for i in range(0, len(text), _LONGEST_LITERAL)]
    return "&".join('"' + part.replace('"', '""') + '"' for part in parts or [""])


def with_headers(columns: Sequence[Column]) -> Grid:
    return [tuple(c.name for c in columns), *zip(*(c.cells for c in columns), strict=True)]


def is_numeric(column: Column) -> bool:
    types = list(map(type, column.cells[:: max(len(column.cells) // 1000, 1)]))
    return types.count(float) >= max(types.count(str), 1)
