"""What a workbook is about: the data, read once, its fit, and the formulas that refer to it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlregress.results.findings.explanation import explanation
from xlregress.results.fit.coefficients import scale_notes
from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.values import Grid
from xlregress.sheet.data.analysis import Analysis, analyse_models
from xlregress.sheet.data.dataset import Dataset, read_dataset
from xlregress.sheet.data.new_points import NewPoints, match_points
from xlregress.sheet.data.new_values import NewValues
from xlregress.sheet.data.variables import Variables, joined, variables_of
from xlregress.sheet.language.honoured import FITTING, unheeded
from xlregress.sheet.language.models import model_text
from xlregress.sheet.language.options import Options, read_options
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Function, Text, Wording
from xlregress.vocabulary.places import Origin
from xlregress.workbooks.book.formulas import call, literal
from xlregress.workbooks.book.parts import Book, Column
from xlregress.workbooks.book.tables import is_numeric

MOST_ROWS = 1_048_000


class References(NamedTuple):
    """What live formulas pass to the functions. The ranges include their headers."""

    y: str
    x: str
    weights: str = ""
    # In a template, where users may change the settings and paste other data:
    model: str = ""
    options: str = ""
    ready: str = ""  # TRUE when there are results to show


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

    def __post_init__(self) -> None:
        if len(self.y.cells) > MOST_ROWS:
            raise RegressionError(
                f"The data has {len(self.y.cells):,} rows, and a sheet with headings holds "
                f"{MOST_ROWS:,}. Use a sample of it, or xlregress.fit from Python."
            )

    @cached_property
    def chosen(self) -> Options:
        return read_options(f"labels=yes; {self.options}")

    @cached_property
    def dataset(self) -> Dataset:
        weights = with_headers([self.weights]) if isinstance(self.weights, Column) else self.weights
        return read_dataset(with_headers([self.y]), with_headers(self.xs), weights, self.chosen)

    @cached_property
    def analysis(self) -> Analysis:
        """Raises RegressionError if the model cannot be fitted."""
        with self.computing():
            return analyse_models(self.dataset, [model_text(self.model)], self.chosen)

    @cached_property
    def variables(self) -> Variables:
        """y and every x, for correlation."""
        columns = joined([self.dataset.y, self.dataset.x])
        return variables_of(columns, self.chosen, self.dataset.notes)

    @cached_property
    def findings(self) -> Sequence[Text]:
        return list(explanation(self.analysis)[Field.FINDINGS])

    @property
    def fit_notes(self) -> tuple[Text, ...]:
        analysis = self.analysis
        return analysis.notes + scale_notes(analysis.fit) + unheeded(self.chosen, FITTING)

    @property
    def in_source(self) -> Wording:
        """Functions count rows from the header; people count them as in their file."""
        return Wording(row_shift=self.first_row - 2)

    @contextmanager
    def computing(self) -> Iterator[None]:
        """Inside it, undefined arithmetic is NaN, and errors name the source's own rows."""
        try:
            with np.errstate(all="ignore"):
                yield
        except RegressionError as error:
            raise error.worded(self.in_source) from None

    def word(self, book: Book, sheets: Mapping[Function, str]) -> None:
        """Have a book of values speak of the source's rows, and of these sheets of its own.

        A live book keeps the functions' own words, which its formulas will give.
        """
        if not book.live:
            names = {function: book.free_name(name) for function, name in sheets.items()}
            book.wording = self.in_source._replace(undefined="blank", sheets=names)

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

    def new_points(self, columns: Sequence[Column], labelled: bool = True) -> NewPoints:
        """Without `labelled`, the columns are the model's inputs in order, whatever their names."""
        rows = list(zip(*(column.cells for column in columns), strict=True))
        header = [column.name for column in columns] if labelled else None
        new = Columns.from_rows(rows, len(columns), header, "new_x", Origin(2))
        return match_points(self.analysis, new)._replace(selected=len(rows))

    def formula(self, function: str, options: str = "", **others: str) -> str:
        """A call of a worksheet function on this data, with `options` added to the study's."""
        references = self.references or References("", "")
        if references.options:
            every_option = references.options + (f"&{literal(f'; {options}')}" if options else "")
        else:
            text = "; ".join(filter(None, (self.options, options)))
            every_option = text and literal(text)
        weights = references.weights
        if isinstance(self.weights, str) and not weights:
            weights = literal(self.weights)
        arguments = {
            **dict.fromkeys(("y", "data"), references.y),
            **dict.fromkeys(("x", "more"), references.x),
            "model": references.model or literal(self.model),
            "options": every_option,
            "weights": weights,
        }
        return call(function, arguments | others)


def new_values(column: Column, role: str) -> NewValues:
    cells = Columns.from_rows(list(zip(column.cells)), 1, None, role, Origin(2))
    return NewValues(cells.numbers(cells.names[0]), len(column.cells), ())


def with_headers(columns: Sequence[Column]) -> Grid:
    return [tuple(c.name for c in columns), *zip(*(c.cells for c in columns), strict=True)]
