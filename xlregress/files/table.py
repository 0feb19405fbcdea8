"""The table found in a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlregress.files.closing import find_end
from xlregress.files.conversion import UNSAVED_CURE, CellProblem, Convention, convert, evidence
from xlregress.files.heading import Heading, find_heading
from xlregress.files.raw import (
    MOST_COLUMNS,
    RawSheet,
    Row,
    Unsaved,
    is_blank,
    label,
    letters,
    position_of,
)
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.cells.values import Cell
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import count, listing, suggestion


class NoTable(RegressionError):
    """The file or sheet has no rows of data."""


@dataclass(frozen=True)
class DataTable:
    """Named columns. Each is converted when asked for, so that an unused one cannot fail."""

    # The file's name and the sheet's.
    source: str
    # Distinct names: "Column C" where the file has none, "Price (C)" where it repeats one.
    header: tuple[str, ...]
    # The file's own number for the first of `rows`.
    first_row: int
    notes: tuple[str, ...]
    # Each column's place in the file, from 0. Columns with no name and no data are passed over.
    positions: tuple[int, ...]
    # The stored cells below the header, inner empty rows included.
    rows: Sequence[Row] = field(repr=False)
    convention: Convention = field(repr=False)

    def named(self, name: str) -> list[int]:
        """The columns with this name, ignoring case and spacing unless that finds several."""
        if name in self.header:
            return [self.header.index(name)]
        key = name_key(name)
        return [
            index
            for index, (header, position) in enumerate(
                zip(self.header, self.positions, strict=True)
            )
            if name_key(header) in (key, name_key(f"{name} ({letters(position)})"))
        ]

    def find(self, name: str) -> int:
        """The index of the column with this name, or else with this letter or number."""
        found = self.named(name)
        if len(found) == 1:
            return found[0]
        if found:
            choices = listing((letters(self.positions[index]) for index in found), last="or")
            raise RegressionError(
                f'{self.source} has {len(found)} columns named "{name}". Choose {choices}.'
            )
        if (position := position_of(name)) in self.positions:
            return self.positions.index(position)
        raise RegressionError(
            f'{self.source} has no column "{name}". {suggestion(name, self.header)}'
        )

    def column(self, index: int) -> list[Cell]:
        """A cell for each row, with numbers and dates as floats and missing values as None."""
        position = self.positions[index]
        try:
            return convert([row[position] for row in self.rows], self.convention)
        except CellProblem as problem:
            place = f'row {self.first_row + problem.index}, column "{self.header[index]}"'
            raise RegressionError(f"{self.source}, {place}: {problem}") from None


def find_table(
    sheet: RawSheet, wanted: Sequence[str], decimal: str | None, dates: str | None
) -> DataTable:
    if max(map(len, sheet.rows), default=0) > MOST_COLUMNS:
        raise RegressionError(
            f"{sheet.source} has more than the {MOST_COLUMNS:,} columns that a sheet holds. "
            "Save only those you need, with a row for each observation."
        )
    heading = find_heading(sheet.rows, wanted)
    if not heading:
        raise NoTable(f"{sheet.source} is empty.")
    first = heading.first_data
    end, closing_notes = find_end(sheet.rows, first, heading.numeric)
    rows = sheet.rows[first:end]
    if not rows or (heading.header is None and not heading.numeric):
        raise NoTable(f"{sheet.source} has no rows of data under a header.")
    names = _names(sheet, heading)
    length_notes = _check_lengths(sheet, heading, rows) if sheet.separator else ()
    width = max(len(names), max(map(len, rows)))
    if min(map(len, rows)) < width:
        blank = "" if sheet.separator else None
        rows = [row if len(row) == width else [*row, *[blank] * (width - len(row))] for row in rows]
    names += [""] * (width - len(names))
    used = [i for i in range(width) if names[i] or not all(is_blank(row[i]) for row in rows)]
    repeats = Counter(names)
    header = [
        (names[i] if repeats[names[i]] == 1 else f"{names[i]} ({letters(i)})")
        if names[i]
        else f"Column {letters(i)}"
        for i in used
    ]
    notes = (*sheet.notes, *_heading_notes(heading), *length_notes, *closing_notes)
    convention = Convention(decimal, dates, evidence(rows), sheet.separator, sheet.leap_1900)
    return DataTable(sheet.source, tuple(header), first + 1, notes, tuple(used), rows, convention)


def _names(sheet: RawSheet, heading: Heading) -> list[str]:
    top = sheet.rows[heading.first_data if heading.header is None else heading.header]
    if all(isinstance(cell, Unsaved) or is_blank(cell) for cell in top):
        raise RegressionError(
            f"The formulas in {sheet.source} have no saved values. {UNSAVED_CURE}"
        )
    return [] if heading.header is None else list(map(label, top))


def _heading_notes(heading: Heading) -> list[str]:
    if heading.header is None:
        return ["No header was found, so the columns are named by their letters."]
    if heading.units is not None:
        return [f"Row {heading.units + 1} has no numbers. It was taken for units and left out."]
    return []


def _check_lengths(sheet: RawSheet, heading: Heading, rows: Sequence[Row]) -> tuple[str, ...]:
    """In a text file, a row with a cell too many has its later values in the wrong columns."""
    lengths = Counter(map(len, rows))
    top = rows[0] if heading.header is None else sheet.rows[heading.header]
    if lengths.keys() <= {0, len(top)}:
        return ()
    named = max(i for i, cell in enumerate(top) if not is_blank(cell)) + 1
    short = []
    for number, row in enumerate(rows, heading.first_data + 1):
        too_long = len(row) > len(top) and not all(map(is_blank, row[named:]))
        too_short = len(row) < named and not all(map(is_blank, row))
        # Between spaces, an empty cell leaves no trace of where it was.
        if too_long or (too_short and sheet.separator == " "):
            raise RegressionError(
                f"Row {number} of {sheet.source} has {count(len(row), 'cell')}, but the table's "
                f"first row has {len(top)}. Give every column a name and every row as many cells, "
                f'and put quotation marks round any value that contains "{sheet.separator}".'
            )
        if too_short:
            short.append(str(number))
    if not short:
        return ()
    return (f"Cells are missing from the end of {count(len(short), 'row')}: {listing(short)}.",)
