"""What a spreadsheet cell can hold."""

from collections.abc import Sequence
from enum import Enum
from typing import TypeAlias

from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Text


class CellError(Enum):
    """A spreadsheet's error values, each with the text that Excel shows."""

    NULL = "#NULL!"
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    REF = "#REF!"
    NAME = "#NAME?"
    NUM = "#NUM!"
    NA = "#N/A"
    GETTING_DATA = "#GETTING_DATA"
    SPILL = "#SPILL!"
    CONNECT = "#CONNECT!"
    BLOCKED = "#BLOCKED!"
    UNKNOWN = "#UNKNOWN!"
    FIELD = "#FIELD!"
    CALC = "#CALC!"
    BUSY = "#BUSY!"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__


ERRORS = {error.value: error for error in CellError}

Cell: TypeAlias = float | str | bool | CellError | None
Grid: TypeAlias = Sequence[Sequence[Cell]]
# What a host passes for one argument: a scalar, rows, or a flat list taken as a column.
Cells: TypeAlias = Cell | Sequence[Cell] | Grid
# What a worksheet function returns: rows of equal length, or a scalar. Empty cells are "".
Result: TypeAlias = Cell | list[list[Cell]]

# Texts that stand for a missing value, once stripped and in lower case.
MISSING_MARKS = frozenset({"", "na", "n/a", "#n/a", "nan"})


class ErrorInCell(RegressionError):
    """An input cell holds an error value, which the function passes on."""

    def __init__(self, message: Text, error: CellError) -> None:
        super().__init__(message)
        self.error = error
