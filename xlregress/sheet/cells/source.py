"""A column as it was read, and where it came from."""

from typing import NamedTuple

from xlregress.core.numerics.arrays import Array
from xlregress.sheet.cells.rules import USUAL, Rules
from xlregress.sheet.cells.values import CellError, ErrorInCell
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.places import Origin


class Values(NamedTuple):
    numbers: Array  # NaN where missing; for categories, positions in `levels`
    levels: tuple[str, ...] | None = None
    is_flag: bool = False  # was TRUE and FALSE
    notes: tuple[Text, ...] = ()


class Source(NamedTuple):
    """Where a column comes from, for messages, and the rules by which it is read."""

    name: str
    role: str  # the argument
    origin: Origin
    rules: Rules = USUAL

    def place(self, position: int) -> Message:
        """One cell of it, to begin a sentence with."""
        column = self.role if self.name == self.role else f'"{self.name}" in {self.role}'
        return Message("{row} of {column}", row=self.origin.place(position), column=column)

    def error_value(self, position: int, error: CellError) -> ErrorInCell:
        message = Message(
            "{cell} holds {error}. Correct that cell, or empty it to leave the {row} out.",
            cell=self.place(position),
            error=error,
            row=self.origin.noun,
        )
        return ErrorInCell(message, error)
