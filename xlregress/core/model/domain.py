"""Expressions over the data, and what to say where one is undefined, as ln of a negative is."""

from collections.abc import Sequence

import numpy as np

from xlregress.core.model.categories import with_codes
from xlregress.core.model.expression import Call, Expression, evaluate, render, variables, walk
from xlregress.core.model.table import Sample, Table
from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.messages import Message

_NEEDS = {
    "LN": "a logarithm needs values above 0",
    "LOG": "a logarithm needs values above 0",
    "LOG10": "a logarithm needs values above 0",
    "SQRT": "a square root needs values of 0 or more",
    "/": "it divides by 0",
}
_CURE = "Correct that value, leave it out or choose another model."


def values_of(expression: Expression, table: Table) -> Array:
    """An expression without parameters, for each row."""
    if table.levels:
        expression = with_codes(expression, table)
    return evaluate(expression, lambda leaf: table.column(leaf.name))


def undefined(factors: Sequence[Expression], sample: Sample, row: int) -> NumericalError:
    """The error for a product of factors that has no finite value in this row."""
    one_row = sample.x.take(slice(row, row + 1))
    calls = [node for factor in factors for node in walk(factor) if isinstance(node, Call)]
    failing = [call for call in calls if not np.isfinite(values_of(call, one_row)).all()]
    culprits = failing[-1:] or factors  # the innermost call that fails
    need = _NEEDS.get(failing[-1].function) if failing else None
    values = " and ".join(
        f"{v.name} is {_first_value(one_row, v.name)}" for v in variables(*culprits)
    )
    return NumericalError(
        Message(
            "{term} cannot be computed in {row}, where {values}: {need}. {cure}",
            term="*".join(map(render, culprits)),
            row=sample.place(row),
            values=values or "it is a constant",
            need=need or "the result is too large or not a number",
            cure=_CURE,
        )
    )


def _first_value(table: Table, name: str) -> str:
    value = table.column(name)[0]
    return table.levels[name][int(value)] if name in table.levels else f"{value:g}"


def logarithm_of_y(sample: Sample) -> Array:
    row = int(sample.y.argmin())
    if sample.y[row] <= 0:
        row = int(np.argmax(sample.y <= 0))
        raise NumericalError(
            Message(
                "This model is fitted on LN({y}), but {y} is {value:g} in {row}: {need}. {cure}",
                y=sample.y_name,
                value=sample.y[row],
                row=sample.place(row),
                need=_NEEDS["LN"],
                cure=_CURE,
            )
        )
    return np.log(sample.y)
