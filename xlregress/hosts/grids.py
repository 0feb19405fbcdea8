"""Passes over whole ranges that every host needs, at the speed of C where the cells are clean."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

Rows: TypeAlias = Sequence[Sequence[Any]]


def every_cell(rows: Rows) -> Iterator[Any]:
    return chain.from_iterable(rows)


def mended(
    rows: Rows, needs_mending: Callable[[Rows], bool], mend: Callable[[Any], Any], step: int = 256
) -> Rows:
    """`rows` with `mend` applied to each cell, in those blocks of rows alone that need it."""
    if not needs_mending(rows):
        return rows
    result: list[Sequence[Any]] = []
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        result += [tuple(map(mend, row)) for row in block] if needs_mending(block) else block
    return tuple(result)


def holding_other_than(*plain: type) -> Callable[[Rows], bool]:
    """A test for rows that hold a cell whose exact type is none of these."""
    types = frozenset(plain)
    return lambda rows: not types.issuperset(map(type, every_cell(rows)))
