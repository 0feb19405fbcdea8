"""One column of cells as numbers or as categories: the rules that every input follows."""

import itertools
import math
import re
from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.model.categories import level_key
from xlregress.core.numerics.arrays import Array, Indices
from xlregress.sheet.cells.grids import is_missing, is_word, label_text
from xlregress.sheet.cells.packing import RawColumn
from xlregress.sheet.cells.text_dates import serial
from xlregress.sheet.cells.values import CellError, ErrorInCell
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.phrases import quote
from xlregress.vocabulary.places import Origin

_NUMERIC_LABEL = re.compile(r"-?\d+(\.\d*)?(e[-+]?\d+)?")


class Values(NamedTuple):
    numbers: Array  # NaN where missing; for categories, positions in `levels`
    levels: tuple[str, ...] | None = None
    is_flag: bool = False  # was TRUE and FALSE


class Source(NamedTuple):
    """Where a column comes from, for messages."""

    name: str
    role: str  # the argument
    origin: Origin

    def place(self, position: int) -> Message:
        """One cell of it, to begin a sentence with."""
        column = self.role if self.name == self.role else f'"{self.name}" in {self.role}'
        return Message("{row} of {column}", row=self.origin.place(position), column=column)


def convert(column: RawColumn | Array, source: Source, *, allow_text: bool = False) -> Values:
    """Numbers; or categories, if `allow_text` and that is what the column holds."""
    if isinstance(column, np.ndarray):
        return Values(checked(column, source))
    numbers, booleans = column.numbers, column.booleans
    gaps = np.isnan(numbers)
    if allow_text and gaps.all():
        distinct, codes = _distinct(column)
        if _only_words(distinct):
            return _levels(distinct, codes, source)
    unread = gaps.nonzero()[0].tolist() if column.has_unread else []
    if not unread and booleans is None:
        return Values(checked(numbers, source))
    answers = np.full(len(numbers), math.nan)  # 1 for TRUE and 0 for FALSE, kept out of `numbers`
    if booleans is not None:
        np.copyto(answers, numbers, where=booleans)
        numbers = np.where(booleans, math.nan, numbers)
    texts = _read_odd_cells(column, unread, numbers, answers, source)
    words = _read_texts(texts, numbers, source)
    if words:
        if allow_text and _mostly_words(words, numbers):
            return categories(column, source)
        if len(words) > 2 and np.isnan(numbers).all() and not allow_text:
            place, example = next(iter(words.items()))
            raise RegressionError(
                Message(
                    "{cell} holds {text}, and the rest is text too. Give numbers there; two "
                    "categories can be coded as 1 and 0.",
                    cell=source.place(place),
                    text=quote(example),
                )
            )
        raise _word_error(*next(iter(words.items())), source, allow_text)
    if np.isnan(numbers).all() and not np.isnan(answers).all():
        return Values(answers, is_flag=True)
    if (answers == 1).any():
        raise _word_error(int((answers == 1).argmax()), "TRUE", source, False)
    return Values(checked(numbers, source))


def categories(column: RawColumn | Array, source: Source) -> Values:
    """Each distinct value as a level, in sorted order with numbers first."""
    return _levels(*_distinct(column), source)


def cells_of(column: RawColumn | Array) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else column.cells()


def _distinct(column: RawColumn | Array) -> tuple[list[Any], Indices]:
    """The distinct cells, and each cell's place among them."""
    if isinstance(column, np.ndarray):
        values, codes = np.unique(column, return_inverse=True)
        return values.tolist(), codes
    rows, j, numbers, *_ = column
    places: dict[Any, int] = defaultdict(itertools.count().__next__)
    found = [places[row[j]] for row in rows]
    # Bytes become an array several times faster than a list does.
    codes = np.frombuffer(bytes(found), np.uint8) if len(places) < 256 else np.array(found)
    zeros = np.flatnonzero(codes == places[False]).tolist() if False in places else ()
    if any(rows[i][j] is False for i in zeros):
        cells = column.cells()
        if not all(isinstance(cell, bool) or is_missing(cell) for cell in cells):
            # FALSE is what IF(test, x) leaves; as a key it would pass for 0.
            kept = [(None if cell is False else cell,) for cell in cells]
            return _distinct(RawColumn(kept, 0, numbers))
    return list(places), codes


def _levels(distinct: list[Any], codes: Indices, source: Source) -> Values:
    labels: dict[str, str] = {}
    keys: list[str | None] = []
    for code, cell in enumerate(distinct):
        if isinstance(cell, CellError) and cell is not CellError.NA:
            raise _cell_error(int(np.argmax(codes == code)), cell, source)
        keys.append(key := None if is_missing(cell) else level_key(label := label_text(cell)))
        if key is not None:
            labels.setdefault(key, label)
    order = sorted(labels, key=_level_order)
    rank: dict[str | None, float] = {key: float(place) for place, key in enumerate(order)}
    numbers = np.array([rank.get(key, math.nan) for key in keys]).take(codes)
    return Values(numbers, tuple(labels[key] for key in order))


def checked(numbers: Array, source: Source) -> Array:
    if np.count_nonzero(np.isinf(numbers)):
        place = source.place(int(np.isinf(numbers).argmax()))
        raise RegressionError(
            Message("{cell} is infinite. Correct it or leave it empty.", cell=place)
        )
    return numbers


def _only_words(distinct: list[Any]) -> bool:
    """A quick yes for the usual column of categories. Of thousands of names, a sample decides."""
    labels = [cell for cell in distinct[:: len(distinct) // 500 + 1] if not is_missing(cell)]
    return all(map(is_word, labels)) and any(any(map(str.isalpha, label)) for label in labels)


def _read_odd_cells(
    column: RawColumn, positions: list[int], numbers: Array, answers: Array, source: Source
) -> dict[int, str]:
    """Fill in the answers, and the numbers that are not floats; return the texts by position."""
    texts, rows, j = {}, column.rows, column.position
    for position, cell in [(i, cell) for i in positions if (cell := rows[i][j]) is not None]:
        if is_missing(cell):
            continue
        if isinstance(cell, str):
            texts[position] = cell
        elif isinstance(cell, bool | np.bool_):
            answers[position] = cell
        elif isinstance(cell, CellError):
            raise _cell_error(position, cell, source)
        else:
            numbers[position] = _other_number(cell, position, source)
    return texts


def _other_number(cell: Any, position: int, source: Source) -> float:
    if isinstance(cell, date):
        return serial(cell)
    try:
        return float(cell)
    except (TypeError, OverflowError):
        cell = source.place(position)
        raise RegressionError(
            Message("{cell} holds what no cell can. Use a number or text.", cell=cell)
        ) from None


def _read_texts(texts: dict[int, str], numbers: Array, source: Source) -> dict[int, str]:
    """Fill in the numbers that are stored as text; return the other texts by position."""
    if not texts:
        return {}
    from xlregress.sheet.cells.text_values import AmbiguousText, read_values

    try:
        values = read_values(list(texts.values()))
    except AmbiguousText as error:
        place = source.place(list(texts)[error.index])
        kind = "numbers" if error.kind == "decimal" else "dates"
        raise RegressionError(
            Message(
                "{cell}: {doubt}. Store the column as {kind}, not text.",
                cell=place,
                doubt=error,
                kind=kind,
            )
        ) from None
    numbers[list(texts)] = [math.nan if value is None else value for value in values]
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
    cell = source.place(position)
    return RegressionError(
        Message(
            "{cell} holds {text}, not a number. {cure}.", cell=cell, text=quote(word), cure=cure
        )
    )


def _cell_error(position: int, error: CellError, source: Source) -> ErrorInCell:
    return ErrorInCell(
        Message(
            "{cell} holds {error}. Correct that cell, or empty it to leave the {row} out.",
            cell=source.place(position),
            error=error,
            row=source.origin.noun,
        ),
        error,
    )


def _level_order(key: str) -> tuple[float, str]:
    return float(key) if _NUMERIC_LABEL.fullmatch(key) else math.inf, key
