"""What the user has said of the meaning of cells, through the options `gaps` and `case`."""

from typing import NamedTuple

from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.cells.kinds import GAP_MARKS
from xlregress.sheet.cells.values import MISSING_MARKS


class Rules(NamedTuple):
    marks: frozenset[str] = frozenset()  # further texts for a missing value, by `name_key`
    codes: tuple[float, ...] = ()  # numbers that stand for one
    usual_marks: bool = True  # NA and its kin are missing too
    gaps_given: bool = False
    case: str | None = None  # "keep" or "ignore"
    asks: bool = True  # of numbers that look like codes; arrays from a program are taken as given

    def is_gap(self, text: str, among_numbers: bool) -> bool:
        key = name_key(text)
        if not key or key in self.marks:
            return True
        return self.usual_marks and (key in MISSING_MARKS or (among_numbers and key in GAP_MARKS))


USUAL = Rules()
AS_GIVEN = Rules(asks=False)


def as_item(text: str) -> str:
    """As it is typed in a list of an option's values."""
    text = " ".join(text.split())[:40]
    return f"[{text.replace(']', ']]')}]" if set(text) & set(",;()[]=") else text
