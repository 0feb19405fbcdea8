"""Observations, as users would point at them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlregress.vocabulary.phrases import listing

MOST_LISTED = 5


class Origin(NamedTuple):
    """Where the observations of a range begin, and which way they run."""

    first: int = 1  # the number of the first observation, counting any header
    across: bool = False  # each observation is a column

    @property
    def noun(self) -> str:
        return "column" if self.across else "row"

    def place(self, position: int) -> "Place":
        return Place(self, (int(position),), 1)

    def places(self, positions: Sequence[int] | NDArray[np.intp]) -> "Place":
        return Place(self, tuple(map(int, positions[:MOST_LISTED])), len(positions))


class Place(NamedTuple):
    origin: Origin
    positions: tuple[int, ...]  # the first few, counted from 0 among the observations
    total: int

    def spelt(self, shift: int = 0) -> str:
        """'row 5', or 'rows 2, 3 and 7'."""
        numbers = [str(position + self.origin.first + shift) for position in self.positions]
        numbers += [""] * (self.total - len(numbers))
        return f"{self.origin.noun}{'s' * (self.total > 1)} {listing(numbers, MOST_LISTED)}"
