"""One column of cells as numbers or as categories: the rules that every input follows."""

import math
import struct
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.arrays import Array, all_finite
from xlregress.core.categories import level_key
from xlregress.core.errors import RegressionError
from xlregress.core.table import Origin
from xlregress.sheet.cells import CellError, ErrorInCell
from xlregress.sheet.grids import is_missing, is_number, label_text

_EXCEL_EPOCH = datetime(1899, 12, 30)


class Values(NamedTuple):
    numbers: Array  # NaN where missing; for categories, positions in `levels`
    levels: tuple[str, ...] | None = None
    is_flag: bool = False  # was TRUE and FALSE


class Source(NamedTuple):
    """Where a column comes from, for messages."""

    name: str
    role: str  # the argument
    origin: Origin

    def place(self, position: int) -> str:
        column = self.role if self.name == self.role else f'"{self.name}" in {self.role}'
        return f"{self.origin.place(position).capitalize()} of {column}"


def convert(cells: Sequence[Any] | Array, source: Source, *, allow_text: bool = False) -> Values:
    """Numbers; or categories, if `allow_text` and that is what the column holds."""
    if isinstance(cells, np.ndarray):
        return Values(checked(cells, source))
    numbers = _packed(cells)
    if numbers is not None and not _hides_booleans(numbers, cells):
        return Values(checked(numbers, source))
    if allow_text and isinstance(cells[0], str) and _only_words(cells):
        return categories(cells, source)
    numbers = np.frombuffer(bytearray(_pack([c if type(c) is float else math.nan for c in cells])))
    texts, booleans = _read_odd_cells(cells, numbers, source)
    words = _read_texts(texts, numbers, source)
    if words:
        if allow_text and _mostly_words(words, numbers):
            return categories(cells, source)
        raise _word_error(*next(iter(words.items())), source, allow_text)
    if booleans and np.isnan(numbers).all():
        numbers[list(booleans)] = list(booleans.values())
        return Values(numbers, is_flag=True)
    for position, value in booleans.items():
        if value:
            raise _word_error(position, "TRUE", source, False)
    return Values(checked(numbers, source))


def categories(cells: Sequence[Any] | Array, source: Source) -> Values:
    """Each distinct value as a level, in sorted order with numbers first."""
    items = cells.tolist() if isinstance(cells, np.ndarray) else cells
    distinct = dict.fromkeys(items)
    if False in distinct and not all(is_missing(c) or isinstance(c, bool) for c in items):
        # FALSE is what IF(test, x) leaves; as a key it would pass for 0.
        items = [None if cell is False else cell for cell in items]
        distinct = dict.fromkeys(items)
    labels: dict[str, str] = {}
    for cell in distinct:
        if isinstance(cell, CellError) and cell is not CellError.NA:
            raise _cell_error(items.index(cell), cell, source)
        if not is_missing(cell):
            distinct[cell] = key = level_key(label := label_text(cell))
            labels.setdefault(key, label)
    order = sorted(labels, key=_level_order)
    codes = {key: float(code) for code, key in enumerate(order)}
    code_of = {cell: codes.get(key, math.nan) for cell, key in distinct.items()}  # type: ignore[arg-type]
    numbers = np.frombuffer(_pack(list(map(code_of.__getitem__, items))))
    return Values(numbers, tuple(labels[key] for key in order))


def checked(numbers: Array, source: Source) -> Array:
    if not all_finite(numbers) and np.isinf(numbers).any():
        place = source.place(int(np.isinf(numbers).argmax()))
        raise RegressionError(f"{place} is infinite. Correct it or leave it empty.")
    return numbers


def _pack(cells: Sequence[Any]) -> bytes:
    # Twice as fast as numpy's own conversion, and it refuses text instead of parsing it.
    return struct.Struct(f"{len(cells)}d").pack(*cells)


def _packed(cells: Sequence[Any]) -> Array | None:
    try:
        return np.frombuffer(_pack(cells))
    except struct.error:
        return None


def _hides_booleans(numbers: Array, cells: Sequence[Any]) -> bool:
    return bool(np.count_nonzero(numbers * numbers == numbers)) and bool in set(map(type, cells))


def _only_words(cells: Sequence[Any]) -> bool:
    """A quick yes for the usual column of categories: a few labels, none with a digit."""
    return all(
        cell is None or (isinstance(cell, str) and not any(map(str.isdigit, cell)))
        for cell in set(cells)
    ) and any(not is_missing(cell) and cell.strip("-–—. ") for cell in set(cells[:100]))


def _read_odd_cells(
    cells: Sequence[Any], numbers: Array, source: Source
) -> tuple[dict[int, str], dict[int, bool]]:
    """Fill in the numbers that are not floats; return the texts and booleans by position."""
    texts, booleans = {}, {}
    for position in np.flatnonzero(np.isnan(numbers)).tolist():
        cell = cells[position]
        if cell is None or is_missing(cell):
            continue
        if isinstance(cell, str):
            texts[position] = cell
        elif isinstance(cell, bool | np.bool_):
            booleans[position] = bool(cell)
        elif isinstance(cell, CellError):
            raise _cell_error(position, cell, source)
        else:
            numbers[position] = _other_number(cell, lambda at=position: source.place(at))  # type: ignore[misc]
    return texts, booleans


def _other_number(cell: Any, place: Callable[[], str]) -> float:
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime(cell.year, cell.month, cell.day)
        return (moment.replace(tzinfo=None) - _EXCEL_EPOCH) / timedelta(days=1)
    if isinstance(cell, Number) and not isinstance(cell, complex) and abs(cell) < 1e308:  # type: ignore[arg-type]
        return float(cell)  # type: ignore[arg-type]
    raise RegressionError(f"{place()} holds something that no cell can. Use numbers or text.")


def _read_texts(texts: dict[int, str], numbers: Array, source: Source) -> dict[int, str]:
    """Fill in the numbers that are stored as text; return the other texts by position."""
    if not texts:
        return {}
    from xlregress.sheet.text_values import AmbiguousText, read_values

    try:
        values = read_values(list(texts.values()))
    except AmbiguousText as error:
        place = source.place(list(texts)[error.index])
        kind = "numbers" if error.kind == "decimal" else "dates"
        raise RegressionError(
            f"{place}: {str(error).rstrip('.')}. Store the column as {kind}, not text."
        ) from None
    numbers[list(texts)] = np.array(values, dtype=float)
    return {at: text for (at, text), v in zip(texts.items(), values, strict=True) if v is None}


def _mostly_words(words: dict[int, str], numbers: Array) -> bool:
    """Many copies of one mark, such as "<LOD", do not turn measurements into categories."""
    labels = [word for word in words.values() if any(map(str.isalnum, word))]
    known = numbers[~np.isnan(numbers)]
    return len(labels) > len(known) and len(set(labels)) >= len(np.unique(known))


def _word_error(position: int, word: str, source: Source, allow_text: bool) -> RegressionError:
    cure = "Correct it or leave the cell empty"
    if position == 0 and source.origin.first == 1:
        cure += "; if it is a header, give every range its header or add labels=yes"
    elif allow_text:
        cure += f"; if the column holds categories, add the option categorical={source.name}"
    shown = word if len(word) <= 40 else word[:40] + "…"
    return RegressionError(f'{source.place(position)} holds "{shown}", not a number. {cure}.')


def _cell_error(position: int, error: CellError, source: Source) -> ErrorInCell:
    return ErrorInCell(
        f"{source.place(position)} holds {error.value}. Correct that cell, or empty it to leave "
        f"the {source.origin.word} out.",
        error,
    )


def _level_order(key: str) -> tuple[bool, float, str]:
    try:
        number = float(key)
    except ValueError:
        return True, 0.0, key
    return not is_number(number), number if is_number(number) else 0.0, key
