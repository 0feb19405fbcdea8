"""A column's stored cells to numbers, by the convention that the file follows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import cast

import python_calamine

from xlregress.files.raw import BOOLEANS, ERRORS, RawCell, Unsaved, tidy
from xlregress.sheet.cells.text_dates import serial
from xlregress.sheet.cells.text_values import (
    CONVENTIONS,
    AmbiguousText,
    Kind,
    looks_like_value,
    proven_conventions,
    read_values,
)
from xlregress.sheet.cells.values import MISSING_MARKS, Cell, CellError
from xlregress.vocabulary.errors import RegressionError

_SAMPLE_CELLS = 20_000
_SAMPLE_ROWS = 200
# The usual spellings of a missing value, set aside so that the rest may be read the quick way.
_GAPS = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan"})
_HUNDREDS = re.compile(r"\D*[1-9]\d\d\D*")
_CURES = {
    "decimal": "Give the decimal mark: --decimal point or --decimal comma.",
    "dates": "Give the order: --dates dmy (day first) or --dates mdy (month first).",
}
UNSAVED_CURE = "Open the file in a spreadsheet, let it calculate, and save it."


class CellProblem(RegressionError):
    """What is wrong with the cell at `index` and its cure. The table adds the place."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True)
class Convention:
    """What the user has said of a file's numbers and dates, and what the file shows."""

    decimal: str | None
    dates: str | None
    proven: frozenset[str]
    separator: str | None
    leap_1900: bool

    def inferred(self, kind: Kind) -> str | None:
        shown = self.proven.intersection(CONVENTIONS[kind])
        if kind == "decimal" and not shown and self.separator == ";":
            return ","
        return next(iter(shown)) if len(shown) == 1 else None


def evidence(rows: Sequence[Sequence[RawCell]]) -> frozenset[str]:
    """The conventions proved by the first rows' columns of numbers and dates."""
    proven: set[str] = set()
    sample = rows[: min(_SAMPLE_ROWS, 10 + _SAMPLE_CELLS // len(rows[0]))]
    for column in zip(*sample, strict=False):
        texts = [cell for cell in column if isinstance(cell, str) and cell]
        if 2 * sum(map(looks_like_value, texts)) > len(texts):
            proven |= proven_conventions(texts)
    return frozenset(proven)


def convert(raw: list[RawCell], convention: Convention) -> list[Cell]:
    types = set(map(type, raw))
    if types <= {float, type(None)}:
        return cast("list[Cell]", raw)
    places: Sequence[int] = range(len(raw))
    texts = cast("list[str]", raw)
    if types != {str} or not _GAPS.isdisjoint(texts):
        places = [i for i, cell in enumerate(raw) if isinstance(cell, str) and cell not in _GAPS]
        texts = [texts[i] for i in places]
    if '="' in "".join(texts):
        texts = list(map(tidy, texts))
    try:
        numbers = _numbers(texts, convention, among_numbers=float in types or int in types)
    except AmbiguousText as doubt:
        cure = "Write them all one way." if doubt.mixed else _CURES[doubt.kind]
        raise CellProblem(f"{doubt}. {cure}", places[doubt.index]) from None
    if len(places) == len(raw) and None not in numbers:
        return list(numbers)
    if date in types or datetime in types:
        _refuse_half_read_dates(raw, places, texts)
    cells: list[Cell] = [None] * len(raw)
    if types != {str}:
        cells = [_stored(cell, i, convention) for i, cell in enumerate(raw)]
    words = _words({text for text, number in zip(texts, numbers, strict=True) if number is None})
    for place, text, number in zip(places, texts, numbers, strict=True):
        cells[place] = words[text] if number is None else number
    return cells


def _numbers(texts: list[str], convention: Convention, among_numbers: bool) -> list[float | None]:
    """Read by the user's word, or else the column's own evidence, or else the file's."""
    decimal, dates = convention.inferred("decimal"), convention.inferred("dates")
    commas = decimal == "," or "," in convention.proven
    # It takes decimal commas in sight, in a file not split at commas, to make 1.234 a thousand.
    shown = "," in convention.proven and convention.separator != ","
    if decimal == "," and not shown and any("." in text for text in texts):
        decimal = None
    # Beside 950, 1.200 is as likely to be a thousand.
    suspect = commas or among_numbers or any(map(_HUNDREDS.fullmatch, texts[:_SAMPLE_ROWS]))

    def read(decimal: str | None, dates: str | None) -> list[float | None]:
        return read_values(
            texts,
            decimal=convention.decimal or decimal,
            dates=convention.dates or dates,
            assume_point=not suspect,
        )

    try:
        return read(decimal, dates)
    except AmbiguousText as doubt:
        if not doubt.mixed:
            raise
    return read(None, None)


def _words(texts: set[str]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for text in texts:
        word = tidy(text)
        cells[text] = ERRORS.get(word) or (None if word.lower() in MISSING_MARKS else word)
    # Beside other words, such as "Unsure", True and False are categories too.
    words = {text: cell.lower() for text, cell in cells.items() if isinstance(cell, str)}
    if BOOLEANS.keys() >= set(words.values()):
        cells.update({text: BOOLEANS[word] for text, word in words.items()})
    return cells


def _stored(cell: RawCell, index: int, convention: Convention) -> Cell:
    """Any cell but text."""
    if cell is None or isinstance(cell, str):
        return None
    if isinstance(cell, bool):
        return cell
    if isinstance(cell, float | int):
        return float(cell)
    if isinstance(cell, date):
        days = serial(cell)
        return days - 1 if convention.leap_1900 and 0 < days < 61 else days
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        return cell / timedelta(days=1)
    if isinstance(cell, python_calamine.CellError):
        return ERRORS.get(cell.value, CellError.VALUE)
    assert isinstance(cell, Unsaved)
    raise CellProblem(f"the formula has no saved value. {UNSAVED_CURE}", index)


def _refuse_half_read_dates(
    raw: Sequence[RawCell], places: Sequence[int], texts: list[str]
) -> None:
    """A spreadsheet expecting the other order swaps days up to 12 and leaves the rest as text."""
    days = {cell.day for cell in raw if isinstance(cell, date)}
    left = [i for i, text in enumerate(texts) if proven_conventions([text]) & {"dmy", "mdy"}]
    if max(days) <= 12 and len(left) > 1:
        raise CellProblem(
            f'"{texts[left[0]]}" is text among dates that all fall on days 1 to 12, so their days '
            "and months were probably swapped on import. Use the original file.",
            places[left[0]],
        )
