"""The rows that a fit loses to missing values, and the columns that are to blame."""

from typing import NamedTuple

import numpy as np

from xlregress.core.model.table import Sample
from xlregress.core.numerics.arrays import Indices, Mask
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.phrases import count, listing
from xlregress.vocabulary.places import Origin


class Gaps(NamedTuple):
    rows: Indices  # among the rows of data
    by_column: dict[str, Mask]  # for each column with a gap, which of those rows lack it
    origin: Origin

    def reason(self) -> str:
        """'no Price', or 'a missing value (Price in 3, Ads in 1)'."""
        counts = {name: int(lacking.sum()) for name, lacking in self.by_column.items()}
        if all(number == len(self.rows) for number in counts.values()):
            return f"no {listing(counts, last='or')}"
        worst = sorted(counts, key=lambda name: -counts[name])
        return f"a missing value ({listing(f'{name} in {counts[name]:,}' for name in worst)})"

    def note(self) -> Message:
        return left_out(self.rows, self.origin, self.reason())


def find_gaps(sample: Sample, incomplete: Mask, lags: int, options: Options) -> Gaps:
    """`sample` still has all its rows. The first `lags` periods have nothing to look back on."""
    rows, origin = np.flatnonzero(incomplete), sample.origin
    columns = {sample.y_name: sample.y} | dict(zip(sample.x.names, sample.x.matrix.T, strict=True))
    by_column = {name: lack for name, v in columns.items() if (lack := np.isnan(v[rows])).any()}
    unexplained = ~np.logical_or.reduce([np.zeros(len(rows), bool), *by_column.values()])
    if unexplained.any():
        by_column["weight or group"] = unexplained
    if options.missing == "error" and (unexcused := sample.moments[rows] >= lags).any():
        first = int(unexcused.argmax())
        raise RegressionError(
            Message(
                "{row} has no value for {name}. Fill it in, or remove missing=error to leave such "
                "{noun}s out.",
                row=origin.place(rows[first]),
                name=next(name for name, lacking in by_column.items() if lacking[first]),
                noun=origin.noun,
            )
        )
    for name, lacking in by_column.items() if len(rows) == len(incomplete) else ():
        if lacking.all() and name in columns:
            raise NumericalError(f"{name} has no values. Fill it in, or select another range.")
    return Gaps(rows, by_column, origin)


def left_out(rows: Indices, origin: Origin, reason: str) -> Message:
    return Message(
        "{some} with {reason} {was} dropped: {rows}.",
        some=count(len(rows), origin.noun),
        reason=reason,
        was="was" if len(rows) == 1 else "were",
        rows=origin.places(rows),
    )
