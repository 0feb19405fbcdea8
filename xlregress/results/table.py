"""The shapes that a result can have. Nothing here is a label, a sentence or a cell yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlregress.core.numerics.arrays import Indices
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Text

# Numbers, booleans, the user's names, messages, fields and verdicts. NaN and infinity are
# undefined; None, or a masked entry, is empty.
ResultColumn: TypeAlias = Sequence[Any] | NDArray[Any]


@dataclass(slots=True)
class ResultTable:
    columns: Mapping[Key, ResultColumn]
    notes: Sequence[Text] = ()
    level: float | None = None  # of its limits
    named_rows: bool = False  # the first column says what each row is
    # A released shape is permanent, so rows and columns past these come only through `show`.
    shown_rows: int | None = None
    shown_columns: int | None = None
    further: Sequence["ResultTable"] = ()  # of other shapes, which `show` reaches too

    def __getitem__(self, key: Key) -> ResultColumn:
        return self.columns[key]

    def figure(self, row: Key, column: Key = Field.VALUE) -> Any:
        return self[column][list(next(iter(self.columns.values()))).index(row)]

    def only(self, *keys: Key) -> "ResultTable":
        return ResultTable({key: self[key] for key in keys}, self.notes, self.level)

    def as_shown(self) -> "ResultTable":
        """The default shape."""
        if self.shown_rows is None and self.shown_columns is None:
            return self
        kept = list(self.columns.items())[: self.shown_columns]
        columns = {key: column[: self.shown_rows] for key, column in kept}
        return replace(self, columns=columns, shown_rows=None, shown_columns=None)


class Bare(NamedTuple):
    """Values with no header and no notes, for use inside other formulas."""

    values: ResultColumn
    across: bool = False


class PlacedTable(NamedTuple):
    """A table at a fixed place. Rows and columns count from 0."""

    top: int  # the row of its header
    left: int
    table: ResultTable
    corner: str | None = None  # in place of the first label
    has_labels: bool = True  # of the other columns


@dataclass(slots=True)
class Arrangement:
    """Tables and captions at fixed places, as in the ToolPak's output."""

    width: int
    captions: Mapping[tuple[int, int], str]  # by row and column
    blocks: Sequence[PlacedTable]  # which `show` reaches
    lists: Sequence[PlacedTable]  # long ones, side by side below the rest
    notes: Sequence[Text]


def figures(values: Mapping[Key, Any], notes: Sequence[Text] = (), **rest: Any) -> ResultTable:
    """A table of named figures."""
    columns: dict[Key, ResultColumn] = {
        Field.STATISTIC: list(values),
        Field.VALUE: list(values.values()),
    }
    return ResultTable(columns, notes, named_rows=True, **rest)


def from_rows(
    keys: Sequence[Key], rows: Sequence[Sequence[Any]], notes: Sequence[Text] = ()
) -> ResultTable:
    """A table whose rows each begin with their name."""
    columns = list(zip(*rows, strict=True)) or [()] * len(keys)
    return ResultTable(dict(zip(keys, columns, strict=True)), notes, named_rows=True)


def lined_up(values: NDArray[Any], positions: Indices, size: int) -> NDArray[Any]:
    """A column of `size` entries with the values at their positions, and the rest empty."""
    if len(positions) == size:
        return values
    column, is_empty = np.zeros(size, values.dtype), np.ones(size, bool)
    column[positions], is_empty[positions] = values, False
    return np.ma.MaskedArray(column, is_empty)
