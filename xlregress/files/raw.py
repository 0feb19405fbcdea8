"""A file's cells as they are stored, before a table is found in them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import TypeAlias

import python_calamine

from xlregress.sheet.cells.text_values import looks_like_value
from xlregress.sheet.cells.values import MISSING_MARKS, CellError

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
ERRORS = {error.value: error for error in CellError}
BOOLEANS = {"true": True, "false": False}


class Unsaved:
    """A formula that the workbook holds no value for."""


RawCell: TypeAlias = (
    str | float | date | time | timedelta | python_calamine.CellError | Unsaved | None
)
Row: TypeAlias = Sequence[RawCell]


@dataclass(frozen=True)
class RawSheet:
    """Rows from the file's first, with cells from its column A. A text file's may be ragged."""

    source: str
    rows: Sequence[Row]
    separator: str | None = None
    notes: tuple[str, ...] = ()
    # Whether the format counts a 29 February 1900, as Excel's do.
    leap_1900: bool = False


class Content(Enum):
    BLANK = auto()
    MISSING = auto()
    VALUE = auto()
    WORD = auto()


def content(cell: RawCell) -> Content:
    if isinstance(cell, str):
        text = tidy(cell)
        if not text:
            return Content.BLANK
        if text.lower() in MISSING_MARKS:
            return Content.MISSING
        is_value = looks_like_value(text) or text in ERRORS or text.lower() in BOOLEANS
        return Content.VALUE if is_value else Content.WORD
    return Content.BLANK if cell is None else Content.VALUE


def is_blank(cell: RawCell) -> bool:
    return cell is None or (isinstance(cell, str) and not tidy(cell))


def tidy(text: str) -> str:
    """Without padding or the ="..." that exports use to keep text as text; accents composed."""
    text = text.strip().strip("\0\ufeff")
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        text = text[2:-1]
    return unicodedata.normalize("NFC", text)


def label(cell: RawCell) -> str:
    """A cell as a name on one line."""
    if isinstance(cell, str):
        return " ".join(tidy(cell).split())
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, python_calamine.CellError):
        return cell.value
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return "" if cell is None or isinstance(cell, Unsaved) else str(cell)


def letters(position: int) -> str:
    """'A' for 0, 'AA' for 26."""
    rest, last = divmod(position, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)


def position_of(name: str) -> int | None:
    """The position, from 0, that a column's letter or number stands for."""
    name = name.strip().upper()
    if name.isascii() and name.isdigit() and len(name) <= 5:
        return int(name) - 1
    if name.isascii() and name.isalpha() and len(name) <= 3:
        return sum(26**i * (ord(c) - ord("A") + 1) for i, c in enumerate(reversed(name))) - 1
    return None
