"""What the user has said of how to read a file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xlregress.files.raw import position_of
from xlregress.sheet.language.options import NO_OPTIONS, Options
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import quote

_RANGE = re.compile(r"\$?([A-Z]{0,3})\$?(\d*):\$?([A-Z]{0,3})\$?(\d*)")


class FileRequest(NamedTuple):
    wanted: Sequence[str] = ()  # the columns that will be asked for, y's first
    options: Options = NO_OPTIONS
    decimal: str | None = None  # "." or ","
    dates: str | None = None  # "dmy" or "mdy"
    rows: range | None = None  # from 0
    columns: range | None = None
    keeps_hidden: bool = False


def read_range(text: str) -> tuple[range | None, range | None]:
    """The rows and the columns of B3:F60, 3:60 or B:F."""
    found = _RANGE.fullmatch("".join(text.upper().split()))
    left, top, right, bottom = found.groups() if found else ("",) * 4
    rows = range(int(top) - 1, int(bottom)) if top and bottom else None
    columns = (
        range(position_of(left) or 0, (position_of(right) or 0) + 1) if left and right else None
    )
    is_whole = bool(top) == bool(bottom) and bool(left) == bool(right)
    given = [part for part in (rows, columns) if part is not None]
    if not (is_whole and given and all(part and part.start >= 0 for part in given)):
        raise RegressionError(
            f"--range takes the table with its header, as in B3:F60 or 3:60, not {quote(text)}."
        )
    return rows, columns
